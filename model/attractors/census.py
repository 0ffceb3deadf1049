"""The census: many runs from noise, their attractors, and the effective information of each."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from math import log2
from typing import Literal

import numpy as np

from ..arguments import Like, checked
from ..arrays import Integers, Layer, read_only
from ..jobs import Job, Progress, job
from ..network.network import Network
from ..result import Result
from ..statistics import Interval, jackknifed_mutual_information
from .attractor import Attractor
from .batches import iter_ends
from .ends import Ends
from .fragments import fragment_count
from .grouping import NOT_KEPT, Grouping, Representative
from .mean_ei import MeanEi, mean_ei
from .recall_counts import RecallCounts
from .starts import Starts

RUNS = 4096


@dataclass(frozen=True, eq=False)
class Census(Result):
    """Where `runs` runs ended. Every figure is in bits, and every interval is at 95%.

    `mean_ei` is ``−Σ share × log2(share)``, over the attractors.

    Attributes
    ----------
    basins : (memories,)
        The runs that settled on each memory.
    nearest : (memories,)
        The runs, settled or not, that ended nearer to each memory than to the others.
    recalls : (memories, memories + 1)
        Run k counts in row k modulo the memories, and in the column of the memory on which it
        settled, or else the last. Where the memories are shown in turn, a row is what was shown.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information.

    Examples
    --------
    >>> from iconlab.model import census
    >>> found = census("mini-4x4", runs=64)
    >>> found.runs, bool(found.mean_ei >= 0)
    (64, True)
    """

    runs: int = field(init=False)
    settled: int = field(init=False)
    basins: Integers = field(init=False)
    nearest: Integers
    starts: Starts = field(repr=False)
    _recall: RecallCounts = field(repr=False)
    _examples: tuple[Representative, ...] = field(repr=False)
    _counts: list[int] = field(repr=False)
    _compared: list[int] = field(repr=False)

    def __post_init__(self) -> None:
        recall = self._recall
        vars(self).update(runs=recall.runs, settled=recall.settled, basins=recall.basins)

    @property
    def network(self) -> Network:
        return self.starts.network

    @property
    def recalls(self) -> Integers:
        return read_only(self._recall.ends)

    @property
    def unsettled(self) -> int:
        return self.runs - self.settled

    @property
    def compared(self) -> int:
        """The settled runs that were compared: all, until the kept ends are full."""
        return sum(self._compared)

    @property
    def distinct(self) -> int:
        """The number of attractors kept."""
        return len(self._examples)

    @cached_property
    def attractors(self) -> tuple[Attractor, ...]:
        """The commonest first."""
        return self.commonest(self.distinct)

    @checked
    def commonest(self, count: int) -> tuple[Attractor, ...]:
        order = np.argsort(np.negative(self._counts), kind="stable")[:count]
        found = ((self._counts[k], self._examples[k], self._compared[k]) for k in order)
        return tuple(
            Attractor(
                runs, self.runs, runs == 1 and self.lower_bound, example, self.starts, compared
            )
            for runs, example, compared in found
        )

    @cached_property
    def _mean(self) -> MeanEi:
        return mean_ei(self._counts, self._compared, self.settled, self.network.description.neurons)

    @property
    def lower_bound(self) -> bool:
        """Whether ends repeat too seldom for `mean_ei` to be more than a lower bound."""
        return self._mean.lower_bound

    @property
    def mean_ei(self) -> float:
        """The entropy of the attractors' shares of the settled runs, as the paper counts it."""
        return self._mean.ei

    @property
    def mean_ei_interval(self) -> Interval:
        """A lower bound's interval reaches up to all the bits that the layer holds."""
        return self._mean.interval

    @property
    def mean_ei_text(self) -> str:
        return str(self._mean) if self.settled else "undefined, as no run settled"

    @property
    def maximum_ei(self) -> float:
        """Equation 5: the mean ei if only the memories are reached, and all equally often."""
        return log2(len(self.network.memories))

    @property
    def returned_share(self) -> float | None:
        """The share of runs that settled on the memory whose turn it was, if they take turns."""
        in_turn = self._has_one_each(self.starts.states) or self._is_shown_in_turn
        return self._recall.on() / self.runs if in_turn else None

    @property
    def _is_shown_in_turn(self) -> bool:
        return not self.starts.at_random and self._has_one_each(self.starts.images)

    def _has_one_each(self, layers: object) -> bool:
        return isinstance(layers, np.ndarray) and len(layers) == len(self.basins)

    @property
    def cue_ei(self) -> float | None:
        """What the memory recalled tells of the one shown: the part of ei that is not noise's.

        It is their mutual information, from 0 for a blank input to `maximum_ei`. Ends that are no
        memory count as one. None unless the input layer is shown a layer for each memory, in turn.
        """
        if not self._is_shown_in_turn:
            return None
        return min(jackknifed_mutual_information(self.recalls), self.maximum_ei)

    @property
    def shares_by_name(self) -> dict[str, float]:
        """Where the runs end, the commonest first. All mosaics count as one, as do all mixtures."""
        others: Counter[str] = Counter()
        for attractor in self.attractors:
            if not attractor.memory:
                others[attractor.name] += attractor.compared
        others = others or Counter(["Mixture"])
        # The runs that were compared stand for those that came once the kept ends were full.
        on_no_memory, compared = self.settled - int(self.basins.sum()), others.total()
        ends = {name: on_no_memory * runs / compared for name, runs in others.items()}
        on_memories = zip(self.network.description.names, self.basins.tolist(), strict=True)
        for name, runs in (*on_memories, ("no settled state", self.unsettled)):
            ends[name] = ends.get(name, 0) + runs
        commonest = sorted(ends, key=ends.__getitem__, reverse=True)
        return {name: ends[name] / self.runs for name in commonest if ends[name]}

    @property
    def outcome(self) -> str:
        """Where most runs end, in a few words."""
        commonest = list(self.shares_by_name.items())[:3]
        return ", ".join(f"{name} ({share:.0%})" for name, share in commonest)

    @property
    def memory_share(self) -> float:
        """The share of all runs that settled on a memory."""
        return int(self.basins.sum()) / self.runs

    @property
    def never_reached(self) -> tuple[str, ...]:
        names = self.network.description.names
        return tuple(name for name, runs in zip(names, self.basins, strict=True) if not runs)

    @property
    def settling_times(self) -> Integers:
        """The settling time of each settled run, in ascending order."""
        return read_only(np.array(sorted(self._recall.times.elements()), np.int64))

    @property
    def mean_settling_time(self) -> float | None:
        return self._recall.mean_settling_time

    @cached_property
    def fragments(self) -> tuple[int, ...]:
        """The number of fragments in the end state of each of the first 16 settled runs."""
        return tuple(fragment_count(self.network, state) for state in self._recall.states)


@job
def census(
    network: Like[Network],
    runs: int = RUNS,
    input: Literal["memories", "random"] | Layer | None = "memories",
    control: int = 1,
    start: Layer = None,
    threads: int | None = None,
) -> Job[Census]:
    """Follow many runs from noise until they settle, and group their ends into attractors.

    An attractor's ei is −log2 of the share of the runs that end in it (Aleksander and Gamez, 2009).

    The mean ei is ``−Σ share × log2(share)``, in bits (their Equation 5).

    Parameters
    ----------
    input
        For a network with an input layer: "memories" shows each run one at random, "random" shows
        it noise, and a layer is shown to every run.
    start
        A starting state, whose undrawn pixels are noise. By default it is all noise.
    threads
        One a core by default. They never change the result.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information.

    Examples
    --------
    >>> from iconlab.model import census
    >>> census("mini-4x4", runs=64).runs
    64
    """
    starts = Starts.of(network, input, control, start)
    tally = _Tally(starts)
    for progress in iter_ends(starts, runs, threads, activities=True):
        yield Progress(progress.done, runs, tally.add(progress.result) if progress.result else None)


class _Tally:
    def __init__(self, starts: Starts) -> None:
        self._starts, self._grouping = starts, Grouping(starts.network)
        memories = len(starts.network.memories)
        self._nearest = np.zeros(memories, np.int64)
        self._recall = RecallCounts.none(memories, memories)
        self._counts = np.zeros(0, np.int64)
        self._compared: Integers | None = None

    def add(self, ends: Ends) -> Census:
        labels, examples = self._grouping.labels(ends), self._grouping.examples

        def counts_with(labels: Integers) -> Integers:
            counts = np.bincount(labels[labels >= 0], minlength=len(examples))
            counts[: len(self._counts)] += self._counts
            return counts

        if self._compared is None and NOT_KEPT in labels:
            self._compared = counts_with(labels[: np.argmax(labels == NOT_KEPT)])
        self._counts = counts_with(labels)
        self._recall = self._recall.plus(ends)
        self._nearest = self._nearest + np.bincount(ends.nearest, minlength=len(self._nearest))
        compared = self._counts if self._compared is None else self._compared
        kept = tuple(examples), self._counts.tolist(), compared.tolist()
        return Census(self._nearest, self._starts, self._recall, *kept)
