"""The window goes first: between chunks of their work, other threads wait while it is busy.

It gives up the interpreter at many calls into Qt and NumPy, and would queue for it each time.
"""

import os
import sys
from threading import Event

from PySide6.QtCore import QAbstractEventDispatcher

_PATIENCE_SECONDS = 0.03  # So that work goes on even if the window never rests.
_NICENESS = 10

_window_is_idle = Event()
_window_is_idle.set()


def watch_window() -> None:
    dispatcher = QAbstractEventDispatcher.instance()
    assert dispatcher
    dispatcher.awake.connect(_window_is_idle.clear)
    dispatcher.aboutToBlock.connect(_window_is_idle.set)


def yield_cores() -> None:
    """Lower this thread's priority, and that of any that it starts. Only Linux has one a thread."""
    if sys.platform == "linux":
        os.nice(_NICENESS)


def give_way() -> None:
    _window_is_idle.wait(_PATIENCE_SECONDS)
