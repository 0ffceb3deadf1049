"""Other ways to fill gaps, against which float entropy is scored. Each gives filled codes."""

import numpy as np

from ...arrays import Array
from ...jobs import Job, Progress
from ..typical import MISSING, TypicalData

NEIGHBOURS = 15
HIDDEN_UNITS = 40
_EXAMPLES_AN_EPOCH = 2000


def commonest_state(training: TypicalData, gapped: TypicalData) -> Array:
    """Each node's own, as in the paper."""
    states = len(training.states)
    commonest = [
        np.bincount(cells + 1, minlength=states + 1)[1:].argmax() for cells in training.codes.T
    ]
    return np.where(gapped.gaps, commonest, gapped.codes)


def row_median(training: TypicalData, gapped: TypicalData) -> Array:
    """The median of a row's known cells, in the states' order, and the lower one of two.

    A row with no known cell gets the commonest states.
    """
    known = np.count_nonzero(~gapped.gaps, axis=1, keepdims=True)
    middle = len(gapped.nodes) - 1 - known // 2  # Gaps sort first.
    median = np.take_along_axis(np.sort(gapped.codes, axis=1), middle, axis=1)
    filling = np.where(known > 0, median, commonest_state(training, gapped))
    return np.where(gapped.gaps, filling, gapped.codes)


def guesses(gapped: TypicalData, rng: np.random.Generator) -> Array:
    guessed = rng.integers(len(gapped.states), size=gapped.codes.shape)
    return np.where(gapped.gaps, guessed, gapped.codes)


def iter_nearest_neighbours(training: TypicalData, gapped: TypicalData) -> Job[Array]:
    """The training rows that agree on most known cells vote, with all that tie for last place."""
    known, filled = _one_hot(training.codes, len(training.states)), gapped.codes.copy()
    count = min(NEIGHBOURS, len(training))
    for first in range(0, len(gapped), 64):
        rows = filled[first : first + 64]
        agreements = _one_hot(rows, len(training.states)) @ known.T
        voters = agreements >= np.partition(agreements, -count, axis=1)[:, -count, None]
        votes = (voters.astype(np.float32) @ known).reshape(*rows.shape, -1)
        np.copyto(rows, votes.argmax(axis=2), "unsafe", rows == MISSING)
        yield Progress(first, len(gapped))
    yield Progress(1, 1, filled)


class NeuralNetwork:
    """The paper's rival: a unit for each node and state in and out, and 40 sigmoid units between.

    For nine nodes of four shades, that is 36-40-36. A gap has none of its units on.
    """

    def __init__(self, states: int, seed: int) -> None:
        from sklearn.neural_network import MLPClassifier

        self._states = states
        self._network = MLPClassifier(
            [HIDDEN_UNITS], "logistic", learning_rate_init=0.02, random_state=seed % 2**32
        )

    def learn(self, gapped: Array, whole: Array) -> None:
        """One pass over some examples."""
        inputs, targets = _one_hot(gapped, self._states), _one_hot(whole, self._states)
        self._network.batch_size = min(200, len(inputs))
        self._network.partial_fit(inputs, targets, classes=np.arange(targets.shape[1]))

    def outputs(self, gapped: Array) -> Array:
        """The state that it gives each node, known or not."""
        return np.asarray(self._units(gapped).reshape(*gapped.shape, -1).argmax(axis=2))

    def error(self, gapped: Array, whole: Array) -> float:
        """The mean squared error of its output units."""
        return float(np.mean((self._units(gapped) - _one_hot(whole, self._states)) ** 2))

    def _units(self, gapped: Array) -> Array:
        return np.asarray(self._network.predict_proba(_one_hot(gapped, self._states)))


def iter_neural_network(
    training: TypicalData, gapped: TypicalData, rng: np.random.Generator, epochs: int = 60
) -> Job[Array]:
    """It is trained on gaps like those that it must fill, drawn anew for each pass."""
    network = NeuralNetwork(len(training.states), int(rng.integers(2**32)))
    for epoch in range(epochs):
        whole = rng.choice(training.codes, _EXAMPLES_AN_EPOCH)
        network.learn(np.where(rng.choice(gapped.gaps, len(whole)), MISSING, whole), whole)
        yield Progress(epoch, epochs)
    yield Progress(1, 1, np.where(gapped.gaps, network.outputs(gapped.codes), gapped.codes))


def _one_hot(codes: Array, states: int) -> Array:
    return np.asarray(codes[..., None] == np.arange(states), np.float32).reshape(len(codes), -1)
