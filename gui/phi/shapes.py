"""Where a diagram's nodes, wires and groups lie on the screen."""

import math
from collections.abc import Collection, Iterable, Sequence

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainterPath, QPainterPathStroker, QPolygonF

Ends = tuple[int, int]  # A wire's source and target.


def distance(one: QPointF, other: QPointF) -> float:
    return QLineF(one, other).length()


def towards(start: QPointF, end: QPointF, length: float) -> QPointF:
    return start + (end - start) * (length / (distance(start, end) or 1))


def centre_of(points: Sequence[QPointF]) -> QPointF:
    return sum(points, QPointF()) / (len(points) or 1)


def widened(path: QPainterPath, width: float) -> QPainterPath:
    stroker = QPainterPathStroker()
    stroker.setWidth(width)
    stroker.setCapStyle(Qt.PenCapStyle.RoundCap)
    stroker.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return stroker.createStroke(path)


class Shapes:
    def __init__(self, points: Sequence[QPointF], radius: float, wires: Iterable[Ends]) -> None:
        self.points, self.radius = points, radius
        every = dict.fromkeys(wires)
        self.wires = {(s, t): self.wire(s, t, paired=(t, s) in every) for s, t in every}

    def wire(self, source: int, target: int, paired: bool = False) -> QPainterPath:
        """It bends aside for the wire that comes back, and round any node in its way."""
        if source == target:
            return self._loop(self.points[source])
        start, end = self.points[source], self.points[target]
        bend = (0.45 * self.radius + 0.07 * distance(start, end)) * paired
        if self._is_blocked(source, target):
            bend += 3 * self.radius
        middle = (start + end) / 2
        control = towards(middle, middle + QPointF(end.y() - start.y(), start.x() - end.x()), bend)
        path = QPainterPath(towards(start, control, self.radius))
        path.quadTo(control, towards(end, control, self.radius * 1.1))
        return path

    def halo(self, nodes: Collection[int]) -> QPainterPath:
        """A rounded outline that holds these nodes, and leaves out the others."""
        members = [self.points[node] for node in nodes]
        centre = centre_of(members)
        members.sort(key=lambda point: QLineF(centre, point).angle())
        outline = QPainterPath()
        outline.addPolygon(QPolygonF([*members, members[0] + QPointF(0.01, 0)]))
        halo = widened(outline, 3.1 * self.radius).united(outline).simplified()
        for node, point in enumerate(self.points):
            if node not in nodes:
                hole = QPainterPath()
                hole.addEllipse(point, 1.4 * self.radius, 1.4 * self.radius)
                halo = halo.subtracted(hole)
        return halo

    def node_at(self, point: QPointF, reach: float) -> int | None:
        """The nearest node, if it is within `reach` radii."""
        gaps = [distance(point, centre) for centre in self.points]
        return gaps.index(min(gaps)) if gaps and min(gaps) <= reach * self.radius else None

    def wire_at(self, point: QPointF) -> Ends | None:
        for width in (4, 14):
            for ends, path in self.wires.items():
                is_near = path.boundingRect().adjusted(-7, -7, 7, 7).contains(point)
                if is_near and widened(path, width).contains(point):
                    return ends
        return None

    def _loop(self, point: QPointF) -> QPainterPath:
        """It points away from the other nodes."""
        centre = centre_of(self.points)
        angle = QLineF(centre, point).angle() if distance(centre, point) > 1 else 90

        def out(turn: float, radii: float) -> QPointF:
            return point + QLineF.fromPolar(radii * self.radius, angle + turn).p2()

        path = QPainterPath(out(28, 1))
        path.cubicTo(out(30, 3.1), out(-30, 3.1), out(-28, 1.1))
        return path

    def _is_blocked(self, source: int, target: int) -> bool:
        start, end = self.points[source], self.points[target]
        length = distance(start, end)
        return any(
            distance(start, point) + distance(point, end) < math.hypot(length, 2 * self.radius)
            for node, point in enumerate(self.points)
            if node not in (source, target)
        )
