"""Running a model's job in the background, which reports through signals."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal, SignalInstance
from PySide6.QtWidgets import QApplication, QProgressBar, QPushButton, QWidget

from ..model.errors import InputError
from ..model.jobs import Job, Progress, at_once
from ..model.threads import ThreadPool
from .widgets.controls import button
from .widgets.dialogs import show_error
from .widgets.labels import named
from .window_priority import in_turns, lower_priority

BACKGROUND_THREADS = max(1, (os.cpu_count() or 1) - 1)  # A core is left for the window.
_POLL_MS = 15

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
    """One job at a time, on a thread of its own. A superseded job reports nothing.

    `make_job` is called on that thread, so it must not touch widgets. `show` is given the result
    and, if the analysis `sharpens`, each rougher one before it. `refused` is given an error's text.
    An error also gets a message box, except bad input to one that is `quiet` or has a `refused`.
    The signal `until` cancels the job.
    """

    progress = Signal(object)  # A Progress with the best result so far, at most every 15 ms.
    finished = Signal(object)
    failed = Signal(str)
    busy_changed = Signal(bool)

    def __init__(
        self,
        owner: QWidget,
        show: Callable[[Any], object] | None = None,
        refused: Callable[[str], object] | None = None,
        *,
        quiet: bool = False,
        sharpens: bool = False,
        until: SignalInstance | None = None,
    ) -> None:
        super().__init__(owner)
        self._owner, self._quiet = owner, quiet or refused is not None
        self._show_rough = show if sharpens else None
        if show:
            self.finished.connect(show)
        if refused:
            self.failed.connect(refused)
        if until:
            until.connect(self.cancel)
        self._thread = ThreadPool(1, initializer=lower_priority)
        self._running: tuple[_Request, Future[None]] | None = None
        self._next: MakeJob | None = None
        self._reported: Progress[Any] | None = None
        self._stopped = False
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def start(self, make_job: MakeJob) -> None:
        """Cancel the current job, and begin this one."""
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
        """Let the current job finish first. For following a state that changes faster than that."""
        if self.busy:
            self._next = make_job
        else:
            self.start(make_job)

    def queue_call(self, work: Callable[[], object]) -> None:
        self.queue(lambda: at_once(work))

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

    def _poll(self) -> None:
        if self._running is None:
            return
        request, future = self._running
        if not future.done():
            if (latest := request.latest) is not None and latest is not self._reported:
                is_new = latest.result is not (self._reported and self._reported.result)
                self._reported = latest
                self.progress.emit(latest)
                if self._show_rough and latest.result and is_new:
                    self._show_rough(latest.result)
            return
        following, self._reported = self._next, None
        if following:
            self.start(following)
        else:
            self.cancel()
        if error := future.exception():
            self.failed.emit(str(error))
            if not (self._quiet and isinstance(error, InputError)):
                show_error(self._owner, error)
        else:
            self.finished.emit(request.latest and request.latest.result)


def job_button(
    analysis: Analysis, text: str, tip: str, start: Callable[[], object], role: str = ""
) -> QPushButton:
    """A button that starts a job and, while that runs, cancels it."""
    made = button(text, tip, lambda: analysis.cancel() if analysis.busy else start(), role)
    analysis.busy_changed.connect(lambda busy: made.setText("Cancel" if busy else text))
    return made


class ProgressLine(QProgressBar):
    """A thin bar that keeps its place while hidden, so that nothing jumps."""

    def __init__(self, name: str, *analyses: Analysis) -> None:
        super().__init__(textVisible=False, maximum=1000)
        named(self, name, name).setFixedHeight(4)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.hide()
        self.follow(*analyses)

    def show_progress(self, progress: Progress[object]) -> None:
        self.setValue(round(1000 * min(progress.done / (progress.total or 1), 1)))
        self.show()

    def follow(self, *analyses: Analysis) -> None:
        for analysis in analyses:
            analysis.progress.connect(self.show_progress)
            analysis.busy_changed.connect(self._show_busy)

    def _show_busy(self, busy: bool) -> None:
        self.hide()  # Or `reset` would repaint the window there and then.
        self.reset()
        self.setVisible(busy)


def wait_for(owner: QWidget, work: Callable[[], Any]) -> Any:
    """Do work that the user must wait for, while the window stays painted.

    Gives its result, or None if it failed, in which case the user has been told why.
    """
    results: list[Any] = []
    analysis, loop = Analysis(owner, results.append), QEventLoop()
    analysis.busy_changed.connect(loop.quit)
    analysis.run(work)
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    QApplication.restoreOverrideCursor()
    analysis.stop()
    analysis.deleteLater()
    return results[0] if results else None
