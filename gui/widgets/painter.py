"""Painting by hand."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from .labels import named
from .theme import MARK, current_theme

Colour = str | QColor
Area = QRect | QRectF
CENTRE, MIDDLE = Qt.AlignmentFlag.AlignCenter, Qt.AlignmentFlag.AlignVCenter
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft | MIDDLE, Qt.AlignmentFlag.AlignRight | MIDDLE
TOP = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop


def tinted(name: Colour, opacity: float) -> QColor:
    tint = QColor(name)
    tint.setAlphaF(opacity)
    return tint


class Painter(QPainter):
    def use(self, line: Colour | None = None, width: float = 1, fill: Colour | None = None) -> None:
        """How the next shapes are drawn. What is not given is left out."""
        self.setPen(QPen(QColor(line), width) if line else QPen(Qt.PenStyle.NoPen))
        self.setBrush(QColor(fill) if fill else QBrush())

    def write(
        self, box: Area, text: str, colour: Colour = "", align: Qt.AlignmentFlag = CENTRE
    ) -> None:
        """One line, which ends in … where it does not fit."""
        self.setPen(QColor(colour or current_theme().text))
        fitted = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        self.drawText(box, align, fitted)

    def rounded(self, box: Area, radius: float, fill: Colour) -> None:
        self.use(fill=fill)
        self.drawRoundedRect(box, radius, radius)

    def dot(self, centre: QPointF, radius: float) -> None:
        self.drawEllipse(centre, radius, radius)

    def outline(self, box: Area, colour: Colour = MARK) -> None:
        self.use(colour, 2)
        self.drawRect(box)

    def border(self, box: Area, colour: Colour = "", width: int = 1) -> None:
        """For a picture that is then drawn in the box."""
        around = box.adjusted(-width, -width, width, width)
        self.fillRect(around, QColor(colour or current_theme().line))

    def bar(self, box: QRectF, share: float, colour: Colour) -> None:
        filled = QRectF(box.left(), box.top(), box.width() * max(0, share), box.height())
        self.rounded(box, box.height() / 2, current_theme().faint)
        self.rounded(filled, box.height() / 2, colour)

    def labelled_bar(
        self, words: QRectF, name: str, figure: str, share: float, colour: Colour
    ) -> None:
        """A name and a figure in the box `words`, over a bar."""
        room = self.fontMetrics().horizontalAdvance(f" {figure}")
        self.write(words.adjusted(0, 0, -room, 0), name, align=LEFT)
        self.write(words, figure, align=RIGHT)
        self.bar(QRectF(words.left(), words.bottom(), words.width(), 5), share, colour)


class Painted(QWidget):
    """A widget that paints itself, with smooth edges. While it is disabled, it is faint."""

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__()
        named(self, name, tip)

    def paint(self, painter: Painter) -> None: ...

    def paintEvent(self, event: QPaintEvent) -> None:
        with (painter := Painter(self)):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.35)
            self.paint(painter)
