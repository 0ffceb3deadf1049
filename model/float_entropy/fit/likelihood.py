"""A first fit of R and U, by the pseudo-likelihood of P ∝ exp(−β · distance).

efe is a staircase, on which a search from a cold start gets stuck. This smooth stand-in needs no
counting, so it serves at any size, and it uses only the cells that were observed.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Array, Floats
from ...jobs import Job, Progress
from ...kernels.compiling import inlined, kernel
from ..relation import MAX_SCALE
from ..typical import MISSING, TypicalData
from .slopes import Adam, slope_of_terms

STEPS, BATCH_ROWS = 120, 256
RIDGE = 4.0
RATE = 0.06


class PseudoLikelihoodFit(NamedTuple):
    """R and U from 0 to 1, and the β that goes with them."""

    R: Floats
    U: Floats
    beta: float

    def surprise(self, codes: Array) -> float:
        """The mean of −log P(cell | the row's other cells) under d1, over the observed cells."""
        from scipy.special import log_softmax

        batches = np.array_split(codes, -(-len(codes) // BATCH_ROWS))
        fields = np.concatenate([_fields(self.R, self.U, 1, batch) for batch in batches])
        taken = codes[:, None] == np.arange(len(self.U))[:, None]
        return float(-log_softmax(-self.beta / MAX_SCALE * fields, 1)[taken].mean())


def iter_pseudo_likelihood(
    data: TypicalData,
    metric: float,
    symmetric: bool,
    rng: np.random.Generator,
    ridge: float = RIDGE,
    steps: int | None = None,
) -> Job[PseudoLikelihoodFit]:
    """The fit is sharper after each step of Adam on a batch of rows."""
    nodes, states, power = len(data.nodes), len(data.states), int(min(metric, 2))
    # The parameters are 1 − R, 1 − U and log β, end to end.
    values = np.concatenate([np.full(nodes**2, 0.35), np.full(states**2, 0.8), [np.log(8 / nodes)]])
    if not symmetric:
        values += rng.normal(0, 0.02, len(values))
    r, u = values[: nodes**2].reshape(nodes, nodes), values[nodes**2 : -1].reshape(states, states)
    np.fill_diagonal(r, 0)
    np.fill_diagonal(u, 0)
    steps = steps or STEPS * int(np.clip(np.sqrt(len(data) / BATCH_ROWS), 1, 8))
    adam = Adam(values.shape)
    order = rng.permutation(len(data))
    for step in range(1, steps + 1):
        size = min(BATCH_ROWS, len(data))
        batch = data.codes[order.take(np.arange(step * size, (step + 1) * size), mode="wrap")]
        slope = _slope(r, u, np.exp(values[-1]), power, symmetric, batch, ridge / len(data))
        move = adam.move(slope)
        move[-1] *= 3
        values -= RATE * (1 - (step - 1) / steps) * move
        np.clip(values[:-1], 0, 1, out=values[:-1])
        yield Progress(step, steps, PseudoLikelihoodFit(1 - r, 1 - u, float(np.exp(values[-1]))))


def _slope(
    r: Floats, u: Floats, beta: float, power: int, symmetric: bool, codes: Array, ridge: float
) -> Floats:
    """Of the mean loss, with a ridge that draws the entries of R toward their mean."""
    fields = _fields(r, u, power, codes)
    excess, room, per_step = np.empty(fields.shape), np.empty(len(r)), beta / MAX_SCALE**power
    _fill_excess(fields, per_step, codes, excess, excess.reshape(-1), room)
    by_r, by_u = slope_of_terms(r, u, power, symmetric, codes, excess)
    apart = r - r.sum() / max(r.size - len(r), 1)
    np.fill_diagonal(apart, 0)
    by_r = beta * by_r + ridge * beta**2 * apart
    by_beta = per_step * np.einsum("rvb,rvb", excess, fields) + ridge * beta**2 * (apart**2).sum()
    return np.concatenate([by_r.ravel(), beta * by_u.ravel(), [by_beta]])


def _fields(R: Floats, U: Floats, power: int, codes: Array) -> Array:
    """(rows, states, nodes): the distance that a node would add to the row's other known cells."""
    kind = np.int32 if power == 1 else np.int64
    whole_R, whole_U = (R * MAX_SCALE).astype(kind), (U * MAX_SCALE).astype(kind)
    terms, fields = (np.zeros((rows, len(U) * len(R)), kind) for rows in (len(U), len(codes)))
    _add_fields(whole_R, whole_R.T.copy(), whole_U, power > 1, codes, terms, fields)
    return fields.reshape(len(codes), len(U), len(R))


@kernel
def _add_fields(
    R: Array, reverse: Array, U: Array, squared: bool, codes: Array, terms: Array, fields: Array
) -> None:
    """One node's terms at a time, so that they stay in the cache, with the others as vectors."""
    nodes, states = np.uint64(len(R)), np.uint64(len(U))  # Unsigned indices are not checked.
    for a in range(nodes):
        for u in range(states):
            for v in range(states):
                forth, back, first = U[u, v], U[v, u], v * nodes
                for b in range(nodes):
                    out, into = abs(R[a, b] - forth), abs(reverse[a, b] - back)
                    terms[u, first + b] = out * out + into * into if squared else out + into
                terms[u, first + a] = 0
        for row in range(np.uint64(len(codes))):
            if codes[row, a] != MISSING:
                own = np.uint64(codes[row, a])
                for i in range(states * nodes):
                    fields[row, i] += terms[own, i]


@kernel
def _fill_excess(
    fields: Array, beta: float, codes: Array, excess: Floats, flat: Floats, room: Floats
) -> None:
    """The slope of −log P(cell | the row's other cells) by each field. `flat` is `excess` too."""
    rows, states, nodes = len(codes), np.uint64(fields.shape[1]), np.uint64(len(room))
    for row in range(np.uint64(rows)):
        for v in range(states):
            for b in range(nodes):
                room[b] = fields[row, v, b] if v == 0 or fields[row, v, b] < room[b] else room[b]
        for v in range(states):
            for b in range(nodes):
                excess[row, v, b] = beta * (room[b] - fields[row, v, b])
    for i in range(len(flat)):
        flat[i] = _exp(flat[i])
    for row in range(np.uint64(rows)):
        for v in range(states):
            for b in range(nodes):
                room[b] = excess[row, v, b] + (room[b] if v else 0.0)
        for v in range(fields.shape[1]):
            for b in range(nodes):
                slope = ((codes[row, b] == v) - excess[row, v, b] / room[b]) * (1 / rows)
                excess[row, v, b] = slope if codes[row, b] != MISSING else 0.0


@inlined
def _exp(negative: float) -> np.float32:
    """exp(x / 128) by its series, squared seven times. That vectorises, and a library call not."""
    small, value = max(negative, -80.0) / 128, 1.0
    for term in range(9, 0, -1):
        value = 1 + value * (small * (1 / term))
    for _ in range(7):
        value *= value
    return np.float32(value)
