"""Whether a recording has any geometry: a test against surrogates that are shifted in time."""

import numpy as np

from ...arrays import Array
from ...jobs import Job, Progress
from .agreement import pairs
from .nearness import standardised
from .recording import Recording, shifted

MOST_SURROGATES, FEWEST_SURROGATES = 999, 199
_QUICK_CELLS = 2**19
_DRIFT_SHARE = 0.1


def iter_p(recording: Recording, rng: np.random.Generator) -> Job[float]:
    """The chance that independent columns would make the pairs of nodes differ as much as these.

    The statistic needs no fit, so it can be had for many surrogates. It is the variance, over the
    pairs, of the correlation of their ranks: that is, of the mean of R{U, row} for a U that falls
    with the squared difference of ranks. A signal that all nodes share alike does not raise it.

    Each column first loses its running mean. A drift would otherwise have its two ends at the same
    rows in every real column but in no surrogate, and independent drifts would seem related.
    """
    from scipy.ndimage import uniform_filter1d

    ranks = standardised(np.add(*recording.rank_spans))
    drift = uniform_filter1d(ranks, max(int(_DRIFT_SHARE * len(ranks)), 5), axis=0)
    scores = np.asfortranarray(standardised(ranks - drift), np.float32)
    total = MOST_SURROGATES if scores.size <= _QUICK_CELLS else FEWEST_SURROGATES
    # The margin lets a surrogate that ties with the real columns count, however sums are rounded.
    real, as_great = _spread(scores) * (1 - 1e-4), 1
    for done in range(1, total + 1):
        shifts = rng.integers(0, len(scores), len(recording.nodes))
        as_great += _spread(shifted(scores, shifts)) >= real
        yield Progress(done, total, as_great / (done + 1))


def _spread(scores: Array) -> float:
    return float(pairs(scores.T @ scores).var(dtype=float))
