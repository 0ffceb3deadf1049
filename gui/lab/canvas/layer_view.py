"""One layer on the screen: its pixels, what is painted over them, and the tool's events."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)

from ....model.arrays import UNDRAWN, Pixels
from ....model.network.overlays import Overlay
from ....model.pictures.placing import Point
from ...widgets.controls import ARROWS, ENTER
from ...widgets.copying import Pictured
from ...widgets.painter import Painter
from ...widgets.pixels import indexed_image, layer_colours, overlay_image
from ...widgets.theme import current_theme
from .layer_display import Decoration, LayerDisplay
from .layer_grid import BORDER, LayerGrid
from .tool import Tool

_NOTCH = 120  # Of a mouse's wheel, in Qt's units.
_ZOOM_A_NOTCH = 1.25
MEMORY_TYPE = "application/x-iconlab-memory"  # What is dragged from the strip: a memory's number.


class LayerView(LayerGrid, Pictured):
    """The left one shows the input or, where there is no input layer, the starting state."""

    def __init__(self, display: LayerDisplay, is_dynamic: bool) -> None:
        super().__init__(is_dynamic)
        self._display = display
        self._under: Pixels | None = None
        self._overlay: QImage | None = None
        self._scrolled = 0
        self._by_keyboard = False
        self._dragging: Tool | None = None
        self._panning: QPointF | None = None
        display.changed.connect(self.update)
        display.zoomed.connect(self._take_zoom)
        display.tool_changed.connect(lambda: self.setCursor(self.tool.cursor))
        self.setCursor(display.tool.cursor)
        self.measure()

    @property
    def tool(self) -> Tool:
        return self._display.tool

    @property
    def decorations(self) -> list[Decoration]:
        return [paint for by, paint in self._display.decorations if not by or by.isVisible()]

    def _take_zoom(self) -> None:
        self.zoom = self._display.zoom
        self.measure()
        self.update()

    def show_pixels(
        self, pixels: Pixels, under: Pixels | None = None, overlay: Overlay | None = None
    ) -> None:
        """`under` shows faintly through what is undrawn."""
        if pixels.shape != self.pixels.shape:
            self.pointer = self._dragging = None
        self.pixels, self._under = pixels, under
        self._overlay = overlay_image(overlay) if overlay else None
        self.measure()
        self.update()

    def copied_picture(self) -> QImage:
        """As it is seen, but for the pointer."""
        pointer, self.pointer = self.pointer, None
        picture = self.grab(self.area.toAlignedRect() & self.rect()).toImage()
        self.pointer = pointer
        return picture

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        self.measure()  # The window may have moved to a screen of another density.
        theme, area = current_theme(), self.area
        with (painter := Painter(self)):
            edge = theme.accent if self.hasFocus() and self._by_keyboard else theme.line
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.rounded(area.adjusted(-BORDER, -BORDER, BORDER, BORDER), 3, edge)
            painter.setClipRect(area)
            self._paint_pixels(painter)
            if self._overlay is not None:
                painter.drawImage(self.whole, self._overlay)
            for paint in (*self.decorations, self.tool.paint):
                painter.save()
                paint(painter, self)
                painter.restore()
            neuron = self.pointer and self.neuron_at(self.pointer)
            if self._by_keyboard and self.hasFocus() and neuron is not None:
                painter.outline(self.rect_of(neuron, least=11), theme.accent)

    def _paint_pixels(self, painter: QPainter) -> None:
        """No more of them than can be seen."""
        first, last = self.point_at(self.area.topLeft()), self.point_at(self.area.bottomRight())
        left, top = (max(0, int(at)) for at in first)
        right, bottom = np.minimum(np.ceil(last), self.shape[::-1]).astype(int).tolist()
        stride = max(1, int(1 / (self.cell * self.devicePixelRatioF())))
        seen = np.s_[top:bottom:stride, left:right:stride]
        table, pixels = layer_colours(), self.pixels[seen]
        if self._under is not None:
            black, white, undrawn = table
            pixels = pixels + self._under[seen] * (pixels == UNDRAWN)
            table = [black, white, undrawn.darker(130), undrawn.lighter(115)]
        box = QRectF(self.position_of((left, top)), self.position_of((right, bottom)))
        painter.drawImage(box, indexed_image(pixels, table))

    # The mouse and the keys

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._press()
        else:
            self._panning = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._panning is not None:
            by, self._panning = self._panning - event.position(), event.position()
            across, down = by.x() / self.whole.width(), by.y() / self.whole.height()
            self._display.set_zoom(self.zoom.moved(across, down))
        self._point(event)
        self._drag()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._panning = None
        self._point(event)
        self._release()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A trackpad sends small parts of a notch, which are added up."""
        self._scrolled += event.angleDelta().y()
        if notches := int(self._scrolled / _NOTCH):
            self._scrolled -= notches * _NOTCH
            if not self.tool.wheel(self, notches):
                about = self.point_at(event.position())
                self._display.set_zoom(self.zoom.scaled(_ZOOM_A_NOTCH**notches, self.shape, about))

    def leaveEvent(self, event: QEvent) -> None:
        if not (self._by_keyboard or self._dragging):
            self.pointer = None
            self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._move_cursor((0, 0))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._release()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        if self.tool.key(self, key):
            return
        if key in ARROWS:
            self._move_cursor((0, 0))
            if modifiers & Qt.KeyboardModifier.ShiftModifier and not self._dragging:
                self._press()
            far = modifiers & Qt.KeyboardModifier.ControlModifier
            stride = max(1, max(self.shape) // 12) if far else 1
            self._move_cursor((ARROWS[key][0] * stride, ARROWS[key][1] * stride))
            self._drag()
        elif key in ENTER:
            self._move_cursor((0, 0))
            self._press()
            self._release()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift and self._by_keyboard:
            self._release()

    def _point(self, event: QMouseEvent) -> None:
        self.pointer, self._by_keyboard = self.point_at(event.position()), False
        self.update()

    def _move_cursor(self, by: Point) -> None:
        sides = np.array(self.shape[::-1])
        x, y = np.clip(np.floor(np.add(self.pointer or sides / 2, by)), 0, sides - 1) + 0.5
        self.pointer, self._by_keyboard = (float(x), float(y)), True
        if not self.area.contains(self.position_of(self.pointer)):
            across, down = (x, y) / sides - (self.zoom.x, self.zoom.y)
            self._display.set_zoom(self.zoom.moved(across, down))
        self.update()

    def _press(self) -> None:
        if self.pointer:
            self._dragging = self.tool
            self._dragging.press(self, self.pointer)

    def _drag(self) -> None:
        if self._dragging and self.pointer:
            self._dragging.drag(self, self.pointer)
        elif self.pointer:
            self.tool.hover(self, self.pointer)

    def _release(self) -> None:
        tool, self._dragging = self._dragging, None
        if tool and self.pointer:
            tool.release(self, self.pointer)
        self.update()
