"""Choosing where a picture goes as a cue."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import BLACK, Pixels
from ..errors import InputError
from .aligning import Match, align, correlation_in_place
from .ink import bounds
from .picture import Picture
from .placing import PLACES, Place, Placement

_FEW_STROKES = 4  # Their length, in widths of the drawing.
_SAME_PICTURE = 0.97  # A correlation that only another copy of the picture reaches.
_CLOSE = 0.8  # Stray strokes reach about 0.7 somewhere on some photograph.
_CLOSE_DRAWING = 0.7
_WELL_PLACED = 0.6  # Of the best correlation anywhere.


@dataclass(frozen=True, eq=False)
class Target:
    """A memory, as a cue is aligned to it."""

    name: str
    placement: Placement
    layer: Pixels


def choose_placement(whole: Placement, targets: Sequence[Target], place: Place) -> Placement:
    """`whole` is the cue with all of it in view, and the network's share of white."""
    if place not in PLACES:
        raise InputError(f"place must be one of {', '.join(PLACES)}, not {place!r}")
    if place != "auto":
        return whole.filling() if place == "fill" else whole
    picture = whole.picture
    if own := _own_placement(whole, targets):
        return own
    if picture.shape == whole.shape:
        return whole
    unaligned = _as_traced(whole, targets)
    if np.mean(picture.channels[..., 1] > 127) < 0.5:
        return unaligned
    memories = [target.placement for target in targets]
    match = align(picture, memories)
    if match is None or (picture.ink and not _is_worth_moving(unaligned, match, memories)):
        return unaligned
    target = targets[match.index]
    share = (target.placement if match.correlation > _SAME_PICTURE else whole).white_share
    return Placement(picture, whole.shape, match.box, share, target.name, match.correlation)


def _own_placement(whole: Placement, targets: Sequence[Target]) -> Placement | None:
    """A memory's own picture goes where the memory does, even if only its pixels were kept."""
    for target in targets:
        if target.placement.picture == whole.picture:
            return replace(target.placement, aligned_to=target.name, correlation=1.0)
    filling = whole.filling()
    for share in dict.fromkeys(target.placement.white_share for target in targets):
        white = replace(filling, white_share=share).layer() != BLACK
        for target in targets:
            if np.array_equal(white, target.layer):
                return replace(filling, white_share=share, aligned_to=target.name, correlation=1.0)
    return None


def _as_traced(whole: Placement, targets: Sequence[Target]) -> Placement:
    """Strokes on a sheet of a memory's own size were traced over it, and so share its crop."""
    boxes = [t.placement.box for t in targets if t.placement.picture.shape == whole.picture.shape]
    return replace(whole, box=max(boxes, key=boxes.count)) if boxes else whole


def _is_worth_moving(drawing: Placement, match: Match, memories: Sequence[Placement]) -> bool:
    """Strokes can be fitted fairly well to anything, so where they were drawn counts for more."""
    is_simple = _is_few_strokes(memories[match.index].picture, slack=2.5)
    if match.correlation * match.coverage >= (_CLOSE_DRAWING if is_simple else _CLOSE):
        return True
    if _is_few_strokes(drawing.picture):
        return False
    return correlation_in_place(drawing, memories) < _WELL_PLACED * match.correlation


def _is_few_strokes(picture: Picture, slack: float = 1) -> bool:
    if picture.ink is None or not (mask := picture.ink.mask).any():
        return picture.ink is not None
    left, top, right, bottom = bounds(mask)
    edges = np.count_nonzero(np.diff(mask, axis=0)) + np.count_nonzero(np.diff(mask, axis=1))
    length = edges * np.pi / 8  # A line of any slope crosses 4/π of the grid, with both its edges.
    return bool(length < slack * _FEW_STROKES * max(right - left, bottom - top))
