"""The cost of every block of a system, from which the ei across any partition follows.

A block's cost is the cross-entropy of its own repertoire under the whole's, so that
ei(partition) = Σ cost(block) − cost(whole). With F the product of the block's likelihoods and p
the whole's repertoire, cost = log2 ΣF − Σ p·log2 F, summed over the block's previous states.

Each node is off, on, or outside the block, so all the sums together have 3**n terms. A walk
decides one node at a time, and shares each partial product among all the terms below it. The
last five nodes are never decided: their 243 cases lie side by side in a row, as vector lanes.

The logarithms take most of that time. But log F is a sum over the block's nodes, and a node's term
depends only on the nodes that it reads. So under sparse wiring each term is tabulated by a walk
over those few, and the long walk is left with ΣF alone.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ...arrays import Array, Floats, Integers
from ...jobs import Job, Progress
from ...kernels.compiling import aligned_zeros, kernel, popcount
from ...threads import map_chunks
from ..likelihoods import NOISE, OFF, ON, Likelihoods, table_entries
from .repertoires import posterior

_CHUNK_NODES = 14
_ROW_NODES = 5
_ROW = 256  # 3**5, padded to whole vectors.
_WALK_OVERHEAD = 10_000  # What it costs to begin a walk, counted in terms.
_SQRT_HALF = np.float64(0.5**0.5).view(np.int64)

# The block so far, the likelihoods that remain, and the whole's repertoire over the undecided.
_Branch = tuple[int, Likelihoods, Floats]


def _lanes() -> tuple[Integers, Array]:
    """Each lane's block, and the two earlier lanes of which it is the mean.

    The first 32 lanes have no node outside, and are in the order of a table.
    """
    cases = sorted(product((OFF, ON, NOISE), repeat=_ROW_NODES), key=lambda c: c.count(NOISE))
    places = {case: lane for lane, case in enumerate(cases)}
    blocks = [
        sum(1 << n for n, choice in enumerate(case[::-1]) if choice != NOISE) for case in cases
    ]
    parents = np.zeros((_ROW, 2), np.uint64)
    for lane, case in enumerate(cases):
        if NOISE in case:
            at = case.index(NOISE)
            parents[lane] = [places[*case[:at], bit, *case[at + 1 :]] for bit in (OFF, ON)]
    return np.array(blocks), parents


_LANE_BLOCKS, _LANE_PARENTS = _lanes()


def iter_block_costs(factors: Likelihoods, threads: int | None = 1) -> Job[Floats]:
    """Each block's cost in bits: (2**n,), indexed by the block's mask."""
    inner = min(factors.size, _CHUNK_NODES)
    chunks = 3 ** (factors.size - inner)
    whole, sums = posterior(factors), np.zeros((2, 1 << factors.size))
    if _is_sparse(factors.size, [scope.bit_count() for scope in factors.scopes.tolist()]):
        for table, scope, owner in factors.each():
            _add_log_terms(sums[1], table, scope, owner, whole)
            yield Progress(0, chunks)
        whole = np.empty(0)
    summed = map_chunks(_sum_branch, _branches((0, factors, whole)), threads if chunks > 1 else 1)
    for done, (block, part) in enumerate(summed, 1):
        sums[:, block : block + (1 << inner)] += part
        if done < chunks:
            yield Progress(done, chunks)
    yield Progress(chunks, chunks, np.log2(sums[0]) - sums[1])


def walk_seconds(size: int, reach: float) -> float:
    """A rough time on one core, where each node reads a share `reach` of the others."""
    logarithms = 0 if _is_sparse(size, [round(size * reach)] * size) else 5
    return 3.0**size * (1 + logarithms + 0.3 * size * reach) * 1e-9


def _is_sparse(size: int, inputs: list[int]) -> bool:
    """Whether a short walk for each node costs less than the long walk's logarithms."""
    if size <= _ROW_NODES or max(inputs) > _CHUNK_NODES:
        return False
    return bool(sum(2 * 3**count + _WALK_OVERHEAD for count in inputs) < 3**size)


def _add_log_terms(sums: Floats, table: Floats, scope: int, owner: int, whole: Floats) -> None:
    """Add one node's part of Σ p·log2 F to every block that holds the node."""
    patterns = table_entries(len(whole).bit_length() - 1, scope)
    marginal = np.asarray(np.bincount(patterns, whole), float)
    alone = Likelihoods(scope.bit_count(), table, np.array([len(table) - 1]), np.array([0]))
    terms = _sum_blocks(*alone, marginal)[1]
    sums.reshape(-1, 2, owner)[:, 1] += terms[patterns.reshape(-1, 2, owner)[:, 1]]


def _branches(branch: _Branch) -> Iterator[_Branch]:
    """Decide the highest nodes in every way, until what is left is one chunk."""
    block, factors, whole = branch
    if factors.size <= _CHUNK_NODES:
        yield branch
        return
    node = factors.size - 1
    off, on = np.split(whole, 2)
    yield from _branches((block | 1 << node, factors.decided(node, OFF), off))
    yield from _branches((block | 1 << node, factors.decided(node, ON), on))
    yield from _branches((block, factors.decided(node, NOISE), off + on))


def _sum_branch(branch: _Branch) -> tuple[int, Floats]:
    block, factors, whole = branch
    return block, _sum_blocks(*factors, whole)


@kernel
def _sum_blocks(
    size: int, tables: Floats, scopes: Integers, owners: Integers, whole: Floats
) -> Floats:
    """(2, 2**size): ΣF for each block and, unless `whole` is empty, Σ p·log2 F."""
    levels, factors = max(size - _ROW_NODES, 0), len(scopes)
    # `whole` is one more table. Rows 0 to 2·levels + 1 hold running products, two a level.
    # Each table follows, and after it as much room again for its means.
    reads = np.full(factors + 1, (1 << levels) - 1 if len(whole) else 0)
    first, end = np.empty_like(reads), np.empty_like(reads)
    for table in range(factors + 1):
        if table < factors:
            reads[table] = scopes[table] >> _ROW_NODES
        first[table] = end[table - 1] if table else 2 * levels + 2
        end[table] = first[table] + (2 << popcount(reads[table]))
    rows = _aligned_rows(end[factors])
    start = 0
    for factor in range(factors):
        _spread(rows, first[factor], tables[start:], scopes[factor], owners[factor])
        start += 1 << popcount(scopes[factor])
    if len(whole):
        _spread(rows, first[factors], whole, (1 << size) - 1, 0)

    lanes = _walk(rows, levels, first, end, reads, owners, len(whole) > 0)
    sums = np.zeros((2, 1 << size))
    for upper in range(1 << levels):
        for lane, lower in enumerate(_LANE_BLOCKS):
            block = upper << _ROW_NODES | lower
            if block < 1 << size:
                sums[0, block] += lanes[2 * upper, lane]
                # The walk took means of p where a marginal takes sums.
                sums[1, block] += lanes[2 * upper + 1, lane] * (1 << size - popcount(block))
    return sums


@kernel
def _aligned_rows(count: int) -> Floats:
    return aligned_zeros(count * _ROW, np.float64).reshape(count, _ROW)


@kernel
def _spread(rows: Floats, first: int, table: Floats, scope: int, owner: int) -> None:
    """Write a table as rows, one for each pattern of the upper nodes in its scope."""
    states = 1 << _ROW_NODES
    entries = table_entries(_ROW_NODES, scope)
    for pattern in range(1 << popcount(scope >> _ROW_NODES)):
        row, start = rows[first + pattern], pattern << popcount(scope % states)
        for lane in range(states):
            row[lane] = table[start + entries[lane]]
        for lane in range(states, _ROW):
            row[lane] = (row[_LANE_PARENTS[lane, 0]] + row[_LANE_PARENTS[lane, 1]]) / 2
        if owner % states:
            for lane, block in enumerate(_LANE_BLOCKS):
                row[lane] = row[lane] if block & owner else 1.0


@kernel
def _walk(
    rows: Floats,
    levels: int,
    first: Integers,
    end: Integers,
    reads: Integers,
    owners: Integers,
    with_logs: bool,
) -> Floats:
    """For each block of the upper nodes, a row of ΣF and a row of Σ p·log2 F."""
    factors = len(owners)
    sums = _aligned_rows(2 << levels)
    # At each level: where what is left of each table starts, and the running product's row.
    starts = np.empty((levels + 2, factors + 1), np.int64)
    products = np.full(levels + 2, 2 * levels + 1)
    rows[products[-1]] = 1.0
    for table in range(factors + 1):
        starts[-1, table] = first[table]
    choices = np.zeros(levels + 1, np.int64)
    changed, outside = levels, 0
    while choices[levels] == 0:
        for level in range(changed, -1, -1):
            bit, choice, running = 1 << level, choices[level], products[level + 1]
            outside = outside & -2 * bit | bit * (choice == NOISE)
            for table in range(factors + 1):
                owner = owners[table] >> _ROW_NODES if table < factors else 0
                if owner & outside:
                    continue
                start = starts[level + 1, table]
                if reads[table] & bit:
                    half = 1 << popcount(reads[table] & (bit - 1))
                    if choice == NOISE:
                        _average(rows, end[table] - 2 * half, start, half)
                        start = end[table] - 2 * half
                    else:
                        start += choice * half
                starts[level, table] = start
                awaited = reads[table] | owner | 1 << levels
                if awaited & -awaited == bit and table < factors:
                    # Two rows take turns: a loop that overwrites its input is not vectorised.
                    target = 2 * level + (running == 2 * level)
                    for lane in range(_ROW):
                        rows[target, lane] = rows[running, lane] * rows[start, lane]
                    running = target
            products[level] = running
        block = (1 << levels) - 1 - outside
        _add_row(sums, 2 * block, rows, products[0])
        if with_logs:
            _add_logs(sums, 2 * block + 1, rows, products[0], starts[0, factors])
        changed = 0
        while choices[changed] == NOISE:
            choices[changed] = OFF
            changed += 1
        choices[changed] += 1
    return sums


@kernel
def _average(rows: Floats, target: int, source: int, half: int) -> None:
    for row in range(half):
        for lane in range(_ROW):
            rows[target + row, lane] = (
                rows[source + row, lane] + rows[source + half + row, lane]
            ) / 2


@kernel
def _add_row(sums: Floats, target: int, rows: Floats, own: int) -> None:
    for lane in range(_ROW):
        sums[target, lane] += rows[own, lane]


@kernel
def _add_logs(sums: Floats, target: int, rows: Floats, own: int, whole: int) -> None:
    for lane in range(_ROW):
        sums[target, lane] += rows[whole, lane] * _log2(rows[own, lane])


@kernel
def _log2(value: float) -> float:
    """log2 to 1e-13, in arithmetic that vectorises. It is finite at 0, so that 0·log2(0) = 0."""
    bits = np.float64(value).view(np.int64)
    exponent = (bits - _SQRT_HALF) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)  # From √½ to √2.
    ratio = (mantissa - 1) / (mantissa + 1)
    square, series = ratio * ratio, 1 / 15  # ln(mantissa) = 2·atanh(ratio), by its power series.
    for power in range(13, 0, -2):
        series = series * square + 1 / power
    return float(np.int32(exponent) + 2 / np.log(2) * ratio * series)
