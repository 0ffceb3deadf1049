"""The dialog that renames a memory, and previews its crop and threshold."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from ....model.arrays import Pixels
from ....model.network.memory import Crop, Memory
from ...analysis import Analysis
from ...widgets.controls import check, slider
from ...widgets.dialogs import Dialog, closing_buttons
from ...widgets.labels import label, named
from ...widgets.layouts import column, form, row
from ...widgets.painter import Painter
from ...widgets.pixels import GREYS, fitted, indexed_image, thumbnail
from ..document.lab import Lab

_SIDE = 294


class _Preview(QLabel):
    pointed = Signal(QPointF)  # From its centre, while the mouse is down.

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        named(self, name, tip).setFixedSize(_SIDE, _SIDE)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(event.position() - QPointF(_SIDE, _SIDE) / 2)

    mousePressEvent = mouseMoveEvent


class MemoryDialog(Dialog):
    def __init__(self, parent: QWidget, lab: Lab, index: int) -> None:
        super().__init__(parent, "Adjust a memory")
        self._lab, self._index, self._description = lab, index, lab.setup.description
        self.memory = memory = self._description.memories[index]
        self.name = named(QLineEdit(memory.name), "Name", "What the memory is called")

        crop, changed = memory.crop, self._crop
        percent = round(crop.zoom * 100)
        self.zoom = slider("Zoom", "Take less of the picture", 100, 800, percent, changed)
        self.across = slider("Across", "Slide the crop", 0, 100, round(crop.x * 100), changed)
        self.down = slider("Down", "Slide the crop", 0, 100, round(crop.y * 100), changed)
        tip = "White where the picture is lighter than its surroundings"
        if usual_share := self._description.white_share:
            tip += f", with the {usual_share:.0%} of white that this network gives every photograph"
        self.automatic = check("Automatic threshold", tip, self._threshold)
        self.automatic.setChecked(memory.white_share is None)
        percent = round(100 * (memory.white_share or usual_share or 0.6))
        self.white = slider("White", "The share of white pixels", 5, 95, percent, self._threshold)
        self.automatic.setEnabled(not memory.picture.is_black_and_white)

        self._source = fitted(indexed_image(memory.picture.tones, GREYS), _SIDE)
        self._original = _Preview("Picture", "Drag to move the crop")
        self._original.pointed.connect(self._centre_crop)
        self._result, self._share = _Preview("Memory", "What the network is taught"), label()
        settings = form(
            self.name, self.zoom, self.across, self.down, ("", self.automatic), self.white
        )
        buttons = row(self._share, closing_buttons(self, "Apply"))
        previews = row(self._original, self._result, spacing=12)
        self.setLayout(column(previews, settings, buttons, spacing=10, margin=14))
        self._rendering = Analysis(self, self._show_result)
        self._preview(memory)

    def accept(self) -> None:
        memories = list(self._description.memories)
        memories[self._index] = self.memory.but(name=self.name.text().strip() or self.memory.name)
        if self._lab.change_network("Adjust a memory", memories=memories):
            super().accept()

    def _crop(self, _value: int) -> None:
        x, y, zoom = (each.value() / 100 for each in (self.across, self.down, self.zoom))
        self._preview(self.memory.but(crop=Crop(x=x, y=y, zoom=zoom)))

    def _centre_crop(self, at: QPointF) -> None:
        shown = self._source.height(), self._source.width()
        left, top, right, bottom = self.memory.crop.box(shown, self._description.size)
        for each, offset, slack in (
            (self.across, at.x(), shown[1] - (right - left)),
            (self.down, at.y(), shown[0] - (bottom - top)),
        ):
            if slack >= 1:
                each.setValue(round(50 + 100 * offset / slack))

    def _threshold(self, _value: object) -> None:
        share = None if self.automatic.isChecked() else self.white.value() / 100
        self._preview(self.memory.but(white_share=share))

    def _preview(self, memory: Memory) -> None:
        self.memory, size = memory, self._description.size
        self.white.setEnabled(self.automatic.isEnabled() and not self.automatic.isChecked())
        self._rendering.queue_call(lambda: self._description.layer(memory))
        marked, scale = self._source.copy(), self._source.width() / memory.picture.shape[1]
        left, top, right, bottom = (scale * x for x in memory.crop.box(memory.picture.shape, size))
        with (painter := Painter(marked)):
            painter.outline(QRectF(left + 1, top + 1, right - left - 2, bottom - top - 2))
        self._original.setPixmap(marked)

    def _show_result(self, pixels: Pixels) -> None:
        self._result.setPixmap(thumbnail(pixels, _SIDE, self.devicePixelRatioF()))
        self._share.setText(f"{pixels.mean():.0%} white")
