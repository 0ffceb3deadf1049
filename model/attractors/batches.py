"""Many runs, cut into batches and shared among threads."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import wait
from functools import partial
from threading import Event

from ..errors import MAX_JOB_BYTES, InputError
from ..jobs import Job, Progress
from ..kernels.lanes import LANES
from ..threads import submitted, thread_count
from .bit_sliced.ends import sliced_ends
from .bit_sliced.layout import SlicedNetwork, batch_bytes, break_even, serves
from .closed_classes import MAX_NEURONS, Chains
from .ends import Batch, Ends, ends_alone
from .starts import Starts

MAX_RUNS = 10**9
POLL_SECONDS = 0.03  # Between chances to cancel, while other threads work.


def require_runs(runs: int, name: str = "runs") -> None:
    if not 1 <= runs <= MAX_RUNS:
        raise InputError(f"{name} must be from 1 to {MAX_RUNS:,}, not {runs:,}")


def iter_ends(
    starts: Starts, runs: int, threads: int | None = None, first: int = 0, activities: bool = False
) -> Job[Ends]:
    """Follow the runs from number `first`, a multiple of 64, to their verdicts.

    Each result is the next batch, not a sum so far, and yields between batches have none.
    """
    require_runs(runs)
    threads = thread_count(threads)
    network, batch, size = starts.network, partial(ends_alone, starts, activities=activities), 8
    if network.description.neurons <= MAX_NEURONS:
        return in_batches(Chains(starts).ends, range(first, first + runs), LANES, 1)
    if serves(starts) and min(runs, LANES) > max(15, break_even(network)):
        sliced = SlicedNetwork(starts)
        batch, size = partial(sliced_ends, sliced, activities=activities), LANES
        threads = min(threads, MAX_JOB_BYTES // batch_bytes(network))
    return in_batches(batch, range(first, first + runs), size, threads)


def in_batches(
    batch: Callable[[range], Batch], numbers: range, size: int, threads: int
) -> Job[Ends]:
    batches = (batch(numbers[first : first + size]) for first in range(0, len(numbers), size))
    done = 0
    for ends in _in_turn(batches) if threads == 1 else _on_threads(batches, threads):
        done += len(ends.numbers) if ends else 0
        yield Progress(done, len(numbers), ends)


def _in_turn(batches: Iterable[Batch]) -> Iterator[Ends | None]:
    for batch in batches:
        ends = yield from batch
        yield ends


def _on_threads(batches: Iterable[Batch], threads: int) -> Iterator[Ends | None]:
    """Unlike a chunk of `map_chunks`, a batch may take minutes, so it can be stopped part-way."""
    cancelled = Event()

    def finished(batch: Batch) -> Ends | None:
        return next((ends for ends in _in_turn([batch]) if ends or cancelled.is_set()), None)

    futures = submitted(finished, batches, threads)
    try:
        for future in futures:
            while not wait([future], POLL_SECONDS).done:
                yield None
            yield future.result()
    finally:
        cancelled.set()
        futures.close()
