"""Long work, cut into fixed chunks.

A job is a generator that yields after each chunk. That gives progress, a result that sharpens,
and cancelling (stop iterating). Chunks never depend on the number of threads, so neither do
results.
"""

import inspect
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, ParamSpec, Protocol, TextIO, TypeVar, cast, get_args

from tqdm import tqdm

from .kernels.compiling import CompilerWatch

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")

_SECONDS_FOR_A_PACE = 0.5
_notebook_bar = threading.Lock()  # A job within a job shows none of its own.


@dataclass(frozen=True)
class Progress(Generic[Value]):
    """How far a job has got, and its best result so far, if it has one yet.

    Examples
    --------
    >>> from iconlab.model import census
    >>> *_, last = census.job("mini-4x4", runs=64)
    >>> last.done == last.total, last.result.runs
    (True, 64)
    """

    done: float
    total: float
    result: Value | None = None


Job = Generator[Progress[Value], None, None]


def finish(job: Job[Value]) -> Value:
    """Run a job to its end, and return its last result."""
    result = deque(job, maxlen=1)[0].result
    assert result is not None, "a job's last chunk carries its result"
    return result


class JobFunction(Protocol[Arguments, Value]):
    """A function whose work can also be followed, chunk by chunk, as `function.job(...)`."""

    job: Callable[Arguments, Job[Value]]

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value: ...


def job(begin: Callable[Arguments, Job[Value]]) -> JobFunction[Arguments, Value]:
    """Make a function that returns a job into one that returns the job's result.

    In a notebook, it shows a progress bar meanwhile.
    """

    @wraps(begin)
    def finished(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        return finish_shown(begin(*args, **kwargs), begin.__name__)

    signature = inspect.signature(begin)
    (result,) = get_args(signature.return_annotation)[0].__args__
    finished.__annotations__ = begin.__annotations__ | {"return": result}
    vars(finished)["__signature__"] = signature.replace(return_annotation=result)
    finishing = cast(JobFunction[Arguments, Value], finished)
    finishing.job = begin
    return finishing


def finish_shown(job: Job[Value], title: str) -> Value:
    """As `finish`, but in a notebook with a progress bar."""
    if not _in_notebook() or not _notebook_bar.acquire(blocking=False):
        return finish(job)
    try:
        return follow(job, title, sys.stdout)  # Jupyter paints standard error red.
    finally:
        _notebook_bar.release()


def _in_notebook() -> bool:
    """Of IPython's shells, only those behind a notebook have a kernel."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def at_once(work: Callable[[], Value]) -> Job[Value]:
    """Work that is one chunk, as a job."""
    yield Progress(1, 1, work())


def stage(job: Job[Value], start: float, stop: float) -> Generator[Progress[Any], None, Value]:
    """With `yield from`: run a job as one stretch of a job from 0 to 1, and give its result."""
    result = None
    for progress in job:
        result = progress.result
        yield Progress(start + (stop - start) * progress.done / (progress.total or 1), 1)
    assert result is not None, "a job's last chunk carries its result"
    return result


def rough_first(rough: Job[Value], sharp: Job[Value]) -> Job[Value]:
    """A quick job's result, to show while a longer one works at the same thing."""
    yield Progress(0, 1, (yield from stage(rough, 0, 0)))
    yield from sharp


class TimeEstimate:
    """The time that a job still needs. It is timed from its first advance, because what comes
    before that, such as compiling, is not done again."""

    def __init__(self) -> None:
        self._first: float | None = None
        self._since: tuple[float, float] | None = None

    def seconds_left(self, done: float, total: float) -> float | None:
        """None until there is enough to judge by."""
        if self._first is None:
            self._first = done
        if done <= self._first:
            return None
        now = time.monotonic()
        self._since = then, before = self._since or (now, done)
        if done <= before or now - then < _SECONDS_FOR_A_PACE:
            return None
        return (now - then) * (total - done) / (done - before)


def follow(job: Job[Value], title: str, stream: TextIO | None = None) -> Value:
    """Finish a job. After a second, a progress bar shows on standard error or on `stream`."""
    bar = tqdm(desc=title, total=1.0, delay=1, miniters=0, leave=False, file=stream)
    pace, compiler = TimeEstimate(), CompilerWatch(lambda: show(bar.n))

    def show(share: float) -> None:
        nonlocal pace
        layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
        if compiler.busy:
            pace = TimeEstimate()
            layout = "{desc}: compiling, which only a first run needs, {elapsed}"
        elif (seconds := pace.seconds_left(share, 1)) is not None:
            layout += f"<{tqdm.format_interval(seconds)}"
        bar.bar_format = layout
        bar.update(share - bar.n)

    with bar, compiler.listening():
        for progress in job:
            show(min(progress.done / (progress.total or 1), 1))
    assert progress.result is not None, "a job's last chunk carries its result"
    return progress.result
