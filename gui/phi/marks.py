"""Painting wires, and the marks that a measure puts on a small network."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF

from ...model.plots.charts import palette_colour
from ..widgets.painter import Painter
from .shapes import Ends, towards

_PIECES = 14
CROWD = 20  # With more wires, they are thin and unbroken, and few show their weights.


class Marks(NamedTuple):
    """Groups of nodes, each in its own colour, and the connections that are cut."""

    groups: Sequence[Sequence[int]] = ()
    cut: frozenset[Ends] = frozenset()

    def colour(self, group: int) -> str:
        """Complexes, which cut nothing, begin further on in the palette than parts do."""
        return palette_colour(group if self.cut else group + 2)


def paint_wire(
    painter: Painter,
    path: QPainterPath,
    colour: QColor,
    width: float,
    head: float,
    dashed: bool = False,
    inhibits: bool = False,
) -> None:
    """An arrow, or if it inhibits, a line that ends in a dot."""
    end = path.percentAtLength(max(path.length() - 0.8 * head, 0))
    line = [path.pointAtPercent(end * piece / _PIECES) for piece in range(_PIECES + 1)]
    neck = towards(tip := path.pointAtPercent(1), line[-1], head)
    pen = QPen(colour, width, c=Qt.PenCapStyle.FlatCap)
    if dashed:
        pen.setDashPattern([0.6 * head / width, 0.4 * head / width])
    painter.setPen(pen)
    painter.drawPolyline(line)
    painter.use(fill=colour)
    if inhibits:
        painter.dot((tip + neck) / 2, 0.42 * head)
    else:
        side = QLineF(QPointF(), tip - neck).normalVector().p2() * 0.42
        painter.drawPolygon(QPolygonF([tip, neck + side, neck - side]))
