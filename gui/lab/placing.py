"""Moving and scaling a picture into place on a layer."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ...model.arrays import Pixels
from ...model.jobs import at_once
from ...model.pictures.picture import Picture
from ...model.weightless.drawing import Point, blank, overlaid, placed
from ..analysis import Analysis
from ..controls import button, check, label, row, show_value, slider
from .lab import Lab
from .layer_view import ARROWS, LayerView
from .layers import Layers
from .tool import Tool


class _Placing(Tool):
    hint = "Drag the picture or use the arrows; scroll to scale it. Enter keeps it there."
    cursor = Qt.CursorShape.SizeAllCursor

    def __init__(self, bar: "PlacingBar", picture: Picture, layer: LayerView) -> None:
        self._bar, self.picture, self.layer = bar, picture, layer
        self.below, self.shape = layer.pixels, layer.shape
        self.centre = self._held = layer.shape[1] / 2, layer.shape[0] / 2

    def press(self, layer: LayerView, point: Point) -> None:
        self._held = point

    def drag(self, layer: LayerView, point: Point) -> None:
        self._move((point[0] - self._held[0], point[1] - self._held[1]))
        self._held = point

    def wheel(self, layer: LayerView, notches: float) -> None:
        self._bar.scale.setValue(round(self._bar.scale.value() + 4 * notches))

    def key(self, layer: LayerView, key: int) -> bool:
        keys: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Return: self._bar.keep,
            Qt.Key.Key_Enter: self._bar.keep,
            Qt.Key.Key_Escape: self._bar.cancel,
        }
        if key in ARROWS:
            self._move(ARROWS[key])
        elif key in keys:
            keys[key]()
        return key in ARROWS or key in keys

    def _move(self, by: Point) -> None:
        self.centre = self.centre[0] + by[0], self.centre[1] + by[1]
        self._bar.redraw()


class PlacingBar(QWidget):
    """Shown while a picture is being placed. The network sees each move, and they undo as one."""

    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__()
        self._lab, self._layers = lab, layers
        self._placing: _Placing | None = None
        self.scale = slider("Scale", "100 just fits the layer", 10, 300, 100, self.redraw)
        tip = "Take the picture's white as no evidence, as for a drawing on white paper"
        self.white_is_undrawn = check("White is undrawn", tip, self.redraw)
        self.setLayout(
            row(
                label("Scale"),
                self.scale,
                self.white_is_undrawn,
                button("Cancel", "Take the picture away", self.cancel),
                button("Keep", "Leave the picture where it is", self.keep, "primary"),
            )
        )
        self._drawing = Analysis(self)
        self._drawing.finished.connect(self._put)
        layers.tool_changed.connect(lambda: self.setVisible(layers.tool is self._placing))
        lab.described.connect(self._abandon)
        self.hide()

    def begin(self, picture: Picture, layer: LayerView) -> None:
        self._placing = _Placing(self, picture, layer)
        show_value(self.scale, 100)
        self._layers.use(self._placing)
        layer.setFocus()
        self.redraw()

    def redraw(self, _setting: object = None) -> None:
        if placing := self._placing:
            settings = placing.centre, self.scale.value() / 100, self.white_is_undrawn.isChecked()

            def draw() -> tuple[_Placing, Pixels]:
                return placing, placed(placing.picture, placing.shape, *settings)

            self._drawing.queue(lambda: at_once(draw))

    def keep(self) -> None:
        self._layers.use(None)

    def cancel(self) -> None:
        if placing := self._placing:
            self._put((placing, blank(placing.shape)))
        self._abandon()

    def _abandon(self) -> None:
        self._drawing.cancel()
        if self._layers.tool is self._placing:
            self._layers.use(None)
        self._placing = None

    def _put(self, drawn: tuple[_Placing, Pixels]) -> None:
        placing, pixels = drawn
        if placing.shape == self._lab.setup.description.size:
            whole = overlaid(placing.below, pixels)
            self._lab.paint("Place a picture", placing.layer.is_dynamic, lambda _: whole, placing)
