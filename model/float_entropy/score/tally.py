"""A histogram of the distances of every system state, from which any row's count is looked up."""

import numpy as np

from ...arrays import Array, Integers
from ...kernels import lanes
from ...kernels.compiling import aligned_zeros, inlined, kernel
from ...kernels.hashing import mix
from ...kernels.lanes import load, store
from ...kernels.vector_filter import REGISTER_BYTES, can_compress, keep_within, plus_within, total
from ..distances import Costs, fields_after, row_distances, spread, table_of

_INNER_STATES = 256
_WAITING_STATES = 15_000  # They fit the nearest cache.
_SAMPLES = 24
_WORTH_FILTERING = 0.85  # A pass must leave less than this share of the distances.


def tally(costs: Costs, bins: int, limits: Integers, prefix: Array) -> Integers:
    """For each limit, how many of the states that begin with the prefix are within it."""
    like = np.empty(0, np.uint16 if bins < 2**15 else np.uint32)
    return _tally(costs.pair, costs.single, bins, limits, prefix, like, can_compress())


@kernel
def bins_needed(pair: Array, single: Array) -> int:
    """The size of a histogram that holds any sum of the terms."""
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
    return (total >> _halvings(pair, single)) + 1


@kernel
def _halvings(pair: Array, single: Array) -> int:
    """1 if every term is even, as under any symmetric relations, and otherwise 0."""
    bits = 0
    for terms in (pair.ravel(), single.ravel()):
        for i in range(len(terms)):
            bits |= terms[i]
    return 1 - (bits & 1)


@kernel
def _tally(
    pair: Array,
    single: Array,
    bins: int,
    limits: Integers,
    prefix: Array,
    like: Array,
    filters: bool,
) -> Integers:
    """The free nodes are split into outer and inner. `sums[k]` holds, for every inner state, its
    own distance plus its terms with the first k outer nodes. The outer nodes turn like an
    odometer, so little is recomputed, and a system state costs one addition.

    The type of `like` holds twice any distance. No sum overflows, so registers add as whole words.
    """
    nodes, states = single.shape
    if _halvings(pair, single):
        pair, single, limits = pair >> 1, single >> 1, limits >> 1
    first, split, width = len(prefix), nodes, 1
    while split > first + 1 and width * states <= _INNER_STATES:
        split, width = split - 1, width * states
    outer, abreast = split - first, REGISTER_BYTES // like.itemsize
    rows = -(-width // abreast)
    among, field = fields_after(pair, single, False, prefix)
    bases = table_of(pair, field, False, first, split, among).reshape(-1, states)
    across = aligned_zeros(outer * states * rows * abreast, like.dtype).reshape(outer, states, -1)
    for a in range(outer):
        for u in range(states):
            spread(pair[first + a, u, split:], 0, False, across[a, u])
    sums = aligned_zeros(outer * rows * abreast, like.dtype).reshape(outer, -1)
    sums[0] = bins  # Padding is beyond every limit.
    for i, distance in enumerate(table_of(pair, field, False, split, nodes, 0)):
        sums[0, i] = distance

    histogram, terms, inner = np.zeros(bins + 1, np.uint32), across[-1], sums[-1]
    filters = filters and states * len(inner) <= _WAITING_STATES  # So that a count fits 16 bits.
    filters = filters and _share_within(pair, single, limits.max()) < _WORTH_FILTERING
    falling = _falling(limits) if filters else limits
    waiting, count = np.empty(2 * _WAITING_STATES + abreast, like.dtype), 0
    odometer, turned = np.zeros(outer, np.int64), 0
    for block in range(len(bases)):
        for a in range(turned, outer - 1):
            added = (a * states + odometer[a]) * rows
            for row in range(rows):
                both = load(sums, a * rows + row) + load(across, added + row)
                store(sums, (a + 1) * rows + row, both)
        if filters:
            count = _filter_last_node(waiting, count, falling[0], bases[block], terms, inner)
            if count > _WAITING_STATES or block == len(bases) - 1:
                _enter(histogram, waiting, count, falling)
                count = 0
        else:
            _tally_last_node(histogram, width, bases[block], terms, inner)
        turned = max(outer - 2, 0)
        while turned > 0 and odometer[turned] == states - 1:
            odometer[turned], turned = 0, turned - 1
        odometer[turned] += 1
    return _look_up(histogram, limits)


@inlined
def _tally_last_node(histogram: Array, width: int, base: Array, terms: Array, inner: Array) -> None:
    """Four states at a time, so that the processor is busy with increments and little else."""
    in_fours = len(base) // 4 * 4
    for u in range(0, in_fours, 4):
        h0, h1 = histogram[base[u] :], histogram[base[u + 1] :]
        h2, h3 = histogram[base[u + 2] :], histogram[base[u + 3] :]
        t0, t1, t2, t3 = terms[u], terms[u + 1], terms[u + 2], terms[u + 3]
        for i in range(width):
            distance = inner[i]
            h0[distance + t0[i]] += 1
            h1[distance + t1[i]] += 1
            h2[distance + t2[i]] += 1
            h3[distance + t3[i]] += 1
    for u in range(in_fours, len(base)):
        h0, t0 = histogram[base[u] :], terms[u]
        for i in range(width):
            h0[inner[i] + t0[i]] += 1


@kernel
def _share_within(pair: Array, single: Array, limit: int) -> float:
    """Roughly, from a few states. It decides only how the counting is done."""
    nodes, states = single.shape
    sample = np.empty(_SAMPLES * nodes, np.int16)
    for cell in range(len(sample)):
        sample[cell] = (mix(np.uint64(cell)) >> np.uint64(32)) * np.uint64(states) >> np.uint64(32)
    return float((row_distances(pair, single, False, sample.reshape(-1, nodes)) <= limit).mean())


@kernel
def _falling(limits: Integers) -> Integers:
    """The distinct limits, the highest first."""
    present = np.zeros(limits.max() + 1, np.bool_)
    for limit in limits:
        present[limit] = True
    return np.flatnonzero(present)[::-1].copy()


@inlined
def _filter_last_node(
    waiting: Array, count: int, limit: int, base: Array, terms: Array, inner: Array
) -> int:
    """Add the distances within the limit to the `count` that are waiting, and count them all."""
    rows, copies = inner.nbytes // REGISTER_BYTES, 0x10001 if inner.itemsize == 2 else 1
    for u in range(len(base)):
        own = lanes.spread(np.int32(base[u] * copies))
        for row in range(rows):
            distances = load(inner, row) + load(terms, u * rows + row) + own
            count = keep_within(distances, limit, waiting, count)
    return count


@inlined
def _enter(histogram: Array, waiting: Array, count: int, falling: Integers) -> None:
    """Histogram the waiting distances. Those left out are put just above a limit that they pass.

    An increment costs as much as 30 comparisons, and under good relations few rows are far out
    while most states are. So distances are compared with the next four limits, and filtered at the
    last of them, for as long as that pays.
    """
    abreast, last = REGISTER_BYTES // waiting.itemsize, len(falling) - 1
    for done in range(0, last, 4):
        if count < _INNER_STATES:
            break
        a, b = falling[min(done + 1, last)], falling[min(done + 2, last)]
        c, d = falling[min(done + 3, last)], falling[min(done + 4, last)]
        for spare in range(abreast):
            waiting[count + spare] = a + 1
        before, count = count, 0
        in_a = in_b = in_c = lanes.spread(0)
        for row in range(-(-before // abreast)):
            values = load(waiting, row)
            in_a = plus_within(in_a, values, a, waiting)
            in_b = plus_within(in_b, values, b, waiting)
            in_c = plus_within(in_c, values, c, waiting)
            count = keep_within(values, d, waiting, count)
        to_a, to_b, to_c = total(in_a, waiting), total(in_b, waiting), total(in_c, waiting)
        histogram[a + 1] += before - to_a
        histogram[b + 1] += to_a - to_b
        histogram[c + 1] += to_b - to_c
        histogram[d + 1] += to_c - count
        if count > _WORTH_FILTERING * before:
            break
    for four in range(np.uint64(count // 4)):
        for i in range(np.uint64(4)):
            histogram[waiting[np.uint64(4) * four + i]] += 1
    for i in range(count // 4 * 4, count):
        histogram[waiting[i]] += 1


@kernel
def _look_up(histogram: Array, limits: Integers) -> Integers:
    """How much of a histogram lies at or below each limit. It is left as its running sum."""
    total = 0
    for distance in range(limits.max() + 1):
        total += histogram[distance]
        histogram[distance] = total
    counts = np.empty(len(limits), np.int64)
    for i in range(len(limits)):
        counts[i] = histogram[limits[i]]
    return counts
