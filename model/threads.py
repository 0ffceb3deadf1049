"""A job's chunks on several threads. Their results come in order, so threads change nothing."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar

from .errors import InputError
from .jobs import Value

Chunk = TypeVar("Chunk")

# Any thread that calls a kernel may compile it. LLVM for ARM needs more than the 512 KB that
# macOS gives a thread.
STACK_BYTES = 16 * 2**20


class ThreadPool(ThreadPoolExecutor):
    """Its threads have the stack to compile on."""

    _starting = threading.Lock()

    def submit(self, work: Callable[..., Value], /, *args: Any, **kwargs: Any) -> Future[Value]:
        # Threads start here. Python has one size for the whole process, so that is put back.
        with self._starting:
            before = threading.stack_size(STACK_BYTES)
            try:
                return super().submit(work, *args, **kwargs)
            finally:
                threading.stack_size(before)


def thread_count(threads: int | None) -> int:
    """The threads asked for, or one for each core."""
    if threads is None:
        return os.cpu_count() or 1
    if threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    return threads


def map_chunks(
    work: Callable[[Chunk], Value], chunks: Iterable[Chunk], threads: int | None = None
) -> Iterator[Value]:
    """Each chunk's result, in order. Few chunks run ahead, so memory stays bounded."""
    threads = thread_count(threads)
    if threads == 1:
        yield from map(work, chunks)
        return
    with closing(submitted(work, chunks, threads)) as futures:
        yield from (future.result() for future in futures)


def submitted(
    work: Callable[[Chunk], Value], chunks: Iterable[Chunk], threads: int
) -> Generator[Future[Value], None, None]:
    """Each chunk's future, in order. Closing it drops those not begun, and waits for the rest."""
    pool = ThreadPool(threads)
    ahead: deque[Future[Value]] = deque()
    try:
        for chunk in chunks:
            ahead.append(pool.submit(work, chunk))
            if len(ahead) > 2 * threads:
                yield ahead.popleft()
        while ahead:
            yield ahead.popleft()
    finally:
        pool.shutdown(cancel_futures=True)
