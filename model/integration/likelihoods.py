"""How likely each node was to enter its state, as a table over the previous state.

Sets of nodes are bit masks here and in the modules that build on this one.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..kernels.compiling import kernel, popcount
from .small_network import Bits, SmallNetwork

OFF, ON, NOISE = 0, 1, 2


class Likelihoods(NamedTuple):
    """The factors whose product is a system's a posteriori repertoire, up to a constant.

    `tables` holds them end to end. Each is indexed by the previous states of the nodes in its
    scope, lowest first, and belongs to a part only if its owner does. An owner of 0 is a node
    that `decided` has already placed in the part.
    """

    size: int
    tables: Floats
    scopes: Integers
    owners: Integers

    def decided(self, node: int, choice: int) -> "Likelihoods":
        """One node fewer: it was OFF or ON, or it is outside the part and its wires are NOISE."""
        return Likelihoods(self.size - 1, *_decide(*self[1:], node, choice))

    def each(self) -> Iterator[tuple[Floats, int, int]]:
        """Each factor's table, scope and owner."""
        start = 0
        for scope, owner in zip(self.scopes.tolist(), self.owners.tolist(), strict=True):
            stop = start + (1 << scope.bit_count())
            yield self.tables[start:stop], scope, owner
            start = stop

    def product(self) -> Floats:
        """(2**size,), with node 0 as the lowest bit."""
        return _multiply(self.size, self.tables, self.scopes)


def likelihoods(network: SmallNetwork, state: Bits, positions: Sequence[int]) -> Likelihoods:
    """The factors of the nodes at these ascending positions, with all other inputs as noise."""
    entered = network.checked_state(state)
    bits = {position: 1 << place for place, position in enumerate(positions)}
    nodes = [network.nodes[position] for position in positions]
    scopes = [sum(bits.get(source, 0) for source in node.inputs) for node in nodes]
    tables = np.empty(sum(1 << scope.bit_count() for scope in scopes))
    start = 0
    for position, node in zip(positions, nodes, strict=True):
        chance = node.cube() if entered[position] else 1 - node.cube()
        outside = tuple(axis for axis, source in enumerate(node.inputs) if source not in bits)
        table = (chance.mean(axis=outside) if outside else chance).ravel(order="F")
        # A constant factor cancels, and without it many small chances would underflow.
        tables[start : start + table.size] = table / (table.max() or 1)
        start += table.size
    owners = np.array(list(bits.values()), np.int64)
    return Likelihoods(len(positions), tables, np.array(scopes, np.int64), owners)


def members(mask: int, labels: Sequence[int]) -> tuple[int, ...]:
    """The labels that a mask picks out."""
    return tuple(label for place, label in enumerate(labels) if mask >> place & 1)


@kernel
def _decide(
    tables: Floats, scopes: Integers, owners: Integers, node: int, choice: int
) -> tuple[Floats, Integers, Integers]:
    bit = 1 << node
    below = bit - 1
    needed = 0
    for scope in scopes:
        needed += 1 << popcount(scope & ~bit)
    new_tables = np.empty(needed)
    new_scopes, new_owners = np.empty_like(scopes), np.empty_like(owners)
    start = filled = kept = 0
    for factor in range(len(scopes)):
        scope, owner = scopes[factor], owners[factor]
        if owner != bit or choice != NOISE:
            stride = 1 << popcount(scope & below) if scope & bit else 0
            first, second = stride * (choice == ON), stride * (choice != OFF)
            for entry in range(1 << popcount(scope & ~bit)):
                source = start + entry + (entry & -stride)  # Skips the node's bit, if it is read.
                new_tables[filled] = (tables[source + first] + tables[source + second]) / 2
                filled += 1
            new_scopes[kept] = scope & below | scope >> 1 & ~below
            new_owners[kept] = owner & below | owner >> 1 & ~below
            kept += 1
        start += 1 << popcount(scope)
    return new_tables[:filled], new_scopes[:kept], new_owners[:kept]


@kernel
def table_entries(size: int, scope: int) -> Integers:
    """For each state of `size` nodes, its place in a table over the nodes in `scope`."""
    entries = np.zeros(1 << size, np.int64)
    for node in range(size):
        stride = (scope >> node & 1) << popcount(scope & ((1 << node) - 1))
        off, on = entries[: 1 << node], entries[1 << node :]
        for state in range(1 << node):
            on[state] = off[state] + stride
    return entries


@kernel
def _multiply(size: int, tables: Floats, scopes: Integers) -> Floats:
    product = np.ones(1 << size)
    start = 0
    for scope in scopes:
        for state, entry in enumerate(table_entries(size, scope)):
            product[state] *= tables[np.uint64(start + entry)]
        start += 1 << popcount(scope)
    return product
