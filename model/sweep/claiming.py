"""Taking a folder for a sweep: never another recipe's, and never while another sweep writes."""

import errno
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from ..errors import InputError
from ..files.disk import PathLike, writing, writing_to
from .journal import Journal
from .plan import Plan
from .results import JOURNAL_FILE, PLAN_FILE, RESULTS_FILE, SUMMARY_FILE, Results, read_results

LOCK_FILE = ".sweep.lock"
OWN_FILES = (PLAN_FILE, JOURNAL_FILE, RESULTS_FILE, SUMMARY_FILE)


@contextmanager
def claimed(folder: PathLike, plan: Plan) -> Iterator[tuple[Results, Journal]]:
    """The folder's results, new or to be resumed, and their journal, open for writing."""
    folder = Path(folder)
    with writing_to(folder):
        _require_usable(folder, plan)  # Before anything is left in a folder that is refused.
        folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        with writing_to(folder):
            _require_usable(folder, plan)
            for name in OWN_FILES:
                for left_by_a_kill in folder.glob(f".{name}.*.part"):
                    left_by_a_kill.unlink()
            (folder / JOURNAL_FILE).touch()
            if not (folder / PLAN_FILE).exists():
                with writing(folder / PLAN_FILE) as file:
                    file.write(json.dumps(plan.record(), indent=1).encode())
            slots = (folder / JOURNAL_FILE).open("r+b", buffering=0)
        with slots:
            journal = Journal(slots, plan.recipe.points, plan.recipe.repeats, len(plan.columns))
            yield Results(folder, plan, version("iconlab")), journal


def _require_usable(folder: Path, plan: Plan) -> None:
    if not (folder / PLAN_FILE).exists():
        for path in (folder / name for name in OWN_FILES):
            if path.exists() and path.stat().st_size:
                raise InputError(
                    f"{folder}: holds a {path.name} of another recipe; choose another folder"
                )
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
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Some clusters' disks have no locks. Two writers would only write the same bytes.
            if error.errno in (errno.EAGAIN, errno.EACCES):
                raise InputError(f"{folder}: another sweep is running in this folder") from None
        yield
