"""A search down the slope of efe, for systems too large to count at every step.

A row's fe is log2 N(d), where N counts the system states within its distance d. Changing a relation
moves the row, and also the states about as far away as it is. So the slope of fe is that of log2 N,
times the row's own terms less the mean terms of those states. Multilevel splitting gives both.
"""

import math

import numpy as np

from ...arrays import Array, Floats
from ...jobs import Job, Progress
from ..distances import cost_tables, row_distances
from ..relation import Relations
from ..score.splitting import descend, uniform_population
from ..typical import TypicalData
from .slopes import Adam, slope_of_terms

PARTICLES, BATCH_ROWS = 32, 1024
FEWEST_STEPS, MOST_STEPS = 10, 300
RATE = 0.02


def affordable_steps(nodes: int, states: int, work: int) -> int:
    """How many steps so much work pays for, or 0 if they are too few to gain anything."""
    moves = nodes * math.log2(states) / 2 * PARTICLES * max(3 * nodes, 64)
    steps = int(work / (moves * (nodes * states + 400) + 64 * (nodes * states) ** 2))
    return min(steps, MOST_STEPS) if steps >= FEWEST_STEPS else 0


def iter_descent(
    start: Relations, symmetric: bool, data: TypicalData, steps: int, rng: np.random.Generator
) -> Job[tuple[Floats, Floats]]:
    """R and U from 0 to 1, after so many steps of Adam on rows without gaps."""
    R, U = start.node_weights, start.state_weights
    adams, rate = (Adam(R.shape), Adam(U.shape)), RATE * min(1, steps / 100)
    for step in range(steps):
        batch = data.codes[rng.permutation(len(data))[:BATCH_ROWS]]
        slopes = _slopes(R, U, start.scale, int(start.metric), symmetric, batch, rng)
        R, U = (
            np.clip(table - rate * (1 - step / steps) * adam.move(slope), 0, 1)
            for table, adam, slope in zip((R, U), adams, slopes, strict=True)
        )
        yield Progress(step + 1, steps, (R, U))


def _slopes(
    R: Floats,
    U: Floats,
    scale: int,
    power: int,
    symmetric: bool,
    rows: Array,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    whole_R, whole_U = (np.rint(table * scale).astype(np.int64) for table in (R, U))
    costs = cost_tables(whole_R, whole_U, power)
    own, top = row_distances(*costs, rows), uniform_population(costs, PARTICLES, rng)
    levels = [top, *(each.after for each in descend(costs, top, int(own.min()), rng))]
    means = [row_distances(*costs, level.particles).mean() for level in levels]
    middles, first = np.unique(np.minimum.accumulate(means), return_index=True)
    if len(middles) < 2:
        return 0 * R, 0 * U
    levels = [levels[index] for index in first]
    # Each row is shared between the two levels that it lies between.
    place = np.interp(own, middles, np.arange(len(levels)))
    below = np.minimum(place.astype(int), len(levels) - 2)
    steepness = np.gradient([level.bits for level in levels]) / np.gradient(middles)
    weights = np.interp(own, middles, steepness) * scale**power / len(rows)
    shares = np.bincount(below, weights * (1 - place + below), len(levels))
    shares += np.bincount(below + 1, weights * (place - below), len(levels))
    codes = np.concatenate([rows, *(level.particles for level in levels)])
    # A pair's term is met from both its ends, so each has half the weight.
    halves = np.append(weights, np.repeat(-shares / PARTICLES, PARTICLES)) / 2
    taken = codes[:, None] == np.arange(len(U))[:, None]
    return slope_of_terms(R, U, power, symmetric, codes, taken * halves[:, None, None])
