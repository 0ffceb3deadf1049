"""Writing a file, with a question where the commands would need --force."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from ...model.files.destinations import NeedsForce
from ..analysis import wait_for
from .dialogs import ask, complain

Written = TypeVar("Written")

_PICTURES = ".png", ".gif", ".mp4"


def write_or_ask(owner: QWidget, write: Callable[[bool], Written]) -> list[Written]:
    """Call `write(force)`, and give its result in a list that is empty if nothing was written.

    The user's own picture is never replaced, since it may be one that the lab was made from.
    """

    def attempt(force: bool) -> list[Written] | NeedsForce:
        try:
            return [write(force)]
        except NeedsForce as refusal:
            return refusal

    outcome = wait_for(owner, lambda: attempt(False))
    if isinstance(outcome, NeedsForce):
        cause = f"{outcome.path.name} {outcome.reason}."
        if outcome.path.suffix.lower() in _PICTURES:
            complain(owner, f"{cause} Choose another name, so that it is kept.")
        elif ask(owner, f"{cause} Replace it?", "Keep it", "Replace it", escape=0) == "Replace it":
            outcome = wait_for(owner, lambda: attempt(True))
    return outcome if isinstance(outcome, list) else []
