"""A search down the slope of efe, for systems too large to count at every step.

A row's fe is log2 N(d), where N counts the system states within its distance d. Changing a relation
moves the row, and also the states about as far away as it is. So the slope of fe is that of log2 N,
times the row's own terms less the mean terms of those states. Multilevel splitting gives both.
"""

import math

import numpy as np

from ...arrays import Array, Floats
from ...jobs import Job, Progress
from ...kernels.compiling import kernel
from ..distances import cost_tables, row_distances
from ..score.splitting import descend, everywhere
from ..typical import TypicalData
from .likelihood import Adam, slope_of_relations

PARTICLES, BATCH_ROWS = 32, 1024
FEWEST_STEPS, MOST_STEPS = 10, 300
RATE = 0.02


def affordable_steps(nodes: int, states: int, work: int) -> int:
    """How many steps so much work pays for, or 0 if they are too few to gain anything."""
    moves = nodes * math.log2(states) / 2 * PARTICLES * max(3 * nodes, 64)
    steps = int(work / (moves * (nodes * states + 400) + 64 * (nodes * states) ** 2))
    return min(steps, MOST_STEPS) if steps >= FEWEST_STEPS else 0


def iter_descent(
    start: tuple[Floats, Floats],
    scale: int,
    power: int,
    symmetric: bool,
    data: TypicalData,
    steps: int,
    rng: np.random.Generator,
) -> Job[tuple[Floats, Floats]]:
    """R and U from 0 to 1, after so many steps of Adam on rows without gaps."""
    values = np.concatenate([table.ravel() for table in start])
    R, U = (
        part.reshape(table.shape)
        for part, table in zip(np.split(values, [start[0].size]), start, strict=True)
    )
    adam, rate = Adam(len(values)), RATE * min(1, steps / 100)
    for step in range(steps):
        batch = data.codes[rng.permutation(len(data))[:BATCH_ROWS]]
        by_term = _slope_by_term(R, U, scale, power, batch, rng)
        slopes = slope_of_relations(R, U, power, symmetric, by_term)
        values -= rate * (1 - step / steps) * adam.move(np.concatenate(slopes, axis=None))
        np.clip(values, 0, 1, out=values)
        yield Progress(step + 1, steps, (R, U))


def _slope_by_term(
    R: Floats, U: Floats, scale: int, power: int, rows: Array, rng: np.random.Generator
) -> Floats:
    whole_R, whole_U = (np.rint(table * scale).astype(np.int64) for table in (R, U))
    costs, by_term = cost_tables(whole_R, whole_U, power), np.zeros((len(R) * len(U),) * 2)
    own, top = row_distances(*costs, rows), everywhere(costs, PARTICLES, rng)
    levels = [top, *(each.after for each in descend(costs, top, int(own.min()), rng))]
    means = [row_distances(*costs, level.particles).mean() for level in levels]
    middles, first = np.unique(np.minimum.accumulate(means), return_index=True)
    if len(middles) < 2:
        return by_term
    levels = [levels[index] for index in first]
    # Each row is shared between the two levels that it lies between.
    place = np.interp(own, middles, np.arange(len(levels)))
    below = np.minimum(place.astype(int), len(levels) - 2)
    steepness = np.gradient([level.bits for level in levels]) / np.gradient(middles)
    weights = np.interp(own, middles, steepness) * scale**power / len(rows)
    shares = np.bincount(below, weights * (1 - place + below), len(levels))
    shares += np.bincount(below + 1, weights * (place - below), len(levels))
    particles = np.concatenate([level.particles for level in levels])
    _add_terms(by_term, rows, weights)
    _add_terms(by_term, particles, np.repeat(-shares / PARTICLES, PARTICLES))
    return by_term


@kernel
def _add_terms(by_term: Floats, codes: Array, weights: Floats) -> None:
    nodes = codes.shape[1]
    states = len(by_term) // nodes
    for a in range(nodes):
        for row in range(len(codes)):
            terms = by_term[a * states + codes[row, a]]
            for b in range(a):
                terms[b * states + codes[row, b]] += weights[row]
