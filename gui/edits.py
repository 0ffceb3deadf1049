"""An undoable change from one value to another."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QUndoCommand


class Edit(QUndoCommand):
    """Edits in a row that share a `gesture`, such as the moves of one stroke, undo as one."""

    def __init__(
        self, text: str, apply: Callable[[Any], None], old: Any, new: Any, gesture: object = None
    ) -> None:
        super().__init__(text)
        self._apply, self._old, self._new, self._gesture = apply, old, new, gesture

    def redo(self) -> None:
        self._apply(self._new)

    def undo(self) -> None:
        self._apply(self._old)

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Edit) or other._gesture != self._gesture:
            return False
        self._new = other._new
        return True
