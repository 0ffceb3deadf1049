"""One neuron at a glance: what it sees, the nearest pattern of each memory, and its answer."""

from math import ceil, sqrt

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ....model.arrays import UNDRAWN, Pixels
from ....model.network.inspection import Explanation
from ....model.network.rule import DELETED
from ...widgets.controls import described
from ...widgets.pixels import indexed_image
from ...widgets.theme import MARK, colours

_ACROSS, _MOST_PATTERNS = 5, 9
_MOST_RULED = 6  # Up to so many bits a side, lines are drawn between them.
_CENTRE = Qt.AlignmentFlag.AlignHCenter
_SAYS = ("black", "white", "deleted")


class Magnifier(QWidget):
    """Each pattern is folded into a square, which for a local patch is the patch itself."""

    def __init__(self, marks_mismatches: bool = True) -> None:
        super().__init__()
        tip = "Under each pattern: how far it is from what the neuron sees, and its answer, B or W"
        tip += "; or under Hebb's rule and the dense one, the weight of its vote" * marks_mismatches
        described(self, "Magnifier", tip + ". Pink marks a mismatch." * marks_mismatches)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._marks = marks_mismatches
        self._found: Explanation | None = None
        self.lessons: list[int] = []

    def show_explanation(self, found: Explanation | None, memories: int = 0) -> None:
        """Of many memories, those with most say. A lesson of copying shows only if it decides."""
        self._found, self.lessons = found, []
        if found:
            best = found.nearest_of_each()
            kept = [k for k in best if found.groups[k] < memories or found.nearest[k]]
            ranks = found.distances if found.votes is None else -abs(found.votes)
            self.lessons = sorted(sorted(kept, key=lambda k: ranks[k])[:_MOST_PATTERNS])
        self.updateGeometry()
        self.update()

    def copied_picture(self) -> QImage:
        return self.grab().toImage()

    def sizeHint(self) -> QSize:
        return QSize(240, (1 + len(self.lessons) // _ACROSS) * self._tile.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    @property
    def _side(self) -> int:
        return self.width() // _ACROSS - 8

    @property
    def _tile(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(self.width() // _ACROSS, self._side + 2 * line + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (found := self._found) is None:
            return
        with QPainter(self) as painter:
            self._paint_tile(painter, 0, "It sees", found.seen, "")
            for place, lesson in enumerate(self.lessons, 1):
                output, name = found.outputs[lesson], found.lessons[lesson]
                says = _SAYS[output]
                if self._marks and output != DELETED:
                    says = f"{found.distances[lesson]} → {says[0].upper()}"
                if self._marks and found.votes is not None:
                    says = found.vote_text(lesson).replace("black", "B").replace("white", "W")
                decides = self._marks and bool(found.winning[lesson])
                square = self._paint_tile(
                    painter, place, name, found.patterns[lesson], says, decides
                )
                if output == DELETED:
                    painter.setPen(QPen(QColor(MARK), 3))
                    painter.drawLine(square.topLeft(), square.bottomRight())
                    painter.drawLine(square.topRight(), square.bottomLeft())

    def _paint_tile(
        self,
        painter: QPainter,
        place: int,
        name: str,
        bits: Pixels,
        says: str,
        chosen: bool = False,
    ) -> QRectF:
        theme, tile, line = colours(), self._tile, self.fontMetrics().height()
        down, across = divmod(place, _ACROSS)
        box = QRectF(across * tile.width(), down * tile.height(), tile.width(), tile.height() - 3)
        if chosen:
            painter.fillRect(box, QColor(theme.chosen))
        side = self._side
        square = QRectF(box.center().x() - side / 2, box.top() + line + 3, side, side)
        painter.fillRect(square.adjusted(-1, -1, 1, 1), QColor(theme.line))
        painter.drawImage(square, image := self._folded(bits))
        if image.width() <= _MOST_RULED:
            painter.setPen(QColor("gray"))
            cell = QSizeF(side / image.width(), side / image.height())
            for y, x in np.ndindex(image.height(), image.width()):
                corner = QPointF(x * cell.width(), y * cell.height())
                painter.drawRect(QRectF(square.topLeft() + corner, cell))
        painter.setPen(QColor(theme.text))
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, tile.width() - 4)
        painter.drawText(box.adjusted(0, 1, 0, 0), _CENTRE, name)
        painter.setPen(QColor(theme.text if chosen else theme.quiet))
        painter.drawText(box.adjusted(0, 0, 0, -1), _CENTRE | Qt.AlignmentFlag.AlignBottom, says)
        return square

    def _folded(self, bits: Pixels) -> QImage:
        assert self._found
        side = max(1, ceil(sqrt(len(bits))))
        codes = np.full(side * max(1, ceil(len(bits) / side)), UNDRAWN, np.uint8)
        codes[: len(bits)] = bits + 3 * (self._marks & (bits + self._found.seen == 1))
        inks = "black", "white", colours().undrawn, "#A3135A", "#FFA3CF"
        return indexed_image(codes.reshape(-1, side), [QColor(ink) for ink in inks])
