"""Changing the dynamic layer by hand, in the thread that alone knows its state at the time."""

from collections.abc import Callable

from ....model.arrays import Pixels
from ....model.network.runs.lockstep import Lockstep


def paint_states(change: Callable[[Pixels], Pixels], runs: Lockstep) -> None:
    for each in runs.sides:
        each.set_state(change(each.run.state))


class StateSwap:
    """Undoes and redoes such a change: each call brings back the states that the last one found."""

    def __init__(self) -> None:
        self._states: list[Pixels] = []

    def __call__(self, runs: Lockstep) -> None:
        others, self._states = self._states, [each.run.state for each in runs.sides]
        for history, other in zip(runs.sides, others, strict=False):
            history.set_state(other)
