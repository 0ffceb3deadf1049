"""Both measures of some chosen neurons, frame by frame through a run."""

import math
from collections.abc import Generator, Mapping, Sequence
from typing import Any, NamedTuple

from ..jobs import Job, Progress, stage
from ..network.network import Network
from ..network.runs.history import Frame
from ..plots.charts import Chart, Line
from .chosen_neurons import ChosenNeurons, chosen_neurons
from .held_neurons import held_neurons
from .iit4.report import PhiSReport, iter_phi_s_report
from .iit4.substrate import MAX_SYSTEM_NODES
from .phi2008.complexes import complexes_seconds
from .phi2008.report import PhiReport, iter_phi_report

_BUILDING = 0.1  # The share of the work that goes on the small network.


class BothMeasures(NamedTuple):
    """In bits, and NaN where undefined or past the measure's limit."""

    phi_s: float
    phi: float


class ChosenOverRun:
    """Φ takes the rest of the layer as noise, and φ_s holds it as it is in the frame.

    `noisy` is the small network for Φ, once it is built. It is kept while only the state changes.
    """

    def __init__(
        self, network: Network, neurons: Sequence[int], all_partitions: bool, threads: int | None
    ) -> None:
        self.network, self.neurons = network, neurons
        self._all_partitions, self._threads = all_partitions, threads
        self._built: tuple[object, ChosenNeurons] | None = None
        self._known: dict[object, BothMeasures] = {}

    @property
    def noisy(self) -> ChosenNeurons | None:
        return self._built[1] if self._built else None

    def complexes_seconds(self) -> float:
        """A rough time for Φ's search, once `noisy` is built."""
        assert self.noisy
        count = len(self.neurons)
        return complexes_seconds(count, self.noisy.wires_inside / count**2, self._all_partitions)

    def iter_phi(self, frame: Frame, with_complexes: bool = False) -> Job[PhiReport]:
        small = yield from self._noisy_at(frame)
        state = small.state(frame.state, frame.image)
        job = iter_phi_report(
            small, state, None, self._all_partitions, with_complexes, self._threads
        )
        yield Progress(1, 1, (yield from stage(job, _BUILDING, 1)))

    def iter_phi_s(self, frame: Frame, with_complexes: bool = False) -> Job[PhiSReport]:
        job = held_neurons.job(self.network, frame.state, self.neurons, frame.image, frame.control)
        held = yield from stage(job, 0, _BUILDING)
        report = iter_phi_s_report(held, held.state, None, with_complexes, self._threads)
        yield Progress(1, 1, (yield from stage(report, _BUILDING, 1)))

    def iter_both(self, frame: Frame) -> Job[BothMeasures]:
        """A run at rest repeats its frames, and each is measured once."""
        key = frame.bits.tobytes(), _inputs_of(frame)
        if key not in self._known:
            phi, phi_s = (yield from stage(self.iter_phi(frame), 0, 0.5)).bits, None
            if len(self.neurons) <= MAX_SYSTEM_NODES:
                phi_s = (yield from stage(self.iter_phi_s(frame), 0.5, 1)).bits
            self._known[key] = BothMeasures(*(math.nan if x is None else x for x in (phi_s, phi)))
        yield Progress(1, 1, self._known[key])

    def _noisy_at(self, frame: Frame) -> Generator[Progress[Any], None, ChosenNeurons]:
        built = self._built
        if built is None or built[0] != _inputs_of(frame):
            job = chosen_neurons.job(self.network, self.neurons, frame.image, frame.control)
            built = self._built = _inputs_of(frame), (yield from stage(job, 0, _BUILDING))
        return built[1]


def both_measures_chart(values: Mapping[Frame, BothMeasures]) -> Chart:
    """A line has a gap where its measure is undefined."""
    frames = sorted(values, key=lambda frame: frame.step)
    steps, phi_s, phi = zip(*((frame.step, *values[frame]) for frame in frames), strict=True)
    lines = [
        Line("φₛ (IIT 4.0)", steps, phi_s, colour=5, points=True),
        Line("Φ (2008)", steps, phi, colour=1, points=True, dashed=True),
    ]
    highest = max((value for value in phi_s + phi if value > 0), default=1)
    return Chart("φₛ and Φ over the run", lines, "step", "bits", y_range=(0, 1.1 * highest))


def _inputs_of(frame: Frame) -> object:
    return None if frame.image is None else frame.image.tobytes(), frame.control
