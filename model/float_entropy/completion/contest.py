"""Hiding cells of held-out rows, and scoring each way of completing them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ...arguments import Like
from ...arrays import Array, Integers
from ...errors import InputError, require_memory
from ...jobs import Job, Progress, job, stage
from ...result import Result
from ...statistics import standard_error
from ..relation import Relations
from ..typical import MISSING, TypicalData
from . import rivals
from .completing import Completion, complete, completions

FLOAT_ENTROPY, COMMONEST, GUESSING = "Float entropy", "Commonest state", "Guessing"
NEIGHBOURS, NETWORK, MEDIAN = "Nearest neighbours", "Neural network", "Median of the row"
SHORT_NAMES = {
    FLOAT_ENTROPY: "fe",
    NETWORK: "net",
    NEIGHBOURS: "kNN",
    MEDIAN: "med",
    COMMONEST: "mode",
    GUESSING: "guess",
}
MOST_TRAINING_ROWS = 5000

CellMask = Annotated[Like[Array], "mask"]


@dataclass(frozen=True, eq=False)
class Contest(Result):
    """`correct` has, for each method, the hidden cells that it got right in each row with any.

    Examples
    --------
    >>> from iconlab.model import TypicalData, contest, hide_at_random, mason2019
    >>> rows = TypicalData([[shade] * 9 for shade in range(4)] * 3)
    >>> contest(mason2019(), rows, rows, hide_at_random(rows, 2)).mean("Float entropy")
    2.0
    """

    hidden: Array
    completion: Completion
    correct: dict[str, Integers]

    @property
    def hidden_a_row(self) -> float:
        return float(self.hidden.sum() / self.hidden.any(axis=1).sum())

    def mean(self, method: str) -> float:
        return float(self.correct[method].mean())

    def standard_error(self, method: str) -> float:
        return standard_error(self.correct[method])


def hide_at_random(data: Like[TypicalData], count: int, seed: int = 1) -> Array:
    """A mask of `count` known cells in each row, or as many as it has.

    Examples
    --------
    >>> from iconlab.model import hide_at_random
    >>> hide_at_random([[0, 1, 1], [1, 0, 1]], 2).sum(axis=1).tolist()
    [2, 2]
    """
    keys = np.where(data.gaps, 2, np.random.default_rng(seed).random(data.codes.shape))
    return np.asarray((keys.argsort(axis=1).argsort(axis=1) < count) & ~data.gaps)


def with_hidden(data: TypicalData, hidden: Array) -> TypicalData:
    return data.with_codes(np.where(hidden, MISSING, data.codes))


def correct_among_ties(best: Iterable[Array], truth: Array, hidden: Array) -> Integers:
    """As the paper scores it: the mean over a row's tied completions, rounded down."""
    rows = zip(best, truth, hidden, strict=True)
    return np.array([((ties == row) & mask).sum() // len(ties) for ties, row, mask in rows])


def correct_cells(
    relations: Relations, completion: Completion, truth: TypicalData, hidden: Array
) -> Integers:
    """For each row, the hidden cells that a completion under these relations got right."""
    gapped, filled = with_hidden(truth, hidden).codes, completion.data.codes
    best = (
        completions(relations, gapped[row]) if ties > 1 else filled[row, None]
        for row, ties in enumerate(completion.ties)
    )
    return correct_among_ties(best, truth.codes, hidden)


def iter_simple_rivals(
    training: TypicalData, gapped: TypicalData, rng: np.random.Generator
) -> Job[dict[str, Array]]:
    """The rows as each rival but the neural network fills them."""
    filled = {
        NEIGHBOURS: (yield from stage(rivals.iter_nearest_neighbours(training, gapped), 0, 1)),
        MEDIAN: rivals.row_median(training, gapped),
        COMMONEST: rivals.commonest_state(training, gapped),
        GUESSING: rivals.guesses(gapped, rng),
    }
    yield Progress(1, 1, filled)


@job
def contest(
    relations: Like[Relations],
    training: Like[TypicalData],
    test: Like[TypicalData],
    hidden: CellMask,
    seed: int = 1,
) -> Job[Contest]:
    """Complete the hidden cells of the test rows. The rivals learn from the training rows.

    `hidden` is a mask (test rows, nodes). A method's score is its right cells a row.

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import TypicalData, contest, hide_at_random, mason2019
    >>> rows = TypicalData([[shade] * 9 for shade in range(4)] * 3)
    >>> contest(mason2019(), rows, rows, hide_at_random(rows, 2))
    <Contest: Float entropy gets 2.00 of 2 hidden cells a row right>
    """
    relations.require_match(training)
    if hidden.shape != test.codes.shape:
        raise InputError(f"hidden: must have the shape {test.codes.shape}, not {hidden.shape}")
    hidden = hidden.astype(bool) & ~test.gaps
    if not (scored := hidden.any(axis=1)).any():
        raise InputError("no cell is hidden, so there is nothing to score")
    if len(test.states) < 2:
        raise InputError("there is only one state, so every method is always right")
    rng, gapped = np.random.default_rng(seed), with_hidden(test, hidden)
    training = training.take(rng.permutation(len(training))[:MOST_TRAINING_ROWS])
    units = len(test.nodes) * len(test.states)
    require_memory("scoring the rivals", 16 * units * (len(training) + len(test)))
    completion = yield from stage(complete.job(relations, gapped, seed=seed, threads=1), 0, 0.2)
    correct = {FLOAT_ENTROPY: correct_cells(relations, completion, test, hidden)[scored]}
    asked = gapped.take(np.flatnonzero(scored))
    filled = {
        NETWORK: (yield from stage(rivals.iter_neural_network(training, asked, rng), 0.2, 0.9)),
        **(yield from stage(iter_simple_rivals(training, asked, rng), 0.9, 1)),
    }
    for method, codes in filled.items():
        correct[method] = ((codes == test.codes[scored]) & hidden[scored]).sum(axis=1)
    yield Progress(1, 1, Contest(hidden, completion, correct))
