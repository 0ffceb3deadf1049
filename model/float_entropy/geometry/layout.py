"""Places in a plane for the nodes of a relation."""

import numpy as np

from ...arrays import Array, Floats
from .agreement import pairs

NEIGHBOURS = 4
_RELAXATIONS = 50
_FEW_NODES = 12  # Among so few, paths are too short to tell much, and every entry is used.


def scaled(nearness: Floats) -> Floats:
    """(nodes, 2) positions from a nearness that orders every pair, by multidimensional scaling.

    In a plane the pairs within a distance grow as its square, so a pair's distance is taken as the
    root of its rank.
    """
    from scipy.spatial.distance import squareform
    from scipy.stats import rankdata

    ranks = rankdata(-pairs(nearness))
    return _embedded(squareform(ranks / len(ranks)), eps=1e-6)


def procrustes(points: Floats, target: Floats) -> Floats:
    """Moved, turned, mirrored and scaled as a whole, to lie as nearly as may be on the target."""
    from scipy.linalg import orthogonal_procrustes

    own, goal = points - points.mean(axis=0), target - target.mean(axis=0)
    size = np.linalg.norm(goal) / max(float(np.linalg.norm(own)), 1e-12)
    return np.asarray(size * own @ orthogonal_procrustes(own, goal)[0] + target.mean(axis=0))


def layout(weights: Array) -> Floats:
    """(nodes, 2) positions, at which distances are about the paths along the strongest relations.

    Only the order of the entries has meaning, so each node is joined to its four strongest, and
    the paths through that graph are laid out by classical scaling, then stress majorisation.
    """
    from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path

    count, strength = len(weights), (weights + weights.T).astype(float)
    if count < 3:
        return np.column_stack([np.arange(count), np.zeros(count)])
    np.fill_diagonal(strength, -np.inf)
    rank = np.argsort(np.argsort(-strength, axis=1, kind="stable"), axis=1)
    # Edge nodes have fewer true neighbours, so a link must be strong for both its ends.
    edges = np.maximum(rank, rank.T) < min(NEIGHBOURS, count // 3 + 1)
    edges |= minimum_spanning_tree(1 + rank + rank.T).toarray() > 0
    span = np.ptp(strength[edges]) or 1.0
    lengths = np.where(edges, 1 + 0.5 * (strength[edges].max() - strength) / span, 0)
    squared = shortest_path(lengths, directed=False) ** 2
    if count <= _FEW_NODES:
        squared = np.nan_to_num(
            1.25 * strength.max() - 0.25 * np.min(weights + weights.T) - strength, posinf=0
        )
    return _embedded(squared, max_iter=_RELAXATIONS, eps=0)


def _embedded(squared: Floats, **stopping: float) -> Floats:
    """From squared distances. Classical scaling alone can lay nodes on top of each other."""
    from sklearn.manifold import ClassicalMDS, smacof

    apart = np.sqrt(squared)
    with np.errstate(invalid="ignore"):  # Nodes in a line lack an axis, and those at one spot both.
        start = np.nan_to_num(ClassicalMDS(metric="precomputed").fit_transform(apart))
        points = smacof(apart, init=start, n_init=1, normalized_stress=False, **stopping)[0]
    return np.asarray(points * np.where(points[0] > 0, -1, 1))
