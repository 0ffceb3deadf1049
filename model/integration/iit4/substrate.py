"""A network in a state, and the cause and effect probabilities of the systems within it.

A set of nodes is a bit mask. So is a state: the nodes in which it differs from the present one.
A *table* holds at [j, state] the chance that, after that state, node j has its present value.
"""

from collections.abc import Iterable

import numpy as np

from ...arrays import Array, Floats, Integers
from ...kernels.compiling import kernel, lowest_bit, popcount
from ..phi2008.repertoires import repertoire
from ..small_network import MAX_PHI_NODES, Bits, SmallNetwork, require_at_most

MAX_SYSTEM_NODES = 16
TOLERANCE = 1e-10  # Bits. Values closer than this are tied.


class Substrate:
    """The chosen nodes, from which systems are drawn. All other nodes are always background.

    Raises
    ------
    Unreachable
        If no previous state of the whole network leads to this one.
    """

    def __init__(self, network: SmallNetwork, state: Bits, nodes: Iterable[int] | None) -> None:
        chosen, count = network.positions(nodes), len(network)
        require_at_most(MAX_SYSTEM_NODES, len(chosen), "φ_s")
        require_at_most(MAX_PHI_NODES, count, "for φ_s, a network with its background")
        present = network.checked_state(state)
        self._count = count
        self.labels = [network.labels[position] for position in chosen]
        self.state: list[int] = present[chosen].tolist()

        order = chosen + [position for position in range(count) if position not in chosen]
        rows = np.zeros(1, np.int64)  # PyPhi's row for each state, the chosen nodes' bits lowest.
        for position in order:
            rows = np.concatenate([rows, rows | 1 << position])
        rows ^= int(present @ (1 << np.arange(count)))
        self._posterior = repertoire(network, present)[rows]
        self._table = np.empty((len(chosen), len(rows)))
        for chances, position in zip(self._table, chosen, strict=True):
            node = network.nodes[position]
            p_on = np.asarray(node.p_on)
            patterns = _patterns(sum(1 << source for source in node.inputs), count)
            chances[:] = (p_on if present[position] else 1 - p_on)[patterns[rows]]

    @property
    def whole(self) -> int:
        return (1 << len(self.labels)) - 1

    def effect_table(self, system: int) -> Floats:
        """The background is held as it is now (Equation 3)."""
        return _averaged(self._table, system, np.zeros(1, np.int64), np.ones(1))

    def cause_table(self, system: int) -> Floats:
        """The background's previous state is weighted by its posterior (Equation 4)."""
        background = ((1 << self._count) - 1) ^ system
        weights = np.bincount(_patterns(background, self._count), self._posterior)
        return _averaged(self._table, system, subsets(background), weights)


@kernel
def subsets(nodes: int) -> Integers:
    """Every subset, ascending, so that bit i of the index stands for the set's ith node."""
    found = np.empty(1 << popcount(nodes), np.int64)
    subset = 0
    for index in range(len(found)):
        found[index] = subset
        subset = (subset - nodes) & nodes
    return found


@kernel
def _patterns(nodes: int, count: int) -> Array:
    """For each state of `count` nodes, the bits of these nodes alone, packed together."""
    packed = np.empty(1 << count, np.int64)
    packed[0], place = 0, 0
    for node in range(count):
        bit = (nodes >> node & 1) << place
        place += nodes >> node & 1
        for state in range(1 << node):
            packed[(1 << node) + state] = packed[state] | bit
    return packed


@kernel
def _averaged(table: Floats, system: int, backgrounds: Integers, weights: Array) -> Floats:
    states = subsets(system)
    mean = np.zeros((popcount(system), len(states)))
    for place in range(len(mean)):
        chances, sums = table[lowest_bit(states[1 << place])], mean[place]
        for index in range(len(backgrounds)):
            background, weight = backgrounds[index], weights[index]
            if weight > 0:
                for state in range(len(states)):
                    sums[state] += weight * chances[np.uint64(states[state] | background)]
    return mean
