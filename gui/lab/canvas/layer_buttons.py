"""The buttons under a layer, which seed it, add noise to it and clear it."""

from collections.abc import Callable
from functools import partial
from itertools import count

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from ....model.arrays import Pixels, shape_of
from ....model.network.description import PARTS
from ....model.network.drawing import blank, part, with_noise
from ....model.network.memory import Memory
from ...widgets.controls import button, menu_button, menu_text, refilled, row
from ..document.lab import Lab
from .brush import Stamp
from .layers import Layers

_NOISE_PERCENTS = (10, 30, 50, 70, 100)


class LayerButtons(QWidget):
    picture_wanted = Signal()

    def __init__(self, lab: Lab, layers: Layers, is_dynamic: bool) -> None:
        super().__init__()
        self._lab, self._layers, self._is_dynamic = lab, layers, is_dynamic
        self._noise_seeds = count(1)
        cleared = "Replace the state with noise" if is_dynamic else "Make every pixel undrawn (X)"
        buttons = (
            menu_button("Seed", "Put a part of a memory, or a picture, here", self._list_seeds),
            menu_button("Noise", "Toss a coin for a share of the pixels", self._list_noises),
            button("Clear", cleared, self.clear),
        )
        for each in buttons:
            where = "dynamic layer" if is_dynamic else "drawing"
            each.setAccessibleName(f"{each.text()}: {where}")
        self.setLayout(row(None, *buttons, None))

    def clear(self) -> None:
        self._paint("Clear", lambda pixels: blank(shape_of(pixels)))

    def seed(self, memory: Memory, name: str) -> None:
        description = self._lab.setup.description
        self._paint("Seed", lambda _: part(description.layer(memory), name))

    def add_noise(self, percent: int) -> None:
        seed = next(self._noise_seeds)
        self._paint("Add noise", lambda pixels: with_noise(pixels, percent / 100, seed))

    def _paint(self, text: str, change: Callable[[Pixels], Pixels]) -> None:
        self._lab.paint(text, self._is_dynamic, change)

    def _list_seeds(self, menu: QMenu) -> None:
        for memory in self._lab.setup.description.memories:
            refilled(menu.addMenu(menu_text(memory.name)), partial(self._list_parts, memory))
        menu.addSeparator()
        menu.addAction("A picture…", self.picture_wanted.emit)

    def _list_parts(self, memory: Memory, menu: QMenu) -> None:
        for name in PARTS:
            menu.addAction(name.capitalize(), partial(self.seed, memory, name))
        menu.addSeparator()
        menu.addAction("Drag a rectangle", lambda: self._layers.use(Stamp(self._lab, memory)))

    def _list_noises(self, menu: QMenu) -> None:
        for percent in _NOISE_PERCENTS:
            menu.addAction(f"{percent}%", partial(self.add_noise, percent))
        menu.addAction("Another level…", self._ask_noise)

    def _ask_noise(self) -> None:
        percent, chosen = QInputDialog.getInt(self, "Noise", "Percent of the pixels", 20, 1, 100)
        if chosen:
            self.add_noise(percent)
