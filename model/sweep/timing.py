"""How long a sweep will take."""

import time
from collections.abc import Generator

import numpy as np

from ..jobs import Job, Progress
from ..kernels.compiling import CompilerWatch
from .measuring import iter_measure
from .plan import Plan, Trial

_SAMPLES = 6
_SECONDS_A_SAMPLE = 0.5
_GOLDEN = 0.6180339887


def iter_estimate(plan: Plan, threads: int = 1) -> Job[float]:
    """Seconds for the whole sweep on this machine, from timing a few of its trials."""
    recipe = plan.recipe
    if recipe.points <= _SAMPLES:
        points = list(range(recipe.points))
    else:  # Golden steps spread over every axis of a grid, where even steps may follow one line.
        points = [int((0.5 + n * _GOLDEN) % 1 * recipe.points) for n in range(_SAMPLES)]
    times: list[float] = []
    compiler = CompilerWatch()
    with compiler.listening():
        for point in [points[0], *points]:
            compiled = None
            while compiled != compiler.count:  # A time that holds compiling is taken again.
                compiled = compiler.count
                seconds = yield from _iter_time(plan.trial(point))
            times.append(seconds)
    mean = float(np.mean(times[1:]))  # The first includes loading the kernels.
    yield Progress(1, 1, mean * recipe.trials / threads)


def _iter_time(trial: Trial) -> Generator[Progress[float], None, float]:
    """A long trial is cut short, and judged by its progress."""
    start, share = time.thread_time(), 1.0
    for progress in iter_measure(trial, threads=1):
        share = progress.done / progress.total
        if share > 0 and time.thread_time() - start > _SECONDS_A_SAMPLE:
            break
        yield Progress(0, 1)
    return (time.thread_time() - start) / share
