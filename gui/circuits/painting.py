"""Painting a diagram's parts, and the marks that a measure puts on them."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainterPath, QPen, QPolygonF

from ...model.integration.diagram import Diagram
from ...model.plots.charts import palette_colour
from ..widgets.painter import Painter
from ..widgets.theme import current_theme
from .document import Ends
from .shapes import Shapes, towards

_KINDS = {"logistic": "σ", "majority": "MAJ"}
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


def paint_tag(painter: Painter, centre: QPointF, text: str, colour: str) -> None:
    metrics = painter.fontMetrics()
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 10, metrics.height() + 1)
    box.moveCenter(centre)
    painter.rounded(box, box.height() / 2, current_theme().surface)
    painter.write(box, text, colour)


def paint_node(painter: Painter, shapes: Shapes, diagram: Diagram, node: int) -> None:
    """Filled if it is on. A node of the background is faint, with a broken edge."""
    theme, centre, radius = current_theme(), shapes.points[node], shapes.radius
    unit, is_on = diagram.circuit.units[node], diagram.circuit.state[node]
    painter.save()
    painter.use(fill=theme.surface)
    painter.dot(centre, radius)
    edge = QPen(QColor(theme.accent if is_on else theme.quiet), 2)
    if node in diagram.background:
        edge.setStyle(Qt.PenStyle.DotLine)
        painter.setOpacity(0.5)
    painter.setPen(edge)
    painter.setBrush(QColor(theme.accent if is_on else theme.surface))
    painter.dot(centre, radius)
    lines = [(unit.name, 0.72 if len(unit.name) < 3 else 0.45, 0.0)]
    if diagram.tables is None:
        lines = [(*lines[0][:2], -0.2), (_KINDS.get(unit.kind, unit.kind.upper()), 0.38, 0.43)]
    font = QFont(painter.font())
    for index, (text, size, down) in enumerate(lines):
        font.setPixelSize(max(1, round(size * radius)))
        font.setBold(index == 0)
        painter.setFont(font)
        box = QRectF(0, 0, 1.8 * radius, radius)
        box.moveCenter(centre + QPointF(0, down * radius))
        painter.write(box, text, theme.on_accent if is_on else theme.text)
    painter.restore()
