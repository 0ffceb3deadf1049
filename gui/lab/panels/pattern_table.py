"""Every pattern that one neuron has stored, the nearest first."""

import numpy as np
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QHeaderView

from ....model.arrays import Pixels
from ....model.network.inspection import Explanation
from ...widgets.cells import CellTable
from ...widgets.painter import LEFT
from ...widgets.pixels import indexed_image
from ...widgets.saving import Rows
from ...widgets.theme import current_theme
from .magnifier import OUTPUT_NAMES

_COLUMNS, _WIDTH = ("Taught", "Pattern", "Dist."), 96


class PatternTable(CellTable):
    def __init__(self) -> None:
        tip = "Each pattern's Hamming distance from what the neuron sees, input lines included"
        super().__init__("Stored patterns", tip, align=LEFT)
        self._found: Explanation | None = None
        self.setShowGrid(False)
        self.setSelectionMode(CellTable.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.show_explanation(None)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def show_explanation(self, found: Explanation | None) -> None:
        self._found, votes = found, found is not None and found.votes is not None
        order = np.argsort(found.distances if found else [], kind="stable")

        def cell(row: int, column: int) -> tuple[str | QImage, str]:
            assert found
            if row == 0:
                return ("It sees", _strip(found.seen), "", "")[column], ""
            k = order[row - 1]
            says = found.vote_text(k) if votes else OUTPUT_NAMES[found.outputs[k]]
            cells = found.exemplars[k], _strip(found.patterns[k]), str(found.distances[k]), says
            return cells[column], current_theme().accent if found.winning[k] else ""

        self.show_cells(len(order) + bool(found), (*_COLUMNS, "Votes" if votes else "Says"), cell)

    def _fit(self) -> None:
        super()._fit()
        votes = "Votes" in self._cells.names
        says = "<0.01 white" if votes else "deleted"
        widths = map(self.fontMetrics().horizontalAdvance, ("Dist.", says))
        for column, width in enumerate((_WIDTH, *widths), 1):
            self.setColumnWidth(column, width + 8)

    def table_rows(self) -> Rows:
        """A pattern is written as b and w, with a dot for a line that it ignores."""
        if (found := self._found) is None:
            return []
        rows = zip(found.exemplars, found.patterns, found.distances, found.outputs, strict=True)
        stored = [
            (name, _spelt(bits), int(far), OUTPUT_NAMES[says]) for name, bits, far, says in rows
        ]
        stored.sort(key=lambda row: row[2])
        return [(*_COLUMNS, "Says"), ("It sees", _spelt(found.seen), "", ""), *stored]


def _spelt(bits: Pixels) -> str:
    return "".join("bw."[bit] for bit in bits)


def _strip(bits: Pixels) -> QImage | str:
    colours = [QColor("#111111"), QColor("#E4E4E4"), QColor("gray")]
    return indexed_image(bits[None], colours).scaled(_WIDTH, 12) if len(bits) else ""
