"""What the mouse and the keys do on a layer."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from ....model.network.description import Region
from ....model.network.drawing import Point

if TYPE_CHECKING:
    from .layer_view import LayerView


class Tool:
    """Points are (x, y) in neurons, and may lie outside the layer while dragging.

    By keyboard, the arrows move a cursor, Enter is a click, and Shift with the arrows is a drag.
    """

    hint = ""
    cursor = Qt.CursorShape.CrossCursor

    def press(self, layer: "LayerView", point: Point) -> None: ...

    def drag(self, layer: "LayerView", point: Point) -> None: ...

    def release(self, layer: "LayerView", point: Point) -> None: ...

    def wheel(self, layer: "LayerView", notches: int) -> None: ...

    def key(self, layer: "LayerView", key: int) -> bool:
        """True if the tool took the key."""
        return False

    def paint(self, painter: QPainter, layer: "LayerView") -> None: ...


class RectangleTool(Tool):
    """Shows a rectangle while it is dragged. A click is a rectangle of one neuron."""

    _dragged: tuple["LayerView", Point, Point] | None = None

    def chosen(self, layer: "LayerView", region: Region) -> None: ...

    def press(self, layer: "LayerView", point: Point) -> None:
        self._dragged = layer, point, point

    def drag(self, layer: "LayerView", point: Point) -> None:
        if self._dragged:
            self._dragged = layer, self._dragged[1], point

    def release(self, layer: "LayerView", point: Point) -> None:
        dragged, self._dragged = self._dragged, None
        if dragged:
            self.chosen(layer, layer.region_between(dragged[1], point))

    def paint(self, painter: QPainter, layer: "LayerView") -> None:
        if self._dragged and self._dragged[0] is layer:
            layer.outline(painter, layer.rect_of_region(layer.region_between(*self._dragged[1:])))
