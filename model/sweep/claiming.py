"""Taking a folder for a sweep: never another recipe's, and never while another sweep writes."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
def claimed(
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
                with writing(folder / PLAN_FILE) as file:
                    file.write(json.dumps(plan.record(), indent=1).encode())
            slots = (folder / JOURNAL_FILE).open("r+b", buffering=0)
        with slots:
            journal = Journal(slots, plan.recipe.points, plan.recipe.repeats, len(plan.columns))
            yield Results(folder, plan, version("iconlab")), journal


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
            "choose another folder"
        )
    if found.version != version("iconlab"):
        raise InputError(
            f"{folder}: was made by iconlab {found.version}, and this is {version('iconlab')}; "
            "choose another folder, so that versions are not mixed"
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
