"""Colours laid over the dynamic layer, a neuron at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor, QImage

from ....model.arrays import Array
from ....model.jobs import Job, Progress, at_once, stage
from ....model.network.inspection import NO_MEMORY, contradictions, iter_best_memories
from ....model.plots.charts import colour
from ...widgets.pixels import indexed_image
from ...widgets.theme import MARK
from ..document.simulation import View

_CLEAR = QColor(0, 0, 0, 0)
_MOST_TINTS = 255


@dataclass(frozen=True, eq=False)
class Overlay:
    """`legend` is a short line, shown under the layers. Any thread may make one."""

    image: QImage
    legend: str


@dataclass(frozen=True)
class OverlayKind:
    """`make` is called in the background, for each new frame."""

    name: str
    tip: str
    make: Callable[[View], Job[Overlay]]


def _tint(name: str, alpha: int) -> QColor:
    tint = QColor(name)
    tint.setAlpha(alpha)
    return tint


def marked(mask: Array, legend: str) -> Overlay:
    return Overlay(indexed_image(mask, [_CLEAR, _tint(MARK, 220)]), legend)


def graded(shares: Array, legend: str) -> Overlay:
    """Shares from 0 (clear) to 1 (full colour)."""
    levels = np.rint(255 * np.clip(shares, 0, 1))
    return Overlay(indexed_image(levels, [_tint(MARK, n * 9 // 10) for n in range(256)]), legend)


def coloured(indices: Array, legend: str) -> Overlay:
    """The palette's colour for each index, and none where it is negative."""
    tints = (_tint(colour(index), 170) for index in range(min(indices.max() + 1, _MOST_TINTS)))
    codes = np.where(indices < 0, 0, 1 + indices % _MOST_TINTS)
    return Overlay(indexed_image(codes, [_CLEAR, *tints]), legend)


def _tosses(view: View) -> Overlay:
    tossed = view.frame.tossed
    return marked(tossed, f"Pink: the {tossed.sum():,} neurons that tossed a coin in this step")


def _contradictions(view: View) -> Overlay:
    found = contradictions(view.network)
    return marked(found, f"Pink: the {found.sum():,} neurons that deleted a contradicted pattern")


def _best_memories(view: View) -> Job[Overlay]:
    frame = view.frame
    best = yield from stage(iter_best_memories(view.network, frame.state, frame.image), 0, 1)
    ties = np.count_nonzero(best == NO_MEMORY)
    yield Progress(1, 1, coloured(best, f"Each neuron's best-matching memory; {ties:,} have none"))


OVERLAYS = (
    OverlayKind(
        "Coin tosses",
        "The neurons that could not choose",
        lambda view: at_once(lambda: _tosses(view)),
    ),
    OverlayKind(
        "Contradictions",
        "The neurons that were taught both colours for one pattern",
        lambda view: at_once(lambda: _contradictions(view)),
    ),
    OverlayKind("Best memory", "The memory that each neuron's inputs match best", _best_memories),
)
