"""Balancing: moving the memories' thresholds until their basins are equal."""

from dataclasses import dataclass
from math import log2
from typing import Literal

import numpy as np

from ..arguments import Like
from ..arrays import Layer
from ..jobs import Job, Progress, job, stage
from ..kernels.hashing import random_words
from ..network.description import Description
from ..network.network import Network
from ..result import Result
from ..statistics import entropy
from .batches import require_runs
from .census import Census, census
from .starts import BALANCE_STREAM

TRIALS, TRIAL_RUNS = 24, 1024
LEAST_WHITE, MOST_WHITE = 0.45, 0.75
_GAIN = 0.03  # The first trials' change in a share of white, for a basin of no runs.
_EQUAL = 0.995  # Of Equation 5's maximum.


@dataclass(frozen=True, eq=False)
class Balance(Result):
    """`before` and `after` are censuses on the network's own wiring, which the search never saw.

    Where nothing could be gained, `description` is as it was, and `obstacle` says why.

    Examples
    --------
    >>> from iconlab.model import balance, preset
    >>> evened = balance(preset("1a", size=16), trials=1, runs=64)
    >>> list(evened.to_pandas())
    ['memory', 'before', 'after']
    """

    description: Description
    before: Census
    after: Census
    obstacle: str | None = None


@job
def balance(
    description: Like[Description],
    input: Literal["memories", "random"] | Layer | None = "memories",
    control: int = 1,
    trials: int = TRIALS,
    runs: int = TRIAL_RUNS,
    threads: int | None = None,
) -> Job[Balance]:
    """Give each photograph the share of white pixels, from 45% to 75%, that evens the basins.

    A whiter picture has more in common with the others, and so draws in more runs.

    Each trial takes a census on a new wiring, then whitens the memories that drew too few runs and
    darkens the rest. The steps shrink, so that the luck of single trials averages out.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information, Equation 5.

    Examples
    --------
    >>> from iconlab.model import balance, preset
    >>> balance(preset("1a", size=16), trials=1, runs=64).after.basins.shape
    (4,)
    """
    require_runs(runs)
    require_runs(trials, "trials")

    def counted(description: Description, runs: int) -> Job[Census]:
        network = yield from stage(Network.iter_train(description), 0, 0)
        yield from census.job(network, runs, input, control, threads=threads)

    parts = trials + 4
    before = yield from stage(counted(description, 2 * runs), 0, 2 / parts)
    if obstacle := _obstacle(before):
        yield Progress(1, 1, Balance(description, before, before, obstacle))
        return

    whites = [np.count_nonzero(memory) / memory.size for memory in before.network.memories]
    shares = np.clip(whites, LEAST_WHITE, MOST_WHITE)
    seeds = random_words(description.seed, BALANCE_STREAM, 0, trials) >> 1
    gains, last = np.full(len(shares), _GAIN), np.zeros(len(shares))
    for trial, seed in enumerate(seeds.tolist()):
        job = counted(_with_shares(description, shares.tolist()).but(seed=seed), runs)
        found = yield from stage(job, (trial + 2) / parts, (trial + 3) / parts)
        lack = np.maximum(1 - found.nearest * len(shares) / runs, -1)
        gains *= np.where(lack * last < 0, 0.7, 1)  # It overshot.
        shares, last = np.clip(shares + gains * lack, LEAST_WHITE, MOST_WHITE), lack

    balanced = _with_shares(description, shares.tolist())
    after = yield from stage(counted(balanced, 2 * runs), 1 - 2 / parts, 1)
    if _evenness(after) > _evenness(before):
        yield Progress(1, 1, Balance(balanced, before, after))
    else:
        obstacle = "no thresholds that were tried made the basins more equal"
        yield Progress(1, 1, Balance(description, before, before, obstacle))


def _obstacle(census: Census) -> str | None:
    if _evenness(census) >= _EQUAL * log2(len(census.basins)):
        return "the basins are already equal"
    if all(memory.picture.is_black_and_white for memory in census.network.description.memories):
        return "black and white pictures have no threshold to move"
    if census.lower_bound and not census.memory_share:
        return "no run ends on a memory, so there are no basins to balance"
    return None


def _evenness(census: Census) -> float:
    """Equation 5's maximum only if every run ends on a memory, and each has as many."""
    return census.memory_share * entropy(census.basins.tolist())


def _with_shares(description: Description, shares: list[float]) -> Description:
    memories = [
        memory if memory.picture.is_black_and_white else memory.but(white_share=round(share, 4))
        for memory, share in zip(description.memories, shares, strict=True)
    ]
    return description.but(memories=memories)
