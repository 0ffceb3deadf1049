"""One-step ei of the present state, and each neuron's surprise as an overlay."""

from PySide6.QtWidgets import QWidget

from ....model.jobs import Job, Progress, stage
from ....model.one_step.ei import MAX_EXACT_NEURONS, one_step_ei
from ....model.one_step.surprise import Expectation, expectation
from ...analysis import Analysis
from ...widgets.controls import Reading, column
from ..canvas.layers import Layers
from ..canvas.overlays import Overlay, OverlayKind, graded
from ..document.lab import Lab
from ..document.simulation import View
from .panel import Watch

_FULL_BITS = 4
_SAMPLES = 256
_PAUSE = "pause to measure it"


class OneStepSection(QWidget):
    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__()
        self._lab = lab
        tip = "Equation 1: what this state tells of the state one step before it"
        self.reading = Reading("ei of the last step", tip)
        tip = "How unlikely each neuron's colour is, one step after noise. Its sum is not ei."
        self.surprise = layers.add_overlay(OverlayKind("Surprise", tip, self._iter_surprise))
        self.setLayout(column(self.reading, self.surprise, spacing=4))
        self._expected: tuple[tuple[object, ...], Expectation] | None = None
        self._measuring = Analysis(self, quiet=True)
        self._measuring.progress.connect(lambda step: self.reading.show_value(step.result))
        self._measuring.finished.connect(self.reading.show_value)
        self._measuring.failed.connect(self.reading.show_value)
        signals = [lab.described, lab.moved, lab.paced]
        Watch(self, lab, signals, self._measure, self._forget, delay_ms=200)

    def _forget(self) -> None:
        self._measuring.cancel()
        self.reading.show_value(_PAUSE if self._is_too_slow else None)

    @property
    def _is_too_slow(self) -> bool:
        """To keep up with the run."""
        return self._lab.playing and self._lab.setup.description.neurons > MAX_EXACT_NEURONS

    def _measure(self, view: View) -> None:
        frame = view.frame
        if frame.before is None:
            self.reading.show_value("none yet: take a step")
        elif self._is_too_slow and not view.at_rest:
            self.reading.show_value(_PAUSE)
        else:
            given = view.network, frame.state, frame.image, frame.control, frame.before
            self._measuring.start(lambda: one_step_ei.job(*given))

    def _iter_surprise(self, view: View) -> Job[Overlay]:
        """One expectation serves every frame with the same input."""
        frame = view.frame
        key = view.network, None if frame.image is None else frame.image.tobytes(), frame.control
        if self._expected is None or self._expected[0] != key:
            job = expectation.job(view.network, frame.image, frame.control, _SAMPLES)
            self._expected = key, (yield from stage(job, 0, 1))
        bits = self._expected[1].surprise(frame.state)
        legend = f"Each neuron's surprise: clear is 0 bits, and full pink is {_FULL_BITS} or more"
        yield Progress(1, 1, graded(bits / _FULL_BITS, legend))
