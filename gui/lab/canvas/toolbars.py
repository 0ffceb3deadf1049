"""The tools beside each layer."""

from collections.abc import Callable
from functools import partial
from itertools import count

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from ....model.arrays import BLACK, UNDRAWN, WHITE, Pixels, shape_of
from ....model.network.description import PARTS
from ....model.network.drawing import blank, part, with_noise
from ....model.network.memory import Memory
from ...widgets.controls import down_while, list_options, refilled, spin
from ...widgets.icons import IconButton
from ...widgets.labels import label, menu_text
from ...widgets.layouts import as_widget, column, row
from ..document.lab import Lab
from .brush import Brush, stamp
from .layer_display import LayerDisplay
from .layer_grid import Zoom

ZOOM_STEP = 2
_NOISE_PERCENTS = (10, 30, 50, 70, 100)
_BRUSHES = {
    BLACK: ("brush", "Black brush", "Draw in black on either layer (B)", "black"),
    WHITE: ("brush", "White brush", "Draw in white on either layer (W)", "white"),
    UNDRAWN: ("eraser", "Eraser", "Make pixels undrawn, or on the right, noise (E)", "none"),
}


class Toolbar(QWidget):
    """What can be done to either layer: cueing it, adding noise and clearing it."""

    picture_wanted = Signal()

    def __init__(self, lab: Lab, display: LayerDisplay, is_dynamic: bool) -> None:
        super().__init__()
        self._lab, self._display, self._is_dynamic = lab, display, is_dynamic
        self._noise_seeds = count(1)

    def clear(self) -> None:
        self._paint("Clear", lambda pixels: blank(shape_of(pixels)))

    def cue(self, memory: Memory, name: str = "whole") -> None:
        description = self._lab.setup.description
        self._paint("Cue", lambda _: part(description.layer(memory), name))

    def add_noise(self, percent: int) -> None:
        seed = next(self._noise_seeds)
        self._paint("Add noise", lambda pixels: with_noise(pixels, percent / 100, seed))

    def list_parts(self, memory: Memory, menu: QMenu) -> None:
        for name in PARTS:
            menu.addAction(name.capitalize(), partial(self.cue, memory, name))
        menu.addSeparator()
        menu.addAction("Drag a rectangle", lambda: self._display.use(stamp(self._lab, memory)))

    def _paint(self, text: str, change: Callable[[Pixels], Pixels]) -> None:
        self._lab.paint(text, self._is_dynamic, change)

    def _list_cues(self, menu: QMenu) -> None:
        for memory in self._lab.setup.description.memories:
            refilled(menu.addMenu(menu_text(memory.name)), partial(self.list_parts, memory))
        menu.addSeparator()
        menu.addAction("A picture…", self.picture_wanted.emit)
        noises = menu.addMenu("Add noise")
        for percent in _NOISE_PERCENTS:
            noises.addAction(f"{percent}%", partial(self.add_noise, percent))
        noises.addAction("Another level…", self._ask_noise)
        menu.addAction("Clear", self.clear)

    def _ask_noise(self) -> None:
        percent, chosen = QInputDialog.getInt(self, "Noise", "Percent of the pixels", 20, 1, 100)
        if chosen:
            self.add_noise(percent)


class DrawingToolbar(Toolbar):
    def __init__(self, lab: Lab, display: LayerDisplay, brush: Brush) -> None:
        super().__init__(lab, display, is_dynamic=False)
        self._brush = brush
        self.brushes: list[IconButton] = []
        for colour, (icon, name, tip, fill) in _BRUSHES.items():
            made = IconButton(icon, name, tip, partial(self.take_brush, colour), fill=fill)
            down_while(made, partial(self._is_chosen, colour), display.tool_changed)
            self.brushes.append(made)
        tip = "How many neurons wide a stroke is ([ and ])"
        widen = partial(setattr, brush, "width")
        self.brush_size = spin("Brush size", tip, 1, 200, brush.width, widen, " wide")
        sizing = as_widget(row(label("Brush"), self.brush_size, margin=8))
        size = IconButton("circle-dot", "Brush width", tip).with_popover(sizing)
        tip = "Put a part of a memory, a picture or noise here"
        cue = IconButton("image-plus", "Cue", tip).with_menu(self._list_cues)
        clear = IconButton("trash", "Clear", "Make every pixel undrawn (X)", self.clear)
        self.setLayout(column(*self.brushes, size, None, cue, clear, spacing=2))

    def take_brush(self, colour: int) -> None:
        self._brush.colour = colour
        self._display.use(self._brush)

    def _is_chosen(self, colour: int) -> bool:
        return self._display.tool is self._brush and self._brush.colour == colour


class ViewingToolbar(Toolbar):
    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__(lab, display, is_dynamic=True)
        tip = "Colour the neurons by what they do"
        overlay = IconButton("layers", "Overlay", tip).with_menu(self._list_overlays)
        tip = "Or scroll over a layer. Drag with the right button to pan."
        zoom = IconButton("zoom-in", "Zoom in", tip, partial(display.zoom_by, ZOOM_STEP))
        fit = IconButton("scan", "Fit", "Show the whole layer", partial(display.set_zoom, Zoom()))
        tip = "Put a part of a memory, a picture or noise into the dynamic layer"
        state = IconButton("image-plus", "Set the state", tip).with_menu(self._list_cues)
        self.setLayout(column(overlay, zoom, fit, None, state, spacing=2))
        fit.hide()
        display.zoomed.connect(lambda: fit.setVisible(display.zoom.factor > 1))

    def _list_overlays(self, menu: QMenu) -> None:
        overlays = self._display.overlays
        names = {None: "No overlay"} | {kind: kind.title for kind in overlays.kinds}
        _, *entries = list_options(menu, names, overlays.kind, overlays.choose)
        for entry, kind in zip(entries, overlays.kinds, strict=True):
            entry.setToolTip(kind.tip)
