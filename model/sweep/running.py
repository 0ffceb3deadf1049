"""Running a sweep, from its start or from wherever it stopped."""

import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from ..errors import InputError, naming
from ..files.disk import PathLike, writing_to
from ..jobs import Job, Progress, job
from ..threads import thread_count
from .folder import opened_for_writing
from .journal import Journal
from .measuring import Values
from .plan import Plan
from .recipe import Recipe, read_recipe
from .results import PLAN_FILE, Results, number_text, read_results
from .workers import Cluster, Threads, cluster_lost, connected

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
        given = {} if seed is None else {"seed": seed}
        return Plan(source.recipe.but(**given), source.network.but(**given), source.memories)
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
) -> Job[Results]:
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
    with (
        connected(client) as dask,
        opened_for_writing(folder, plan, force, inputs) as (results, journal),
    ):
        done = journal.count_done()
        yield Progress(done, results.total, results)
        left = results.total - done
        workers = Threads(plan, threads, left) if dask is None else Cluster(plan, dask)
        yield from _iter_trials(results, journal, workers, done)
    yield Progress(results.total, results.total, results)


def _iter_trials(
    results: Results, journal: Journal, workers: Threads | Cluster, done: int
) -> Job[Results]:
    """Keep the workers fed, and record each trial as soon as it finishes."""
    under_way: dict[Future[Values | None], tuple[int, int]] = {}
    pending, tables_due = journal.pending(), time.monotonic() + _SECONDS_A_TABLE

    def record(future: Future[Values | None]) -> None:
        if (values := future.result()) is not None:
            # Rounded as in results.csv, so that the means can be had again from that file.
            rounded = [float(number_text(value) or "nan") for value in values]
            with writing_to(results.folder):
                journal.record(*under_way.pop(future), rounded)

    try:
        while done < results.total:
            for trial in islice(pending, max(0, workers.room() - len(under_way))):
                under_way[workers.submit(*trial)] = trial
            finished = wait(under_way, _SECONDS_A_CHUNK, FIRST_COMPLETED).done
            for future in finished:
                if future.cancelled():
                    raise cluster_lost()
                if error := future.exception():
                    place = results.plan.place(under_way[future][0])
                    with naming(place and f"at {place}"):
                        raise workers.explained(error) if isinstance(workers, Cluster) else error
                record(future)
            done += len(finished)
            if finished and time.monotonic() > tables_due:
                tables_due = _refresh_tables(results)
            yield Progress(done, results.total, results)
    finally:
        workers.stop()
        for future in list(under_way):
            if future.done() and not future.cancelled() and not future.exception():
                record(future)
        with writing_to(results.folder):
            journal.sync()
        results.write_tables()


def _refresh_tables(results: Results) -> float:
    """Gives the time at which they are next due."""
    start = time.monotonic()
    with suppress(InputError):  # A spreadsheet may have them open. The last writing will tell.
        results.write_tables()
    return start + max(_SECONDS_A_TABLE, (time.monotonic() - start) / _SHARE_FOR_TABLES)
