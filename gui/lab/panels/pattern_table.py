"""A neuron's stored patterns, nearest first, under what it sees."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QHeaderView, QTableView

from ....model.arrays import Pixels
from ....model.network.inspection import Explanation
from ...widgets.cells import Index
from ...widgets.controls import described, tip_text
from ...widgets.copying import Rows, exportable
from ...widgets.pixels import indexed_image
from ...widgets.theme import colours

_COLUMNS = ("Taught", "Pattern", "Dist.", "Says")
_SAYS = ("black", "white", "deleted")
_WIDTH = 96


class _Patterns(QAbstractTableModel):
    explanation: Explanation | None = None

    @property
    def votes(self) -> bool:
        return self.explanation is not None and self.explanation.votes is not None

    def show(self, explanation: Explanation | None) -> None:
        same_rows = explanation and self.rowCount() == len(explanation.lessons) + 1
        if not same_rows:
            self.beginResetModel()
        self.explanation = explanation
        self._order = np.argsort(explanation.distances if explanation else [], kind="stable")
        if same_rows:  # This keeps the scroll position while the network runs.
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, 3))
        else:
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.explanation.lessons) + 1 if self.explanation else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        names = (*_COLUMNS[:-1], "Votes") if self.votes else _COLUMNS
        return names[section] if across and role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        found, roles = self.explanation, Qt.ItemDataRole
        if found is None or role not in _ROLES:
            return None
        lesson = self._order[index.row() - 1] if index.row() else None
        if role == roles.BackgroundRole:
            return (
                QColor(colours().chosen) if lesson is not None and found.winning[lesson] else None
            )
        if role == roles.DecorationRole:
            bits = found.seen if lesson is None else found.patterns[lesson]
            return _strip(bits) if index.column() == 1 and len(bits) else None
        cells = ("It sees", "", "", "")
        if lesson is not None:
            says = _SAYS[found.outputs[lesson]] if found.votes is None else found.vote_text(lesson)
            cells = (found.lessons[lesson], "", str(found.distances[lesson]), says)
        return cells[index.column()] if role == roles.DisplayRole else tip_text(cells[0])


_ROLES = {
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.DecorationRole,
    Qt.ItemDataRole.BackgroundRole,
    Qt.ItemDataRole.ToolTipRole,
}


def _spelt(bits: Pixels) -> str:
    return "".join("bw."[bit] for bit in bits)


def _strip(bits: Pixels) -> QImage:
    return indexed_image(bits[None], [QColor("#111111"), QColor("#E4E4E4"), QColor("gray")]).scaled(
        _WIDTH, 12
    )


class PatternTable(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        tip = "Each pattern's Hamming distance from what the neuron sees, input lines included"
        described(self, "Stored patterns", tip)
        exportable(self)
        self._patterns = _Patterns(self)
        self.setModel(self._patterns)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        width_of = self.fontMetrics().horizontalAdvance
        for column, width in enumerate((_WIDTH, width_of("Dist.")), 1):
            self.setColumnWidth(column, width + 8)

    def table_rows(self) -> Rows:
        """A pattern is written as b and w, with a dot for a line that its lesson ignores."""
        found = self._patterns.explanation
        if found is None:
            return []
        rows = zip(found.lessons, found.patterns, found.distances, found.outputs, strict=True)
        stored = [(name, _spelt(bits), int(far), _SAYS[says]) for name, bits, far, says in rows]
        stored.sort(key=lambda row: row[2])
        return [_COLUMNS, ("It sees", _spelt(found.seen), "", ""), *stored]

    def show_explanation(self, explanation: Explanation | None) -> None:
        self._patterns.show(explanation)
        widest = "<0.01 white" if self._patterns.votes else "deleted"
        self.setColumnWidth(3, self.fontMetrics().horizontalAdvance(widest) + 8)
