"""How the strip draws a memory: its picture, a bar of its likeness to the state, and its name."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QTextOption
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ....model.plots.charts import palette_colour
from ...widgets.cells import Index
from ...widgets.painter import tinted
from ...widgets.theme import current_theme

SIDE = 49
PICTURE, LIKENESS, TRACED = (Qt.ItemDataRole.UserRole + offset for offset in range(3))
_BAR = 4
_NARROWEST = 36
_SMALL_TYPE = 0.8


class MemoryTile(QStyledItemDelegate):
    """The bar is empty at 50%, which is chance. Tiles narrow to fit the strip before it scrolls."""

    def __init__(self, strip: QListWidget) -> None:
        super().__init__(strip)
        self._strip = strip

    @staticmethod
    def size_for(metrics: QFontMetrics) -> QSize:
        return QSize(max(SIDE + 8, 4 * metrics.height()), SIDE + _BAR + metrics.height() + 5)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        size, share = self.size_for(option.fontMetrics), self._strip.width() - 2
        size.setWidth(min(size.width(), max(_NARROWEST, share // max(1, self._strip.count()))))
        return size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, box = current_theme(), option.rect
        side = min(SIDE, box.width() - 4)
        square = QRect(box.left() + (box.width() - side) // 2, box.top() + 3, side, side)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, side < SIDE)
        has_focus = QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_Active
        if index.data(TRACED) or option.state & has_focus == has_focus:
            painter.setPen(QColor(theme.accent if index.data(TRACED) else theme.chosen))
            painter.setBrush(QColor(theme.chosen))
            painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        if picture := index.data(PICTURE):
            size = picture.deviceIndependentSize().toSize() * (side / SIDE)
            place = QRect(square.topLeft(), size)
            place.moveCenter(square.center())
            painter.fillRect(place.adjusted(-1, -1, 1, 1), QColor(theme.line))
            painter.drawPixmap(place, picture)
        painter.setPen(Qt.PenStyle.NoPen)
        for opacity, share in ((70 / 255, 1), (1, max(0, 2 * (index.data(LIKENESS) or 0) - 1))):
            painter.setBrush(tinted(palette_colour(index.row()), opacity))
            bar = QRectF(square.left(), square.bottom() + 3, side * share, _BAR)
            painter.drawRoundedRect(bar, 2, 2)
        painter.setPen(QColor(theme.text))
        _write(painter, QRectF(box.adjusted(1, side + _BAR + 5, -1, 0)), index.data())
        painter.restore()


def _write(painter: QPainter, box: QRectF, name: str) -> None:
    """A name that is too long takes smaller type, then more lines, and only then loses letters."""
    if painter.fontMetrics().horizontalAdvance(name) > box.width():
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * _SMALL_TYPE)
        painter.setFont(font)
    metrics, layout = painter.fontMetrics(), QTextOption(Qt.AlignmentFlag.AlignHCenter)
    lines = max(1, int(box.height()) // metrics.height())
    room = int(box.width()) * lines - metrics.averageCharWidth() * (lines - 1)
    layout.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    painter.drawText(box, metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room), layout)
