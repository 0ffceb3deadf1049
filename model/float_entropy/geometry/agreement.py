"""How well a relation matches a known geometry, or another relation."""

import math

import numpy as np

from ...arrays import Array


def pairs(matrix: Array) -> Array:
    """An entry for each pair of different nodes, taking both directions together."""
    return np.asarray((matrix + matrix.T)[np.triu_indices(len(matrix), 1)])


def auc(weights: Array, neighbours: Array) -> float:
    """The chance that a pair of neighbours is more related than another pair.

    It is 1 if the relation has found them, about ½ if it knows nothing of them, and NaN where the
    nodes are so few that all are neighbours.
    """
    from scipy.stats import mannwhitneyu  # It imports in half the time of scikit-learn's AUC.

    adjacent, related = pairs(neighbours).astype(bool), pairs(weights)
    if adjacent.all() or not adjacent.any():
        return math.nan
    ours, others = related[adjacent], related[~adjacent]
    return float(
        mannwhitneyu(ours, others, method="asymptotic").statistic / ours.size / others.size
    )


def neighbour_auc(weights: Array, positions: Array) -> float:
    """`auc` on a grid, whose neighbours are one step apart."""
    return auc(weights, np.linalg.norm(positions[:, None] - positions, axis=2) == 1)


def rank_correlation(one: Array, other: Array) -> float:
    """Spearman's, over the pairs of nodes. It is 0 if either relates all pairs alike."""
    from scipy.stats import spearmanr

    ones, others = pairs(one), pairs(other)
    return float(spearmanr(ones, others).statistic) if np.ptp(ones) and np.ptp(others) else 0.0


def keeps_order(weights: Array) -> bool:
    """Whether each state is related less and less to those further from it in the order."""
    rows = (line for k, row in enumerate(weights) for line in (row[k:], row[k::-1]))
    return all((np.diff(line) <= 0).all() and (np.diff(line[:3]) < 0).all() for line in rows)
