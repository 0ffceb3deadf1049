"""What can be laid over the dynamic layer, a neuron at a time: a colour for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from ..arrays import Array
from ..jobs import Job, Progress, stage
from ..plots.charts import palette_colour
from .inspection import NO_MEMORY, contradictions, iter_best_memories
from .network import Network
from .runs.history import Frame

OverlayName = Literal["tosses", "contradictions", "best-memory"]
PINK = "#FF2E93"  # Unlike any memory's colour, and plain on black and white.
_CLEAR = "#000000", 0
_MOST_COLOURS = 255


@dataclass(frozen=True, eq=False)
class Overlay:
    """Each neuron's code picks one of the `colours`: a colour, and its opacity of 255."""

    codes: Array
    colours: Sequence[tuple[str, int]]
    legend: str

    @classmethod
    def marked(cls, mask: Array, legend: str) -> Self:
        return cls(mask.astype(np.uint8), [_CLEAR, (PINK, 220)], legend)

    @classmethod
    def graded(cls, shares: Array, legend: str) -> Self:
        """Shares from 0 (clear) to 1 (full colour)."""
        levels = np.rint(255 * np.clip(np.nan_to_num(shares), 0, 1)).astype(np.uint8)
        return cls(levels, [(PINK, level * 9 // 10) for level in range(256)], legend)


def cut_colour(index: int) -> str:
    return palette_colour(5 + index)  # Past the colours of the first memories.


def _pink(mask: Array, clause: str) -> Job[Overlay]:
    yield Progress(1, 1, Overlay.marked(mask, f"Pink: the {mask.sum():,} neurons that {clause}"))


def _tosses(_network: Network, frame: Frame) -> Job[Overlay]:
    yield from _pink(frame.tossed, "tossed a coin in this step")


def _contradictions(network: Network, _frame: Frame) -> Job[Overlay]:
    yield from _pink(contradictions(network), "deleted a contradicted pattern")


def _best_memories(network: Network, frame: Frame) -> Job[Overlay]:
    best = yield from stage(iter_best_memories(network, frame.state, frame.image), 0, 1)
    codes = np.where(best == NO_MEMORY, 0, 1 + best % _MOST_COLOURS)
    legend = f"Each neuron's best-matching memory; {np.count_nonzero(codes == 0):,} have none"
    colours = [(palette_colour(index), 170) for index in range(codes.max())]
    yield Progress(1, 1, Overlay(codes, [_CLEAR, *colours], legend))


OVERLAYS: dict[OverlayName, Callable[[Network, Frame], Job[Overlay]]] = {
    "tosses": _tosses,
    "contradictions": _contradictions,
    "best-memory": _best_memories,
}
