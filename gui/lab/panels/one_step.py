"""One-step ei of the present state, and each neuron's surprise as an overlay."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from ....model.jobs import Job, Progress, stage
from ....model.network.overlays import Overlay
from ....model.one_step.surprise import Marginals, expectation
from ...widgets.controls import Reading
from ...widgets.layouts import column
from ..canvas.layer_display import LayerDisplay
from ..canvas.overlays import OverlayKind
from ..document.simulation import RunView
from ..measures.step_ei import StepEi

_FULL_BITS = 4
_SAMPLES = 256


class OneStepSection(QWidget):
    def __init__(self, display: LayerDisplay, steps: StepEi) -> None:
        super().__init__()
        tip = "What this state tells of the state one step before it (the paper's Equation 1)"
        self.reading = Reading("ei of the last step", tip)
        tip = "How unlikely each neuron's colour is, one step after noise. Its sum is not ei."
        self.surprise = display.overlays.add(
            OverlayKind("surprise", "Surprise", tip, self._iter_surprise)
        )
        self.setLayout(column(self.reading, self.surprise, spacing=4))
        self._expected: tuple[tuple[object, ...], Marginals] | None = None
        steps.changed.connect(lambda: self.reading.show_value(steps.text))
        self._steps = steps

    def showEvent(self, event: QShowEvent) -> None:
        self._steps.want_full_effort(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._steps.want_full_effort(False)

    def _iter_surprise(self, view: RunView) -> Job[Overlay]:
        """One expectation serves every frame with the same input."""
        frame = view.frame
        key = view.network, None if frame.image is None else frame.image.tobytes(), frame.control
        if self._expected is None or self._expected[0] != key:
            job = expectation.job(view.network, frame.image, frame.control, _SAMPLES)
            self._expected = key, (yield from stage(job, 0, 1))
        bits = self._expected[1].surprise(frame.state)
        legend = f"Each neuron's surprise: clear is 0 bits, and full pink is {_FULL_BITS} or more"
        yield Progress(1, 1, Overlay.graded(bits / _FULL_BITS, legend))
