"""The Lab's undoable edits."""

from collections.abc import Callable

from PySide6.QtGui import QUndoCommand

from ...model.arrays import Pixels
from ...model.weightless.recording import Recording
from ...model.weightless.setup import Setup
from .simulation import Act


class SetupEdit(QUndoCommand):
    """Edits in a row that share a `gesture`, such as the moves of one stroke, undo as one."""

    def __init__(
        self, text: str, apply: Callable[[Setup], None], old: Setup, new: Setup, gesture: object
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
        if not isinstance(other, SetupEdit) or other._gesture != self._gesture:
            return False
        self._new = other._new
        return True


class StateEdit(QUndoCommand):
    """Pushed just before the state is changed by hand. Undo and redo each swap it back."""

    def __init__(self, text: str, act: Callable[[Act], None]) -> None:
        super().__init__(text)
        self._act, self._other = act, _OtherState()

    def redo(self) -> None:
        self._act(self._other.swap)

    def undo(self) -> None:
        self._act(self._other.swap)


class _OtherState:
    """Used in the simulation's thread, which alone knows the state at the time."""

    def __init__(self) -> None:
        self._state: Pixels | None = None

    def swap(self, recording: Recording) -> None:
        other, self._state = self._state, recording.run.state
        if other is not None:
            recording.set_state(other)
