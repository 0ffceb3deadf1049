"""Moving and scaling a picture into place on a layer."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QWidget

from ....model.arrays import Pixels
from ....model.network.drawing import blank, overlaid, placement_for
from ....model.pictures.picture import Picture
from ....model.pictures.placing import PLACES, Place, Placement, Point
from ...analysis import Analysis, wait_for
from ...widgets.controls import ARROWS, ENTER, Choice, button, check, show_value, slider
from ...widgets.labels import label
from ...widgets.layouts import row
from ...widgets.painter import Painter
from ..document.lab import Lab
from .layer_display import LayerDisplay
from .layer_grid import LayerGrid
from .tool import Tool

_HOW = "Drag it or use the arrows; scroll to scale it. Enter keeps it there."
_PLACE_TIP = "Auto aligns a whole picture to the memories, Fill crops it, and Whole shows all of it"
_LEAST_PERCENT, _MOST_PERCENT = 10, 300


class _Placing(Tool):
    cursor = Qt.CursorShape.SizeAllCursor

    def __init__(self, bar: "PlacingBar", placement: Placement, layer: LayerGrid) -> None:
        self._bar, self.placement, self.layer = bar, placement, layer
        self.below = layer.pixels
        self._last_point: Point = 0, 0

    def paint(self, painter: Painter, layer: LayerGrid) -> None:
        if layer is self.layer:
            edges = self.placement.outline
            picture = QRectF(layer.position_of(edges[:2]), layer.position_of(edges[2:]))
            painter.outline(picture.intersected(layer.area))

    def press(self, layer: LayerGrid, point: Point) -> None:
        self._last_point = point

    def drag(self, layer: LayerGrid, point: Point) -> None:
        (x, y), self._last_point = self._last_point, point
        self._bar.move_to(self.placement.shifted((point[0] - x, point[1] - y)))

    def wheel(self, layer: LayerGrid, notches: int) -> bool:
        percent = self._bar.scale.value()
        self._bar.scale.setValue(round(percent + 4 * notches * max(1, percent / 100)))
        return True

    def key(self, layer: LayerGrid, key: int) -> bool:
        if key in ARROWS:
            self._bar.move_to(self.placement.shifted(ARROWS[key]))
        elif key in ENTER:
            self._bar.keep()
        return key in (*ARROWS, *ENTER)


class PlacingBar(QWidget):
    """Shown while a picture is being placed. The network sees each move, and they undo as one."""

    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__()
        self._lab, self._display = lab, display
        self._placing: _Placing | None = None
        places = {place: place.capitalize() for place in PLACES}
        self.place = Choice("Place", _PLACE_TIP, places, self._place_again)
        tip = "100 just fits the layer"
        self.scale = slider("Scale", tip, _LEAST_PERCENT, _MOST_PERCENT, 100, self._rescale)
        tip = "Take the picture's white as no evidence, as for a drawing on white paper"
        self.white_is_undrawn = check("White is undrawn", tip, self._redraw)
        cancel = button("Cancel", "Take the picture away", self.cancel)
        keep = button("Keep", "Leave the picture where it is", self.keep, "primary")
        settings = self.place, label("Scale"), self.scale, self.white_is_undrawn
        self.setLayout(row(*settings, cancel, keep))
        self._drawing = Analysis(self, self._put)
        display.tool_changed.connect(lambda: self.setVisible(display.tool is self._placing))
        lab.network_changed.connect(self._abandon)
        self.hide()

    def begin(self, picture: Picture, layer: LayerGrid) -> None:
        if placement := self._found(picture, "auto"):
            self.place.value = "auto"
            self._placing = _Placing(self, placement, layer)
            self._offer(placement, layer)

    def move_to(self, placement: Placement) -> None:
        if placing := self._placing:
            placing.placement = placement
            show_value(self.scale, round(100 * placement.scale))
            where = f"Aligned to {placement.aligned_to}. " if placement.aligned_to else ""
            placing.hint = where + _HOW
            self._display.use(placing)
            self._redraw()

    def keep(self) -> None:
        self._display.use(None)
        self._lab.autoplay()

    def cancel(self) -> None:
        if placing := self._placing:
            self._put((placing, blank(placing.placement.shape)))
        self._abandon()

    def _found(self, picture: Picture, place: Place) -> Placement | None:
        description = self._lab.setup.description
        found: Placement | None = wait_for(self, lambda: placement_for(picture, description, place))
        return found

    def _place_again(self, place: Place) -> None:
        placing = self._placing
        if placing and (placement := self._found(placing.placement.picture, place)):
            self._offer(placement, placing.layer)

    def _offer(self, placement: Placement, layer: LayerGrid) -> None:
        """A face on a large page is far past the usual scales."""
        show_value(self.scale, 100, most=max(_MOST_PERCENT, round(200 * placement.scale)))
        self.move_to(placement)
        layer.setFocus()

    def _rescale(self, percent: int) -> None:
        if placing := self._placing:
            self.move_to(placing.placement.scaled(percent / 100))

    def _redraw(self, _setting: object = None) -> None:
        if placing := self._placing:
            placement, undrawn = placing.placement, self.white_is_undrawn.isChecked()
            self._drawing.queue_call(lambda: (placing, placement.layer(undrawn)))

    def _abandon(self) -> None:
        self._drawing.cancel()
        if self._display.tool is self._placing:
            self._display.use(None)
        self._placing = None

    def _put(self, drawn: tuple[_Placing, Pixels]) -> None:
        placing, pixels = drawn
        if placing.placement.shape == self._lab.setup.description.size:
            whole = overlaid(placing.below, pixels)
            self._lab.paint("Place a picture", placing.layer.is_dynamic, lambda _: whole, placing)
