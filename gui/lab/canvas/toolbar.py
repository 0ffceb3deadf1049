"""The row over the layers: the brush, and what else the layers show."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ....model.arrays import BLACK, UNDRAWN, WHITE
from ...widgets.controls import button, choice, row, spin
from ..document.lab import Lab
from .brush import Brush
from .layers import Layers

_BRUSHES = {
    BLACK: ("Black", "Draw in black on either layer (B)"),
    WHITE: ("White", "Draw in white on either layer (W)"),
    UNDRAWN: ("Eraser", "Make pixels undrawn; on the dynamic layer, that is noise (E)"),
}


class Toolbar(QWidget):
    traced_changed = Signal()

    def __init__(self, lab: Lab, layers: Layers, brush: Brush) -> None:
        super().__init__()
        self._lab, self._layers, self._brush = lab, layers, brush
        self.brushes = {
            colour: button(text, tip, partial(self.take_brush, colour))
            for colour, (text, tip) in _BRUSHES.items()
        }
        for each in self.brushes.values():
            each.setCheckable(True)
        set_width = partial(setattr, brush, "width")
        tip = "The brush's width, in neurons ([ and ])"
        self.brush_size = spin("Brush size", tip, 1, 200, brush.width, set_width, " wide")
        tip = "Show a memory faintly under the drawing, to trace it"
        self.trace = choice("Trace", tip, chosen=lambda _: self.traced_changed.emit())
        tip = "Colour the dynamic layer's neurons by what they do"
        self.overlay = choice("Overlay", tip, chosen=self._choose_overlay)
        for each_choice in (self.trace, self.overlay):
            each_choice.setMinimumContentsLength(12)
        self.setLayout(row(*self.brushes.values(), self.brush_size, None, self.trace, self.overlay))
        layers.tool_changed.connect(self._show_brush)
        layers.overlays_changed.connect(self._list_overlays)
        lab.described.connect(self._list_memories)
        lab.replaced.connect(lambda: self.trace.setCurrentIndex(0))
        self._show_brush()
        self._list_overlays()
        self._list_memories()

    @property
    def traced(self) -> int | None:
        """The memory that is shown under the drawing."""
        return self.trace.currentIndex() - 1 if self.trace.currentIndex() > 0 else None

    def take_brush(self, colour: int) -> None:
        self._brush.colour = colour
        self._layers.use(self._brush)

    def _show_brush(self) -> None:
        for colour, each in self.brushes.items():
            each.setChecked(self._layers.tool is self._brush and self._brush.colour == colour)

    def _list_memories(self) -> None:
        chosen = self.trace.currentText()
        self.trace.clear()
        names = self._lab.setup.description.names
        self.trace.addItems(["No tracing", *(f"Trace {name}" for name in names)])
        self.trace.setCurrentText(chosen)

    def _list_overlays(self) -> None:
        kinds, shown = self._layers.overlay_kinds, self._layers.overlay_kind
        self.overlay.clear()
        self.overlay.addItems(["No overlay", *(kind.name for kind in kinds)])
        self.overlay.setCurrentIndex(kinds.index(shown) + 1 if shown else 0)

    def _choose_overlay(self, index: int) -> None:
        self._layers.show_overlay(self._layers.overlay_kinds[index - 1] if index else None)
