"""Long work, cut into fixed chunks.

A job is a generator that yields after each chunk. That gives progress, a result that sharpens,
and cancelling (stop iterating). Chunks never depend on the number of threads, so neither do
results.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from .errors import InputError

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Progress(Generic[Result]):
    """How far a job has got, and its best result so far, if it has one yet."""

    done: float
    total: float
    result: Result | None = None


Job = Iterator[Progress[Result]]


def finish(job: Job[Result]) -> Result:
    """Run a job to its end, and return its last result."""
    result = deque(job, maxlen=1)[0].result
    assert result is not None, "a job's last chunk carries its result"
    return result


def at_once(work: Callable[[], Result]) -> Job[Result]:
    """Work that is one chunk, as a job."""
    yield Progress(1, 1, work())


def stage(job: Job[Result], start: float, stop: float) -> Generator[Progress[Any], None, Result]:
    """With `yield from`: run a job as one stretch of a job from 0 to 1, and give its result."""
    result = None
    for progress in job:
        result = progress.result
        yield Progress(start + (stop - start) * progress.done / (progress.total or 1), 1)
    assert result is not None, "a job's last chunk carries its result"
    return result


def thread_count(threads: int | None) -> int:
    """The threads asked for, or one for each core."""
    if threads is None:
        return os.cpu_count() or 1
    if threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    return threads


def map_chunks(
    work: Callable[[Chunk], Result], chunks: Iterable[Chunk], threads: int | None = None
) -> Iterator[Result]:
    """Each chunk's result, in order. Few chunks run ahead, so memory stays bounded."""
    threads = thread_count(threads)
    if threads == 1:
        yield from map(work, chunks)
        return
    with closing(submitted(work, chunks, threads)) as futures:
        yield from (future.result() for future in futures)


def submitted(
    work: Callable[[Chunk], Result], chunks: Iterable[Chunk], threads: int
) -> Generator[Future[Result], None, None]:
    """Each chunk's future, in order. Closing it drops those not begun, and waits for the rest."""
    pool = ThreadPoolExecutor(threads)
    ahead: deque[Future[Result]] = deque()
    try:
        for chunk in chunks:
            ahead.append(pool.submit(work, chunk))
            if len(ahead) > 2 * threads:
                yield ahead.popleft()
        while ahead:
            yield ahead.popleft()
    finally:
        pool.shutdown(cancel_futures=True)
