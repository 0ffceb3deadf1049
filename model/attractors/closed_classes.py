"""Attractors of tiny networks: the closed classes of the Markov chain.

Tolerances of 1% mean nothing among a few neurons, where coins also repeat states by chance. A
state is a word here, with neuron n in bit n.
"""

from functools import lru_cache

import numpy as np

from ..arrays import WHITE, Array, Integers, Pixels
from ..network.coins import COIN
from ..network.runs.settling import MAX_STEPS
from ..network.runs.verdict import MEMORY_ERROR
from .ends import MEMORY, MIXTURE, UNSETTLED, WINDOW, Batch, Ends
from .starts import Starts

MAX_NEURONS = 16
TRANSIENT = -1


def closed_classes(whites: Integers, coins: Integers, neurons: int) -> Integers:
    """Each state's closed class, or TRANSIENT. A state leads to `whites` with any of `coins` set.

    The successors of a state are a cube. Splitting cubes on one coin at a time lets the states
    share them, where listing every transition could take 2³² edges.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(whites)
    parents, cubes = np.arange(count), coins << neurons | whites
    sources, targets = [], []
    for neuron in range(neurons):
        coin = 1 << (neurons + neuron)
        splits = cubes & coin != 0
        distinct, which = np.unique(cubes[splits], return_inverse=True)
        sources.append(parents[splits])
        targets.append(count + which)
        added, count = count + np.arange(len(distinct)), count + len(distinct)
        parents = np.concatenate([parents[~splits], added, added])
        cubes = np.concatenate([cubes[~splits], distinct ^ coin, distinct ^ coin | 1 << neuron])
    source, target = np.concatenate([*sources, parents]), np.concatenate([*targets, cubes])
    graph = coo_array((np.ones(len(source), bool), (source, target)), (count, count))
    _, labels = connected_components(graph, connection="strong")
    leaky = np.zeros(count, bool)
    leaky[labels[source[labels[source] != labels[target]]]] = True
    return np.where(leaky[labels], TRANSIENT, labels)[: len(whites)]


class Chains:
    """A tiny network's chain for each input that its runs meet."""

    def __init__(self, starts: Starts) -> None:
        self._starts, self._network = starts, starts.network
        self._weights = 1 << np.arange(starts.network.description.neurons)
        self._labels = lru_cache(maxsize=256)(self._find_labels)
        self._summary = lru_cache(maxsize=256)(self._summarise)

    def ends(self, numbers: range) -> Batch:
        """A run has settled on entering a closed class, and its settling time is that step."""
        ends = Ends.blank(self._network, numbers)
        for index, number in enumerate(numbers):
            run = self._starts.setup(number).begin(self._network)
            image = None if run.image is None else run.image.tobytes()
            labels = self._labels(image)
            if self._network.description.glances(run.control, run.moment.input_is_new):
                run.step()
            while (label := int(labels[run.state.ravel() @ self._weights])) == TRANSIENT:
                if run.steps == MAX_STEPS:
                    break
                run.step()
            ends.set_frames(index, run.state, run.state)
            if label == TRANSIENT:
                ends.kinds[index], errors = UNSETTLED, self._network.errors(run.state)
            else:
                ends.classes[index], ends.flickering[index], errors = self._summary(image, label)
                ends.kinds[index] = MEMORY if errors.min() < MEMORY_ERROR else MIXTURE
            ends.nearest[index], ends.errors[index] = errors.argmin(), errors.min()
            ends.steps[index] = run.steps
            yield
        return ends

    def _find_labels(self, image: bytes | None) -> Integers:
        network, weights = self._network, self._weights
        pixels = None if image is None else np.frombuffer(image, np.uint8)
        held = network.held(pixels, self._starts.control)[network.exemplars.group_of]
        states = np.arange(2 ** len(weights), dtype=np.uint16)
        exemplars = (network.exemplars.states @ weights).astype(np.uint16)
        whites, coins = np.zeros((2, len(states)), np.int64)
        for neuron, weight in enumerate(weights):
            wires = np.uint16(weights[network.wires.of(neuron)].sum())
            distances = (
                np.bitwise_count((states ^ exemplar) & wires) + added
                for exemplar, added in zip(exemplars, held[:, neuron], strict=True)
            )
            outputs, lines = network.outputs_of(neuron), int(network.line_counts(pixels)[neuron])
            answers = network.rule.answers(distances, outputs, states.shape, lines)
            whites += weight * (answers == WHITE)
            coins += weight * (answers == COIN)
        return closed_classes(whites, coins, len(weights)).astype(np.int32)

    def _summarise(self, image: bytes | None, label: int) -> tuple[bytes, Pixels, Array]:
        """A class's states, its activity, and its mean error from each memory."""
        words = np.flatnonzero(self._labels(image) == label)
        whiteness = (words[:, None] & self._weights != 0).mean(axis=0)
        errors = np.abs(self._network.memories.reshape(-1, len(whiteness)) - whiteness).mean(axis=1)
        activity = np.tile(np.rint(WINDOW * whiteness).astype(np.uint8), (2, 1))
        return words.astype(np.uint16).tobytes(), activity, errors
