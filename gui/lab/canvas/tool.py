"""What the mouse and the keys do on a layer."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from ....model.network.description import Region
from ....model.pictures.placing import Point
from ...widgets.painter import Painter
from .layer_grid import LayerGrid


class Tool:
    """Points are (x, y) in neurons, and may lie outside the layer while dragging.

    By keyboard, the arrows move a cursor, Enter is a click, and Shift with the arrows is a drag.
    """

    hint = ""
    cursor = Qt.CursorShape.CrossCursor

    def press(self, layer: LayerGrid, point: Point) -> None: ...

    def drag(self, layer: LayerGrid, point: Point) -> None: ...

    def release(self, layer: LayerGrid, point: Point) -> None: ...

    def hover(self, layer: LayerGrid, point: Point) -> None: ...

    def wheel(self, layer: LayerGrid, notches: int) -> bool:
        """True if the tool took the wheel, which otherwise zooms."""
        return False

    def key(self, layer: LayerGrid, key: int) -> bool:
        """True if the tool took the key."""
        return False

    def paint(self, painter: Painter, layer: LayerGrid) -> None: ...


class RectangleTool(Tool):
    """Shows a rectangle while it is dragged. A click is a rectangle of one neuron."""

    def __init__(self, hint: str, chosen: Callable[[LayerGrid, Region], object]) -> None:
        self.hint, self._chosen = hint, chosen
        self._dragged: tuple[LayerGrid, Point, Point] | None = None

    def press(self, layer: LayerGrid, point: Point) -> None:
        self._dragged = layer, point, point

    def drag(self, layer: LayerGrid, point: Point) -> None:
        if self._dragged:
            self._dragged = layer, self._dragged[1], point

    def release(self, layer: LayerGrid, point: Point) -> None:
        dragged, self._dragged = self._dragged, None
        if dragged:
            self._chosen(layer, layer.region_between(dragged[1], point))

    def paint(self, painter: Painter, layer: LayerGrid) -> None:
        if self._dragged and self._dragged[0] is layer:
            painter.outline(layer.rect_of_region(layer.region_between(*self._dragged[1:])))
