"""How the strip draws a memory: its picture, a bar of its likeness to the state, and its name."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ....model.plots.charts import colour
from ...widgets.cells import Index
from ...widgets.theme import colours

SIDE = 49
PICTURE, LIKENESS, TRACED = (Qt.ItemDataRole.UserRole + offset for offset in range(3))
_BAR = 4


class MemoryTile(QStyledItemDelegate):
    """The bar is empty at 50%, which is chance."""

    @staticmethod
    def size_for(metrics: QFontMetrics) -> QSize:
        return QSize(max(SIDE + 8, 4 * metrics.height()), SIDE + _BAR + metrics.height() + 5)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.size_for(option.fontMetrics)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, box = colours(), option.rect
        square = QRect(box.center().x() - SIDE // 2, box.top() + 3, SIDE, SIDE)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        has_focus = QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_Active
        if index.data(TRACED) or option.state & has_focus == has_focus:
            painter.setPen(QPen(QColor(theme.accent if index.data(TRACED) else theme.chosen), 1))
            painter.setBrush(QColor(theme.chosen))
            painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        if picture := index.data(PICTURE):
            place = QRect(square.topLeft(), picture.deviceIndependentSize().toSize())
            place.moveCenter(square.center())
            painter.fillRect(place.adjusted(-1, -1, 1, 1), QColor(theme.line))
            painter.drawPixmap(place.topLeft(), picture)
        bar, ink = (
            QRectF(square.left(), square.bottom() + 3, SIDE, _BAR),
            QColor(colour(index.row())),
        )
        painter.setPen(Qt.PenStyle.NoPen)
        for alpha, share in ((70, 1), (255, 2 * (index.data(LIKENESS) or 0) - 1)):
            ink.setAlpha(alpha)
            painter.setBrush(ink)
            bar.setWidth(SIDE * max(0, share))
            painter.drawRoundedRect(bar, 2, 2)
        painter.setPen(QColor(theme.text))
        name = option.fontMetrics.elidedText(
            index.data(), Qt.TextElideMode.ElideMiddle, box.width() - 2
        )
        painter.drawText(box, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, name)
        painter.restore()
