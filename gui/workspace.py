"""What the window asks of each of its workspaces."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QWidget

from ..model.files.labs.saved_lab import Snapshot


class SavedPart(QWidget):
    """A workspace or a panel. What it snapshots is saved in lab files, under its `name`.

    Emit `edited` when the user changes something that they would want saved.
    """

    name = ""
    title = ""
    edited = Signal()

    def snapshot(self) -> Snapshot:
        """JSON values and NumPy arrays. They are written in the background, so must not change."""
        return {}

    def restore(self, snapshot: Snapshot) -> None:
        """Take up a snapshot; an empty one means the defaults. Raise if it is damaged."""


class Workspace(SavedPart):
    """`status` is for the status bar, and `wanted` brings the workspace to the front."""

    status = Signal(str)
    wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.undo_stack = QUndoStack(self, undoLimit=100)

    @property
    def parts(self) -> list[SavedPart]:
        """All that a lab file keeps of it."""
        return [self]

    def drop(self, paths: list[Path]) -> None:
        """Take files or folders that were dropped on the window."""
