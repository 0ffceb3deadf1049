"""A first fit of R and U, by the pseudo-likelihood of P ∝ exp(−β · distance).

efe is a staircase, on which a search from a cold start gets stuck. This smooth stand-in needs no
counting, so it serves at any size, and it uses only the cells that were observed.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Array, Floats
from ...jobs import Job, Progress
from ...kernels.compiling import compact, kernel
from ..distances import cost_tables
from ..relation import MAX_SCALE
from ..typical import MISSING, TypicalData

STEPS, BATCH_ROWS = 120, 256
RIDGE = 4.0
RATE = 0.06


class Likeliest(NamedTuple):
    """R and U from 0 to 1, and the β that goes with them."""

    R: Floats
    U: Floats
    beta: float

    def surprise(self, codes: Array) -> float:
        """The mean of −log P(cell | the row's other cells) under d1, over the observed cells."""
        from scipy.special import log_softmax

        nodes, states = len(self.R), len(self.U)
        whole_R, whole_U = ((table * MAX_SCALE).astype(np.int64) for table in (self.R, self.U))
        energy = cost_tables(whole_R, whole_U, 1).pair.reshape(nodes * states, -1)
        taken = codes[:, :, None] == np.arange(states)
        fields = (taken.reshape(len(codes), -1) @ energy.astype(float)).reshape(taken.shape)
        return float(-log_softmax(-self.beta / MAX_SCALE * fields, 2)[taken].mean())


class Adam:
    """Kingma and Ba's steps, with short memories."""

    def __init__(self, size: int) -> None:
        self.drift, self.power, self.steps = np.zeros(size), np.zeros(size), 0

    def move(self, slope: Floats) -> Floats:
        self.steps += 1
        self.drift += 0.2 * (slope - self.drift)
        self.power += 0.05 * (slope**2 - self.power)
        spread = np.sqrt(self.power / (1 - 0.95**self.steps)) + 1e-9
        return np.asarray(self.drift / (1 - 0.8**self.steps) / spread)


def iter_likeliest(
    data: TypicalData,
    metric: float,
    symmetric: bool,
    rng: np.random.Generator,
    ridge: float = RIDGE,
    steps: int | None = None,
) -> Job[Likeliest]:
    """The fit is sharper after each step of Adam on a batch of rows."""
    nodes, states, power = len(data.nodes), len(data.states), int(min(metric, 2))
    # The parameters are 1 − R, 1 − U and log β, end to end.
    values = np.concatenate([np.full(nodes**2, 0.35), np.full(states**2, 0.8), [np.log(8 / nodes)]])
    if not symmetric:
        values += rng.normal(0, 0.02, len(values))
    r, u = _tables(values, nodes, states)
    np.fill_diagonal(r, 0)
    np.fill_diagonal(u, 0)
    steps = steps or STEPS * int(np.clip(np.sqrt(len(data) / BATCH_ROWS), 1, 8))
    adam = Adam(len(values))
    order = rng.permutation(len(data))
    for step in range(1, steps + 1):
        size = min(BATCH_ROWS, len(data))
        batch = data.codes[order.take(np.arange(step * size, (step + 1) * size), mode="wrap")]
        slope = _slope(r, u, np.exp(values[-1]), power, symmetric, batch, ridge / len(data))
        move = adam.move(slope)
        move[-1] *= 3
        values -= RATE * (1 - (step - 1) / steps) * move
        np.clip(values[:-1], 0, 1, out=values[:-1])
        yield Progress(step, steps, Likeliest(1 - r, 1 - u, float(np.exp(values[-1]))))


def _tables(values: Floats, nodes: int, states: int) -> tuple[Floats, Floats]:
    return values[: nodes**2].reshape(nodes, nodes), values[nodes**2 : -1].reshape(states, states)


def _slope(
    r: Floats, u: Floats, beta: float, power: int, symmetric: bool, codes: Array, ridge: float
) -> Floats:
    """Of the mean loss, with a ridge that draws the entries of R toward their mean."""
    whole_r, whole_u = ((table * MAX_SCALE).astype(np.int64) for table in (r, u))
    energy = cost_tables(whole_r, whole_u, power).pair.reshape(len(r) * len(u), -1)
    by_term, by_beta = _surprise_slope(energy, beta / MAX_SCALE**power, codes)
    by_r, by_u = slope_of_relations(r, u, power, symmetric, by_term)
    apart = r - r.sum() / max(r.size - len(r), 1)
    np.fill_diagonal(apart, 0)
    by_r = beta * by_r + ridge * beta**2 * apart
    by_beta += ridge * beta**2 * (apart**2).sum()
    return np.concatenate([by_r.ravel(), beta * by_u.ravel(), [by_beta]])


def _surprise_slope(terms: Array, beta: float, codes: Array) -> tuple[Floats, float]:
    """The slope of −Σ log P(cell | the row's other cells), by each term's energy and by log β."""
    by_term, field = np.zeros(terms.shape), np.zeros(len(terms), np.int64)
    return by_term, _add_surprise_slope(terms, beta, codes, field, np.zeros(len(terms)), by_term)


@kernel
def _add_surprise_slope(
    terms: Array, beta: float, codes: Array, field: Array, excess: Floats, by_term: Floats
) -> float:
    rows, nodes = codes.shape
    states, by_beta = len(terms) // nodes, 0.0
    for row in range(rows):
        for a in range(nodes):
            if codes[row, a] != MISSING:
                own = np.uint64(a * states + codes[row, a])
                for i in range(len(field)):
                    field[i] += terms[own, i]
        for a in range(nodes):
            if codes[row, a] != MISSING:
                first, total = a * states, 0.0
                least = field[first]
                for i in range(first, first + states):
                    least = min(least, field[i])
                for i in range(first, first + states):
                    excess[i] = np.exp(np.float32(beta * (least - field[i])))
                    total += excess[i]
                for i in range(first, first + states):
                    excess[i] = ((i == first + codes[row, a]) - excess[i] / total) / rows
                    by_beta += excess[i] * beta * field[i]
        for a in range(nodes):
            if codes[row, a] != MISSING:
                own = np.uint64(a * states + codes[row, a])
                for i in range(len(field)):
                    by_term[own, i] += excess[i]
        for i in range(len(field)):
            field[i], excess[i] = 0, 0.0
    return by_beta


def slope_of_relations(
    R: Floats, U: Floats, power: int, symmetric: bool, by_term: Floats
) -> tuple[Floats, Floats]:
    """The chain rule, from a slope by each term |R(a, b) − U(u, v)|^power. Diagonals stay put."""
    by_R, by_U = np.zeros(R.shape), np.zeros(U.shape)
    _add_chain_rule(R, U, power, by_term, by_R, by_U)
    return ((by_R + by_R.T) / 2, (by_U + by_U.T) / 2) if symmetric else (by_R, by_U)


@kernel
def _add_chain_rule(
    R: Floats, U: Floats, power: int, by_term: Floats, by_R: Floats, by_U: Floats
) -> None:
    compact()
    nodes, states = len(R), len(U)
    for a in range(nodes):
        for b in range(nodes):
            for u in range(states if a != b else 0):
                for v in range(states):
                    i, j, gap = a * states + u, b * states + v, R[a, b] - U[u, v]
                    slope = (by_term[i, j] + by_term[j, i]) * (1 if gap >= 0 else -1)
                    if power > 1:
                        slope *= power * abs(gap) ** (power - 1)
                    by_R[a, b] += slope
                    by_U[u, v] -= slope * (u != v)
