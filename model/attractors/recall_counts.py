"""Recall: many runs from cues, and the memories that they end on."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ..arrays import Integers, Pixels, read_only
from ..jobs import Job, Progress, job
from ..network.network import Network
from .batches import iter_ends
from .ends import MEMORY, Ends
from .starts import Starts

SAMPLED_STATES = 16


@dataclass(frozen=True, eq=False)
class RecallCounts:
    """Where some runs ended. Run k had the cue numbered k modulo their count.

    Attributes
    ----------
    ends : (cues, memories + 1)
        The runs from each cue that settled on each memory and, last, those that did not.
    times
        How many of the settled runs took each number of steps.
    worst_error
        The greatest share of wrong pixels in a run that settled on a memory.
    states
        The ends of the first 16 settled runs.
    """

    ends: Integers
    times: Counter[int] = field(default_factory=Counter)
    worst_error: float = 0.0
    states: tuple[Pixels, ...] = ()

    @classmethod
    def none(cls, cues: int, memories: int) -> Self:
        return cls(np.zeros((cues, memories + 1), np.int64))

    def plus(self, ends: Ends) -> Self:
        table, recalled, settled = self.ends.copy(), ends.kinds == MEMORY, ends.settled.nonzero()[0]
        cues = np.array(ends.numbers) % len(table)
        np.add.at(table, (cues, np.where(recalled, ends.nearest, -1)), 1)
        return type(self)(
            table,
            self.times + Counter(ends.steps[settled].tolist()),
            float(ends.errors[recalled].max(initial=self.worst_error)),
            (*self.states, *map(ends.state, settled[: SAMPLED_STATES - len(self.states)])),
        )

    @property
    def runs(self) -> int:
        return int(self.ends.sum())

    @property
    def settled(self) -> int:
        return self.times.total()

    @property
    def basins(self) -> Integers:
        """The runs that settled on each memory."""
        return read_only(self.ends[:, :-1].sum(axis=0))

    @property
    def mean_settling_time(self) -> float | None:
        total = sum(time * runs for time, runs in self.times.items())
        return total / self.settled if self.settled else None

    def on(self, memories: Integers | None = None) -> int:
        """The runs that settled on the memory given for their cue. By default, cue k is of memory
        k modulo their count."""
        cues = np.arange(len(self.ends))
        wanted = cues % len(self.basins) if memories is None else memories
        return int(self.ends[cues, wanted].sum())


def cued_starts(network: Network, cues: Pixels, control: int = 1) -> Starts:
    """A cue goes on the input layer if there is one, and is otherwise the starting state."""
    starts = Starts.of(network, control=control)
    if network.description.two_stage:
        return replace(starts, images=cues, at_random=False)
    return replace(starts, states=cues)


@job
def tally_recall(starts: Starts, runs: int, threads: int | None = None) -> Job[RecallCounts]:
    images = starts.images if isinstance(starts.images, np.ndarray) else ()
    counts = RecallCounts.none(max(len(starts.states), len(images)), len(starts.network.memories))
    for progress in iter_ends(starts, runs, threads):
        counts = counts.plus(progress.result) if progress.result else counts
        yield Progress(progress.done, progress.total)
    yield Progress(1, 1, counts)
