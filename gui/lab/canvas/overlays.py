"""Colours laid over the dynamic layer, a neuron at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QColor

from ....model.arrays import Array
from ....model.jobs import Job, Progress, stage
from ....model.network import overlays
from ....model.network.overlays import OverlayName, Tints
from ...widgets.pixels import indexed_image
from ..document.simulation import View


class Overlay:
    """`legend` is a short line, shown under the layers. Any thread may make one."""

    def __init__(self, tints: Tints) -> None:
        self.tints, self.legend = tints, tints.legend
        self.image = indexed_image(tints.codes, [_ink(*each) for each in tints.inks])


@dataclass(frozen=True)
class OverlayKind:
    """`make` is called in the background, for each new frame."""

    name: str
    tip: str
    make: Callable[[View], Job[Overlay]]


def marked(mask: Array, legend: str) -> Overlay:
    return Overlay(Tints.marked(mask, legend))


def graded(shares: Array, legend: str) -> Overlay:
    return Overlay(Tints.graded(shares, legend))


def _ink(name: str, alpha: int) -> QColor:
    ink = QColor(name)
    ink.setAlpha(alpha)
    return ink


def _made(name: OverlayName, view: View) -> Job[Overlay]:
    tints = yield from stage(overlays.OVERLAYS[name](view.network, view.frame), 0, 1)
    yield Progress(1, 1, Overlay(tints))


OVERLAYS = (
    OverlayKind("Coin tosses", "The neurons that could not choose", partial(_made, "tosses")),
    OverlayKind(
        "Contradictions",
        "The neurons that were taught both colours for one pattern",
        partial(_made, "contradictions"),
    ),
    OverlayKind(
        "Best memory",
        "The memory that each neuron's inputs match best",
        partial(_made, "best-memory"),
    ),
)
