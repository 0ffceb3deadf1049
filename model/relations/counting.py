"""Exact counts of the system states within given distances, a chunk of states at a time."""

from functools import partial

import numpy as np

from ..arrays import Array, Integers
from ..compiling import kernel
from ..jobs import Job, Progress, map_chunks
from .distances import (
    BLOCK_STATES,
    Costs,
    block_distances,
    fields_after,
    leading_nodes,
    prefixes,
    spread,
    table_of,
)

TALLY_STATES = 2**26
MAX_BINS = 2**22
INNER_STATES = 1024


def iter_counts(costs: Costs, limits: Integers, threads: int | None) -> Job[Integers]:
    """For each limit, how many system states are no farther than that."""
    nodes, states = costs.single.shape
    bins = _bins(costs)
    chunk = TALLY_STATES if bins else BLOCK_STATES
    work = partial(_by_tally, costs, bins) if bins else partial(_by_sorting, costs)
    chunks = states ** leading_nodes(nodes, states, chunk)
    rising, place = np.unique(limits, return_inverse=True)
    counts = np.zeros(len(rising), np.int64)
    parts = map_chunks(partial(work, rising), prefixes(nodes, states, chunk), threads)
    for done, part in enumerate(parts, 1):
        counts += part
        yield Progress(done, chunks, counts[place] if done == chunks else None)


def count_at_once(costs: Costs, limits: Integers) -> Integers:
    """As `iter_counts`, for a system that `is_small`."""
    everything, bins = np.empty(0, np.int16), _bins(costs)
    if bins:
        return _by_tally(costs, bins, limits, everything)
    return _by_sorting(costs, limits, everything)


def counting_work(costs: Costs) -> int:
    """The work of counting, in tallied states. Sorting a state costs about 64 of those."""
    nodes, states = costs.single.shape
    return int(states**nodes * (1 if _bins(costs) else 64))


def is_small(work: int) -> bool:
    """Whether so much counting is one chunk."""
    return work <= TALLY_STATES


def _bins(costs: Costs) -> int:
    """The size of a histogram of distances, or 0 where they are not sums or are spread too wide."""
    bins = _farthest(costs.pair, costs.single) + 1
    return 0 if costs.largest or bins > MAX_BINS else bins


def _by_sorting(costs: Costs, limits: Integers, prefix: Array) -> Integers:
    distances = block_distances(costs, prefix)
    distances.sort()
    return np.searchsorted(distances, limits, side="right")


def _by_tally(costs: Costs, bins: int, limits: Integers, prefix: Array) -> Integers:
    return _tally(costs.pair, costs.single, bins, limits, prefix)


@kernel
def _farthest(pair: Array, single: Array) -> int:
    """An upper bound on the sum of the terms."""
    nodes, states = single.shape
    total = 0
    for a in range(nodes):
        total += single[a].max()
        for b in range(a):
            most = 0
            for u in range(states):
                for v in range(states):
                    most = max(most, pair[a, u, b, v])
            total += most
    return total


@kernel
def _tally(pair: Array, single: Array, bins: int, limits: Integers, prefix: Array) -> Integers:
    """Histogram the distances of the states that begin with the prefix, and look the limits up.

    The free nodes are split into outer and inner. `sums[k]` holds, for every inner state, its own
    distance plus its terms with the first k outer nodes. The outer nodes turn like an odometer,
    so little is recomputed, and a system state costs one addition and one increment.
    """
    nodes, states = single.shape
    if not ((pair & 1).any() or (single & 1).any()):  # As under any symmetric relations.
        pair, single, limits, bins = pair >> 1, single >> 1, limits >> 1, bins // 2 + 1
    first, split, width = len(prefix), nodes, 1
    while split > first + 1 and width * states <= INNER_STATES:
        split, width = split - 1, width * states
    outer = split - first
    among, field = fields_after(pair, single, False, prefix)
    bases = table_of(pair, field, False, first, split, among).reshape(-1, states)
    across = np.empty((outer, states, width), np.uint32)
    for a in range(outer):
        for u in range(states):
            spread(pair[first + a, u, split:], 0, False, across[a, u])
    sums = np.empty((outer, width), np.uint32)
    for i, distance in enumerate(table_of(pair, field, False, split, nodes, 0)):
        sums[0, i] = distance

    histogram = np.zeros(bins, np.uint32)
    odometer, turned = np.zeros(outer, np.int64), 0
    for base in bases:
        for a in range(turned, outer - 1):
            before, terms, after = sums[a], across[a, odometer[a]], sums[a + 1]
            for i in range(width):
                after[i] = before[i] + terms[i]
        _tally_last_node(histogram, base, across[-1], sums[-1])
        turned = max(outer - 2, 0)
        while turned > 0 and odometer[turned] == states - 1:
            odometer[turned], turned = 0, turned - 1
        odometer[turned] += 1
    return look_up(histogram, limits)


@kernel
def _tally_last_node(histogram: Array, base: Array, across: Array, inner: Array) -> None:
    """Four states at a time, so that the processor is busy with increments and little else."""
    in_fours = len(base) // 4 * 4
    for u in range(0, in_fours, 4):
        h0, h1 = histogram[base[u] :], histogram[base[u + 1] :]
        h2, h3 = histogram[base[u + 2] :], histogram[base[u + 3] :]
        t0, t1, t2, t3 = across[u], across[u + 1], across[u + 2], across[u + 3]
        for i in range(len(inner)):
            distance = inner[i]
            h0[distance + t0[i]] += 1
            h1[distance + t1[i]] += 1
            h2[distance + t2[i]] += 1
            h3[distance + t3[i]] += 1
    for u in range(in_fours, len(base)):
        h0, t0 = histogram[base[u] :], across[u]
        for i in range(len(inner)):
            h0[inner[i] + t0[i]] += 1


@kernel
def look_up(histogram: Array, limits: Integers) -> Integers:
    """How much of a histogram lies at or below each limit. It is left as its running sum."""
    total = 0
    for distance in range(limits.max() + 1):
        total += histogram[distance]
        histogram[distance] = total
    counts = np.empty(len(limits), np.int64)
    for i in range(len(limits)):
        counts[i] = histogram[limits[i]]
    return counts
