"""A copy of unsaved work, kept so that it outlives a crash."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from ..model.files.labs import SUFFIX, SavedLab, write_lab
from .analysis import Analysis
from .dialogs import complain
from .places import data_folder, made_folder

_FOLDER = "recovery"
_DELAY_MS = 3000


class Recovery(QObject):
    """Each window locks its own copy, so a copy whose lock is free was left by a crash."""

    def __init__(self, window: QWidget, saved_lab: Callable[[], SavedLab]) -> None:
        super().__init__(window)
        self._window, self._saved_lab = window, saved_lab
        self._path = data_folder(_FOLDER) / f"{secrets.token_hex(6)}{SUFFIX}"
        self._lock = _lock_of(self._path)
        self._has_complained = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.keep)
        self.writing = Analysis(window, quiet=True)
        self.writing.failed.connect(self._failed)

    def keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        saved = self._saved_lab()
        self.writing.run(lambda: self._write(saved))

    def forget(self) -> None:
        self._timer.stop()
        self.writing.run(self._remove)  # In turn, after a copy that is being written.

    def close(self) -> None:
        self._timer.stop()
        self.writing.stop()
        self._remove()
        self._lock.unlock()

    @contextmanager
    def abandoned(self) -> Iterator[Path | None]:
        """The newest copy that no window owns, locked while the user decides."""
        copies = self._path.parent.glob(f"*{SUFFIX}")
        for path in sorted(copies, key=lambda path: -path.stat().st_mtime):
            if (lock := _lock_of(path)).tryLock(0):
                try:
                    yield path
                finally:
                    lock.unlock()
                return
        yield None

    def adopt(self, path: Path) -> None:
        """Make an abandoned copy this window's own."""
        self._lock.tryLock(0)
        path.replace(self._path)

    def _write(self, saved: SavedLab) -> None:
        made_folder(_FOLDER)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        write_lab(self._path, saved)

    def _remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def _failed(self, error: str) -> None:
        if not self._has_complained:
            self._has_complained = True
            complain(self._window, f"Unsaved work would not outlive a crash, because {error}")


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Stale only once its process has gone, however old it is.
    return lock
