"""Exact counts of the system states within given distances, a chunk of states at a time."""

from functools import partial

import numpy as np

from ...arrays import Array, Integers
from ...jobs import Job, Progress
from ...threads import map_chunks
from ..distances import BLOCK_STATES, Costs, block_distances, leading_nodes, prefixes
from .tally import histogram_size, tally

TALLY_STATES = 2**26
MAX_BINS = 2**22


def iter_counts(costs: Costs, limits: Integers, threads: int | None) -> Job[Integers]:
    """For each limit, how many system states are no farther than that."""
    nodes, states = costs.single.shape
    size = _histogram(costs)
    chunk = TALLY_STATES if size else BLOCK_STATES
    work = partial(tally, costs, *size) if size else partial(_by_sorting, costs)
    chunks = states ** leading_nodes(nodes, states, chunk)
    rising, place = np.unique(limits, return_inverse=True)
    counts = np.zeros(len(rising), np.int64)
    parts = map_chunks(partial(work, rising), prefixes(nodes, states, chunk), threads)
    for done, part in enumerate(parts, 1):
        counts += part
        yield Progress(done, chunks, counts[place] if done == chunks else None)


def count_at_once(costs: Costs, limits: Integers) -> Integers:
    """As `iter_counts`, for a system that `is_small`."""
    everything = np.empty(0, np.int16)
    if size := _histogram(costs):
        return tally(costs, *size, limits, everything)
    return _by_sorting(costs, limits, everything)


def counting_work(costs: Costs) -> int:
    """The work of counting, in tallied states. Sorting a state costs about 64 of those."""
    nodes, states = costs.single.shape
    return int(states**nodes * (1 if _histogram(costs) else 64))


def is_small(work: int) -> bool:
    """Whether so much counting is one chunk."""
    return work <= TALLY_STATES


def _histogram(costs: Costs) -> tuple[int, int] | None:
    """Its size, or None where the distances are not sums or are spread too wide."""
    bins, shift = histogram_size(costs.pair, costs.single)
    return None if costs.largest or bins > MAX_BINS else (bins, shift)


def _by_sorting(costs: Costs, limits: Integers, prefix: Array) -> Integers:
    distances = block_distances(costs, prefix)
    distances.sort()
    return np.searchsorted(distances, limits, side="right")
