"""The ei of each step of the run. Rough values follow the run; the step on show then sharpens."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from ....model.jobs import Progress
from ....model.network.runs.recording import Frame
from ....model.network.runs.series import over_frames, series_chart
from ....model.one_step.ei import OneStep, frame_ei
from ...analysis import Analysis
from ..document.lab import Lab
from ..document.simulation import View
from ..timeline import STEP_EI, Timeline

_ROUGH_EFFORT = 0.01
_MOST_STEPS = 24


class StepEi(QObject):
    changed = Signal()

    def __init__(self, lab: Lab, timeline: Timeline) -> None:
        super().__init__(timeline)
        self._lab, self._timeline = lab, timeline
        self.found: dict[Frame, OneStep] = {}
        self._error = ""
        self._sharp: Frame | None = None
        self._roughing, self._sharpening = Analysis(timeline, True), Analysis(timeline, True)
        self._roughing.progress.connect(self._hear)
        self._roughing.finished.connect(self._take)
        self._roughing.failed.connect(self._refused)
        self._sharpening.finished.connect(self._sharpened)
        self._watch = lab.watch(timeline, [lab.moved], self._measure, self._moved, delay_ms=150)
        lab.described.connect(self._forget)

    @property
    def text(self) -> str | None:
        """Of the step on show, or None until it is known."""
        frame = self._lab.view and self._lab.view.frame
        if frame and frame.before is None:
            return "none yet: take a step"
        return self._error or (str(self.found[frame]) if frame in self.found else None)

    def _forget(self) -> None:
        self._roughing.cancel()
        self._sharpening.cancel()
        self._error = ""
        self._show({})

    def _moved(self) -> None:
        self._sharpening.cancel()
        self.changed.emit()

    def _measure(self, view: View) -> None:
        """In a long run, steps that are known are kept, and a few of the others are added."""
        stepped = [frame for frame in view.overview if frame.bits_before is not None]
        wanted = {*stepped[:_MOST_STEPS], *stepped[::_MOST_STEPS], *self.found, view.frame}
        frames = [frame for frame in (*stepped, view.frame) if frame in wanted]
        frames = [frame for frame in frames if frame.bits_before is not None]
        measure, known = partial(frame_ei, view.network, effort=_ROUGH_EFFORT), self.found
        self._roughing.start(lambda: over_frames(frames, measure, known))

    def _hear(self, progress: Progress[dict[Frame, OneStep]]) -> None:
        if progress.result and progress.result is not self.found:
            self._show(progress.result)

    def _take(self, found: dict[Frame, OneStep]) -> None:
        self._show(found)
        view = self._lab.view
        if view and view.frame in found and view.frame is not self._sharp:
            self._sharpening.start(
                lambda: over_frames([view.frame], partial(frame_ei, view.network), {})
            )

    def _sharpened(self, found: dict[Frame, OneStep]) -> None:
        (self._sharp,) = found
        self._show(self.found | found)

    def _refused(self, error: str) -> None:
        self._error = error
        self.changed.emit()

    def _show(self, found: dict[Frame, OneStep]) -> None:
        self.found = found
        bits = {frame: step.ei for frame, step in found.items() if step.ei is not None}
        chart = series_chart("ei of each step", "bits", bits, colour=4) if bits else None
        self._timeline.show_chart(STEP_EI, chart)
        self.changed.emit()
