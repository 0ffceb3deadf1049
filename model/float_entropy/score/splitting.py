"""Counts of system states beyond enumeration, estimated by multilevel splitting.

Particles wander among the states within a level of distance. The share of their visits that falls
within the next, lower level is the ratio of the two counts, and those visits seed the next round.
Every visit is counted, not only each particle's last: the distance forgets its past within a few
moves, so this cuts the variance many times over at no cost.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Floats, Integers
from ...jobs import Job, Progress
from ...kernels.compiling import kernel
from ..distances import Costs, row_distances

SURVIVING_SHARE = 0.25
SWEEPS = 3
PATIENCE = 8


@dataclass(frozen=True, eq=False)
class Population:
    """Particles spread evenly over the 2^`bits` system states that are within `level`."""

    particles: Array
    level: int
    bits: float


@dataclass(frozen=True, eq=False)
class Round:
    """One step down. `visits` are the distances that the particles passed through, rising."""

    before: Population
    visits: Array
    after: Population


def uniform_population(costs: Costs, size: int, rng: np.random.Generator) -> Population:
    nodes, states = costs.single.shape
    particles = rng.integers(0, states, (size, nodes), np.int16)
    return Population(particles, np.iinfo(np.int64).max, nodes * math.log2(states))


def descend(
    costs: Costs, population: Population, floor: int, rng: np.random.Generator
) -> Iterator[Round]:
    """Rounds down to the distance `floor`, or until no particle can find a way lower."""
    narrow = int(costs.pair.max() + costs.single.max()) * costs.single.shape[0] ** 2 < 2**31
    kind = np.int32 if narrow else np.int64
    pair = costs.pair.reshape(costs.single.size, -1).astype(kind)
    single = costs.single.ravel().astype(kind)
    particles, failures = population.particles.copy(), 0
    seen = np.sort(row_distances(*costs, particles))
    while population.level > floor and failures < PATIENCE:
        target = max(_next_level(seen, population.level), floor)
        steps = max(SWEEPS, -(-64 // particles.shape[1])) * particles.shape[1]
        draws = rng.integers(0, 2**32, (len(particles), steps + 1), np.uint32)
        seen, kept, hits = _gibbs_moves(pair, single, particles, population.level, target, draws)
        seen.sort()
        if not hits.any():
            failures += 1
            continue
        particles, failures = _resample(kept, hits, rng), 0
        after = Population(
            particles.copy(), target, population.bits + math.log2(hits.sum() / len(seen))
        )
        yield Round(population, seen, after)
        population, seen = after, seen[: hits.sum()]


def iter_bounds(costs: Costs, limits: Integers, size: int, rng: np.random.Generator) -> Job[Floats]:
    """log2 of the number of states within each of some distinct, rising limits, by one population.

    The result has shape (2, limits): least and most. They are equal, unless the particles never
    came down to that limit. Each limit must be the distance of some state.
    """
    start = uniform_population(costs, size, rng)
    bounds = np.array([np.log2(np.arange(len(limits)) + 1), np.full(len(limits), start.bits)])
    follow = _follow_largest if costs.largest else _follow_sum
    for reached in follow(costs, start, limits, bounds, rng):
        yield Progress(start.bits - max(reached, 0), start.bits + 1)
    yield Progress(start.bits + 1, start.bits + 1, bounds)


def _follow_sum(
    costs: Costs, start: Population, limits: Integers, bounds: Floats, rng: np.random.Generator
) -> Iterator[float]:
    for step in descend(costs, start, int(limits[0]), rng):
        first, stop = np.searchsorted(limits, [step.after.level, step.before.level])
        share = np.searchsorted(step.visits, limits[first:stop], "right") / len(step.visits)
        _record(bounds, first, step.before.bits + np.log2(share), step.after.bits)
        yield step.after.bits


def _follow_largest(
    costs: Costs, start: Population, limits: Integers, bounds: Floats, rng: np.random.Generator
) -> Iterator[float]:
    """d∞ is flat almost everywhere, so descend by the number of terms over each limit in turn."""
    forbidden, met = len(costs.single) ** 2, start.level
    for index in range(len(limits) - 1, -1, -1):
        pair, single = ((terms > limits[index]) + forbidden * (terms > met) for terms in costs[:2])
        start = Population(start.particles, forbidden, start.bits)
        for step in descend(Costs(pair, single, False), start, 0, rng):
            start = step.after
            _record(bounds, index + 1, np.empty(0), start.bits)
            yield start.bits
        if start.level > 0:
            return
        _record(bounds, index, np.array([start.bits]), start.bits)
        met = int(limits[index])


def _record(bounds: Floats, first: int, bits: Floats, most_below: float) -> None:
    found = bounds[:, first : first + len(bits)]
    found[:] = np.maximum(bits, found[0])
    bounds[1, :first] = np.maximum(most_below, bounds[0, :first])


def _next_level(seen: Array, level: int) -> int:
    """Chosen from earlier visits than those that will measure it, or the share would be biased."""
    lower = int(np.searchsorted(seen, level))
    return int(seen[min(int(len(seen) * SURVIVING_SHARE), lower - 1)]) if lower else level - 1


def _resample(kept: Array, hits: Integers, rng: np.random.Generator) -> Array:
    """As many particles again, each copied in proportion to its hits."""
    marks = (np.arange(len(kept)) + rng.random()) / len(kept) * hits.sum()
    return np.asarray(kept[np.searchsorted(np.cumsum(hits), marks, side="right")])


@kernel
def _fill_field(pair: Array, single: Array, state: Array, field: Array) -> int:
    """Set what each state of each node would add to the others' distance; return the distance."""
    states = len(single) // len(state)
    for i in range(len(field)):
        field[i] = single[i]
    for a in range(len(state)):
        terms = pair[a * states + state[a]]
        for i in range(len(field)):
            field[i] += terms[i]
    twice = 0
    for a in range(len(state)):
        twice += field[a * states + state[a]] + single[a * states + state[a]]
    return twice // 2


@kernel
def _try_swap(pair: Array, single: Array, state: Array, field: Array, level: int, draw: int) -> int:
    """Exchange two states at every node, if the level allows; fill the field; return the distance.

    Deep levels break into islands, such as nearly all dark and nearly all light. Without this
    move, an island whose last particle died would be lost from the count.
    """
    states = len(single) // len(state)
    u, v = draw % states, draw // states % states
    swapped = state.copy()
    for a in range(len(state)):
        swapped[a] = v if state[a] == u else u if state[a] == v else state[a]
    distance = _fill_field(pair, single, swapped, field)
    if distance > level:
        return _fill_field(pair, single, state, field)
    for a in range(len(state)):
        state[a] = swapped[a]
    return distance


@kernel
def _gibbs_moves(
    pair: Array, single: Array, particles: Array, level: int, target: int, draws: Array
) -> tuple[Integers, Array, Integers]:
    """Move each particle in place: node by node, to any state that keeps it within the level.

    Returns the distance after every move, and for each particle, one of its visits within the
    target, chosen at random, and how many such visits it made.
    """
    size, nodes = particles.shape
    states, steps = len(single) // nodes, draws.shape[1] - 1
    visits = np.empty((size, steps), np.int64)
    kept, hits = np.empty_like(particles), np.zeros(size, np.int64)
    field, allowed = np.empty_like(single), np.empty(states + 1, np.int64)
    for particle in range(size):
        state, a = particles[particle], 0
        distance = _try_swap(pair, single, state, field, level, draws[particle, steps])
        for step in range(steps):
            draw, old, options = draws[particle, step], state[a], 0
            others = distance - field[a * states + old]
            for v in range(states):
                allowed[options] = v
                options += others + field[a * states + v] <= level
            new = allowed[(draw & 0xFFFF) * options >> 16]
            if new != old:
                state[a], distance = new, others + field[a * states + new]
                gained, lost = pair[a * states + new], pair[a * states + old]
                for i in range(len(field)):
                    field[i] += gained[i] - lost[i]
            visits[particle, step] = distance
            if distance <= target:
                hits[particle] += 1
                if (draw >> 16) * hits[particle] <= 0xFFFF:
                    for b in range(nodes):
                        kept[particle, b] = state[b]
            a = a + 1 if a + 1 < nodes else 0
    return visits.ravel(), kept, hits
