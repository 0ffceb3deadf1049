"""Mean ei net of the coins: how much an end says about its start, and not about the tosses."""

from collections import Counter
from dataclasses import dataclass, replace
from math import fsum, hypot

import numpy as np

from ..errors import InputError
from ..jobs import Job, Progress, job
from ..kernels.hashing import random_words
from ..result import Result
from ..statistics import Interval, estimate_text, jackknifed_entropy
from .batches import MAX_RUNS, iter_ends
from .census import Census
from .grouping import NOT_KEPT, UNSETTLED, Grouping
from .starts import BLOCK, BOOTSTRAP_STREAM

STARTS = 256
MAX_STARTS = 100_000
RESAMPLES = 1000
_FIRST_RUN = BLOCK * MAX_RUNS  # Beyond any census, so that the two are independent.
_FIRST_ESTIMATE = 32
_UNIT = 2**30  # Resampled sums are in integers, whose order of addition cannot matter.


@dataclass(frozen=True)
class NetEi(Result):
    """`ei` is the census's mean ei less `coins`, the bits of it that the coins decided.

    Examples
    --------
    >>> from iconlab.model import census, net_ei
    >>> net_ei(census("mini-4x4", runs=256), starts=4).starts
    4
    """

    ei: float
    interval: Interval
    coins: float
    starts: int

    def __str__(self) -> str:
        return estimate_text(self.ei, self.interval)


@job
def net_ei(census: Census, starts: int = STARTS, threads: int | None = None) -> Job[NetEi]:
    """Equation 1 for attractors, averaged: H(attractor) − H(attractor | start), in bits.

    The census gives the first term. For the second, each of `starts` new starts is repeated under
    64 streams of coins. It cannot be measured where the census has only a lower bound.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information.

    Examples
    --------
    >>> from iconlab.model import census, net_ei
    >>> found = census("mini-4x4", runs=256)
    >>> bool(net_ei(found, starts=4).ei <= found.mean_ei)
    True
    """
    if not 2 <= starts <= MAX_STARTS:
        raise InputError(f"starts must be from 2 to {MAX_STARTS:,}, not {starts:,}")
    if census.lower_bound:
        raise InputError("ei net of the coins cannot be measured where ends do not repeat")
    grouping, repeated = Grouping(census.network), replace(census.starts, repeated=True)
    labels: list[int] = []
    weights: list[int] = []
    entropies: list[float] = []
    due = _FIRST_ESTIMATE
    for progress in iter_ends(repeated, BLOCK * starts, threads, _FIRST_RUN, activities=True):
        labels += grouping.labels(progress.result).tolist() if progress.result else []
        while len(labels) >= BLOCK:
            ends, labels = Counter(labels[:BLOCK]), labels[BLOCK:]
            del ends[UNSETTLED]
            counts = [1] * ends.pop(NOT_KEPT, 0) + list(ends.values())
            weights.append(sum(counts))
            entropies.append(jackknifed_entropy(counts))
        estimate = None
        if progress.result and len(weights) >= min(due, starts):
            estimate, due = _estimate(census, weights, entropies), 2 * len(weights)
        yield Progress(progress.done, progress.total, estimate)


def _estimate(census: Census, weights: list[int], entropies: list[float]) -> NetEi:
    """The interval joins the census's own to a bootstrap over the starts."""
    starts, seed = len(weights), census.network.description.seed
    losses = [weight * entropy for weight, entropy in zip(weights, entropies, strict=True)]
    coins = fsum(losses) / max(1, sum(weights))
    table = np.array([[round(loss * _UNIT) for loss in losses], weights])
    resampled = []
    for resample in range(RESAMPLES):
        picks = random_words(seed, BOOTSTRAP_STREAM, resample, starts) % starts
        loss, weight = table[:, picks].sum(axis=1).tolist()
        resampled.append(loss / _UNIT / max(1, weight))
    resampled.sort()
    least, most = resampled[RESAMPLES // 40], resampled[-1 - RESAMPLES // 40]
    (low, high), mean = census.mean_ei_interval, census.mean_ei
    net = mean - coins
    interval = net - hypot(mean - low, most - coins), net + hypot(high - mean, coins - least)
    return NetEi(max(0.0, net), (max(0.0, interval[0]), max(0.0, interval[1])), coins, starts)
