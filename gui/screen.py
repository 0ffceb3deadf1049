"""Connecting to the screen. Where Qt cannot, it aborts the process, and advises reinstalling."""

import os
import sys
from collections.abc import Callable
from typing import NoReturn

from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication


def connect_to_display(give_up: Callable[[str], NoReturn]) -> QApplication:
    """`give_up` is told the cause of a failure, and must end the process before Qt does."""
    said: list[str] = []

    def record(kind: QtMsgType, _context: object, message: str) -> None:
        said.append(message)
        if kind == QtMsgType.QtFatalMsg:
            give_up(_cause(said))

    qInstallMessageHandler(record)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    for message in said:
        print(message, file=sys.stderr)
    return application


def _cause(said: list[str]) -> str:
    """Qt blames libxcb-cursor whenever X11 fails, so that is believed last."""
    text = " ".join(said)
    if "xcb" in text and not os.environ.get("DISPLAY"):
        return "there is no display"
    if "could not connect to display" in text:
        return f"there is no display at {os.environ.get('DISPLAY')}"
    if "xcb-cursor" in text:
        return (
            "Qt lacks a library for X11, most often libxcb-cursor "
            "(install libxcb-cursor0 on Debian or Ubuntu, or xcb-util-cursor on Fedora)"
        )
    return said[0].strip().rstrip(".")
