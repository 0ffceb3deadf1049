"""The distance between R and the relation that U gives the nodes in some state.

Distances are integers. For dn they are the sum of nth powers: its root would order states alike.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Integers, read_only
from ..errors import require_memory
from ..kernels.compiling import compact, inlined, kernel
from .relation import Relations

BLOCK_STATES = 2**18
_BATCH_ROWS = 1024


class Costs(NamedTuple):
    """The terms of a distance, which is their sum, or for d∞ the `largest` of them.

    `pair[a, u, b, v]` is the term for node a in state u with node b in state v, taking both
    directions together; it is 0 where a = b. `single[a, u]` is the term on the diagonal.
    """

    pair: Array
    single: Array
    largest: bool


def costs_of(relations: Relations) -> Costs:
    require_memory("comparing these relations", 32 * relations.R.size * relations.U.size)
    return cost_tables(relations.R, relations.U, relations.metric)


def cost_tables(R: Array, U: Array, metric: float) -> Costs:
    largest, shape = math.isinf(metric), (len(R), len(U))
    costs = Costs(np.zeros(2 * shape, np.int64), np.empty(shape, np.int64), largest)
    # Copies are always writable. Numba would compile again for arrays that are not.
    _fill_costs(R.copy(), U.copy(), 1 if largest else int(metric), *costs)
    return costs


@inlined
def join(a: int, b: int, largest: bool) -> int:
    return max(a, b) if largest else a + b


@kernel
def _fill_costs(R: Array, U: Array, power: int, pair: Array, single: Array, largest: bool) -> None:
    compact()
    nodes, states = single.shape
    for a in range(np.uint64(nodes)):  # Unsigned indices spare the checks for negative ones.
        for u in range(np.uint64(states)):
            single[a, u] = abs(R[a, a] - U[u, u]) ** power
            for b in range(a):
                for v in range(np.uint64(states)):
                    out, back = abs(R[a, b] - U[u, v]), abs(R[b, a] - U[v, u])
                    if power > 1:
                        out, back = out**power, back**power
                    pair[a, u, b, v] = pair[b, v, a, u] = join(out, back, largest)


def row_distances(pair: Array, single: Array, largest: bool, codes: Array) -> Integers:
    """The distance of each row of codes, which must have no gaps."""
    distances = np.zeros(len(codes), np.int64)
    places = np.empty((len(single), min(len(codes), _BATCH_ROWS)), np.uint32)
    terms, codes = pair.reshape(single.size, -1), read_only(codes.view())
    _join_terms(terms, single, largest, codes, places, distances)
    return distances


@kernel
def _join_terms(
    terms: Array, single: Array, largest: bool, codes: Array, places: Array, totals: Integers
) -> None:
    nodes, states = single.shape
    for first in range(0, len(codes), _BATCH_ROWS):  # So that a few nodes' terms stay in cache.
        start, rows = np.uint64(first), np.uint64(min(len(codes) - first, _BATCH_ROWS))
        for a in range(nodes):
            for row in range(rows):
                u = np.uint64(codes[start + row, a])
                places[a, row] = np.uint64(a * states) + u
                totals[start + row] = join(totals[start + row], single[a, u], largest)
            for b in range(0, a, 4):  # Four at once. A node's term with itself is 0, so it pads.
                p, q = places[b], places[min(b + 1, a)]
                r, s = places[min(b + 2, a)], places[min(b + 3, a)]
                for row in range(rows):
                    i, total = places[a, row], totals[start + row]
                    one = join(terms[i, p[row]], terms[i, q[row]], largest)
                    other = join(terms[i, r[row]], terms[i, s[row]], largest)
                    totals[start + row] = join(total, join(one, other, largest), largest)


def distances(relations: Relations, codes: Array) -> Integers:
    """d(R, R{U, row}) for each row of codes, in steps of 1/scale; for dn, its nth power."""
    return row_distances(*costs_of(relations), np.ascontiguousarray(codes, np.int16))


def leading_nodes(nodes: int, states: int, block_states: int) -> int:
    """How many nodes to fix, so that the others have no more than `block_states` states."""
    return next(fixed for fixed in range(nodes + 1) if states ** (nodes - fixed) <= block_states)


def digits(numbers: Array, nodes: int, states: int) -> Array:
    """The codes of system states from their numbers. The last node changes fastest."""
    return np.asarray(
        (numbers[:, None] // states ** np.arange(nodes)[::-1] % states).astype(np.int16)
    )


def prefixes(nodes: int, states: int, block_states: int = BLOCK_STATES) -> Iterator[Array]:
    """The states of the leading nodes, each of which stands for one block of system states."""
    fixed = leading_nodes(nodes, states, block_states)
    return (digits(np.array([block]), fixed, states)[0] for block in range(states**fixed))


@kernel
def fields_after(pair: Array, single: Array, largest: bool, prefix: Array) -> tuple[int, Integers]:
    """The distance among the leading nodes, and what each state of each other node would add."""
    among, field = 0, single.copy()
    for a in range(len(prefix)):
        among = join(among, field[a, prefix[a]], largest)
        for b in range(a + 1, len(field)):
            for v in range(field.shape[1]):
                field[b, v] = join(field[b, v], pair[a, prefix[a], b, v], largest)
    return among, field


@kernel
def spread(terms: Array, start: int, largest: bool, table: Array) -> None:
    """Fill a table over the states of some nodes with `start` joined to each node's own term."""
    nodes, states = terms.shape
    table[0], size = start, 1
    for node in range(nodes - 1, -1, -1):
        for v in range(states - 1, -1, -1):
            term, offset = terms[node, v], np.uint64(v * size)
            for i in range(np.uint64(size)):
                table[offset + i] = join(table[i], term, largest)
        size *= states


@kernel
def table_of(pair: Array, field: Array, largest: bool, first: int, stop: int, start: int) -> Array:
    """The distance within the nodes from `first` to `stop`, for each of their states in order."""
    states = field.shape[1]
    table = np.empty(states ** (stop - first), np.int64)
    added = np.empty(len(table) // states + 1, np.int64)
    table[0], size = start, 1
    for a in range(stop - 1, first - 1, -1):
        for u in range(states - 1, -1, -1):
            spread(pair[a, u, a + 1 : stop], field[a, u], largest, added)
            offset = np.uint64(u * size)
            for i in range(np.uint64(size)):
                table[offset + i] = join(table[i], added[i], largest)
        size *= states
    return table


def block_distances(costs: Costs, prefix: Array) -> Integers:
    """The distance of every system state that begins with the prefix, in order of number."""
    among, field = fields_after(*costs, prefix)
    return table_of(costs.pair, field, costs.largest, len(prefix), len(field), among)
