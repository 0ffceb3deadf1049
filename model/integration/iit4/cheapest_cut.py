"""The cheapest directional partition, when every connection that is cut earns a price.

Node j, losing the inputs X, costs its loss less the price of |X| connections. Call the union of
the parts whose outputs are cut *muted*. A part outside it loses every input from beyond itself.
A part inside it loses either those, or only those from the rest of the muted nodes. So, given the
muted set, parts cost independently, and dynamic programming over subsets finds the best. That
takes 3ⁿ steps outside, once for all muted sets, and 4ⁿ inside, less what a bound rules out.
"""

import math
from functools import cache

import numpy as np

from ...arrays import Array, Floats, Integers
from ...jobs import Job, Progress, map_chunks
from ...kernels.compiling import inlined, kernel, lowest_bit
from .substrate import subsets

_CHUNK_STEPS = 3e7


class PricedCuts:
    """Each method looks for a cut that costs less than `bar`, which is negative.

    `floors` bounds each muted set's cost from below, and is raised as more is learnt. No cost falls
    when the price does, so it can be handed on to a lower price.
    """

    def __init__(self, losses: Floats, price: float, floors: Floats) -> None:
        self._floors = floors
        count, self._size = losses.shape
        self._whole, self._holds = count - 1, _membership(self._size)
        self._costs = losses - price * np.bitwise_count(np.arange(count))[:, None]
        self._isolated = np.einsum("pj,pj->p", self._costs[::-1], self._holds)
        self._outside = np.empty(count)
        _best_splits(self._isolated, self._outside, count)

    def quick(self, bar: float) -> Integers | None:
        """The cheapest of the cuts in which the muted nodes are one part that loses nothing."""
        unmuted = int(self._outside.argmin())
        return self._cut_outside(unmuted) if self._outside[unmuted] < bar else None

    def iter_others(self, bar: float, threads: int | None) -> Job[list[Integers]]:
        """The cheapest of the other cuts, in a list that is empty if none is under the bar."""
        bounds = _inside_bounds(self._costs) + self._outside[::-1]
        hopeful = np.flatnonzero(np.maximum(self._floors, bounds, out=self._floors) < bar)
        steps = np.cumsum(3.0 ** np.bitwise_count(hopeful))
        chunks = np.split(hopeful, np.flatnonzero(np.diff(steps // _CHUNK_STEPS)) + 1)

        def inside(chunk: Integers) -> Floats:
            return _inside_costs(self._costs, self._isolated, chunk)

        found = []
        for costs in map_chunks(inside, chunks, threads if len(chunks) > 1 else 1):
            found.append(costs)
            yield Progress(len(found), len(chunks))
        totals = np.concatenate(found) + self._outside[self._whole ^ hopeful]
        self._floors[hopeful] = totals
        cheapest = [self._cut(int(hopeful[totals.argmin()]))] if (totals < bar).any() else []
        yield Progress(1, 1, cheapest)

    def _cut_outside(self, unmuted: int) -> Integers:
        cut = np.zeros(self._size, np.int64)
        for part in _retraced(self._isolated, self._outside, unmuted):
            cut[self._holds[part]] = self._whole ^ part
        return cut

    def _cut(self, muted: int) -> Integers:
        cut, parts = self._cut_outside(self._whole ^ muted), subsets(muted)
        costs, best = np.empty((2, len(parts)))
        _part_costs(self._costs, self._isolated, muted, costs)
        _best_splits(costs, best, len(parts) // 2)
        for index in _retraced(costs, best, len(parts) - 1):
            part = parts[index]
            both_ways = costs[index] == self._isolated[part]
            cut[self._holds[part]] = (self._whole if both_ways else muted) ^ part
        return cut


@cache
def _membership(size: int) -> Array:
    """At [set, node], whether the set holds the node."""
    return (np.arange(1 << size)[:, None] >> np.arange(size) & 1).astype(bool)


def _retraced(costs: Floats, best: Floats, nodes: int) -> list[int]:
    """The parts of these nodes' best split."""
    found = []
    while nodes:
        highest = 1 << nodes.bit_length() - 1
        parts = subsets(nodes ^ highest) | highest
        found.append(int(parts[(costs[parts] + best[nodes ^ parts]).argmin()]))
        nodes ^= found[-1]
    return found


@inlined
def _less(one: float, other: float) -> float:
    """`min`, in one instruction, since nothing here is NaN."""
    return one if one < other else other


@inlined
def _four(values: Floats, start: int) -> tuple[float, float, float, float]:
    at = np.uint64  # An unsigned index is not checked for being negative.
    return values[at(start)], values[at(start + 1)], values[at(start + 2)], values[at(start + 3)]


@kernel
def _best_splits(costs: Floats, best: Floats, count: int) -> None:
    """For the first `count` sets, the least cost of a split into parts.

    One part holds the set's highest node, and the rest is a smaller set. Four sets, which differ in
    the two lowest nodes, are done at once: that is nine sums for eight reads.
    """
    best[0] = 0
    if count > 1:
        best[1] = costs[1]
    if count > 2:
        best[2], best[3] = costs[2], _less(costs[3], costs[1] + costs[2])
    highest = 4
    for nodes in range(4, count, 4):
        if nodes == 2 * highest:
            highest = nodes
        others = rest = nodes ^ highest
        neither = first = second = both = math.inf
        while True:
            c0, c1, c2, c3 = _four(costs, nodes ^ rest)
            b0, b1, b2, b3 = _four(best, rest)
            neither = _less(neither, c0 + b0)
            first = _less(first, _less(c0 + b1, c1 + b0))
            second = _less(second, _less(c0 + b2, c2 + b0))
            both = _less(both, _less(_less(c0 + b3, c3 + b0), _less(c1 + b2, c2 + b1)))
            if not rest:
                break
            rest = (rest - 1) & others
        best[nodes], best[nodes + 1], best[nodes + 2], best[nodes + 3] = (
            neither,
            first,
            second,
            both,
        )


@kernel
def _inside_bounds(costs: Floats) -> Floats:
    """For each muted set of several parts, its cost if each node could choose what to lose.

    A node loses some of the muted nodes, or else all the others too. One at least must do the
    first, or the cut is one that `quick` tries.
    """
    count, size = costs.shape
    least = np.empty((count, 2, size))
    for muted in range(count):
        others = count - 1 - muted
        for node in range(size):
            holds = muted >> node & 1
            least[muted, 0, node] = math.inf if holds or not muted else costs[muted, node]
            least[muted, 1, node] = costs[others, node] if holds and others else math.inf
    for node in range(size):  # Each set takes the least over its subsets.
        for pair in least.reshape(-1, 2, 2 * size << node):
            for at in range(2 * size << node):
                pair[1, at] = _less(pair[0, at], pair[1, at])
    bounds = np.empty(count)
    for muted in range(count):
        total, extra, left = 0.0, math.inf, muted
        while left:
            node, left = lowest_bit(left), left & (left - 1)
            within, beyond = least[muted, 0, node], least[muted, 1, node]
            total += _less(within, beyond)
            extra = _less(extra, within - _less(within, beyond))
        bounds[muted] = total + extra
    return bounds


@kernel
def _part_costs(costs: Floats, isolated: Floats, muted: int, found: Floats) -> int:
    """Each part of the muted set, in the order of `subsets`, cut the cheaper way. How many."""
    part, count = -muted & muted, 1
    while part:
        lost, left, total = np.uint64(muted ^ part), part, 0.0
        while left:
            total += costs[lost, np.uint64(lowest_bit(left))]
            left &= left - 1
        found[np.uint64(count)] = _less(total, isolated[np.uint64(part)])
        part, count = (part - muted) & muted, count + 1
    return count


@kernel
def _inside_costs(costs: Floats, isolated: Floats, muted_sets: Integers) -> Floats:
    """The cost of each muted set's best split."""
    parts, best, found = np.empty(len(costs)), np.empty(len(costs)), np.empty(len(muted_sets))
    for index in range(len(muted_sets)):
        count = _part_costs(costs, isolated, muted_sets[index], parts)
        _best_splits(parts, best, count // 2)
        least = math.inf
        for rest in range(count // 2):
            least = _less(least, parts[count - 1 - rest] + best[rest])
        found[index] = least
    return found
