"""How a run ended, on which memory, and whether that was a guess."""

from dataclasses import dataclass, field
from itertools import combinations, product
from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Floats, Pixels
from ...result import Result
from ...wording import counted
from .guessing import Guess, guess, is_decisive

MEMORY_ERROR = 0.10  # Sparse or local wiring holds a memory with up to 6% of its pixels wrong.

Kind = Literal["memory", "mixture", "noise", "unsettled"]

_CANDIDATES = 6  # A mixture is looked for among the memories that a state is most like or unlike.
_SIGNS = np.array(list(product((0, 0xFF), repeat=3)), np.uint8)[:, :, None]


class Spurious(NamedTuple):
    """A state that a sum of votes holds though it was never taught.

    It is a memory's inverse, or a mixture: at each pixel, the majority of three memories, any of
    which may be inverted. `name` is like "inverted Curie", or "Curie + Obama − Einstein".
    """

    kind: Literal["inverted", "mixture"]
    name: str


@dataclass(frozen=True)
class Verdict(Result):
    """How a run ended.

    `error` is the share of pixels that differ from the `nearest` memory. `steps` is the settling
    time, or for a run that did not settle, the steps that it took. `guess` is None unless the cue
    does not single out the memory that was recalled. `spurious` may name a mixture.

    Examples
    --------
    >>> from iconlab.model import Network
    >>> network = Network("1a", size=32)
    >>> verdict = network.start(state=network.memories[1]).settle()
    >>> verdict.kind, verdict.nearest
    ('memory', 'curie')
    """

    kind: Kind
    nearest: str | None
    error: float
    steps: int
    guess: Guess | None = None
    spurious: Spurious | None = field(default=None, compare=False)

    @property
    def settled(self) -> bool:
        return self.kind in ("memory", "mixture")

    def __str__(self) -> str:
        steps = counted(self.steps, "step")
        nearest = f" (nearest {self.nearest}, {self.error:.1%} off)" if self.nearest else ""
        name = f"{self.nearest}, a guess," if self.guess else self.nearest
        other = self.spurious.name if self.spurious else "a mixture"
        text = {
            "memory": f"Settled on {name} after {steps} ({self.error:.1%} off)",
            "mixture": f"Settled on {other} after {steps}{nearest}",
            "noise": f"Still noise after {steps}{nearest}",
            "unsettled": f"Unsettled after {steps}{nearest}",
        }[self.kind]
        return f"{text}: {self.guess}" if self.guess else text


@dataclass(frozen=True, eq=False)
class Memories:
    """A network's memories, which states are judged against, as (memories, rows, columns).

    `vote` says whether the network's rule adds up their votes.
    """

    names: tuple[str, ...]
    layers: Pixels
    vote: bool = False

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
        guessed = None
        if cue is not None and kind in ("memory", "mixture"):
            guessed = guess(cue, self.layers, self.names, nearest)
            if kind == "mixture" and is_decisive(cue, self.layers, self.names):
                guessed = None  # The network has failed, and not the cue.
        spurious = self.spurious(pixels) if kind == "mixture" else None
        return Verdict(kind, self.names[nearest], float(errors[nearest]), steps, guessed, spurious)

    def spurious(self, pixels: Pixels) -> Spurious | None:
        """What a state that is no memory is, to within MEMORY_ERROR."""
        if not self.vote:
            return None
        errors = self.errors(pixels)
        if 1 - errors.max() < MEMORY_ERROR:
            return Spurious("inverted", f"inverted {self.names[errors.argmax()]}")
        likely = np.sort(np.argsort(-abs(errors - 0.5), kind="stable")[:_CANDIDATES]).tolist()
        wrong = {index: np.packbits(self.layers[index] != pixels) for index in likely}
        inside = np.packbits(np.ones(pixels.size, bool))
        least, best = MEMORY_ERROR * pixels.size, None
        for three in combinations(likely, 3):
            a, b, c = (np.array([wrong[index] for index in three]) ^ _SIGNS).swapaxes(0, 1)
            outvoted = np.bitwise_count((a & b | a & c | b & c) & inside).sum(axis=1)
            if outvoted.min() < least:
                least, signs = outvoted.min(), _SIGNS[outvoted.argmin(), :, 0].tolist()
                terms = (
                    f"{'+−'[bool(s)]} {self.names[i]}"
                    for s, i in sorted(zip(signs, three, strict=True))
                )
                best = Spurious("mixture", " ".join(terms).removeprefix("+ "))
        return best
