"""The tools that draw: the brush, and the stamp that copies a rectangle of a memory."""

import numpy as np

from ....model.arrays import BLACK, UNDRAWN, Pixels, shape_of
from ....model.network.description import Region
from ....model.network.drawing import overlaid, part, stroke
from ....model.network.memory import Memory
from ....model.pictures.placing import Point
from ...widgets.painter import Painter
from ...widgets.theme import MARK
from ..document.lab import Lab
from .layer_grid import LayerGrid
from .tool import RectangleTool, Tool


class Brush(Tool):
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self.colour, self.width = BLACK, 3
        self._last: Point = (0, 0)
        self._gesture = object()

    def press(self, layer: LayerGrid, point: Point) -> None:
        self._last, self._gesture = point, object()
        self.drag(layer, point)

    def drag(self, layer: LayerGrid, point: Point) -> None:
        start, self._last = self._last, point
        colour, width = np.uint8(self.colour), self.width

        def stroked(pixels: Pixels) -> Pixels:
            painted = pixels.copy()
            painted[stroke(shape_of(pixels), start, point, width)] = colour
            return painted

        text = "Erase" if colour == UNDRAWN else "Draw"
        self._lab.paint(text, layer.is_dynamic, stroked, self._gesture)

    def release(self, layer: LayerGrid, point: Point) -> None:
        self._lab.autoplay()

    def paint(self, painter: Painter, layer: LayerGrid) -> None:
        if layer.pointer and layer.neuron_at(layer.pointer) is not None:
            painter.use(MARK)
            painter.dot(layer.position_of(layer.pointer), self.width * layer.cell / 2)


def stamp(lab: Lab, memory: Memory) -> Tool:
    def fill(layer: LayerGrid, region: Region) -> None:
        piece = part(lab.setup.description.layer(memory), region)
        lab.paint("Stamp", layer.is_dynamic, lambda pixels: overlaid(pixels, piece))

    return RectangleTool(f"Drag a rectangle on either layer to fill it from {memory.name}.", fill)
