"""What can be laid over the dynamic layer, a neuron at a time, in the window and in exports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Array
from ..jobs import Job, Progress, stage
from ..plots.charts import PALETTE
from .inspection import NO_MEMORY, contradictions, iter_best_memories
from .network import Network
from .runs.recording import Frame

OverlayName = Literal["tosses", "contradictions", "best-memory"]
PINK = "#FF2E93"  # Unlike any memory's colour, and plain on black and white.


@dataclass(frozen=True, eq=False)
class Tints:
    """`codes` is 0 where a neuron is left clear, and otherwise counts `colours` from 1."""

    codes: Array
    colours: Sequence[str]
    opacity: int  # Of 255.
    legend: str


def _pink(mask: Array, deed: str) -> Job[Tints]:
    legend = f"Pink: the {mask.sum():,} neurons that {deed}"
    yield Progress(1, 1, Tints(mask.astype(np.uint8), [PINK], 220, legend))


def _tosses(_network: Network, frame: Frame) -> Job[Tints]:
    yield from _pink(frame.tossed, "tossed a coin in this step")


def _contradictions(network: Network, _frame: Frame) -> Job[Tints]:
    yield from _pink(contradictions(network), "deleted a contradicted pattern")


def _best_memories(network: Network, frame: Frame) -> Job[Tints]:
    best = yield from stage(iter_best_memories(network, frame.state, frame.image), 0, 1)
    codes = np.where(best == NO_MEMORY, 0, 1 + best % len(PALETTE))
    legend = f"Each neuron's best-matching memory; {np.count_nonzero(codes == 0):,} have none"
    yield Progress(1, 1, Tints(codes, PALETTE, 170, legend))


OVERLAYS: dict[OverlayName, Callable[[Network, Frame], Job[Tints]]] = {
    "tosses": _tosses,
    "contradictions": _contradictions,
    "best-memory": _best_memories,
}
