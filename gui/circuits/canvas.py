"""The diagram, and editing it by mouse and keys."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainterPath,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from ...model.integration.diagram import REACH
from ..phi.marks import CROWD, Marks, paint_wire
from ..phi.shapes import Shapes, distance, towards
from ..widgets.controls import ARROWS, DELETE, ENTER
from ..widgets.copying import Pictured
from ..widgets.painter import Painted, Painter, tinted
from ..widgets.theme import MARK, current_theme
from .document import CircuitDocument, Item
from .painting import paint_node, paint_tag

_RIM = 1.55  # In radii: the ring round a node, from which a wire is drawn.
_INHIBITING = "#D55E00"
_NUDGE, _NOTCH = 0.1, 0.05
_KEYS = (
    "Arrows choose a node or a wire, Shift with an arrow moves a node, Enter flips it, "
    "Insert adds one, and Delete deletes."
)


@dataclass(eq=False)
class _Drag:
    does: Literal["move", "wire"]
    node: int
    start: QPointF
    offset: QPointF
    has_moved: bool = False


class Canvas(Painted, Pictured):
    def __init__(self, document: CircuitDocument) -> None:
        super().__init__("Circuit")
        self.setAccessibleDescription(_KEYS)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(320, 220)
        self._document = document
        self.marks = Marks()
        self._drag: _Drag | None = None
        self._pointer: QPointF | None = None
        self._hovered: Item | None = None
        document.changed.connect(self._lay_out)
        document.selected.connect(self.update)
        self._lay_out()

    def show_marks(self, marks: Marks) -> None:
        self.marks = marks
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        diagram, size = self._document.diagram, np.array([self.width(), self.height()])
        radius = size.min() * (0.058 if len(diagram.circuit.units) <= 8 else 0.044)
        self._scale = float(((size / 2 - 2.7 * radius) / REACH).min())
        points = [QPointF(*point) for point in size / 2 + diagram.positions * self._scale]
        if self._drag and self._drag.node >= len(points):  # Undo has removed it.
            self._drag = None
        self.shapes = Shapes(points, float(radius), self._document.wires)
        self._hover(self._pointer)

    def _place_of(self, point: QPointF) -> list[float]:
        place = np.array([point.x() - self.width() / 2, point.y() - self.height() / 2])
        return list(map(float, np.clip(place / self._scale, -REACH, REACH).round(3)))

    def _item_at(self, point: QPointF) -> Item | None:
        node = self.shapes.node_at(point, _RIM)
        return self.shapes.wire_at(point) if node is None else node

    def _is_on_rim(self, point: QPointF) -> bool:
        return self._document.can_rewire and self.shapes.node_at(point, 1) is None

    def _hover(self, point: QPointF | None) -> None:
        self._pointer, self._hovered = point, None if point is None else self._item_at(point)
        cursor = Qt.CursorShape.ArrowCursor
        if point is not None and self._hovered is not None:
            draws = isinstance(self._hovered, int) and self._is_on_rim(point)
            cursor = Qt.CursorShape.CrossCursor if draws else Qt.CursorShape.PointingHandCursor
        self.setCursor(cursor)
        self.update()

    def leaveEvent(self, event: object) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, item = event.position(), self._item_at(event.position())
        self._document.select(item)
        if not isinstance(item, int) or event.button() != Qt.MouseButton.LeftButton:
            return
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._document.toggle_background(item)
        else:
            offset = self.shapes.points[item] - point
            self._drag = _Drag("wire" if self._is_on_rim(point) else "move", item, point, offset)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._item_at(event.position()) is None and self._document.can_rewire:
            self._document.add(self._place_of(event.position()))
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if drag := self._drag:
            drag.has_moved |= distance(point, drag.start) >= QApplication.startDragDistance()
            if drag.has_moved and drag.does == "move":
                place = self._place_of(point + drag.offset)
                self._document.change_node("Move a node", drag.node, drag, position=place)
        self._hover(point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        target = self.shapes.node_at(event.position(), _RIM)
        if drag and drag.does == "move" and not drag.has_moved:
            self._document.flip(drag.node)
        elif drag and drag.does == "wire" and drag.has_moved and target is not None:
            self._document.join((drag.node, target))
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        ends, document = self.shapes.wire_at(event.position()), self._document
        if ends and document.diagram.is_weighted(ends[1]):
            weight = document.wires[ends].weight + _NOTCH * event.angleDelta().y() / 120
            document.select(ends)
            document.weigh(ends, round(weight, 3), gesture=("wheel", ends))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        document, key, item = self._document, event.key(), self._document.selection
        is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if key in ARROWS and is_shifted and isinstance(item, int):
            point = self.shapes.points[item] + QPointF(*ARROWS[key]) * _NUDGE * self._scale
            place = self._place_of(point)
            document.change_node("Move a node", item, ("nudge", item), position=place)
        elif key in ARROWS and (items := document.items):
            index = 0 if item is None else items.index(item) + sum(ARROWS[key])
            document.select(items[index % len(items)])
        elif key in (*ENTER, Qt.Key.Key_Space) and isinstance(item, int):
            document.flip(item)
        elif key in DELETE:
            document.delete()
        elif key == Qt.Key.Key_Insert:
            document.add()
        else:
            super().keyPressEvent(event)

    def paint(self, painter: Painter) -> None:
        if not self.shapes.points:
            painter.write(self.rect(), "Double-click anywhere to add a node", current_theme().quiet)
        for index, group in enumerate(self.marks.groups):
            painter.fillPath(self.shapes.halo(group), tinted(self.marks.colour(index), 0.24))
        self._paint_wires(painter)
        self._paint_rims(painter)
        for node in range(len(self.shapes.points)):
            paint_node(painter, self.shapes, self._document.diagram, node)

    def _paint_wires(self, painter: Painter) -> None:
        theme, diagram, wires = current_theme(), self._document.diagram, self._document.wires
        highlighted, tags = (self._document.selection, self._hovered), []
        heaviest = max([1, *(abs(wire.weight) for wire in wires.values())])
        is_crowded, head = len(wires) > CROWD, 0.4 * self.shapes.radius
        for ends, path in self.shapes.wires.items():
            is_weighted, is_cut = diagram.is_weighted(ends[1]), ends in self.marks.cut
            weight = wires[ends].weight if is_weighted else 0.35 * heaviest
            width = 1 if is_crowded else 1 + 3 * abs(weight) / heaviest
            colour = MARK if is_cut else _INHIBITING if weight < 0 else theme.quiet
            if ends in highlighted:
                glow = tinted(theme.accent, 0.35 if ends == highlighted[0] else 0.15)
                painter.strokePath(path, QPen(glow, width + 9, c=Qt.PenCapStyle.RoundCap))
            stands_out = not is_crowded or ends in highlighted or ends[1] in highlighted
            is_faint = ends[1] in diagram.background or not (stands_out or is_cut)
            shade = tinted(colour, 0.35 if is_faint else 1)
            paint_wire(painter, path, shade, width, head, is_cut and not is_crowded, weight < 0)
            if is_weighted and stands_out:
                spot = path.pointAtPercent(0.5 if ends[0] == ends[1] else 0.34)
                tags.append((spot, f"{weight:.3g}".replace("-", "−"), colour))
        for tag in tags:
            paint_tag(painter, *tag)

    def _paint_rims(self, painter: Painter) -> None:
        theme, shapes, drag, pointer = current_theme(), self.shapes, self._drag, self._pointer
        radius, accent = shapes.radius, QColor(theme.accent)
        if isinstance(selected := self._document.selection, int):
            painter.use(accent, 2)
            painter.dot(shapes.points[selected], radius + 5)
        if pointer is None or not self._document.can_rewire or (drag and drag.does == "move"):
            return
        node = self._hovered if isinstance(self._hovered, int) else None
        if node is not None:
            painter.use(fill=tinted(accent, 0.2))
            painter.dot(shapes.points[node], _RIM * radius)
        if drag and drag.has_moved:
            path = QPainterPath(towards(shapes.points[drag.node], pointer, radius))
            path.lineTo(pointer)
            path = path if node is None else shapes.wire(drag.node, node)
            paint_wire(painter, path, accent, 2.5, 0.45 * radius)
        elif node is not None:
            painter.use(fill=accent)
            painter.dot(
                towards(shapes.points[node], pointer, (1 + _RIM) / 2 * radius), 0.2 * radius
            )
