"""How near each node is to each other: by float entropy, and by the baselines."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array, Floats, Integers
from ...jobs import finish
from ..fit.likelihood import BATCH_ROWS, PseudoLikelihoodFit, iter_pseudo_likelihood
from .agreement import pairs
from .recording import Recording

BINS, DIFFUSION, LIKENESS = 8, 0.8, 0.25
RIDGES, USUAL_RIDGE = (8.0, 64.0, 256.0, 1024.0), 256.0
RIVALS = ("correlation", "diffused_correlation", "partial_correlation")


class Effort(NamedTuple):
    """The steps of a fit, the fits that are averaged, and the resamples for intervals."""

    steps: int
    fits: int
    resamples: int

    @classmethod
    def among(cls, nodes: int) -> "Effort":
        """A step costs nodes², so large systems take fewer of everything."""
        share = min(1, (48 / nodes) ** 2)
        return cls(max(int(240 * share), 60), max(int(4 * share), 2), max(int(24 * share), 8))


def fitted(
    recording: Recording, rows: Integers, ridge: float, steps: int, rng: np.random.Generator
) -> PseudoLikelihoodFit:
    """R and U of some rows. A row that is met again has its ties broken afresh."""
    met = np.resize(rng.permutation(rows), steps * BATCH_ROWS)
    data = recording.binned(met, BINS, rng)
    return finish(iter_pseudo_likelihood(data, 1, True, rng, ridge * len(met) / len(rows), steps))


def diffused(weights: Floats) -> Floats:
    """(I − 0.8 A)⁻¹ with a unit diagonal, where A is the stronger half of the weights, by degree.

    R is a direct coupling, which says little of distant pairs. This adds up the paths between them.
    """
    entries = pairs(weights) / 2
    # Where over half of the entries share the top value, the median would leave none.
    cut = min(np.median(entries), entries[entries < entries.max()].max(initial=entries.min()))
    links = np.maximum(weights - cut, 0)
    np.fill_diagonal(links, 0)
    links = _divided(links, np.maximum(links.sum(axis=1), 1e-12))
    paths = np.linalg.inv(np.eye(len(links)) - DIFFUSION * links)
    return _divided(paths, paths.diagonal())


def nearness_of(R: Floats) -> Floats:
    """Diffused R, and with a quarter of its weight, how alike two nodes' rows of it are.

    Two weak nodes in one place are each coupled to a strong one, and hardly to each other. Their
    rows show that they are near.
    """
    paths = diffused(R)
    rows = paths - np.eye(len(R))
    np.fill_diagonal(rows, rows.max(axis=1))
    alike = correlation(rows)
    weight = LIKENESS * pairs(paths).std() / max(pairs(alike).std(), 1e-12)
    return np.asarray((paths + weight * alike) / (1 + weight))


def correlation(values: Floats) -> Floats:
    """Pearson's, between columns. A gap counts as its column's mean."""
    scores = standardised(values)
    found = scores.T @ scores / len(scores)
    np.fill_diagonal(found, 1)
    return found


def baselines_of(values: Floats) -> dict[str, Floats]:
    """Partial correlation has Ledoit and Wolf's shrinkage, as a common reference makes the
    channels of an EEG singular."""
    from sklearn.covariance import ledoit_wolf

    plain, shrunk = correlation(values), ledoit_wolf(standardised(values))[0]
    precision = np.linalg.inv(shrunk + 1e-9 * np.eye(len(shrunk)))
    partial = 2 * np.eye(len(plain)) - _divided(precision, precision.diagonal())
    return dict(zip(RIVALS, (plain, diffused(plain), partial), strict=True))


def standardised(values: Floats) -> Floats:
    """Columns of mean 0 and variance 1, with 0 for a gap, and all through one that never varies."""
    seen = np.isfinite(values)
    means = values.sum(axis=0, where=seen) / np.maximum(seen.sum(axis=0), 1)
    varies = np.fmax.reduce(values) > np.fmin.reduce(values)  # A constant's mean is rounded.
    scores = np.where(seen & varies, values - means, 0)
    return np.asarray(scores / np.maximum(scores.std(axis=0), np.finfo(float).tiny))


def _divided(matrix: Array, sizes: Array) -> Floats:
    return np.asarray((matrix + matrix.T) / 2 / np.sqrt(np.outer(sizes, sizes)))
