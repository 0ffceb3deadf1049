"""How a run ended, on which memory, and whether that was a guess."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Floats, Pixels
from .guessing import Guess, guess

MEMORY_ERROR = 0.10  # Sparse or local wiring holds a memory with up to 6% of its pixels wrong.

Kind = Literal["memory", "mixture", "noise", "unsettled"]


@dataclass(frozen=True)
class Verdict:
    """How a run ended.

    `error` is the share of pixels that differ from the `nearest` memory. `steps` is the settling
    time, or for a run that did not settle, the steps that it took. `guess` is None unless the cue
    does not single out the memory that was recalled.
    """

    kind: Kind
    nearest: str | None
    error: float
    steps: int
    guess: Guess | None = None

    @property
    def settled(self) -> bool:
        return self.kind in ("memory", "mixture")

    def __str__(self) -> str:
        steps = f"{self.steps} step{'s' * (self.steps != 1)}"
        nearest = f" (nearest {self.nearest}, {self.error:.1%} off)" if self.nearest else ""
        name = f"{self.nearest}, a guess," if self.guess else self.nearest
        text = {
            "memory": f"Settled on {name} after {steps} ({self.error:.1%} off)",
            "mixture": f"Settled on a mixture after {steps}{nearest}",
            "noise": f"Still noise after {steps}{nearest}",
            "unsettled": f"Unsettled after {steps}{nearest}",
        }[self.kind]
        return f"{text}: {self.guess}" if self.guess else text


@dataclass(frozen=True, eq=False)
class Memories:
    """A network's memories, which states are judged against, as (memories, rows, columns)."""

    names: tuple[str, ...]
    layers: Pixels

    def errors(self, pixels: Pixels) -> Floats:
        """For each memory, the share of pixels that differ from it."""
        return np.array([np.count_nonzero(layer != pixels) for layer in self.layers]) / pixels.size

    def verdict(self, pixels: Pixels, steps: int, kind: Kind, cue: Pixels | None) -> Verdict:
        """A mixture that is within MEMORY_ERROR of a memory is that memory."""
        errors = self.errors(pixels)
        if not len(errors):
            return Verdict(kind, None, 1.0, steps)
        nearest = int(errors.argmin())
        if kind == "mixture" and errors[nearest] < MEMORY_ERROR:
            kind = "memory"
        doubt = None
        if cue is not None and kind in ("memory", "mixture"):
            doubt = guess(cue, self.layers, self.names, nearest)
        return Verdict(kind, self.names[nearest], float(errors[nearest]), steps, doubt)
