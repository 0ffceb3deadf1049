"""The letter that tells A from B, in the colour of its curves."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ....model.network.runs.comparison import COLOURS
from ....model.plots.charts import colour
from ..document.simulation import Side


class Tag(QWidget):
    def __init__(self, side: Side) -> None:
        super().__init__(accessibleName=side)
        self._side = side
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(1, 1) * (self.fontMetrics().height() + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        font = self.font()
        font.setBold(True)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour(COLOURS[self._side])))
            painter.drawRoundedRect(self.rect(), 5, 5)
            painter.setPen(QColor("white"))
            painter.setFont(font)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._side)
