"""What one neuron sees, beside the nearest of its stored patterns, as pictures."""

from math import ceil, sqrt

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from ....model.arrays import UNDRAWN, Pixels
from ....model.network.inspection import Explanation
from ....model.network.rule import DELETED
from ...widgets.copying import Pictured
from ...widgets.painter import TOP, Painted, Painter
from ...widgets.pixels import indexed_image
from ...widgets.theme import MARK, current_theme

_ACROSS, _MOST_PATTERNS = 5, 9
_MOST_RULED = 6  # Up to so many bits a side, lines are drawn between them.
OUTPUT_NAMES = ("black", "white", "deleted")


class Magnifier(Painted, Pictured):
    """Each pattern is folded into a square, which for a local patch is the patch itself."""

    def __init__(self, marks_mismatches: bool = True) -> None:
        tip = "Under each pattern: how far it is from what the neuron sees, and its answer, B or W"
        tip += "; or under Hebb's rule and the dense one, the weight of its vote" * marks_mismatches
        super().__init__("Magnifier", tip + ". Pink marks a mismatch." * marks_mismatches)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._marks = marks_mismatches
        self._found: Explanation | None = None
        self.shown_patterns: list[int] = []

    def show_explanation(self, found: Explanation | None, memories: int = 0) -> None:
        """Of many memories, those with most say. A pattern for copying shows only if it decides."""
        self._found, self.shown_patterns = found, []
        if found:
            best = found.nearest_of_each()
            kept = [k for k in best if found.groups[k] < memories or found.nearest[k]]
            ranks = found.distances if found.votes is None else -abs(found.votes)
            self.shown_patterns = sorted(sorted(kept, key=lambda k: ranks[k])[:_MOST_PATTERNS])
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(240, (1 + len(self.shown_patterns) // _ACROSS) * self._tile.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    @property
    def _side(self) -> int:
        return self.width() // _ACROSS - 8

    @property
    def _tile(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(self.width() // _ACROSS, self._side + 2 * line + 10)

    def paint(self, painter: Painter) -> None:
        if (found := self._found) is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self._paint_tile(painter, 0, "It sees", found.seen, "", False)
        for place, k in enumerate(self.shown_patterns, 1):
            output, name, bits = found.outputs[k], found.exemplars[k], found.patterns[k]
            says = OUTPUT_NAMES[output]
            if self._marks and output != DELETED:
                says = f"{found.distances[k]} → {says[0].upper()}"
            if self._marks and found.votes is not None:
                says = found.vote_text(k).replace("black", "B").replace("white", "W")
            decides = self._marks and bool(found.winning[k])
            square = self._paint_tile(painter, place, name, bits, says, decides)
            if output == DELETED:
                painter.use(MARK, 3)
                painter.drawLine(square.topLeft(), square.bottomRight())
                painter.drawLine(square.topRight(), square.bottomLeft())

    def _paint_tile(
        self, painter: Painter, place: int, name: str, bits: Pixels, says: str, decides: bool
    ) -> QRectF:
        theme, line = current_theme(), self.fontMetrics().height()
        tile, side = self._tile, self._side
        down, across = divmod(place, _ACROSS)
        box = QRectF(across * tile.width(), down * tile.height(), tile.width(), tile.height() - 3)
        if decides:
            painter.fillRect(box, QColor(theme.chosen))
        square = QRectF(box.center().x() - side / 2, box.top() + line + 3, side, side)
        painter.border(square)
        painter.drawImage(square, image := self._folded(bits))
        if image.width() <= _MOST_RULED:
            painter.use("gray")
            cell = QSizeF(side / image.width(), side / image.height())
            for y, x in np.ndindex(image.height(), image.width()):
                corner = QPointF(x * cell.width(), y * cell.height())
                painter.drawRect(QRectF(square.topLeft() + corner, cell))
        painter.write(box.adjusted(2, 1, -2, 0), name, align=TOP)
        foot = box.adjusted(0, box.height() - line - 1, 0, -1)
        painter.write(foot, says, theme.text if decides else theme.quiet)
        return square

    def _folded(self, bits: Pixels) -> QImage:
        assert self._found
        side = max(1, ceil(sqrt(len(bits))))
        codes = np.full(side * max(1, ceil(len(bits) / side)), UNDRAWN, np.uint8)
        codes[: len(bits)] = bits + 3 * (self._marks & (bits + self._found.seen == 1))
        colours = "black", "white", current_theme().undrawn, "#A3135A", "#FFA3CF"
        return indexed_image(codes.reshape(-1, side), [QColor(colour) for colour in colours])
