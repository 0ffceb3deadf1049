"""What the two layers show besides their pixels, and which tool is in hand. Panels add to it."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from ....model.arrays import Pixels
from ....model.jobs import Job, Progress
from ....model.network.runs.recording import Frame
from ...analysis import Analysis
from ...widgets.controls import button, check
from ...widgets.icons import IconButton
from ..document.lab import Lab
from ..document.simulation import View
from .layer import Layer, Zoom
from .overlays import OVERLAYS, Overlay, OverlayKind
from .tool import Tool

_OVERLAY_WAIT_MS = 150

Decoration = Callable[[QPainter, Layer], None]


@dataclass(frozen=True, eq=False)
class Exhibit:
    """What the layers show in place of the run, as while training is watched."""

    pixels: Pixels
    overlay: Overlay
    headline: str
    detail: str


class Layers(QObject):
    """An overlay is shown with the frame that it was made for, so the two always agree.

    The dynamic layer waits a moment for a frame's overlay, and then goes on without one.
    """

    changed = Signal()  # Emit it to have the layers painted again.
    tool_changed = Signal()
    overlays_changed = Signal()
    zoomed = Signal()

    def __init__(self, owner: QWidget, lab: Lab, usual_tool: Tool) -> None:
        super().__init__(owner)
        self._lab = lab
        self.tool = self.usual_tool = usual_tool
        self.zoom = Zoom()
        self.traced: str | None = None  # The memory that shows faintly under the cue.
        self.exhibit: Exhibit | None = None
        self._tools_by_button: dict[QObject, Tool] = {}
        self.decorations: list[tuple[QWidget | None, Decoration]] = []
        self.overlay_kinds = list(OVERLAYS)
        self.overlay_kind: OverlayKind | None = None
        self.overlaid: tuple[Frame, Overlay] | None = None
        self.overlay_error = ""
        self._asked: Frame | None = None
        self.making = Analysis(owner, quiet=True)
        self.making.progress.connect(self._overlay_grew)
        self.making.finished.connect(self._overlay_made)
        self.making.failed.connect(self._overlay_failed)
        self._patience = QTimer(self, singleShot=True, interval=_OVERLAY_WAIT_MS)
        self._patience.timeout.connect(self._drop_overlay)
        lab.described.connect(self._remake_overlay)
        lab.viewed.connect(self._follow)
        lab.switched.connect(lambda: self.set_zoom(Zoom()))
        lab.switched.connect(lambda: self.trace(None))

    def set_zoom(self, zoom: Zoom) -> None:
        self.zoom = zoom
        self.zoomed.emit()

    def zoom_by(self, factor: float) -> None:
        self.set_zoom(self.zoom.scaled(factor, self._lab.setup.description.size))

    def trace(self, name: str | None) -> None:
        self.traced = name
        self.changed.emit()

    def show_exhibit(self, exhibit: Exhibit | None) -> None:
        self.exhibit = exhibit
        self.changed.emit()

    def use(self, tool: Tool | None) -> None:
        """None goes back to the brush."""
        self.tool = tool or self.usual_tool
        self.tool_changed.emit()
        self.changed.emit()

    def tool_button(self, tool: Tool, text: str, tip: str, icon: str = "") -> QPushButton:
        """A button that is down while its tool is in hand. Out of sight, it puts the tool down."""
        made = IconButton(icon, text, tip, role="") if icon else button(text, tip)
        made.clicked.connect(lambda: self.use(None if self.tool is tool else tool))
        made.setCheckable(True)
        self.tool_changed.connect(lambda: made.setChecked(self.tool is tool))
        self._tools_by_button[made] = tool
        made.installEventFilter(self)
        return made

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_hidden = event.type() == QEvent.Type.Hide and not event.spontaneous()
        if is_hidden and self._tools_by_button[watched] is self.tool:
            self.use(None)
        return False

    def decorate(self, owner: QWidget | None, paint: Decoration) -> None:
        """Paint over both layers, in the widget's coordinates: always, or while `owner` shows."""
        self.decorations.append((owner, paint))

    def add_overlay(self, kind: OverlayKind) -> QCheckBox:
        """Offer an overlay above the layers. Returns a box that also turns it on, for a panel."""
        self.overlay_kinds.append(kind)
        box = check(
            f"Show {kind.name.lower()}",
            kind.tip,
            lambda on: self.show_overlay(kind if on else None),
        )
        self.overlays_changed.connect(lambda: box.setChecked(self.overlay_kind is kind))
        self.overlays_changed.emit()
        return box

    def show_overlay(self, kind: OverlayKind | None) -> None:
        self.overlay_kind = kind
        self.overlays_changed.emit()
        self._remake_overlay()

    def _remake_overlay(self) -> None:
        self.making.cancel()
        self._asked, self.overlay_error = None, ""
        self._drop_overlay()
        self._follow()

    def _follow(self) -> None:
        view, kind = self._lab.view, self.overlay_kind
        if kind and view and self._lab.network and view.frame is not self._asked:
            self._asked = view.frame
            self.making.queue(lambda: _with_frame(kind, view))
            if not self._patience.isActive():
                self._patience.start()

    def _overlay_grew(self, progress: Progress[tuple[Frame, Overlay]]) -> None:
        if progress.result and progress.result is not self.overlaid:
            self._overlay_made(progress.result)

    def _overlay_made(self, overlaid: tuple[Frame, Overlay]) -> None:
        is_current = overlaid[0] is self._asked
        if is_current or self._patience.isActive():
            self.overlaid = overlaid
            self._patience.stop() if is_current else self._patience.start()
            self.changed.emit()

    def _overlay_failed(self, error: str) -> None:
        self.overlay_error = error
        self._drop_overlay()

    def _drop_overlay(self) -> None:
        self.overlaid = None
        self.changed.emit()


def _with_frame(kind: OverlayKind, view: View) -> Job[tuple[Frame, Overlay]]:
    for progress in kind.make(view):
        so_far = (view.frame, progress.result) if progress.result else None
        yield Progress(progress.done, progress.total, so_far)
