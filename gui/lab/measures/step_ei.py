"""The ei of each step of the run. Rough values follow the run; the current step then sharpens."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from ....model.network.runs.history import Frame
from ....model.network.runs.series import over_frames
from ....model.one_step.ei import OneStep, frame_ei, steps_chart
from ...analysis import Analysis
from ..document.lab import Lab
from ..document.simulation import RunView, Side
from ..timeline import STEP_EI, Timeline

_ROUGH_EFFORT, _SHARPER_EFFORT = 0.05, 0.25
_AT_EACH_END, _STRIDE = 10, 8  # In a long run, the steps in the middle are thinned.


class StepEi(QObject):
    """One step is measured at a time, so that a run which moves on does not cancel it."""

    changed = Signal()

    def __init__(self, lab: Lab, timeline: Timeline, side: Side = "B") -> None:
        super().__init__(timeline)
        self._lab, self._timeline, self._side = lab, timeline, side
        self.found: dict[Frame, OneStep] = {}
        self._efforts: dict[Frame, float] = {}
        self._effort, self._error, self._wants_all = _ROUGH_EFFORT, "", False
        self._measuring = Analysis(timeline, self._take, self._refused)
        changes = [lab.frame_changed, lab.pace_changed]
        self._watch = lab.watch(timeline, changes, self._measure, delay_ms=60)
        lab.frame_changed.connect(self._give_up_sharpening)
        (lab.pinned if side == "A" else lab.network_changed).connect(self._forget)

    @property
    def text(self) -> str | None:
        """Of the current step, or None until it is known."""
        frame = self._lab.view and self._lab.view.frame
        if frame and frame.bits_before is None:
            return "none yet: take a step"
        return self._error or (str(self.found[frame]) if frame in self.found else None)

    def want_full_effort(self, wanted: bool) -> None:
        """For while the bracket is read in figures."""
        self._wants_all = wanted
        self._watch.outdate()

    def _forget(self) -> None:
        self._measuring.cancel()
        self.found, self._efforts, self._error = {}, {}, ""
        self._show()

    def _give_up_sharpening(self) -> None:
        if self._effort > _ROUGH_EFFORT:
            self._measuring.cancel()
        self.changed.emit()

    def _measure(self, both: RunView) -> None:
        if self._measuring.busy or self._error or (view := both.side(self._side)) is None:
            return
        kept = {*view.overview, view.frame}
        self.found = {frame: step for frame, step in self.found.items() if frame in kept}
        self._efforts = {frame: self._efforts[frame] for frame in self.found}
        run = view.overview
        frames = [view.frame, *run[-_AT_EACH_END:], *run[:_AT_EACH_END], *run[::_STRIDE]]
        tasks = [(frame, _ROUGH_EFFORT) for frame in frames]
        if not self._lab.playing:
            tasks.append((view.frame, 1.0 if self._wants_all else _SHARPER_EFFORT))
        for frame, effort in tasks:
            if frame.bits_before is not None and self._efforts.get(frame, 0) < effort:
                self._effort, measure = effort, partial(frame_ei, view.network, effort=effort)
                self._measuring.start(partial(over_frames, [frame], measure, {}))
                break
        self._show()

    def _take(self, found: dict[Frame, OneStep]) -> None:
        self.found |= found
        self._efforts |= dict.fromkeys(found, self._effort)
        self._watch.outdate()

    def _refused(self, error: str) -> None:
        self._error = error
        self.changed.emit()

    def _show(self) -> None:
        self._timeline.show_chart(STEP_EI, steps_chart(self.found), self._side)
        self.changed.emit()
