"""Painting a diagram's nodes and weights."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPen

from ...model.integration.diagram import Diagram
from ..phi.shapes import Shapes
from ..widgets.painter import Painter
from ..widgets.theme import current_theme

_KINDS = {"logistic": "σ", "majority": "MAJ"}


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
