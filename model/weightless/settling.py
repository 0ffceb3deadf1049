"""When a run has settled, and on what."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..arrays import Pixels

if TYPE_CHECKING:
    from .network import Network

MAX_STEPS = 500
SHORT_LAG, LONG_LAG = 16, 48  # Drift is checked every SHORT_LAG steps, from LONG_LAG on.
MAX_DRIFT = 0.002
NOISE_CHANGE = 0.25
SAME_STATE = 0.01
MEMORY_ERROR = 0.10  # Sparse or local wiring holds a memory with up to 6% of its pixels wrong.

Kind = Literal["memory", "mixture", "noise", "unsettled"]


@dataclass(frozen=True)
class Verdict:
    """How a run ended.

    `error` is the share of pixels that differ from the `nearest` memory. `steps` is the settling
    time, or for a run that did not settle, the steps that it took.
    """

    kind: Kind
    nearest: str | None
    error: float
    steps: int

    @property
    def settled(self) -> bool:
        return self.kind in ("memory", "mixture")

    def __str__(self) -> str:
        steps = f"{self.steps} step{'s' * (self.steps != 1)}"
        nearest = f" (nearest {self.nearest}, {self.error:.1%} off)" if self.nearest else ""
        return {
            "memory": f"Settled on {self.nearest} after {steps} ({self.error:.1%} off)",
            "mixture": f"Settled on a mixture after {steps}{nearest}",
            "noise": f"Still noise after {steps}{nearest}",
            "unsettled": f"Unsettled after {steps}{nearest}",
        }[self.kind]


def judge(network: "Network", state: Pixels, steps: int, kind: Kind) -> Verdict:
    """A mixture that is within MEMORY_ERROR of a memory is that memory."""
    errors = network.errors(state)
    if not len(errors):
        return Verdict(kind, None, 1.0, steps)
    if kind == "mixture" and errors.min() < MEMORY_ERROR:
        kind = "memory"
    return Verdict(kind, network.description.names[errors.argmin()], float(errors.min()), steps)


class Settling:
    """Watches a run's states until there is a `verdict`.

    A run has settled when its state repeats at lag 2 with no coin tossed in either step. Where
    coins flicker for ever, it has settled when it has stopped drifting: it is hardly further from
    the state 48 steps ago than from the state 16 steps ago.
    """

    def __init__(self, network: "Network", start: Pixels) -> None:
        self.verdict: Verdict | None = None
        self._network = network
        self._states = [np.packbits(start)]
        self._certain_steps = 0

    def observe(self, state: Pixels, repeats: bool) -> None:
        """Take the next state. `repeats` says that no coin or glance had a part in it."""
        if self.verdict:
            return
        self._states.append(np.packbits(state))
        self._certain_steps = self._certain_steps + 1 if repeats else 0
        steps = len(self._states) - 1
        if self._certain_steps >= 2 and self._distance(-1, -3) == 0:
            self.verdict = judge(self._network, state, self._settling_time(0), "mixture")
        elif steps >= LONG_LAG and steps % SHORT_LAG == 0:
            flicker = self._distance(-1, -1 - SHORT_LAG)
            if self._distance(-1, -1 - LONG_LAG) - flicker >= MAX_DRIFT:
                return
            if self._distance(-1, -2) > NOISE_CHANGE:
                self.verdict = judge(self._network, state, steps, "noise")
            else:
                self.verdict = judge(self._network, state, self._settling_time(flicker), "mixture")
        elif steps >= MAX_STEPS:
            self.verdict = judge(self._network, state, steps, "unsettled")

    def _distance(self, one: int, other: int) -> float:
        differing = np.bitwise_count(self._states[one] ^ self._states[other]).sum()
        return int(differing) / self._network.description.neurons

    def _settling_time(self, flicker: float) -> int:
        """The first step within 1% of the end, in either phase, once flicker is allowed for."""
        return next(
            step
            for step in range(len(self._states))
            if min(self._distance(step, -1), self._distance(step, -2)) - flicker < SAME_STATE
        )
