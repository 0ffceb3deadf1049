"""A neuron's wires, drawn on the layers or in miniature."""

from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from ....model.network.inspection import Explanation, explain
from ...analysis import Analysis
from ...widgets.painter import Painted, Painter, tinted
from ...widgets.theme import MARK, WIRE, current_theme
from ..document.lab import Lab
from ..document.simulation import RunView
from .layer_grid import LayerGrid

_MOST_LINES = 64  # More than this would hide the layer.
_SIDE, _GAP = 56, 4
_TIP = "What the middle neuron reads: on the left from the input, on the right from its layer"


def paint_wires(painter: Painter, layer: LayerGrid, neuron: int, found: Explanation | None) -> None:
    sources = (found.sources if layer.is_dynamic else found.input_sources) if found else ()
    if not (layer.is_dynamic or len(sources)):
        return
    corner, centre = layer.whole.topLeft(), layer.centre_of(neuron)
    squares = _squares(tuple(map(int, sources)), layer.shape[1], layer.cell, corner.x(), corner.y())
    if len(squares) <= _MOST_LINES:
        painter.use(WIRE)
        painter.drawLines([point for square in squares for point in (centre, square.center())])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.use(fill=WIRE)
    painter.drawRects(squares)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.outline(layer.rect_of(neuron, least=9))


@lru_cache(maxsize=4)  # Layers are painted at every step and stroke, and the wires stay.
def _squares(
    neurons: tuple[int, ...], columns: int, cell: float, left: float, top: float
) -> list[QRectF]:
    side = max(cell, 4) - 1
    first = QRectF(left + (cell - side) / 2, top + (cell - side) / 2, side, side)
    return [first.translated(n % columns * cell, n // columns * cell) for n in neurons]


class WirePicture(Painted):
    """The wires of the neuron in the middle: from the input layer, and from the dynamic one.

    A patch alone is shown close up.
    """

    def __init__(self, lab: Lab) -> None:
        super().__init__("A neuron's wires", _TIP)
        self.setFixedSize(2 * _SIDE + _GAP, _SIDE)
        self._lab = lab
        self._found: Explanation | None = None
        watch = lab.watch(self, [lab.network_changed], self._list, partial(self._show, None))
        self._listing = Analysis(self, self._show, until=watch.outdated)

    @property
    def _neuron(self) -> int:
        return self._lab.setup.description.middle

    def paint_on(self, painter: Painter, layer: LayerGrid) -> None:
        paint_wires(painter, layer, self._neuron, self._found)

    def _list(self, view: RunView) -> None:
        given = view.network, self._neuron, view.frame.state, view.setup.image
        self._listing.run(lambda: explain(*given))

    def _show(self, found: Explanation | None) -> None:
        self._found = found
        self.update()

    def paint(self, painter: Painter) -> None:
        found, description = self._found, self._lab.setup.description
        rows, columns = description.size
        patch, is_local = description.wiring.patch, not description.wiring.random
        closeness = max(1, max(rows, columns) / (patch + 14)) if is_local else 1

        def placed(neurons: ArrayLike, left: float, zoom: float) -> list[QPointF]:
            y, x = np.divmod(neurons, columns)
            offsets = np.array([(x + 0.5) / columns, (y + 0.5) / rows]) - 0.5
            xs, ys = _SIDE / 2 + offsets * zoom * (_SIDE - 4)
            return list(map(QPointF, (left + xs).tolist(), ys.tolist()))

        right = _SIDE + _GAP if description.two_stage else (_SIDE + _GAP) / 2
        for left in (0, right) if description.two_stage else (right,):
            painter.rounded(QRectF(left, 0, _SIDE, _SIDE), 4, current_theme().faint)
        if found is None:
            return
        [neuron], colour = placed([self._neuron], right, closeness), current_theme().accent
        for ends in (placed(found.input_sources, 0, 1), placed(found.sources, right, closeness)):
            painter.use(tinted(colour, 70 / 255), 0.7)
            for end in ends[:: 1 + len(ends) // 40]:
                painter.drawLine(neuron, end)
            painter.use(colour, 1.8 if len(ends) < 200 else 1)
            painter.drawPoints(ends)
        painter.use(fill=MARK)
        painter.dot(neuron, 2)
