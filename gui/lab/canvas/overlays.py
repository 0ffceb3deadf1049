"""Colours laid over the dynamic layer, a neuron at a time."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from ....model.jobs import Job, Progress
from ....model.network import overlays
from ....model.network.overlays import Overlay
from ....model.network.runs.history import Frame
from ...analysis import Analysis
from ...widgets.controls import check
from ..document.lab import Lab
from ..document.simulation import RunView

_WAIT_MS = 150


@dataclass(frozen=True)
class OverlayKind:
    """Scenes store its `name`. `make` is called in the background, for each new frame."""

    name: str
    title: str
    tip: str
    make: Callable[[RunView], Job[Overlay]]


def _of_model(name: overlays.OverlayName, title: str, tip: str) -> OverlayKind:
    return OverlayKind(
        name, title, tip, lambda view: overlays.OVERLAYS[name](view.network, view.frame)
    )


_USUAL = (
    _of_model("tosses", "Coin tosses", "The neurons that could not choose"),
    _of_model(
        "contradictions",
        "Contradictions",
        "The neurons that were taught both colours for one pattern",
    ),
    _of_model("best-memory", "Best memory", "The memory that each neuron's inputs match best"),
)


class Overlays(QObject):
    """An overlay is `shown` with the frame that it was made for, so the two always agree.

    The dynamic layer waits a moment for a frame's overlay, and then goes on without one.
    """

    chosen = Signal()
    changed = Signal()

    def __init__(self, owner: QWidget, lab: Lab) -> None:
        super().__init__(owner)
        self._lab, self.kinds = lab, list(_USUAL)
        self.kind: OverlayKind | None = None
        self.shown: tuple[Frame, Overlay] | None = None
        self._error = ""
        self._wanted_frame: Frame | None = None
        self.making = Analysis(owner, self._made, self._drop, sharpens=True)
        self._timeout = QTimer(self, singleShot=True, interval=_WAIT_MS)
        self._timeout.timeout.connect(lambda: self._drop(self._error))
        lab.network_changed.connect(lambda: self.choose(self.kind))
        lab.viewed.connect(self._follow)

    @property
    def legend(self) -> str:
        return self.shown[1].legend if self.shown else self._error

    def add(self, kind: OverlayKind) -> QCheckBox:
        """Offer an overlay beside the layers. Returns a box that also turns it on, for a panel."""
        self.kinds.append(kind)
        box = check(f"Show {kind.title.lower()}", kind.tip, lambda _: self.toggle(kind))
        self.chosen.connect(lambda: box.setChecked(self.kind is kind))
        return box

    def toggle(self, kind: OverlayKind) -> None:
        self.choose(None if self.kind is kind else kind)

    def choose(self, kind: OverlayKind | None) -> None:
        self.making.cancel()
        self.kind, self._wanted_frame = kind, None
        self.chosen.emit()
        self._drop("")
        self._follow()

    def _follow(self) -> None:
        view, kind = self._lab.view, self.kind
        if kind and view and self._lab.network and view.frame is not self._wanted_frame:
            self._wanted_frame = view.frame
            self.making.queue(lambda: _with_frame(kind, view))
            if not self._timeout.isActive():
                self._timeout.start()

    def _made(self, made: tuple[Frame, Overlay]) -> None:
        is_current = made[0] is self._wanted_frame
        if is_current or self._timeout.isActive():
            self.shown = made
            self._timeout.stop() if is_current else self._timeout.start()
            self.changed.emit()

    def _drop(self, error: str) -> None:
        self.shown, self._error = None, error
        self.changed.emit()


def _with_frame(kind: OverlayKind, view: RunView) -> Job[tuple[Frame, Overlay]]:
    for progress in kind.make(view):
        so_far = (view.frame, progress.result) if progress.result else None
        yield Progress(progress.done, progress.total, so_far)
