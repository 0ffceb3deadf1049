"""Estimated float entropy, with an interval from independent populations of particles."""

from collections import deque
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...arrays import Floats, Integers
from ...jobs import Job, Progress, finish
from ...statistics import jackknife_margin
from ...threads import map_chunks
from ..distances import Costs
from .splitting import iter_bounds

POPULATIONS = 8
ROUGH_PARTICLES = 64


@dataclass(frozen=True, eq=False)
class Estimate:
    """log2 of the count within each limit, and the half-width of the 95% interval of their mean."""

    bits: Floats
    error: float


def iter_estimate(costs: Costs, limits: Integers, seed: int, threads: int | None) -> Job[Estimate]:
    """The work hardly depends on the number of limits: all are read from the same descents."""
    rising, place, uses = np.unique(limits, return_inverse=True, return_counts=True)
    nodes = len(costs.single)
    size = 256 * 100 // max(nodes, 100)
    rounds = max(1, 2**24 // (size * nodes * (costs.single.size + 400)))
    streams = np.random.default_rng(seed).spawn(POPULATIONS)
    running = [iter_bounds(costs, rising, size, rng) for rng in streams]
    latest: dict[Job[Floats], Progress[Floats]] = dict.fromkeys(running, Progress(0, 1))

    def advance(job: Job[Floats]) -> Progress[Floats]:
        return deque(islice(job, rounds), maxlen=1)[0]

    while running:
        for job, progress in zip(running, map_chunks(advance, running, threads), strict=True):
            latest[job] = progress
            yield Progress(sum(each.done / each.total for each in latest.values()), POPULATIONS)
        running = [job for job in running if latest[job].result is None]
    bits, error = _pooled(np.array([each.result for each in latest.values()]), uses / len(limits))
    yield Progress(POPULATIONS, POPULATIONS, Estimate(bits[place], error))


def rough_bits(costs: Costs, limits: Integers, rng: np.random.Generator) -> Floats:
    """log2 of the count within each limit, from one small population, with no interval."""
    rising, place = np.unique(limits, return_inverse=True)
    return np.asarray(finish(iter_bounds(costs, rising, ROUGH_PARTICLES, rng)).mean(axis=0)[place])


def _pooled(bounds: Floats, weights: Floats) -> tuple[Floats, float]:
    """Average the counts, which are unbiased where their logarithms are not; then jackknife."""
    bits, half_width = _mean_count(bounds)
    without = [_mean_count(np.delete(bounds, i, axis=0))[0] for i in range(len(bounds))]
    margin = jackknife_margin((np.array(without) * weights).sum(axis=1))
    return bits, float(margin + (half_width * weights).sum())


def _mean_count(bounds: Floats) -> tuple[Floats, Floats]:
    """In bits. For a limit that was not reached: the middle of its bounds, and half their gap."""
    least, most = bounds[:, 0], bounds[:, 1]
    reached = least == most
    total = np.logaddexp2.reduce(np.where(reached, most, -np.inf), axis=0)
    mean = total - np.log2(np.maximum(reached.sum(axis=0), 1))
    low, high = least.min(axis=0), most.min(axis=0)
    unknown = ~reached.any(axis=0)
    return np.where(unknown, (low + high) / 2, mean), np.where(unknown, (high - low) / 2, 0)
