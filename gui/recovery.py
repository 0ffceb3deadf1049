"""A copy of unsaved work, kept so that it outlives a crash."""

import secrets
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from ..model.files.labs.lab_file import SUFFIX
from ..model.files.labs.recovery_copies import Origin, copies_in, remove_copy, write_copy
from ..model.files.labs.saved_lab import SavedLab
from .analysis import Analysis
from .places import data_folder, made_folder
from .widgets.dialogs import show_error

_FOLDER = "recovery"
_DELAY_MS = 3000


class Recovery(QObject):
    """Each window locks its own copy, so a copy whose lock is free was left by a crash."""

    def __init__(self, window: QWidget, work: Callable[[], tuple[SavedLab, Origin | None]]) -> None:
        super().__init__(window)
        self._window, self._work = window, work
        self._path = data_folder(_FOLDER) / f"{secrets.token_hex(6)}{SUFFIX}"
        self._lock = _lock_of(self._path)
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.keep)
        self.writing = Analysis(window, refused=self._failed)

    def keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        saved, origin = self._work()
        self.writing.run(lambda: self._write(saved, origin))

    def forget(self) -> None:
        self._timer.stop()
        self.writing.run(partial(remove_copy, self._path))  # After a copy that is being written.

    def close(self) -> None:
        self._timer.stop()
        self.writing.stop()
        remove_copy(self._path)
        self._lock.unlock()

    def abandoned(self) -> Generator[Path, None, None]:
        """The copies that no window owns, newest first, each locked while the user decides."""
        for path in copies_in(self._path.parent):
            if (lock := _lock_of(path)).tryLock(0):
                try:
                    if path.exists():
                        yield path
                    else:
                        remove_copy(path)
                finally:
                    lock.unlock()

    def adopt(self, path: Path) -> None:
        """Make an abandoned copy this window's own, once `abandoned` has let go of it."""
        if (lock := _lock_of(path)).tryLock(0):
            self._lock.unlock()
            self._path, self._lock = path, lock

    def _write(self, saved: SavedLab, origin: Origin | None) -> None:
        made_folder(_FOLDER)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        write_copy(self._path, saved, origin)

    def _failed(self, error: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            show_error(self._window, f"Unsaved work would not outlive a crash, because {error}")


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Stale only once its process has gone, however old it is.
    return lock
