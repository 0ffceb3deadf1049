"""Making cues: parts of memories, noise, brush strokes and placed pictures.

Each function returns a new layer. Positions are (x, y) in pixels, with the first pixel's centre
at (0.5, 0.5).
"""

import numpy as np
from PIL import Image

from ..arguments import Like
from ..arrays import UNDRAWN, Array, Pixels, shape_of
from ..errors import InputError
from ..kernels.hashing import Stream, random_words
from ..pictures.cues import Target, choose_placement
from ..pictures.picture import Picture, Shape
from ..pictures.placing import Place, Placement, Point
from .description import PARTS, Description, Region


def blank(shape: Shape) -> Pixels:
    return np.full(shape, UNDRAWN, np.uint8)


def overlaid(below: Pixels, above: Pixels) -> Pixels:
    """`above` wherever it is drawn."""
    return np.where(above == UNDRAWN, below, above)


def part(pixels: Like[Pixels], region: Region | str) -> Pixels:
    """A region of a layer, or a named part such as "left half", with the rest undrawn.

    Examples
    --------
    >>> from iconlab.model import part
    >>> part([[0, 1], [1, 0]], "top half").tolist()
    [[0, 1], [2, 2]]
    """
    if isinstance(region, str):
        if region not in PARTS:
            raise InputError(f"there is no part {region!r}; choose from {', '.join(PARTS)}")
        region = PARTS[region]
    return np.where(region.mask(shape_of(pixels)), pixels, np.uint8(UNDRAWN))


def with_noise(pixels: Like[Pixels], share: float, seed: int = 1) -> Pixels:
    """Toss a coin for each pixel with probability `share`; about half of those will change.

    Examples
    --------
    >>> from iconlab.model import with_noise
    >>> with_noise([[0, 1], [1, 0]], 0).tolist()
    [[0, 1], [1, 0]]
    """
    if not 0 <= share <= 1:
        raise InputError(f"a noise level must be from 0 to 1, not {share}")
    words = random_words(seed, Stream.NOISE.value, 0, pixels.size).reshape(pixels.shape)
    return np.where((words >> 11) < share * 2**53, (words & 1).astype(np.uint8), pixels)


def cues_of(
    memories: Pixels, region: Region | str = "whole", noise: float = 0.0, seed: int = 1
) -> Pixels:
    """A part of each of several layers, each under its own noise."""
    noisy = (with_noise(memory, noise, seed ^ index) for index, memory in enumerate(memories))
    return np.array([part(layer, region) for layer in noisy])


def stroke(shape: Shape, start: Point, end: Point, width: float) -> Array:
    """The pixels that a round brush covers along a straight line, as a mask."""
    # Snapped so that a brush of whole width covers that many pixels wherever it is put down.
    offset = 0.5 * (round(width) % 2)
    a, b = (np.floor(np.array(point) + 0.5 - offset) + offset for point in (start, end))
    low = np.clip(np.minimum(a, b) - width, 0, shape[::-1]).astype(int)
    high = np.clip(np.maximum(a, b) + width + 1, 0, shape[::-1]).astype(int)
    rows, columns = np.ogrid[low[1] : high[1], low[0] : high[0]]
    x, y, (dx, dy) = columns + 0.5 - a[0], rows + 0.5 - a[1], b - a
    along = np.clip((x * dx + y * dy) / max(dx * dx + dy * dy, 1), 0, 1)
    mask = np.zeros(shape, bool)
    mask[rows, columns] = np.hypot(x - along * dx, y - along * dy) <= width / 2
    return mask


def placed(
    picture: Like[Picture],
    shape: Shape,
    centre: Point | None = None,
    scale: float = 1.0,
    white_is_undrawn: bool = False,
) -> Pixels:
    """A picture on an undrawn layer. At scale 1 it just fits; it is never stretched.

    Examples
    --------
    >>> from iconlab.model import UNDRAWN, faces, placed
    >>> corner = placed(faces()[0], (32, 32), centre=(8, 8), scale=0.5)
    >>> bool((corner[20:] == UNDRAWN).all())
    True
    """
    if not 0 < scale < np.inf:
        raise InputError(f"scale: must be above 0 and finite, not {scale}")
    if not np.isfinite(centre or 0).all():
        raise InputError(f"centre: must be finite, not {centre}")
    return Placement.whole(picture, shape).moved(centre, scale).layer(white_is_undrawn)


def placement_for(picture: Picture, description: Description, place: Place = "auto") -> Placement:
    """Where a picture goes as a cue to this network."""
    size, share = description.size, description.white_share
    targets = []
    for memory in description.memories:
        box = memory.crop.box(memory.picture.shape, size)
        placement = Placement(memory.picture, size, box, memory.white_share or share)
        targets.append(Target(memory.name, placement, description.layer(memory)))
    return choose_placement(Placement.whole(picture, size, share), targets, place)


def as_cue(
    picture: Like[Picture],
    network: Like[Description],
    place: Place = "auto",
    white_is_undrawn: bool = False,
) -> Pixels:
    """A picture as a layer of this network, to give as its `image` or its starting state.

    An array is a layer (0 black, 1 white, 2 undrawn), or grey, RGB or RGBA levels. `place` is
    "auto" to align a whole picture to the memories, "fill" to crop it as a new memory is cropped,
    or "whole" to show all of it.

    Examples
    --------
    >>> from iconlab.model import Description, as_cue
    >>> as_cue([[0, 1], [1, 0]], Description(size=32)).shape
    (32, 32)
    """
    return placement_for(picture, network, place).layer(white_is_undrawn)


def rescaled(pixels: Pixels, shape: Shape) -> Pixels:
    return np.array(Image.fromarray(pixels).resize(shape[::-1], Image.Resampling.NEAREST))
