"""Running a model's job in the background, and hearing of it through signals."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from ..model.errors import InputError
from ..model.jobs import Job, Progress, ThreadPool, at_once
from .widgets.dialogs import complain
from .window_priority import in_turns, yield_cores

BACKGROUND_THREADS = max(1, (os.cpu_count() or 1) - 1)  # A core is left for the window.
_LOOK_MS = 15

MakeJob = Callable[[], Job[Any]]


@dataclass
class _Request:
    """All that the two threads share."""

    make_job: MakeJob
    latest: Progress[Any] | None = None
    cancelled: bool = False

    def work(self) -> None:
        if self.cancelled:
            return
        for progress in in_turns(self.make_job()):
            if progress.result is None and self.latest:
                progress = replace(progress, result=self.latest.result)
            self.latest = progress
            if self.cancelled:
                return


class Analysis(QObject):
    """One job at a time, on a thread of its own. Nothing is heard from a superseded job.

    `make_job` is called on that thread, so it must not touch widgets. `progress` carries a
    Progress with the best result so far, at most every 15 ms. `failed` carries the error's text.
    An error also gets a message box, except bad input to an analysis that is `quiet`.
    """

    progress = Signal(object)
    finished = Signal(object)
    failed = Signal(str)
    busy_changed = Signal(bool)

    def __init__(self, owner: QWidget, quiet: bool = False) -> None:
        super().__init__(owner)
        self._owner, self._quiet = owner, quiet
        self._thread = ThreadPool(1, initializer=yield_cores)
        self._running: tuple[_Request, Future[None]] | None = None
        self._next: MakeJob | None = None
        self._heard: Progress[Any] | None = None
        self._stopped = False
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._look)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def start(self, make_job: MakeJob) -> None:
        """Cancel the job in hand, and begin this one."""
        if self._stopped:
            return
        was_busy = self._drop()
        request = _Request(make_job)
        self._running = request, self._thread.submit(request.work)
        self._timer.start()
        if not was_busy:
            self.busy_changed.emit(True)

    def run(self, work: Callable[[], object]) -> None:
        """As `start`, for work that is one call."""
        self.start(lambda: at_once(work))

    def queue(self, make_job: MakeJob) -> None:
        """Let the job in hand finish first. For following a state that changes faster than that."""
        if self.busy:
            self._next = make_job
        else:
            self.start(make_job)

    def cancel(self) -> None:
        if self._drop():
            self.busy_changed.emit(False)

    def stop(self) -> None:
        """Cancel, and wait for the thread to end. The window does this for all, on closing."""
        self._drop()
        self._stopped = True
        self._thread.shutdown()

    def _drop(self) -> bool:
        running, self._running, self._next = self._running, None, None
        self._timer.stop()
        if running:
            running[0].cancelled = True
        return running is not None

    def _look(self) -> None:
        if self._running is None:
            return
        request, future = self._running
        if not future.done():
            if (latest := request.latest) is not None and latest is not self._heard:
                self._heard = latest
                self.progress.emit(latest)
            return
        following, self._heard = self._next, None
        if following:
            self.start(following)
        else:
            self.cancel()
        if error := future.exception():
            self.failed.emit(str(error))
            if not (self._quiet and isinstance(error, InputError)):
                complain(self._owner, error)
        else:
            self.finished.emit(request.latest and request.latest.result)


def wait_for(owner: QWidget, work: Callable[[], Any]) -> Any:
    """Do work that the user must wait for, while the window stays painted.

    Gives its result, or None if it failed, in which case the user has been told why.
    """
    results: list[Any] = []
    analysis, loop = Analysis(owner), QEventLoop()
    analysis.finished.connect(results.append)
    analysis.busy_changed.connect(loop.quit)
    analysis.run(work)
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    QApplication.restoreOverrideCursor()
    analysis.stop()
    analysis.deleteLater()
    return results[0] if results else None
