"""Where a layer's neurons lie on the screen. Tools and decorations need no more than this."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from ....model.arrays import shape_of
from ....model.network.description import Region
from ....model.network.drawing import Point, blank
from ....model.pictures.picture import Shape
from ...widgets.theme import MARK

BORDER = 3


class Layer(QWidget):
    def __init__(self, is_dynamic: bool) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.is_dynamic = is_dynamic
        self.pixels = blank((1, 1))
        self.pointer: Point | None = None  # The mouse, or the keyboard's cursor.

    @property
    def shape(self) -> Shape:
        return shape_of(self.pixels)

    def _measure(self) -> None:
        """A neuron's side is a whole number of the screen's pixels, unless that would halve it."""
        ratio, (rows, columns) = self.devicePixelRatioF(), self.shape
        fit = (
            min((self.width() - 2 * BORDER) / columns, (self.height() - 2 * BORDER) / rows) * ratio
        )
        self.cell = (math.floor(fit) if fit >= 2 else fit) / ratio
        width, height = columns * self.cell, rows * self.cell
        self._corner = (self.width() - width) // 2, (self.height() - height) // 2
        self.area = QRectF(*self._corner, width, height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def sizeHint(self) -> QSize:
        return QSize(300, 300)

    def position_of(self, point: Point) -> QPointF:
        return QPointF(
            self._corner[0] + point[0] * self.cell, self._corner[1] + point[1] * self.cell
        )

    def point_at(self, position: QPointF) -> Point:
        offset = (position - self.area.topLeft()) / self.cell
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
        (left, top), (right, bottom) = (
            corners.min(axis=0) / sides,
            (corners.max(axis=0) + 1) / sides,
        )
        return Region(left=left, top=top, right=right, bottom=bottom)

    def rect_of_region(self, region: Region) -> QRectF:
        rows, columns = region.slices(self.shape)
        corners = (columns.start, rows.start), (columns.stop, rows.stop)
        return QRectF(self.position_of(corners[0]), self.position_of(corners[1]))

    def outline(self, painter: QPainter, rect: QRectF, colour: str = MARK) -> None:
        painter.setPen(QPen(QColor(colour), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(rect)
