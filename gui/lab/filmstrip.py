"""The frames around the current one, as small pictures."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QMouseEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy

from ...model.network.runs.history import Frame
from ..widgets.painter import CENTRE, TOP, Painted, Painter
from ..widgets.pixels import thumbnail
from ..widgets.theme import current_theme
from .document.lab import Lab

_SIDE, _GAP = 49, 5
_MOST_NEW_PIXELS = 4_000_000  # In one painting. The rest follow, so that large layers cannot stall.


class Filmstrip(Painted):
    def __init__(self, lab: Lab) -> None:
        super().__init__("Filmstrip", "The latest steps. Click one to go back to it.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._lab = lab
        self._pictures: dict[Frame, QPixmap] = {}
        lab.viewed.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(_SIDE, _SIDE + 5 + self.fontMetrics().height())

    def _frames(self) -> list[Frame]:
        if (view := self._lab.view) is None:
            return []
        room, here = max(1, self.width() // (_SIDE + _GAP)), view.nearby.index(view.frame)
        first = max(0, min(here - room // 2, len(view.nearby) - room))
        return view.nearby[first : first + room]

    def paint(self, painter: Painter) -> None:
        theme, frames, made = current_theme(), self._frames(), 0
        self._pictures = {key: value for key, value in self._pictures.items() if key in frames}
        for index, frame in enumerate(frames):
            if frame not in self._pictures and made < _MOST_NEW_PIXELS:
                self._pictures[frame] = thumbnail(frame.state, _SIDE, self.devicePixelRatioF())
                made += frame.shape[0] * frame.shape[1]
            shown = self._lab.view is not None and frame is self._lab.view.frame
            box = QRect(index * (_SIDE + _GAP) + 2, 2, _SIDE, _SIDE)
            painter.border(box, theme.accent if shown else theme.line, 1 + shown)
            if picture := self._pictures.get(frame):
                self.style().drawItemPixmap(painter, box, CENTRE, picture)
            caption = box.translated(0, _SIDE + 3).adjusted(-3, 0, 3, 0)
            text = "copy" if frame.glanced else str(frame.step)
            painter.write(caption, text, theme.text if shown else theme.quiet, TOP)
        if len(self._pictures) < len(frames):
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        frames, index = self._frames(), int(event.position().x()) // (_SIDE + _GAP)
        if index < len(frames):
            self._lab.seek(frames[index].step)
