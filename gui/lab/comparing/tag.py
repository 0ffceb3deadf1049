"""The letter that tells A from B, in the colour of its curves."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy

from ....model.network.runs.comparison import COLOURS
from ....model.plots.charts import palette_colour
from ...widgets.painter import Painted, Painter
from ..document.simulation import Side


class Tag(Painted):
    def __init__(self, side: Side) -> None:
        super().__init__(side)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(1, 1) * (self.fontMetrics().height() + 4)

    def paint(self, painter: Painter) -> None:
        side, font = self.accessibleName(), self.font()
        font.setBold(True)
        painter.setFont(font)
        painter.rounded(self.rect(), 5, palette_colour(COLOURS[side]))
        painter.write(self.rect(), side, "white")
