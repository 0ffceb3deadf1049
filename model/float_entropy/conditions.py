"""Multi-relational float entropy (Mason 2019, Definition 6).

A state counts against a row only if it is at least as near under every condition.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..arguments import Like, checked
from ..arrays import Array, Floats, Integers
from ..errors import InputError
from ..jobs import Job, Progress, finish_shown, stage
from ..kernels.compiling import kernel
from .completion.completing import Completion, filled_in
from .distances import block_distances, cost_tables, digits, row_distances
from .fit.fitting import iter_relations
from .fit.polishing import iter_polish
from .relation import Relations
from .typical import MISSING, TypicalData, distinct_rows

MAX_SYSTEM_STATES = 2**22
_MOST_BINS = 2**22
_OPTIONS_A_CHUNK = 2**16

Tables = Sequence[tuple[Array, Array, float]]  # R, U and the metric, for each relation in turn.


@dataclass(frozen=True)
class Condition:
    """Another way to see a system's state, with nodes and states of its own.

    `derive` takes codes (rows, the system's nodes) to codes (rows, these nodes).

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import Condition, TypicalData
    >>> ends = Condition(["first", "last"], "01", lambda codes: codes[:, [0, -1]])
    >>> ends.of(TypicalData([[0, 1, 1]])).codes.tolist()
    [[0, 1]]
    """

    nodes: Sequence[str]
    states: Sequence[str]
    derive: Callable[[Array], Array]

    @checked
    def of(self, data: Like[TypicalData]) -> TypicalData:
        return TypicalData(self.derive(data.codes), self.nodes, self.states, data.groups)


TUPLES = {
    "top row": (0, 1, 2),
    "middle row": (3, 4, 5),
    "bottom row": (6, 7, 8),
    "left column": (0, 3, 6),
    "middle column": (1, 4, 7),
    "right column": (2, 5, 8),
    "falling diagonal": (0, 4, 8),
    "rising diagonal": (2, 4, 6),
}


def _tuple_states(codes: Array) -> Array:
    if codes.shape[1] != 9:
        raise InputError(f"the eight tuples need a 3×3 grid, not {codes.shape[1]} nodes")
    return np.asarray(np.minimum(np.ptp(codes[:, list(TUPLES.values())], axis=2), 2))


EIGHT_TUPLES = Condition(tuple(TUPLES), ("one shade", "two adjacent", "more"), _tuple_states)


class _Distances(NamedTuple):
    """The `own` distance of every system state, and under each condition that of every view.

    A view is what all the conditions see of a state. Many states share one.
    """

    own: Integers
    derived: list[Integers]
    view_of: Integers

    def of(self, numbers: Integers) -> Integers:
        """(relations, numbered states)."""
        views = self.view_of[numbers]
        return np.array([self.own[numbers], *(each[views] for each in self.derived)])


class MultiRelational:
    """A system under some conditions. Every one of its states is enumerated.

    Its methods take a sequence of Relations: the system's own, then one for each condition.

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import Condition, MultiRelational, TypicalData
    >>> rows = TypicalData([[0, 0, 1], [1, 1, 0]])
    >>> system = MultiRelational(rows, [Condition("ab", "01", lambda codes: codes[:, :2])])
    >>> system.fe(system.fit(rows), rows).shape
    (2,)
    """

    @checked
    def __init__(self, like: Like[TypicalData], conditions: Sequence[Condition]) -> None:
        self.conditions = tuple(conditions)
        self._nodes, self._states = len(like.nodes), len(like.states)
        if (count := self._states**self._nodes) > MAX_SYSTEM_STATES:
            raise InputError(
                f"conditions need all {self._states}^{self._nodes} system states to be listed; "
                f"the limit is {MAX_SYSTEM_STATES:,}"
            )
        blocks = np.array_split(np.arange(count), -(-count // _OPTIONS_A_CHUNK))
        seen = [np.zeros((count, 1), np.int16)]  # So that a system with no condition has a view.
        for condition in self.conditions:
            parts = [condition.derive(digits(b, self._nodes, self._states)) for b in blocks]
            seen.append(_checked_codes(np.concatenate(parts), condition))
        views, self._view_of, _ = distinct_rows(np.hstack(seen))
        ends = np.cumsum([codes.shape[1] for codes in seen])
        self._views = [codes.copy() for codes in np.split(views, ends, axis=1)[1:-1]]

    @checked
    def counts(self, relations: Sequence[Relations], data: Like[TypicalData]) -> Integers:
        """For each row, the system states that are at least as near under every condition."""
        self._require_match(relations, data)
        return _dominated(self._distances(_tables(relations)), self._numbers(data))

    @checked
    def fe(self, relations: Sequence[Relations], data: Like[TypicalData]) -> Floats:
        """Each row's float entropy, in bits. It is exact."""
        return np.log2(self.counts(relations, data))

    @checked
    def fit(self, data: Like[TypicalData], seed: int = 1) -> tuple[Relations, ...]:
        """Fit each pair of relations alone, then all of them together against the joint efe."""
        return finish_shown(self.iter_fit(data, seed), "fit")

    def iter_fit(
        self, data: TypicalData, seed: int = 1, most_entries: int | None = None
    ) -> Job[tuple[Relations, ...]]:
        """The joint search stops early once it has tried `most_entries` entries."""
        rows, uses = np.unique(self._numbers(data), return_counts=True)
        alone: list[Relations] = []
        for view in (data, *(condition.of(data) for condition in self.conditions)):
            alone.append((yield from stage(iter_relations(view, seed=seed), 0, 0.05)))
        tables = [(each.R.copy(), each.U.copy(), each.metric) for each in alone]

        def total_fe() -> float:
            return float(np.log2(_dominated(self._distances(tables), rows)) @ uses)

        entries = [table for R, U, _ in tables for table in (R, U)]
        for tried in islice(iter_polish(entries, total_fe, alone[0].scale, True), most_entries):
            yield Progress(0.05 + 0.95 * tried.done / tried.total, 1)
        fitted = (replace(old, R=R, U=U) for old, (R, U, _) in zip(alone, tables, strict=True))
        yield Progress(1, 1, tuple(fitted))

    @checked
    def complete(self, relations: Sequence[Relations], data: Like[TypicalData]) -> Completion:
        """Fill each row's gaps with the states that give it the least joint float entropy."""
        best = self.completions(relations, data)
        codes = np.array([options[0] for options in best])
        ambiguous = np.array([(options != options[0]).any(axis=0) for options in best])
        ties, searched = np.array([len(options) for options in best]), np.zeros(len(data), bool)
        return Completion(
            data.with_codes(codes), data.gaps, ties, ambiguous, searched, relations[0]
        )

    @checked
    def completions(self, relations: Sequence[Relations], data: Like[TypicalData]) -> list[Array]:
        """For each row, all its best completions, as (ties, nodes)."""
        self._require_match(relations, data)
        distances, candidates = self._distances(_tables(relations)), []
        for row in data.codes:
            options = np.arange(self._states ** np.count_nonzero(row == MISSING))
            numbers = filled_in(row, options, self._states) @ self._place_values
            candidates.append(_undominated(distances, numbers))
        counts = _dominated(distances, np.concatenate(candidates))
        by_row = np.split(counts, np.cumsum([len(numbers) for numbers in candidates])[:-1])
        return [
            digits(numbers[count == count.min()], self._nodes, self._states)
            for numbers, count in zip(candidates, by_row, strict=True)
        ]

    @property
    def _place_values(self) -> Integers:
        return np.asarray(self._states ** np.arange(self._nodes)[::-1])

    def _numbers(self, data: TypicalData) -> Integers:
        if data.has_gaps:
            raise InputError("float entropy under conditions needs rows without gaps")
        return np.asarray(data.codes @ self._place_values)

    def _distances(self, tables: Tables) -> _Distances:
        own, *others = (cost_tables(*each) for each in tables)
        derived = [row_distances(*c, views) for c, views in zip(others, self._views, strict=True)]
        return _Distances(block_distances(own, np.empty(0, np.int16)), derived, self._view_of)

    def _require_match(self, relations: Sequence[Relations], data: TypicalData) -> None:
        if len(relations) != 1 + len(self.conditions):
            raise InputError(
                f"{1 + len(self.conditions)} pairs of relations are needed: "
                "the system's own, and one for each condition"
            )
        relations[0].require_match(data)
        if (len(data.nodes), len(data.states)) != (self._nodes, self._states):
            raise InputError(f"this system has {self._nodes} nodes of {self._states} states")
        for each, condition in zip(relations[1:], self.conditions, strict=True):
            if (len(each.R), len(each.U)) != (len(condition.nodes), len(condition.states)):
                raise InputError(
                    f"a condition has {len(condition.nodes)} nodes of {len(condition.states)} "
                    f"states, but its relations have {len(each.R)} of {len(each.U)}"
                )


def _tables(relations: Sequence[Relations]) -> Tables:
    return [(each.R, each.U, each.metric) for each in relations]


def _checked_codes(codes: Array, condition: Condition) -> Array:
    shape_fits = codes.ndim == 2 and codes.shape[1] == len(condition.nodes)
    if not (shape_fits and codes.min() >= 0 and codes.max() < len(condition.states)):
        raise InputError("a condition must give one of its states for each of its nodes")
    return np.array(codes, np.int16, order="C")


def _dominated(distances: _Distances, numbers: Integers) -> Integers:
    """For each numbered state, how many are no farther under every relation.

    It is a histogram over the ranks of these states' own distances, summed along each axis.
    """
    size, counts = max(1, int(_MOST_BINS ** (1 / (1 + len(distances.derived)))) - 1), []
    for first in range(0, len(numbers), size):
        chosen = distances.of(numbers[first : first + size])
        limits, places = zip(
            *(np.unique(each, return_inverse=True) for each in chosen), strict=True
        )
        own, last = distances.own, limits[0][-1]
        if last < len(own):  # A table of each distance's rank is then quicker than searching.
            ranks = limits[0].searchsorted(np.arange(last + 2))
        else:
            own, ranks = limits[0].searchsorted(own), np.arange(len(limits[0]) + 1)
        cells = np.zeros(1, np.int64)
        for limit, derived in zip(limits[1:], distances.derived, strict=True):
            cells = cells * (len(limit) + 1) + limit.searchsorted(derived)
        within = np.zeros([len(limit) + 1 for limit in limits], np.int32)
        _count_states(own, ranks, distances.view_of, cells, within.reshape(len(within), -1))
        for axis in range(within.ndim):
            within.cumsum(axis, out=within)
        counts.append(within[places])
    return np.concatenate(counts, dtype=np.int64)


@kernel
def _count_states(own: Array, ranks: Array, view_of: Array, cells: Array, counts: Array) -> None:
    """Each state goes to the row of its own distance's rank, and the cell of its view."""
    for state in range(len(own)):
        counts[ranks[min(own[state], len(ranks) - 1)], cells[view_of[state]]] += 1


def _undominated(distances: _Distances, numbers: Integers) -> Integers:
    """Drop states that another beats under one relation and matches under the rest."""
    own = distances.of(numbers).T
    kept = np.ones(len(numbers), bool)
    for index in np.argsort(own.sum(axis=1))[:8]:
        kept &= ~((own >= own[index]).all(axis=1) & (own > own[index]).any(axis=1))
    return np.asarray(numbers[kept])
