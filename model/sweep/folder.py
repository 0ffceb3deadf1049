"""Opening a sweep's folder: never another recipe's, and never while another sweep writes."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from ..errors import InputError
from ..files.destinations import FileKind, require_destination
from ..files.disk import PathLike, take_lock, writing, writing_to
from .journal import Journal
from .plan import Plan
from .results import JOURNAL_FILE, PLAN_FILE, RESULTS_FILE, SUMMARY_FILE, Results, read_results

LOCK_FILE = ".sweep.lock"
OWN_FILES = (PLAN_FILE, JOURNAL_FILE, RESULTS_FILE, SUMMARY_FILE)


@contextmanager
def opened_for_writing(
    folder: PathLike, plan: Plan, force: bool = False, inputs: Sequence[PathLike] = ()
) -> Iterator[tuple[Results, Journal]]:
    """The folder's results, new or to be resumed, and their journal, open for writing."""
    folder = Path(folder)
    with writing_to(folder):
        # Before anything is left in a folder that is refused.
        _require_usable(folder, plan, force, inputs)
        folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        with writing_to(folder):
            _require_usable(folder, plan, force, inputs)
            (folder / JOURNAL_FILE).touch()
            if not (folder / PLAN_FILE).exists():
                with writing(folder / JOURNAL_FILE):  # Emptied, if it was another's.
                    pass
                _write_plan(Results(folder, plan, (version("iconlab"),)))
            slots = (folder / JOURNAL_FILE).open("r+b", buffering=0)
        with slots:
            journal = Journal(slots, plan.recipe.points, plan.recipe.repeats, len(plan.columns))
            results = Results(folder, plan, read_results(folder).versions)
            if version("iconlab") not in results.versions and journal.count_done() < results.total:
                results = replace(results, versions=(*results.versions, version("iconlab")))
                _write_plan(results)
            yield results, journal


def _write_plan(results: Results) -> None:
    record = results.plan.record() | {"version": results.version}
    with writing(results.folder / PLAN_FILE) as file:
        file.write(json.dumps(record, indent=1).encode())


def _require_usable(folder: Path, plan: Plan, force: bool, inputs: Sequence[PathLike]) -> None:
    is_begun = (folder / PLAN_FILE).is_file()
    for path in (folder / name for name in OWN_FILES):
        # Only the plan beside it tells that a file is a sweep's, so no mark matches.
        kind = FileKind("a sweep's file", (path.suffix,), None, rb"\A(?!)")
        require_destination(path, kind, force or is_begun, inputs)
    if not is_begun:
        return
    found = read_results(folder)
    if difference := found.plan.difference(plan):
        raise InputError(
            f"{folder}: holds the results of another recipe, which differs in {difference}; "
            "choose another folder, or give this one as the recipe to go on with what it holds"
        )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when its process ends, so a kill never leaves a stale one."""
    with writing_to(folder):
        file = (folder / LOCK_FILE).open("ab")
    with file:
        if not take_lock(file):
            raise InputError(f"{folder}: another sweep is running in this folder")
        yield
