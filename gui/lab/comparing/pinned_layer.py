"""A's dynamic layer."""

from functools import partial

from PySide6.QtCore import Qt

from ....model.network.drawing import blank
from ...widgets.labels import named
from ..canvas.cuts import paint_cuts
from ..canvas.layer_display import Decoration, LayerDisplay
from ..canvas.layer_view import LayerView
from ..canvas.tool import Tool
from ..document.lab import Lab


class _Idle(Tool):
    cursor = Qt.CursorShape.ForbiddenCursor


class PinnedLayer(LayerView):
    """The brush works here, as a stroke goes to both. Every other tool and mark is B's."""

    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__(display, is_dynamic=True)
        named(self, "Pinned layer, A", "")
        self._lab = lab
        lab.viewed.connect(self._show)
        lab.pinned.connect(self._show)

    @property
    def tool(self) -> Tool:
        return self._display.tool if self._display.tool is self._display.usual_tool else _Idle()

    @property
    def decorations(self) -> list[Decoration]:
        pin = self._lab.pin
        return [partial(paint_cuts, cuts=pin.description.wiring.cuts)] if pin else []

    def _show(self) -> None:
        view, size = self._lab.view, self._lab.setup.description.size
        frame = view.pinned.frame if view and view.pinned else None
        self.show_pixels(frame.state if frame and frame.shape == size else blank(size))
