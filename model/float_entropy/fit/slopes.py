"""The slope of distances by the entries of R and U, and the steps that follow it down."""

import numpy as np

from ...arrays import Array, Floats
from ...kernels.compiling import inlined, kernel


class Adam:
    """Kingma and Ba's steps, with short memories."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.first_moment, self.second_moment, self.steps = np.zeros(shape), np.zeros(shape), 0

    def move(self, slope: Floats) -> Floats:
        self.steps += 1
        self.first_moment += 0.2 * (slope - self.first_moment)
        self.second_moment += 0.05 * (slope**2 - self.second_moment)
        spread = np.sqrt(self.second_moment / (1 - 0.95**self.steps)) + 1e-9
        return np.asarray(self.first_moment / (1 - 0.8**self.steps) / spread)


def slope_of_terms(
    R: Floats, U: Floats, power: int, symmetric: bool, codes: Array, weights: Floats
) -> tuple[Floats, Floats]:
    """The slope, by R and by U, of a weighted sum of the terms between nodes. Diagonals stay put.

    Each known cell of a row has a term with every state v of every other node b, taking both
    directions together. Its weight is `weights[row, v, b]`.
    """
    directions = 1 if symmetric else 2
    Rs, Us = np.array([R, R.T][:directions]), np.array([U, U.T][:directions])
    by_R, by_U = np.zeros(Rs.shape), np.zeros((*Us.shape, len(R)))
    room = np.empty(len(codes), np.uint64), np.empty(weights[0].size)
    _add_slopes(Rs, Us, power, codes, weights.reshape(len(codes), -1), room, by_R, by_U)
    by_U = by_U.sum(axis=3) * (1 - np.eye(len(U)))
    return by_R[0] + by_R[-1].T, by_U[0] + by_U[-1].T


@kernel
def _add_slopes(
    Rs: Floats,
    Us: Floats,
    power: int,
    codes: Array,
    weights: Floats,
    room: tuple[Array, Floats],
    by_R: Floats,
    by_U: Floats,
) -> None:
    """One state of one node at a time, with its terms for the other nodes as vectors."""
    nodes, states = np.uint64(codes.shape[1]), Us.shape[1]  # Unsigned indices are not checked.
    rows, sums = room
    for a in range(nodes):
        for u in range(states):
            count = 0
            for row in range(np.uint64(len(codes))):
                rows[np.uint64(count)] = row
                count += codes[row, a] == u
            _sum_rows(weights, rows, count, sums)
            for v in range(np.uint64(states)):
                sums[v * nodes + a] = 0
                for way in range(len(Rs)):
                    entry = Us[way, u, v]
                    for b in range(nodes):
                        gap = Rs[way, a, b] - entry
                        slope = sums[v * nodes + b] if gap >= 0 else -sums[v * nodes + b]
                        if power > 1:
                            slope *= power * abs(gap) ** (power - 1)
                        by_R[way, a, b] += slope
                        by_U[way, u, v, b] -= slope


@inlined
def _sum_rows(table: Floats, rows: Array, count: int, sums: Floats) -> None:
    """Of the first `count` of these rows. Four at once make fewer stores."""
    for i in range(len(sums)):
        sums[i] = 0
    for first in range(0, count - 3, 4):
        p, q, r, s = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
        for i in range(len(sums)):
            sums[i] += (table[p, i] + table[q, i]) + (table[r, i] + table[s, i])
    for last in range(count - count % 4, count):
        for i in range(len(sums)):
            sums[i] += table[rows[last], i]
