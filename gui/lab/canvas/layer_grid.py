"""Where a layer's neurons lie on the screen. Tools and decorations need no more than this."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from ....model.arrays import shape_of
from ....model.network.description import Region
from ....model.network.drawing import blank
from ....model.pictures.picture import Shape
from ....model.pictures.placing import Point

BORDER = 2
_LEAST_VISIBLE = 6  # Neurons along a side, at the greatest zoom.


@dataclass(frozen=True)
class Zoom:
    """`x` and `y` are the middle of what is visible, as shares of the layer."""

    factor: float = 1.0
    x: float = 0.5
    y: float = 0.5

    def moved(self, across: float, down: float) -> "Zoom":
        half = 0.5 / self.factor
        x, y = (min(max(at, half), 1 - half) for at in (self.x + across, self.y + down))
        return Zoom(self.factor, x, y)

    def scaled(self, by: float, shape: Shape, about: Point | None = None) -> "Zoom":
        """The point `about`, in neurons, stays where it is on the screen."""
        factor = max(1, min(self.factor * by, max(shape) / _LEAST_VISIBLE))
        x, y = (about[0] / shape[1], about[1] / shape[0]) if about else (self.x, self.y)
        pull = 1 - self.factor / factor
        return Zoom(factor, self.x, self.y).moved((x - self.x) * pull, (y - self.y) * pull)


def fitting_cell(shape: Shape, width: float, height: float, ratio: float) -> float:
    """A neuron's side is a whole number of the screen's pixels, unless that would halve it."""
    fit = max(0.01, min((width - 2 * BORDER) / shape[1], (height - 2 * BORDER) / shape[0])) * ratio
    return (math.floor(fit) if fit >= 2 else fit) / ratio


class LayerGrid(QWidget):
    """`area` is the frame on the screen, and `whole` is the layer, which zooming makes larger."""

    def __init__(self, is_dynamic: bool) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.is_dynamic = is_dynamic
        self.pixels, self.zoom = blank((1, 1)), Zoom()
        self.pointer: Point | None = None  # The mouse, or the keyboard's cursor.

    @property
    def shape(self) -> Shape:
        return shape_of(self.pixels)

    def measure(self) -> None:
        (rows, columns), zoom = self.shape, self.zoom
        cell = fitting_cell(self.shape, self.width(), self.height(), self.devicePixelRatioF())
        size = QSizeF(columns * cell, rows * cell)
        corner = (self.width() - size.width()) // 2, (self.height() - size.height()) // 2
        self.area, self.cell = QRectF(QPointF(*corner), size), cell * zoom.factor
        size *= zoom.factor
        middle = QPointF(zoom.x * size.width(), zoom.y * size.height())
        self.whole = QRectF(self.area.center() - middle, size)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.measure()

    def position_of(self, point: Point) -> QPointF:
        return self.whole.topLeft() + QPointF(*point) * self.cell

    def point_at(self, position: QPointF) -> Point:
        offset = (position - self.whole.topLeft()) / self.cell
        return offset.x(), offset.y()

    def neuron_at(self, point: Point) -> int | None:
        (x, y), (rows, columns) = point, self.shape
        return int(y) * columns + int(x) if 0 <= x < columns and 0 <= y < rows else None

    def rect_of(self, neuron: int, least: float = 0) -> QRectF:
        """The neuron's square, widened to a side of `least` so that it can be seen."""
        side = max(self.cell, least)
        return QRectF(0, 0, side, side).translated(self.centre_of(neuron) - QPointF(side, side) / 2)

    def centre_of(self, neuron: int) -> QPointF:
        y, x = divmod(int(neuron), self.shape[1])
        return self.position_of((x + 0.5, y + 0.5))

    def region_between(self, one: Point, other: Point) -> Region:
        """The neurons from one corner to the other, both included."""
        sides = np.array(self.shape[::-1])
        corners = np.clip(np.floor([one, other]), 0, sides - 1)
        left, top = corners.min(axis=0) / sides
        right, bottom = (corners.max(axis=0) + 1) / sides
        return Region(left=left, top=top, right=right, bottom=bottom)

    def rect_of_region(self, region: Region) -> QRectF:
        rows, columns = region.slices(self.shape)
        corners = (columns.start, rows.start), (columns.stop, rows.stop)
        return QRectF(self.position_of(corners[0]), self.position_of(corners[1]))
