"""The window goes first: between chunks of their work, other threads wait while it is busy.

It gives up the interpreter at many calls into Qt and NumPy, and would queue for it each time.
"""

import os
import sys
from contextlib import suppress
from threading import Event, Lock
from time import monotonic, sleep

from PySide6.QtCore import QAbstractEventDispatcher

from ..model.jobs import Job, Value

_TURN_SECONDS, _TURN_PATIENCE_SECONDS = 0.02, 0.2
_PATIENCE_SECONDS = 0.03  # So that work goes on even if the window never rests.
_NICENESS = 3  # Any more, and on a busy machine a thread starves while it holds the interpreter.

_turn = Lock()
_window_is_idle = Event()
_window_is_idle.set()


def watch_window() -> None:
    dispatcher = QAbstractEventDispatcher.instance()
    assert dispatcher
    dispatcher.awake.connect(_window_is_idle.clear)
    dispatcher.aboutToBlock.connect(_window_is_idle.set)


def lower_priority() -> None:
    """Lower this thread's priority, and that of any that it starts. Only Linux has one a thread.

    A batch thread does not take the core of the window, which has just woken it.
    """
    if sys.platform == "linux":
        os.nice(_NICENESS)
        with suppress(OSError):  # Some containers allow one policy alone.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def wait_for_window() -> None:
    _window_is_idle.wait(_PATIENCE_SECONDS)


def in_turns(job: Job[Value]) -> Job[Value]:
    """A job that takes turns with the others, so that few threads ever queue for the interpreter.

    It does not wait long for one, because another's chunk may be long.
    """
    while True:
        has_turn = _turn.acquire(timeout=_TURN_PATIENCE_SECONDS)
        try:
            end = monotonic() + _TURN_SECONDS
            while monotonic() < end:
                wait_for_window()
                if (progress := next(job, None)) is None:
                    return
                yield progress
        finally:
            if has_turn:
                _turn.release()
        sleep(0.0005)
