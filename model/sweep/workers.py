"""Where trials are measured: on this machine's threads, or on a Dask cluster."""

import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import closing, contextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

from ..errors import MAX_JOB_BYTES, InputError
from ..jobs import finish
from ..threads import ThreadPool
from .measuring import Values, iter_measure
from .plan import Plan

CONNECT_SECONDS = 10
_RUN_AGAIN = "what was finished is kept, so run this again"
_SECONDS_A_COUNT = 2.0

_log = logging.getLogger(__name__)


class Threads:
    """A trial a thread. If there are fewer trials than threads, each trial gets several."""

    def __init__(self, plan: Plan, threads: int, trials: int) -> None:
        self._plan, self._side_by_side = plan, max(1, min(threads, trials))
        self._threads_each = threads // self._side_by_side
        self._pool = ThreadPool(self._side_by_side, "sweep")
        self._stopping = threading.Event()

    def room(self) -> int:
        """How many trials should be under way, so that no worker waits for one."""
        return 2 * self._side_by_side + 2

    def submit(self, point: int, repeat: int) -> Future[Values | None]:
        """None is the result of a trial that was stopped."""
        return self._pool.submit(self._measure, point, repeat)

    def stop(self) -> None:
        self._stopping.set()
        self._pool.shutdown(cancel_futures=True)

    def _measure(self, point: int, repeat: int) -> Values | None:
        for progress in iter_measure(self._plan.trial(point, repeat), self._threads_each):
            if progress.result is not None or self._stopping.is_set():
                return progress.result
        return None


class Cluster:
    """The plan goes to the workers as a task's result. So they need no shared disk, and Dask can
    make it again if the workers that hold it die, as it does any lost trial."""

    def __init__(self, plan: Plan, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._plan = client.submit(partial(Plan.from_record, plan.record()), pure=False)
        self._version = version("iconlab")
        self._threads: int | None = None
        self._counted = -_SECONDS_A_COUNT

    def room(self) -> int:
        if time.monotonic() - self._counted > _SECONDS_A_COUNT:  # Workers come and go.
            with self._connected():
                threads = sum(self._client.nthreads().values())
            if threads == 0 and self._threads != 0:
                _log.warning("iconlab: the Dask cluster has no workers; waiting for one to join")
            self._threads, self._counted = threads, time.monotonic()
        return 3 * (self._threads or 0) + 4

    def submit(self, point: int, repeat: int) -> Future[Values | None]:
        with self._connected():
            future: Future[Values | None] = self._executor.submit(
                _measure_on_worker, self._plan, point, repeat, self._version
            )
        return future

    def stop(self) -> None:
        if self._client.status == "running":
            self._executor.shutdown(wait=False)
        self._plan.release()

    def explained(self, error: BaseException) -> InputError:
        """What to raise for a trial that failed with this."""
        from distributed import KilledWorker

        if isinstance(error, InputError):
            return error
        cause = (
            "Dask workers died again and again, perhaps for want of memory (a trial may take "
            f"{MAX_JOB_BYTES // 2**30} GiB)"
            if isinstance(error, KilledWorker)
            else f"a Dask worker failed with {error!r}"
        )
        return InputError(f"{cause}; {_RUN_AGAIN}")

    @contextmanager
    def _connected(self) -> Iterator[None]:
        if self._client.status != "running":
            raise cluster_lost()
        try:
            yield
        except (OSError, CancelledError):
            raise cluster_lost() from None


def cluster_lost() -> InputError:
    return InputError(f"the Dask scheduler has gone; {_RUN_AGAIN}")


def _measure_on_worker(plan: Plan, point: int, repeat: int, wanted: str) -> Values:
    if version("iconlab") != wanted:
        raise InputError(f"a Dask worker has iconlab {version('iconlab')}, but this is {wanted}")
    with ThreadPool(1) as thread:  # Dask's own threads have whatever stack the system gives.
        job = iter_measure(plan.trial(point, repeat), threads=1)
        return thread.submit(lambda: finish(job)).result()


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A Dask client: the one given, which stays open, or a new one to the address given."""
    if not isinstance(scheduler, str):
        yield scheduler
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a cluster needs Dask: install iconlab with the extra `cluster`") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{scheduler}: no Dask scheduler answers there ({error})") from None
    with closing(client):
        yield client
