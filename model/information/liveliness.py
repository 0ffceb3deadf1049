"""Liveliness, as in Gamez's simulator: a cheap stand-in for Φ that reaches a whole layer.

A link is lively in a state if flipping its source alone would change what its target does next.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import BLACK, UNDRAWN, WHITE, Array, Floats, Integers, Pixels
from ..compiling import kernel
from ..jobs import Job, Progress, finish
from ..weightless.distances import FAR
from ..weightless.network import Network
from .small_network import Bits, SmallNetwork

_CHUNK_WIRES = 1 << 20
_CHUNK_DISTANCES = 1 << 26


@dataclass(frozen=True, eq=False)
class Liveliness:
    """Exact counts for one state. A cluster is two or more nodes that lively links join.

    Attributes
    ----------
    incoming : (nodes,)
        Each node's lively links in.
    links : int
        The number of links, lively or not.
    cluster_of : (nodes,)
        Each node's cluster, or −1. The liveliest cluster is 0.
    cluster_sizes, cluster_liveliness : (clusters,)
        A cluster's liveliness is (its lively links / its nodes)².
    """

    incoming: Integers
    links: int
    cluster_of: Integers
    cluster_sizes: Integers
    cluster_liveliness: Floats

    @property
    def lively_links(self) -> int:
        return int(self.incoming.sum())

    @property
    def share(self) -> float:
        return self.lively_links / (self.links or 1)

    def __str__(self) -> str:
        links = f"{self.lively_links:,} of {self.links:,} links are lively ({self.share:.1%})."
        if not len(self.cluster_sizes):
            return links
        return (
            f"{links} Clusters: {len(self.cluster_sizes):,}. The liveliest has "
            f"{self.cluster_sizes[0]:,} nodes and liveliness {self.cluster_liveliness[0]:,.2f}."
        )


class _Tally:
    """Counts lively links and joins their ends, without keeping the links."""

    def __init__(self, nodes: int) -> None:
        self._incoming, self._parents = np.zeros(nodes, np.int64), np.arange(nodes)

    def add(self, sources: Array, targets: Array) -> None:
        _join(self._parents, self._incoming, sources.astype(np.int64), targets.astype(np.int64))

    def result(self, links: int) -> Liveliness:
        roots = self._parents
        while not np.array_equal(roots[roots], roots):
            roots = roots[roots]
        sizes = np.bincount(roots)
        clusters = np.flatnonzero(sizes > 1)
        values = (np.bincount(roots, self._incoming)[clusters] / sizes[clusters]) ** 2
        order = np.argsort(-values, kind="stable")
        numbers = np.full(len(sizes), -1)
        numbers[clusters[order]] = np.arange(len(order))
        return Liveliness(
            self._incoming, links, numbers[roots], sizes[clusters[order]], values[order]
        )


def liveliness(network: SmallNetwork, state: Bits) -> Liveliness:
    """The lively links and clusters of a small network in this state."""
    bits, tally = network.checked_state(state), _Tally(len(network))
    for target, node in enumerate(network.nodes):
        inputs, flips = np.array(node.inputs, np.int64), 1 << np.arange(len(node.inputs))
        pattern, table = bits[inputs] @ flips, np.asarray(node.p_on)
        sources = inputs[table[pattern ^ flips] != table[pattern]]
        tally.add(sources, np.full(len(sources), target))
    return tally.result(sum(len(node.inputs) for node in network.nodes))


def layer_liveliness(
    network: Network, state: Any, image: Any = None, control: int = 1
) -> Liveliness:
    """The lively links and clusters of a whole weightless network.

    `state` and `image` are (rows, columns). Nodes are numbered row by row, with the input layer,
    if there is one, after the dynamic layer. A drawn input pixel's Ni lines are one link.
    """
    return finish(iter_layer_liveliness(network, state, image, control))


def iter_layer_liveliness(
    network: Network, state: Any, image: Any = None, control: int = 1
) -> Job[Liveliness]:
    """`layer_liveliness`, as a job."""
    run, count = network.start(image, control, state), network.description.neurons
    state, lessons = run.state.ravel(), network.lessons
    pixels = np.full(count, UNDRAWN, np.uint8) if run.image is None else run.image.ravel().copy()
    nearest = network.nearest(state, control)

    def answers(distances: Array, pixels: Pixels) -> Pixels:
        return network.decide(distances, pixels)

    unflipped, drawn = answers(nearest, pixels), pixels != UNDRAWN
    tally, links = _Tally(count if run.image is None else 2 * count), int(drawn.sum())
    swayed = np.flatnonzero(answers(nearest, pixels ^ drawn) != unflipped)
    tally.add(count + swayed, swayed)

    # One flip moves each distance by one, so only a neuron that such a move can sway is examined.
    moves = ([[-1], [1]], [[1], [-1]], [[1], [1]], [[-1], [-1]])
    moved = (np.maximum(nearest + np.array(move, np.int16), 0).astype(np.uint16) for move in moves)
    close = np.any([answers(distances, pixels) != unflipped for distances in moved], axis=0)

    mismatch = np.zeros((count + 1, len(lessons.states)), np.uint8)
    mismatch[:count] = lessons.states.T ^ state[:, None]
    penalties = network.penalties[control][lessons.group_of]
    wires = min(_CHUNK_WIRES, _CHUNK_DISTANCES // (len(lessons.states) + 1))
    step = 1 + wires // (1 + network.description.wiring.most_inputs)
    for start in range(0, count, step):
        neurons = np.arange(start, min(start + step, count))
        table = network.wires.table(neurons)
        links += int(np.count_nonzero(table != network.wires.none))
        table, neurons = table[close[neurons]].astype(np.uint32), neurons[close[neurons]]
        outputs = np.ascontiguousarray(network.outputs[:, neurons][lessons.group_of].T)
        flipped = _nearest_after_flips(mismatch, table, outputs, penalties)
        sources, targets = table.ravel(), np.repeat(neurons, table.shape[1])
        lively = answers(flipped, pixels[targets]) != unflipped[targets]
        lively &= sources != network.wires.none
        tally.add(sources[lively], targets[lively])
        yield Progress(start, count)
    yield Progress(count, count, tally.result(links))


@kernel
def _nearest_after_flips(
    mismatch: Pixels, table: Array, outputs: Pixels, penalties: Integers
) -> Array:
    """(2, wires): the distance to the nearest black and white pattern, with each wire flipped."""
    (neurons, slots), lessons = table.shape, len(penalties)
    nearest = np.full((2, neurons * slots), FAR, np.uint16)
    distances = np.empty(lessons, np.int16)
    for row in range(neurons):
        distances[:] = 0
        for slot in range(slots):
            for lesson in range(lessons):
                distances[lesson] += mismatch[table[row, slot], lesson]
        for colour in (BLACK, WHITE):
            least = FAR
            for lesson in range(lessons):
                if outputs[row, lesson] == colour:
                    least = min(least, distances[lesson] + penalties[lesson])
            for lesson in range(lessons):
                distance = distances[lesson] + penalties[lesson]
                if outputs[row, lesson] == colour and distance < least + 2:  # No other can win.
                    for slot in range(slots):
                        flipped = distance + 1 - 2 * mismatch[table[row, slot], lesson]
                        wire = row * slots + slot
                        nearest[colour, wire] = min(nearest[colour, wire], flipped)
    return nearest


@kernel
def _join(parents: Integers, incoming: Integers, sources: Integers, targets: Integers) -> None:
    for link in range(len(sources)):
        incoming[targets[link]] += 1
        one, other = _root(parents, sources[link]), _root(parents, targets[link])
        parents[max(one, other)] = min(one, other)


@kernel
def _root(parents: Integers, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node
