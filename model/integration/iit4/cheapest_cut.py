"""The cheapest directional partition, when every connection that is cut earns a price.

Node j, losing the inputs X, costs its loss less the price of |X| connections. Call the union of
the parts whose outputs are cut *muted*. A part outside it loses every input from beyond itself.
A part inside it loses either those, or only those from the rest of the muted nodes. So, given the
muted set, parts cost independently, and dynamic programming over subsets finds the best. That
takes 3ⁿ steps outside, once for all muted sets, and 4ⁿ inside, less what bounds rule out.
"""

import math
from collections.abc import Generator
from typing import Any

import numpy as np

from ...arrays import Floats, Integers
from ...jobs import Progress
from ...kernels.compiling import inlined, kernel, lowest_bit, popcount
from ...threads import map_chunks

_CHUNK_STEPS = 1e8
# The rows of `_set_losses`. A set P that loses the inputs X loses at least SEVERED[P] + SPARED[X].
_ISOLATED, _SEVERED, _SPARED = range(3)


class CutSearch:
    """The cheapest cuts of one transition at falling prices. `losses` are its `node_losses`."""

    def __init__(self, losses: Floats) -> None:
        self._losses = losses, _set_losses(losses)
        # Each muted set costs at least this. No cost falls when the price does, so it stays true.
        self._floors: Floats | None = None

    def cheaper(
        self, price: float, threshold: float, threads: int | None
    ) -> Generator[Progress[Any], None, tuple[Integers | None, bool]]:
        """A cut that costs under `threshold`, if there is one, and whether none is cheaper still.

        The cuts whose muted nodes are one part that loses nothing are quick, so they come first.
        """
        (count, size), priced = self._losses[0].shape, (*self._losses, price)
        outside, cut = _outside_costs(*priced), np.zeros(size, np.int64)
        if outside[unmuted := int(outside.argmin())] < threshold:
            _retrace(*priced, outside, unmuted, 0, cut)
            return cut, False
        if self._floors is None:
            self._floors = _inside_bounds(self._losses[0], price) + outside[::-1]
        floors = self._floors
        [viable] = (floors < threshold).nonzero()
        if not len(viable):
            return None, True

        def settle(chunk: Integers) -> None:
            _total_costs(*priced, outside, chunk, floors)

        chunks = _chunks(viable) if 4**size > _CHUNK_STEPS else [viable]
        for done, _ in enumerate(map_chunks(settle, chunks, threads if len(chunks) > 1 else 1)):
            yield Progress(done, len(chunks))
        if floors[muted := int(floors.argmin())] >= threshold:
            return None, True
        _retrace(*priced, outside, count - 1 - muted, muted, cut)
        return cut, True


def _chunks(muted_sets: Integers) -> list[Integers]:
    steps = np.cumsum(3.0 ** np.bitwise_count(muted_sets))
    return np.split(muted_sets, np.flatnonzero(np.diff(steps // _CHUNK_STEPS)) + 1)


@inlined
def _less(one: float, other: float) -> float:
    """`min`, in one instruction, since nothing here is NaN."""
    return one if one < other else other


@inlined
def _summed(losses: Floats, part: int, lost: int) -> float:
    total = 0.0
    while part:
        total += losses[np.uint64(lost), np.uint64(lowest_bit(part))]  # Unsigned, so not checked.
        part &= part - 1
    return total


@kernel
def _set_losses(losses: Floats) -> Floats:
    """For each set: what it loses without all other nodes, and without all nodes; and the most that
    the other nodes are spared by losing only this set instead of all."""
    (count, size), whole = losses.shape, len(losses) - 1
    found = np.zeros((3, count))
    for nodes in range(count):
        isolated = severed = spared = 0.0
        for node in range(size):
            holds = nodes >> node & 1
            isolated += holds * losses[whole - nodes, node]
            severed += holds * losses[whole, node]
            spared += (1 - holds) * _less(losses[nodes, node] - losses[whole, node], 0.0)
        found[_ISOLATED, nodes], found[_SEVERED, nodes] = isolated, severed
        found[_SPARED, nodes] = spared
    return found


@inlined
def _isolated_cost(losses: Floats, sets: Floats, price: float, part: int) -> float:
    size = popcount(part)
    return float(sets[_ISOLATED, np.uint64(part)] - price * (size * (losses.shape[1] - size)))


@inlined
def _part_cost(
    losses: Floats, sets: Floats, price: float, part: int, within: int, threshold: float
) -> float:
    """A part of `within`, cut the cheaper way. Only a cost under `threshold` is surely exact."""
    isolated, lost = _isolated_cost(losses, sets, price, part), within ^ part
    earned = price * (popcount(part) * popcount(lost))
    least = sets[_SEVERED, np.uint64(part)] + sets[_SPARED, np.uint64(lost)] - earned
    if least >= _less(isolated, threshold) or within == len(losses) - 1:
        return isolated
    return _less(_summed(losses, part, lost) - earned, isolated)


@inlined
def _best_splits(
    losses: Floats, sets: Floats, price: float, within: int, best: Floats, count: int
) -> None:
    """The least cost of a split into parts, for the first `count` subsets of `within`.

    One part holds the set's highest node, and the rest is a smaller set. A part that costs no less
    than its own best split is never needed, and in many systems that is nearly every part.
    """
    for index in range(count):
        best[np.uint64(index)] = math.inf if index else 0.0
    part, highest = 0, 1
    for index in range(1, count):
        part, highest = (part - within) & within, index if index == 2 * highest else highest
        cost = _part_cost(losses, sets, price, part, within, best[np.uint64(index)])
        if cost < best[np.uint64(index)]:
            best[np.uint64(index)] = cost
            others = rest = 2 * highest - 1 - index
            while rest:
                both = np.uint64(index | rest)
                best[both] = _less(best[both], cost + best[np.uint64(rest)])
                rest = (rest - 1) & others


@inlined
def _first_part(
    losses: Floats, sets: Floats, price: float, within: int, best: Floats, nodes: int, index: int
) -> tuple[float, int, int]:
    """The cost of the best split of `nodes`, which are subset `index` of `within`; its part with
    the highest node; and the index of the rest."""
    least, found, left = math.inf, nodes, 0
    rest = place = 0
    for _ in range(1 << popcount(nodes) - 1):
        others = best[np.uint64(place)]
        total = _part_cost(losses, sets, price, nodes ^ rest, within, least - others) + others
        if total <= least:
            least, found, left = total, nodes ^ rest, place
        rest, place = (rest - nodes) & nodes, (place - index) & index
    return least, found, left


@kernel
def _outside_costs(losses: Floats, sets: Floats, price: float) -> Floats:
    """For each set, its cost if it is all that is not muted."""
    outside = np.empty(len(losses))
    _best_splits(losses, sets, price, len(losses) - 1, outside, len(losses))
    return outside


@kernel
def _total_costs(
    losses: Floats, sets: Floats, price: float, outside: Floats, chunk: Integers, totals: Floats
) -> None:
    """Put the cost of each muted set's cheapest cut in `totals`."""
    best = np.empty(len(losses))
    for muted in chunk:
        count = 1 << popcount(muted)
        _best_splits(losses, sets, price, muted, best, count // 2)
        inside = _first_part(losses, sets, price, muted, best, muted, count - 1)[0]
        totals[muted] = inside + outside[len(losses) - 1 - muted]


@kernel
def _retrace(
    losses: Floats,
    sets: Floats,
    price: float,
    outside: Floats,
    unmuted: int,
    muted: int,
    cut: Integers,
) -> None:
    """Write the best splits of these two sets into `cut`."""
    whole, count, inside = len(losses) - 1, 1 << popcount(muted), np.empty(len(losses))
    _best_splits(losses, sets, price, muted, inside, count // 2)
    splits = (whole, outside, unmuted, unmuted), (muted, inside, muted, count - 1)
    for within, best, nodes, index in splits:
        while nodes:
            _, part, index = _first_part(losses, sets, price, within, best, nodes, index)
            cost = _part_cost(losses, sets, price, part, within, math.inf)
            both_ways = cost == _isolated_cost(losses, sets, price, part)
            for node in range(len(cut)):
                if part >> node & 1:
                    cut[node] = (whole if both_ways else within) ^ part
            nodes ^= part


@kernel
def _inside_bounds(losses: Floats, price: float) -> Floats:
    """For each muted set of several parts, its cost if each node could choose what to lose.

    A node loses some of the muted nodes, or else all the others too. One at least must do the
    first, or the cut is one of the quick ones.
    """
    count, size = losses.shape
    least = np.empty((count, 2, size))
    for muted in range(count):
        others = count - 1 - muted
        for node in range(size):
            holds = muted >> node & 1
            within = losses[muted, node] - price * popcount(muted)
            beyond = losses[others, node] - price * popcount(others)
            least[muted, 0, node] = math.inf if holds or not muted else within
            least[muted, 1, node] = beyond if holds and others else math.inf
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
