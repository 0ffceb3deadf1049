"""Running a sweep, from its start or from wherever it stopped."""

import time
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, suppress
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from ..errors import InputError, naming
from ..files.disk import PathLike, writing_to
from ..jobs import Job, Progress, job, thread_count
from .claiming import claimed
from .journal import Journal
from .measuring import Values
from .plan import Plan
from .recipe import Recipe, read_recipe
from .results import PLAN_FILE, Results, number_text, read_results
from .workers import Cluster, Threads, Workers, cluster_lost, connected

_SECONDS_A_CHUNK = 0.05
_SECONDS_A_TABLE = 1.0
_SHARE_FOR_TABLES = 0.01

Source = Plan | Recipe | PathLike


@runtime_checkable
class DaskClient(Protocol):
    """A `distributed.Client`, known without importing Dask."""

    def get_executor(self, **options: Any) -> Any: ...


def plan_from(source: Source, seed: int | None = None, folder: PathLike | None = None) -> Plan:
    """From a recipe, a recipe file, or the folder of an earlier sweep. `seed` replaces its own.

    If another version of iconlab began this recipe in `folder`, the plan is the one that it stored.
    """
    if isinstance(source, Plan):
        return source if seed is None else source.reseeded(seed)
    if isinstance(source, Recipe):
        plan = Plan.of(source if seed is None else source.but(seed=seed))
        if folder is None or not Path(folder, PLAN_FILE).is_file():
            return plan
        begun = read_results(folder)
        is_older = begun.versions[0] != version("iconlab")
        return begun.plan if is_older and plan.asks_the_same_as(begun.plan) else plan
    path = Path(source)
    if path.is_dir() or path.name == PLAN_FILE:
        return plan_from(read_results(path if path.is_dir() else path.parent).plan, seed)
    recipe = read_recipe(path)
    with naming(path):
        return plan_from(recipe, seed, folder)


@job
def run_sweep(
    recipe: Source,
    folder: PathLike,
    threads: int | None = None,
    client: DaskClient | str | None = None,
    force: bool = False,
    inputs: Sequence[PathLike] = (),
) -> Generator[Progress[Results], None, None]:
    """Measure every trial that the folder does not hold yet, and write its tables.

    Parameters
    ----------
    recipe : Recipe, Plan, or the path of a recipe file or of an earlier sweep's folder
    threads : int, optional
        On this machine; by default, one a core.
    client : distributed.Client or str, optional
        A Dask client, or a scheduler's address. Its workers need no disk in common with this one.
    force : bool
        Replace files of the sweep's names that no sweep wrote.

    Examples
    --------
    >>> from iconlab.model import Recipe, run_sweep
    >>> recipe = Recipe(preset="mini-4x4", repeats=2, runs=8, vary={"nf": [3, 4]})
    >>> run_sweep(recipe, "by-nf").to_pandas()["nf"].tolist()
    [3, 3, 4, 4]
    """
    plan, threads = plan_from(recipe, folder=folder), thread_count(threads)
    with ExitStack() as stack:
        client = stack.enter_context(connected(client))
        results, journal = stack.enter_context(claimed(folder, plan, force, inputs))
        done = journal.count_done()
        yield Progress(done, results.total, results)
        workers: Workers = (
            Threads(plan, threads, results.total - done)
            if client is None
            else Cluster(plan, client)
        )
        yield from _Dispatcher(results, journal, workers, done).run()
    yield Progress(results.total, results.total, results)


class _Dispatcher:
    """Keeps the workers fed, and records each trial as soon as it finishes."""

    def __init__(self, results: Results, journal: Journal, workers: Workers, done: int) -> None:
        self._results, self._journal, self._workers, self._done = results, journal, workers, done
        self._under_way: dict[Future[Values | None], tuple[int, int]] = {}
        self._tables_due = time.monotonic() + _SECONDS_A_TABLE

    def run(self) -> Job[Results]:
        pending, total = self._journal.pending(), self._results.total
        try:
            while self._done < total:
                room = max(0, self._workers.room() - len(self._under_way))
                for trial in islice(pending, room):
                    self._under_way[self._workers.submit(*trial)] = trial
                finished = wait(self._under_way, _SECONDS_A_CHUNK, FIRST_COMPLETED).done
                for future in finished:
                    self._require_success(future)
                    self._record(future)
                if finished and time.monotonic() > self._tables_due:
                    self._refresh_tables()
                yield Progress(self._done, total, self._results)
        finally:
            self._workers.stop()
            for future in list(self._under_way):
                if future.done() and not future.cancelled() and not future.exception():
                    self._record(future)
            with writing_to(self._results.folder):
                self._journal.sync()
            self._results.write_tables()

    def _require_success(self, future: Future[Values | None]) -> None:
        if future.cancelled():
            raise cluster_lost()
        if (error := future.exception()) is None:
            return
        if isinstance(error := self._workers.explained(error), InputError):
            place = self._results.plan.place(self._under_way[future][0])
            raise InputError(f"at {place}: {error}" if place else str(error))

    def _record(self, future: Future[Values | None]) -> None:
        if (values := future.result()) is not None:
            # Rounded as in results.csv, so that the means can be had again from that file.
            rounded = [float(number_text(value) or "nan") for value in values]
            with writing_to(self._results.folder):
                self._journal.record(*self._under_way.pop(future), rounded)
            self._done += 1

    def _refresh_tables(self) -> None:
        start = time.monotonic()
        with suppress(InputError):  # A spreadsheet may have them open. The last writing will tell.
            self._results.write_tables()
        took = time.monotonic() - start
        self._tables_due = start + max(_SECONDS_A_TABLE, took / _SHARE_FOR_TABLES)
