"""When a run has settled. The tests take numbers or arrays, so that batches of runs share them."""

from typing import Any

import numpy as np

from ..state import State
from .verdict import Kind, Memories, Verdict

MAX_STEPS = 500
SHORT_LAG, LONG_LAG = 16, 48
SAME_STATE = 0.01
RECALLED = 0.02
_MAX_DRIFT = 0.002
_NOISE_CHANGE = 0.25
_RECALL_LAG = 3


def checks_drift(step: int) -> bool:
    return step >= LONG_LAG and step % SHORT_LAG == 0


def is_steady(flicker: Any, far: Any) -> Any:
    """From the shares of pixels that have changed since SHORT_LAG and LONG_LAG steps ago."""
    return far - flicker < _MAX_DRIFT


def is_noise(change: Any) -> Any:
    """From the share of pixels that the last step changed."""
    return change > _NOISE_CHANGE


def has_arrived(distance: Any, flicker: Any) -> Any:
    """Whether a state this far from the end is as good as there."""
    return distance - flicker < SAME_STATE


class Settling:
    """Watches a run's states until there is a `verdict`.

    A run has settled when it `alternates`: its state repeats at lag 2, with no coin tossed in
    either step. Where coins flicker for ever, it has settled when it has stopped drifting: it is
    hardly further from the state 48 steps ago than from the state 16 steps ago.

    A run that a user waits for ends sooner, once it has recalled: it has stayed at one distance
    from a memory, within 2%, for three steps. `for_census` leaves that out, and the cue too.
    """

    def __init__(self, memories: Memories, start: State, for_census: bool = False) -> None:
        self.verdict: Verdict | None = None
        self.alternates = False
        self._memories, self._for_census = memories, for_census
        self._neurons, self._states = start.pixels.size, [np.packbits(start.pixels)]
        self._errors: list[float] = []
        self._certain_steps = self._earliest_arrival = 0

    def observe(self, state: State) -> None:
        """Take the state after the next step."""
        if self.verdict:
            return
        assert state.last, "it follows a step"
        self._states.append(np.packbits(state.pixels))
        self._certain_steps = self._certain_steps + 1 if state.last.repeats else 0
        self.alternates = self._certain_steps >= 2 and self._distance(-1, -3) == 0
        steps = len(self._states) - 1
        if state.last.glanced and not self._for_census:
            self._earliest_arrival = steps  # A glance wipes whatever was held before it.
        if self.alternates:
            self._end(state, "mixture", self._settling_time(0))
        elif not self._for_census and self._has_recalled(state):
            self._end(state, "mixture", self._settling_time(self._distance(-1, -3)))
        elif checks_drift(steps):
            flicker = self._distance(-1, -1 - SHORT_LAG)
            if not is_steady(flicker, self._distance(-1, -1 - LONG_LAG)):
                return
            if is_noise(self._distance(-1, -2)):
                self._end(state, "noise", steps)
            else:
                self._end(state, "mixture", self._settling_time(flicker))
        elif steps >= MAX_STEPS:
            self._end(state, "unsettled", steps)

    def _has_recalled(self, state: State) -> bool:
        is_moving = self._distance(-1, -2) > 2 * RECALLED or not self._memories.names
        error = 1.0 if is_moving else self._memories.errors(state.pixels).min()
        self._errors = [*self._errors[1 - _RECALL_LAG :], error] if error < RECALLED else []
        return len(self._errors) == _RECALL_LAG and bool(np.ptp(self._errors) < _MAX_DRIFT)

    def _end(self, state: State, kind: Kind, steps: int) -> None:
        cue = None if self._for_census else state.cue
        self.verdict = self._memories.verdict(state.pixels, steps, kind, cue)

    def _distance(self, one: int, other: int) -> float:
        differing = np.bitwise_count(self._states[one] ^ self._states[other]).sum()
        return int(differing) / self._neurons

    def _settling_time(self, flicker: float) -> int:
        """The first step within 1% of the end, in either phase, once flicker is allowed for."""
        return next(
            step
            for step in range(self._earliest_arrival, len(self._states))
            if has_arrived(min(self._distance(step, -1), self._distance(step, -2)), flicker)
        )
