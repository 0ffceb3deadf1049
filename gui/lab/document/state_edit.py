"""An undoable change to the running state."""

from collections.abc import Callable

from PySide6.QtGui import QUndoCommand

from ....model.arrays import Pixels
from .recordings import Recordings
from .simulation import Act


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
        self._states: list[Pixels] = []

    def swap(self, recordings: Recordings) -> None:
        others, self._states = self._states, [each.run.state for each in recordings.sides]
        for recording, other in zip(recordings.sides, others, strict=False):
            recording.set_state(other)
