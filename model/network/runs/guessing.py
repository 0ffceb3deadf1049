"""Whether a cue singles out the memory that it recalled.

A network always ends somewhere, so its answer alone cannot say. The cue is compared with every
memory instead. Neighbouring pixels are drawn together, so evidence is counted by blocks.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import BLACK, UNDRAWN, WHITE, Array, Pixels
from ...wording import abridged

_BLOCKS = 14  # To a side: each is about two strokes wide.
_LEAST_SCORE, _SURE_SCORE = 1.2, 3.2  # Standard errors of a lead, were its blocks' signs random.
_LEAST_LEAD = 0.2  # Of the drawn pixels where two memories differ, 60% against 40%.
_LEAST_FIT = 0.33  # Cohen's kappa: 0 is chance, and 1 is a perfect fit.
_MOST_NAMED = 2


@dataclass(frozen=True)
class Guess:
    """Why a recall is a guess. `rivals` are the other memories that fit, the best first."""

    fits: Literal["several", "none", "blank"]
    rivals: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.fits != "several":
            return "the cue fits no memory" if self.fits == "none" else "nothing is drawn"
        if len(self.rivals) > _MOST_NAMED:
            return f"the cue also fits {abridged(self.rivals, _MOST_NAMED)}"
        return f"the cue also fits {' and '.join(self.rivals)}"


def guess(cue: Pixels, layers: Pixels, names: tuple[str, ...], recalled: int) -> Guess | None:
    """None if the cue fits this memory, and fits it clearly better than each of the others."""
    if (cue == UNDRAWN).all():
        return Guess("blank")
    mismatches = (layers + cue == 1).view(np.int8)
    distances = np.count_nonzero(mismatches, axis=(1, 2))
    others = np.argsort(distances, kind="stable")
    others = others[others != recalled]
    leads = mismatches[others] - mismatches[recalled]
    lead = distances[others] - distances[recalled]
    floor = 2 * cue.size / _BLOCKS**2  # So that one stroke is never enough.
    errors = np.sqrt(np.square(_block_sums(leads)).sum(axis=(1, 2)) + floor)

    # A cue that shows most of what tells two memories apart decides, however small they are.
    differences = np.count_nonzero(layers[others] != layers[recalled], axis=(1, 2))
    is_sure = (lead > _SURE_SCORE * errors) | (2 * lead > differences)
    if len(others) and is_sure.all():
        return None
    white = layers.mean()
    by_chance = white * np.sum(cue == BLACK) + (1 - white) * np.sum(cue == WHITE)
    if distances.min() > (1 - _LEAST_FIT) * by_chance:
        return Guess("none")
    telling = np.count_nonzero(leads, axis=(1, 2))
    is_behind = is_sure | ((lead > _LEAST_SCORE * errors) & (lead > _LEAST_LEAD * telling))
    rivals = tuple(names[index] for index in others[~is_behind])
    return Guess("several", rivals) if rivals else None


def is_decisive(cue: Pixels, layers: Pixels, names: tuple[str, ...]) -> bool:
    """Whether the cue singles out any memory."""
    best = int(np.count_nonzero(layers + cue == 1, axis=(1, 2)).argmin())
    return guess(cue, layers, names, best) is None


def _block_sums(layers: Array) -> Array:
    for axis in (2, 1):
        side = layers.shape[axis]
        layers = np.add.reduceat(layers, np.arange(0, side, -(-side // _BLOCKS)), axis, np.int64)
    return layers
