"""Binding: how much the end on one side of a cut says about the end on the other.

Wires across the cut leave a few pixels of one side wrong in a way that depends on the other. So a
side that is within 10% of a memory's, or of its inverse, counts as that, whatever its blemishes.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..network.description import Cut, Region
from ..network.runs.verdict import MEMORY_ERROR
from ..plots.charts import Chart, HeatMap
from ..result import Result
from ..statistics import (
    Interval,
    estimate_text,
    mutual_information,
    mutual_information_interval,
    share_interval,
)
from .activity import ActivityIndex
from .attractor import Attractor
from .census import Census
from .mean_ei import MeanEi, mean_ei

_MOST_CHARTED = 12
_WIRES_A_CHUNK = 2**20


@dataclass(frozen=True, eq=False)
class Pair:
    """`runs` of those compared ended with these two `sides`, `matched` if one memory has both."""

    sides: tuple[str, str]
    matched: bool
    runs: int
    share: float
    example: Attractor = field(repr=False)

    @property
    def name(self) -> str:
        return " | ".join(self.sides)


@dataclass(frozen=True, eq=False)
class Binding(Result):
    """In bits, with 95% intervals. `whole` is the mean ei of the pairs of sides.

    `mutual_information` is the two sides' ei less the whole's. It and its interval are None where
    pairs repeat too seldom for the whole's to be more than a lower bound.

    Examples
    --------
    >>> from iconlab.model import binding, census, preset
    >>> binding(census(preset("binding", size=32), runs=64)).crossing
    0.0
    """

    cut: Cut
    sides: tuple[MeanEi, MeanEi]
    whole: MeanEi
    mutual_information: float | None
    mutual_information_interval: Interval | None
    pairs: tuple[Pair, ...] = field(repr=False)  # The commonest first.
    census: Census = field(repr=False)

    @property
    def mismatched(self) -> tuple[Pair, ...]:
        return tuple(pair for pair in self.pairs if not pair.matched)

    @property
    def mismatched_share(self) -> float:
        return sum(pair.share for pair in self.mismatched)

    @property
    def matched_runs(self) -> int:
        return sum(pair.runs for pair in self.pairs if pair.matched)

    @property
    def matched_share(self) -> float:
        """The share of all runs whose two sides are of one memory."""
        return self.matched_runs / _sampled_runs(self.census)

    @property
    def matched_interval(self) -> Interval:
        return share_interval(self.matched_runs, _sampled_runs(self.census))

    @cached_property
    def crossing(self) -> float:
        """Of the two sides' feedback wires, the share that come from the other side."""
        network, crossing = self.census.network, 0
        one, other = (
            np.append(side.mask(network.shape), False) for side in (self.cut.one, self.cut.other)
        )
        neurons = np.flatnonzero(one | other)
        step = 1 + _WIRES_A_CHUNK // (1 + network.description.inputs)
        for readers in np.split(neurons, range(step, len(neurons), step)):
            sources, at = network.wires.table(readers), readers[:, None]
            crossing += int((one[at] & other[sources] | other[at] & one[sources]).sum())
        return crossing / max(1, int(network.wires.counts[neurons].sum()))

    def chart(self) -> Chart:
        """The share of runs that end in each pair, for the commonest ends of each side."""
        rows, columns = (
            sorted(list(dict.fromkeys(pair.sides[k] for pair in self.pairs))[:_MOST_CHARTED])
            or ["no settled state"]
            for k in (0, 1)
        )
        shares = np.zeros((len(rows), len(columns)))
        for pair in self.pairs:
            if pair.sides[0] in rows and pair.sides[1] in columns:
                shares[rows.index(pair.sides[0]), columns.index(pair.sides[1])] += 100 * pair.share
        return Chart(
            "Pairs of ends", [HeatMap("% of runs", shares, rows, columns)], "other side", "one side"
        )

    @property
    def mutual_information_text(self) -> str:
        if self.mutual_information is None or self.mutual_information_interval is None:
            return "unknown, as pairs of ends do not repeat"
        return estimate_text(self.mutual_information, self.mutual_information_interval)

    def __str__(self) -> str:
        low, high = self.matched_interval
        return (
            f"Wires that cross the cut: {self.crossing:.1%}\n"
            f"ei of one side: {self.sides[0]}\n"
            f"ei of the other: {self.sides[1]}\n"
            f"ei of the whole: {self.whole}\n"
            f"Mutual information: {self.mutual_information_text}\n"
            f"Both sides of one memory: {self.matched_share:.1%} of runs "
            f"(95%: {low:.1%} to {high:.1%})"
        )


def binding(census: Census, cut: Cut | None = None) -> Binding:
    """The ei of each side of a cut and of both together, and their mutual information.

    `cut` is by default the network's first. Any other only names two regions, so an uncut network
    can be measured too. The mutual information is H(one) + H(other) − H(both), in bits.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information, which asks the question.

    Examples
    --------
    >>> from iconlab.model import binding, census, preset
    >>> binding(census(preset("binding", size=48, cut_share=0.8), runs=64)).mismatched
    ()
    """
    network = census.network
    if cut is None and not network.description.wiring.cuts:
        raise InputError("this network has no cut, so name the two sides")
    cut = cut or network.description.wiring.cuts[0]
    one, other = (_Side(census, region) for region in (cut.one, cut.other))
    joint: Counter[tuple[int, int]] = Counter()
    compared: Counter[tuple[int, int]] = Counter()
    examples: dict[tuple[int, int], Attractor] = {}
    for attractor in census.attractors:
        key = one.label(attractor), other.label(attractor)
        joint[key] += attractor.runs
        compared[key] += attractor.compared
        examples.setdefault(key, attractor)

    def ei_of(kept: tuple[int, ...], neurons: int) -> MeanEi:
        sums: list[Counter[tuple[int, ...]]] = [Counter(), Counter()]
        for total, counts in zip(sums, (joint, compared), strict=True):
            for labels, runs in counts.items():
                total[tuple(labels[side] for side in kept)] += runs
        return mean_ei(list(sums[0].values()), list(sums[1].values()), census.settled, neurons)

    whole = ei_of((0, 1), int((one.inside | other.inside).sum()))
    sampled = _sampled_runs(census)
    pairs = (
        Pair(
            (one.name(a), other.name(b)),
            bool(one.memories(a) & other.memories(b)),
            runs,
            runs / sampled,
            examples[a, b],
        )
        for (a, b), runs in compared.most_common()
    )
    return Binding(
        cut,
        (ei_of((0,), int(one.inside.sum())), ei_of((1,), int(other.inside.sum()))),
        whole,
        None if whole.lower_bound else mutual_information(joint),
        None if whole.lower_bound else mutual_information_interval(joint),
        tuple(pairs),
        census,
    )


def _sampled_runs(census: Census) -> int:
    """All the runs or, once the kept ends are full, as many as the compared ones stand for."""
    return round(census.runs * census.compared / census.settled) if census.settled else census.runs


class _Side:
    """Labels the ends of one side: first the memories, then their inverses, then the others."""

    def __init__(self, census: Census, region: Region) -> None:
        network = census.network
        self.inside, names = region.mask(network.shape).ravel(), network.description.names
        if not self.inside.any():
            raise InputError("cut: one of its sides holds no neuron")
        self._known = network.memories.reshape(len(names), -1)[:, self.inside]
        self._names, self._memory_count = list(names), len(names)
        if network.taught.vote:
            self._known = np.vstack([self._known, 1 - self._known])
            self._names += [f"inverted {name}" for name in names]
        self._others = ActivityIndex(census.distinct, self._known.shape[1])

    def label(self, attractor: Attractor) -> int:
        wrong = np.count_nonzero(self._known != attractor.state.ravel()[self.inside], axis=1)
        if wrong.min() <= MEMORY_ERROR * self._known.shape[1]:
            return int(wrong.argmin())
        activity = attractor.example.activity.compress(self.inside, axis=1)
        return len(self._known) + self._others.place(activity)

    def name(self, label: int) -> str:
        other = label - len(self._known)
        return self._names[label] if other < 0 else f"mixture {other + 1}"

    def memories(self, label: int) -> set[int]:
        """Those that have this side. Two may share one, as a red cube and a red ball do."""
        if label >= self._memory_count:
            return set()
        alike = (self._known[: self._memory_count] == self._known[label]).all(axis=1)
        return set(np.flatnonzero(alike).tolist())
