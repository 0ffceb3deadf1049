"""A small picture of a system's minimum partition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from ..widgets.painter import Painted, Painter, tinted
from ..widgets.theme import MARK, current_theme
from .findings import Naming
from .marks import CROWD, Marks, paint_wire
from .shapes import Ends, Shapes


@dataclass(frozen=True)
class NodeLayout:
    """What a card needs of a network: how to name its nodes, their places and their wires."""

    names: Naming
    places: Mapping[int, Sequence[float]]
    wires: Sequence[Ends]


class PartitionPicture(Painted):
    def __init__(self, name: str, lines: int) -> None:
        super().__init__(
            name, "The minimum partition: a colour for each part, and cut wires in pink"
        )
        side = lines * self.fontMetrics().height()
        self.setFixedSize(side, side)
        self._nodes, self._marks = NodeLayout(str, {}, ()), Marks()

    def show_partition(self, layout: NodeLayout, marks: Marks) -> None:
        self._nodes, self._marks = layout, marks
        self.update()

    def paint(self, painter: Painter) -> None:
        parts = enumerate(self._marks.groups)
        colours = {node: self._marks.colour(k) for k, part in parts for node in part}
        nodes = [node for node in self._nodes.places if node in colours]
        if not nodes:
            return
        radius = self.width() * (0.085 if len(nodes) <= 6 else 0.045)
        wires = [ends for ends in self._nodes.wires if colours.keys() >= set(ends)]
        numbered = {(nodes.index(s), nodes.index(t)): (s, t) in self._marks.cut for s, t in wires}
        shapes = Shapes(self._fitted(nodes, 2.6 * radius), radius, numbered)
        is_sparse, metrics = len(wires) <= CROWD, self.fontMetrics()
        width = 1.3 if is_sparse else 0.7
        for ends, is_cut in sorted(numbered.items(), key=lambda wire: wire[1]):
            colour = QColor(MARK) if is_cut else tinted(current_theme().quiet, 0.45 * width)
            paint_wire(
                painter, shapes.wires[ends], colour, width, 0.8 * radius, is_cut and is_sparse
            )
        for node, point in zip(nodes, shapes.points, strict=True):
            painter.use(fill=colours[node])
            painter.dot(point, radius)
            name = self._nodes.names([node])
            if max(metrics.height(), metrics.horizontalAdvance(name)) < 2 * radius:
                box = QRectF(point, point).adjusted(-radius, -radius, radius, radius)
                painter.write(box, name, "black")

    def _fitted(self, nodes: list[int], margin: float) -> list[QPointF]:
        xs, ys = zip(*(self._nodes.places[node] for node in nodes), strict=True)
        middle = QPointF(min(xs) + max(xs), min(ys) + max(ys)) / 2
        scale = (self.width() - 2 * margin) / (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
        centre = QPointF(self.width(), self.height()) / 2
        return [centre + (QPointF(x, y) - middle) * scale for x, y in zip(xs, ys, strict=True)]
