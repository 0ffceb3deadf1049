"""Liveliness, as in Gamez's simulator: a cheap stand-in for Φ that reaches a whole layer.

A link is lively in a state if flipping its source alone would change what its target does next.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..arguments import Like
from ..arrays import BLACK, UNDRAWN, WHITE, Array, Floats, Integers, Layer, Pixels
from ..jobs import Job, Progress, job, stage
from ..kernels.compiling import kernel
from ..network.network import Network
from ..network.rule import FAR, Weightless
from ..network.runs.history import Frame
from ..network.voting import Voting
from ..network.wires.sources import opposite
from ..result import Result
from .small_network import Bits, SmallNetwork

_CHUNK_WIRES = 1 << 20
_CHUNK_DISTANCES = 1 << 26

# A mask of the neurons that a flip may sway, and from some of them and a table of their wires, the
# answers with each wire flipped in turn.
_Flips = tuple[Array, Callable[[Integers, Integers], Pixels]]


@dataclass(frozen=True, eq=False)
class Liveliness(Result):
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

    References
    ----------
    Gamez and Aleksander (2011), Consciousness and Cognition 20: 1403–1424.

    Examples
    --------
    >>> from iconlab.model import liveliness
    >>> liveliness([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1]).share
    1.0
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
        self._incoming, self._components = np.zeros(nodes, np.int64), np.arange(nodes)

    def add(self, sources: Array, targets: Array) -> None:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        nodes, ends = len(self._incoming), (self._components[targets], self._components[sources])
        self._incoming += np.bincount(targets, minlength=nodes)
        links = coo_array((np.ones(len(sources), bool), ends), shape=(nodes, nodes))
        self._components = connected_components(links, directed=False)[1][self._components]

    def result(self, links: int) -> Liveliness:
        roots = self._components
        sizes = np.bincount(roots)
        clusters = np.flatnonzero(sizes > 1)
        values = (np.bincount(roots, self._incoming)[clusters] / sizes[clusters]) ** 2
        order = np.argsort(-values, kind="stable")
        numbers = np.full(len(sizes), -1)
        numbers[clusters[order]] = np.arange(len(order))
        return Liveliness(
            self._incoming, links, numbers[roots], sizes[clusters[order]], values[order]
        )


def liveliness(network: Like[SmallNetwork], state: Bits) -> Liveliness:
    """The lively links and clusters of a small network in this state.

    A link is lively if flipping its source alone would change what its target does next. `state`
    has a bit for each node.

    References
    ----------
    Gamez and Aleksander (2011), Consciousness and Cognition 20: 1403–1424.

    Examples
    --------
    >>> from iconlab.model import Node, SmallNetwork, liveliness
    >>> both = SmallNetwork([Node([0, 1], [0, 0, 0, 1])] * 2)  # Two AND gates.
    >>> liveliness(both, [1, 1]).lively_links, liveliness(both, [0, 0]).lively_links
    (4, 0)
    """
    bits, tally, links = network.checked_state(state), _Tally(len(network)), []
    for target, node in enumerate(network.nodes):
        inputs, flips = np.array(node.inputs, np.int64), 1 << np.arange(len(node.inputs))
        pattern, table = bits[inputs] @ flips, np.asarray(node.p_on)
        links += [(source, target) for source in inputs[table[pattern ^ flips] != table[pattern]]]
    tally.add(*np.array(links, np.int64).reshape(-1, 2).T)
    return tally.result(sum(len(node.inputs) for node in network.nodes))


@job
def layer_liveliness(
    network: Like[Network], state: Layer, image: Layer = None, control: int = 1
) -> Job[Liveliness]:
    """The lively links and clusters of a whole network.

    `state` and `image` are (rows, columns). Nodes are numbered row by row, with the input layer,
    if there is one, after the dynamic layer. A drawn input pixel's Ni lines are one link.

    References
    ----------
    Gamez and Aleksander (2011), Consciousness and Cognition 20: 1403–1424.

    Examples
    --------
    >>> from iconlab.model import layer_liveliness, preset
    >>> run = preset("mini-4x4").begin()
    >>> layer_liveliness(run.network, run.step()).incoming.shape
    (16,)
    """
    moment, count = network.start(image, control, state).moment, network.description.neurons
    state, held = moment.pixels.ravel(), network.held(moment.image, control)
    pixels = np.full(count, UNDRAWN, np.uint8) if moment.image is None else moment.image.ravel()
    drawn, unflipped = pixels != UNDRAWN, network.answers(state, moment.image, control)
    tally, links = _Tally(count if moment.image is None else 2 * count), int(drawn.sum())

    own, own_flipped = (network.own_pixel.distances(p) for p in (pixels, pixels ^ drawn))
    flipped = network.answers_with(state, held - own + own_flipped, moment.image)
    swayed = np.flatnonzero(flipped != unflipped)
    tally.add(count + swayed, swayed)

    rule, moves = network.rule, _moves(network, state, pixels)
    if isinstance(rule, Weightless):
        close, after_flips = _weightless_flips(network, rule, state, held, moves)
    else:
        close, after_flips = _voting_flips(network, rule, state, held, moves, moment.image)
    wires = min(_CHUNK_WIRES, _CHUNK_DISTANCES // (len(network.exemplars.states) + 1))
    step = 1 + wires // (1 + network.description.inputs)
    for start in range(0, count, step):
        neurons = np.arange(start, min(start + step, count))
        table = _single_wires(network, neurons, drawn)
        links += int(np.count_nonzero(table >= 0))
        table, neurons = table[close[neurons]], neurons[close[neurons]]
        sources, targets = table.ravel(), np.repeat(neurons, table.shape[1])
        lively = after_flips(neurons, table) != unflipped[targets]
        tally.add(sources[lively], targets[lively])
        yield Progress(start, count)
    yield Progress(count, count, tally.result(links))


def _weightless_flips(
    network: Network, rule: Weightless, state: Pixels, held: Array, moves: Array
) -> _Flips:
    # A flip moves a distance by one at most, so only a neuron that this can sway is examined.
    nearest, close = network.feedback.nearest(state, held), np.zeros(len(state), bool)
    unflipped = rule.decide(nearest)
    for move in product((-1, 0, 1), repeat=2):
        moved = np.maximum(nearest + np.array(move, np.int16)[:, None], 0).astype(np.uint16)
        close |= rule.decide(moved) != unflipped

    def after_flips(neurons: Integers, table: Integers) -> Pixels:
        outputs, added = (
            np.ascontiguousarray(each[:, neurons][network.exemplars.group_of].T)
            for each in (network.outputs, held)
        )
        return rule.decide(_nearest_after_flips(moves, table, len(state), outputs, added))

    return close, after_flips


def _voting_flips(
    network: Network, rule: Voting, state: Pixels, held: Array, moves: Array, image: Pixels | None
) -> _Flips:
    distances, by_exemplar = network.feedback.distances(state, held), np.ascontiguousarray(moves.T)

    def after_flips(neurons: Integers, table: Integers) -> Pixels:
        flipped, outputs, lines = (
            np.repeat(each[..., neurons], table.shape[1], axis=-1)
            for each in (distances, network.exemplar_outputs, network.line_counts(image))
        )
        flipped.view(np.int16)[:] += by_exemplar.take(table.ravel(), axis=1)
        return rule.vote(flipped, outputs, lines)

    return np.ones(len(state), bool), after_flips


def _single_wires(network: Network, neurons: Integers, drawn: Array) -> Integers:
    """(neurons, slots): their wires from the dynamic layer and from drawn input pixels, or −1."""
    table = network.wires.table(neurons).astype(np.int64)
    table[table == network.wires.none] = -1
    if network.input_wires is None:
        return table
    pixels = network.input_wires.table(neurons)
    return np.hstack([table, np.where((pixels >= 0) & drawn[pixels], len(drawn) + pixels, -1)])


def _moves(network: Network, state: Pixels, image: Pixels) -> Array:
    """(lines + 1, exemplars): what flipping each line adds to a distance. The last row is zeros."""
    layers = [(network.exemplars.states, state)]
    if network.input_wires:
        layers.append((network.input_wires.stored(slice(None)), image))
    moves = np.zeros((len(layers) * len(state) + 1, len(network.exemplars.states)), np.int8)
    for index, (stored, seen) in enumerate(layers):
        rows = moves[index * len(state) : (index + 1) * len(state)]
        rows += ((stored == seen) & (seen != UNDRAWN)).T
        rows -= opposite(stored, seen).T
    return moves


@kernel
def _nearest_after_flips(
    moves: Array, table: Integers, dynamic: int, outputs: Pixels, held: Array
) -> Array:
    """(2, wires): the distance to the nearest black and white pattern, with each wire flipped.

    `held` already counts the wires from the input layer, whose numbers start at `dynamic`.
    """
    (neurons, slots), exemplars = table.shape, moves.shape[1]
    nearest = np.full((2, neurons * slots), FAR, np.uint16)
    distances = np.empty(exemplars, np.int16)
    for row in range(neurons):
        distances[:] = held[row]
        for source in table[row]:
            if 0 <= source < dynamic:
                for exemplar in range(exemplars):
                    distances[exemplar] += moves[np.uint64(source), exemplar] < 0
        for colour in (BLACK, WHITE):
            least = FAR
            for exemplar in range(exemplars):
                if outputs[row, exemplar] == colour:
                    least = min(least, distances[exemplar])
            for exemplar in range(exemplars):
                # One that is further off loses, whichever line flips.
                if outputs[row, exemplar] == colour and distances[exemplar] < least + 2:
                    for slot in range(slots):
                        flipped = distances[exemplar] + moves[table[row, slot], exemplar]
                        wire = row * slots + slot
                        nearest[colour, wire] = min(nearest[colour, wire], flipped)
    return nearest


def frame_liveliness(network: Network, frame: Frame) -> Job[Liveliness]:
    return layer_liveliness.job(network, frame.state, frame.image, frame.control)


def lively_percent(network: Network, frame: Frame) -> Job[float]:
    """The share of the wires that are lively in a recorded frame."""
    found = yield from stage(frame_liveliness(network, frame), 0, 1)
    yield Progress(1, 1, 100 * found.share)
