"""Relations and data for the tests and benchmarks of float entropy."""

import math
from collections import Counter

import numpy as np

from iconlab.model.float_entropy.relation import Relations, mason2019
from iconlab.model.float_entropy.typical import MISSING, TypicalData


def random_relations(rng, nodes, states, scale=256, metric=1, symmetric=True):
    """Symmetric relations are reflexive too; the others are anything at all."""

    def table(size):
        entries = rng.integers(0, scale + 1, (size, size))
        if not symmetric:
            return entries
        return np.triu(entries, 1) + np.triu(entries, 1).T + scale * np.eye(size, dtype=int)

    return Relations(table(nodes), table(states), scale, metric=metric)


def random_data(rng, rows, nodes, states):
    return TypicalData(rng.integers(0, states, (rows, nodes)), states=range(states))


def smooth_data(rng, rows, height, width, states=4):
    """Like patches of photographs: a level for each row, and neighbours alike."""
    y, x = np.divmod(np.arange(height * width), width)
    apart = np.hypot(y[:, None] - y, x[:, None] - x)
    levels = rng.multivariate_normal(np.zeros(len(y)), np.exp(-apart / 8), rows, method="cholesky")
    codes = np.clip(np.floor((levels / 3 + 0.5) * states), 0, states - 1).astype(int)
    return TypicalData(codes, states=range(states))


def with_gaps(rng, data, share):
    return data.with_codes(np.where(rng.random(data.codes.shape) < share, MISSING, data.codes))


def literal_distance(relations, state):
    """Any metric, in Python's own integers."""
    R, U = relations.R.tolist(), relations.U.tolist()
    gaps = [abs(R[a][b] - U[u][v]) for a, u in enumerate(state) for b, v in enumerate(state)]
    return max(gaps) if math.isinf(relations.metric) else sum(g**relations.metric for g in gaps)


def constant_relations(nodes, strength=50):
    return Relations(np.where(np.eye(nodes), 64, strength), mason2019().U, 64)


def constant_fe(relations, codes):
    """Exact at any size: under a constant R, only the numbers of nodes in each state matter."""
    nodes = len(relations.R)
    cost = np.abs(relations.R[0, 1] - relations.U)

    def distance(sizes):
        return np.einsum("iu,uv,iv->i", sizes, cost, sizes) - sizes @ cost.diagonal()

    sizes = np.indices((nodes + 1,) * 3).reshape(3, -1).T
    sizes = sizes[sizes.sum(axis=1) <= nodes]
    sizes = np.column_stack([sizes, nodes - sizes.sum(axis=1)])
    log_factorial = np.array([math.lgamma(k + 1) for k in range(nodes + 1)])
    order = np.argsort(distance(sizes))
    within = np.logaddexp.accumulate((log_factorial[nodes] - log_factorial[sizes].sum(1))[order])
    own = distance(np.array([[Counter(row)[u] for u in range(4)] for row in codes.tolist()]))
    return within[np.searchsorted(distance(sizes)[order], own, "right") - 1] / math.log(2)
