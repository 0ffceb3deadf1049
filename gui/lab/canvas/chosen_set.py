"""The neurons that are chosen for Φ: picking them, and showing them on the layers."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ....model.errors import InputError
from ....model.integration.choosing import available_neurons, grown
from ....model.integration.small_network import MAX_PHI_NODES, require_at_most
from ....model.network.description import Region
from ....model.plots.charts import palette_colour
from ...widgets.controls import button
from ...widgets.layouts import row
from ...widgets.painter import Painter
from ...widgets.theme import MARK
from ..document.lab import Lab
from .layer_display import LayerDisplay
from .layer_grid import LayerGrid
from .tool import RectangleTool

_HINT = "Click neurons or drag a rectangle to choose them for Φ. Esc takes the brush again."


class ChosenSet(QWidget):
    """Input neurons are numbered after those of the dynamic layer."""

    changed = Signal()

    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__()
        self._lab, self._display = lab, display
        self.neurons: tuple[int, ...] = ()
        self.layer_size = lab.setup.description.size
        self._blocks: Sequence[Sequence[int]] = ()
        self.tool = RectangleTool(_HINT, self.pick)
        self.grow = button("Grow", "Add the neuron with most wires to the set", self._grow)
        self.whole = button("All", "Choose every neuron of a miniature", self.choose_all)
        pick = display.tool_button(self.tool, "Pick", "Click neurons, or drag a rectangle")
        clear = button("Clear", "Choose no neurons", lambda: self.choose(()))
        self.setLayout(row(pick, self.grow, self.whole, clear))
        display.decorate(self, self._paint)
        lab.network_changed.connect(self._keep_what_is_left)
        self._keep_what_is_left()

    def choose(self, neurons: Iterable[int]) -> None:
        chosen = tuple(sorted(set(neurons)))
        try:
            require_at_most(MAX_PHI_NODES, len(chosen), "Φ")
        except InputError as error:
            self._lab.failed.emit(error)
            return
        if chosen != self.neurons:
            self.neurons = chosen
            self.show_blocks(())
            self.changed.emit()

    def restore(self, neurons: Iterable[int], size: tuple[int, int]) -> None:
        self.layer_size = size
        self.choose(neurons)

    def choose_all(self) -> None:
        if network := self._lab.network:
            self.choose(np.flatnonzero(available_neurons(network, self._lab.setup.image)).tolist())

    def pick(self, layer: LayerGrid, region: Region) -> None:
        """One neuron is added or taken away. A rectangle replaces the set's part in that layer."""
        if layer.shape != self.layer_size:
            return
        count, first = layer.pixels.size, self._first_of(layer) or 0
        inside = (first + np.arange(count).reshape(layer.shape)[region.slices(layer.shape)]).ravel()
        if len(inside) == 1:
            self.choose(set(self.neurons) ^ {int(inside[0])})
        else:
            elsewhere = [neuron for neuron in self.neurons if not first <= neuron < first + count]
            self.choose(elsewhere + inside.tolist())

    def show_blocks(self, blocks: Sequence[Sequence[int]]) -> None:
        """Colour the blocks of a partition."""
        self._blocks = blocks
        self._display.changed.emit()

    def _first_of(self, layer: LayerGrid) -> int | None:
        """None for a starting state, which has no neurons of its own."""
        if layer.is_dynamic:
            return 0
        return None if self._lab.setup.image is None else layer.pixels.size

    def _grow(self) -> None:
        if network := self._lab.network:
            size, image = len(self.neurons) + 1, self._lab.setup.image
            try:
                self.choose(grown(network, self.neurons, size, image))
            except InputError as error:
                self._lab.failed.emit(error)

    def _keep_what_is_left(self) -> None:
        description = self._lab.setup.description
        count = description.neurons * (2 if description.two_stage else 1)
        kept = [n for n in self.neurons if n < count and description.size == self.layer_size]
        self.restore(kept, description.size)
        self.whole.setEnabled(count <= MAX_PHI_NODES)

    def _paint(self, painter: Painter, layer: LayerGrid) -> None:
        if (first := self._first_of(layer)) is None:
            return
        colour_of = {
            neuron: palette_colour(k) for k, block in enumerate(self._blocks) for neuron in block
        }
        for neuron in self.neurons:
            if 0 <= neuron - first < layer.pixels.size:
                square, inset = layer.rect_of(neuron - first, least=6), layer.cell * 0.3
                if layer.cell > 12:  # There is room to leave the neuron's own colour visible.
                    square.adjust(inset, inset, -inset, -inset)
                fill = colour_of.get(neuron, "gray" if colour_of else MARK)
                painter.use(MARK, 1 if layer.cell > 12 else 0.5, fill)
                painter.drawRect(square)
