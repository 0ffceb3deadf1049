"""Recall: many runs from cues, and the memories that they end on."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Integers, Pixels
from ..jobs import Job, Progress, job
from ..network.network import Network
from .batches import iter_ends
from .census import SAMPLED_STATES
from .ends import MEMORY
from .starts import Starts


@dataclass(frozen=True, eq=False)
class Recall:
    """Where `runs` runs ended. Run k had the cue numbered k modulo their count.

    Attributes
    ----------
    ends : (cues, memories)
        The runs from each cue that settled on each memory.
    steps
        The sum of the settled runs' settling times.
    worst_error
        The greatest share of wrong pixels in a run that settled on a memory.
    states
        The ends of the first 16 settled runs.
    """

    runs: int
    ends: Integers
    settled: int
    steps: int
    worst_error: float
    states: tuple[Pixels, ...]

    def on(self, memories: Integers | None = None) -> int:
        """The runs that settled on the memory given for their cue. By default, cue k is of memory
        k modulo their count."""
        cues = np.arange(len(self.ends))
        wanted = cues % self.ends.shape[1] if memories is None else memories
        return int(self.ends[cues, wanted].sum())


def cued_starts(network: Network, cues: Pixels, control: int = 1) -> Starts:
    """A cue goes on the input layer if there is one, and is otherwise the starting state."""
    starts = Starts.of(network, control=control)
    if network.description.two_stage:
        return replace(starts, images=cues, at_random=False)
    return replace(starts, states=cues)


@job
def tally_recall(starts: Starts, runs: int, threads: int | None = None) -> Job[Recall]:
    images = starts.images if isinstance(starts.images, np.ndarray) else ()
    cues = max(len(starts.states), len(images))
    table = np.zeros((cues, len(starts.network.memories)), np.int64)
    settled, steps, worst = 0, 0, 0.0
    states: list[Pixels] = []
    for progress in iter_ends(starts, runs, threads):
        if ends := progress.result:
            recalled, at_rest = ends.kinds == MEMORY, np.flatnonzero(ends.settled)
            np.add.at(table, (np.array(ends.numbers)[recalled] % cues, ends.nearest[recalled]), 1)
            settled += len(at_rest)
            steps += int(ends.steps[at_rest].sum())
            worst = float(ends.errors[recalled].max(initial=worst))
            states += map(ends.state, at_rest[: SAMPLED_STATES - len(states)])
        yield Progress(progress.done, progress.total)
    yield Progress(1, 1, Recall(runs, table, settled, steps, worst, tuple(states)))
