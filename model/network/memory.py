"""A memory: a named picture, with the crop and threshold that fit it to a layer."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, InstanceOf

from ..arguments import checked, converter_for
from ..arrays import BLACK, UNDRAWN, WHITE, Array, Layer, Pixels
from ..errors import InputError, naming
from ..kernels.hashing import Stream, random_pixels
from ..pictures.ink import bounds
from ..pictures.picture import Box, Picture, Shape
from ..pictures.placing import crop_box
from ..result import Result
from ..settings import Settings

MAX_MEMORIES = 256
_USUAL_LAYER = 98, 98
_RENDERED_FROM = {"picture", "crop", "white_share"}


class Crop(Settings):
    """The part of a picture that a memory shows, which `zoom` makes smaller.

    `x` and `y` slide the crop from one edge of the picture (0) to the other (1).

    Examples
    --------
    >>> from iconlab.model import Crop, faces
    >>> closer = faces()[0].but(crop=Crop(y=0.3, zoom=2))
    >>> closer.pixels((32, 32)).shape
    (32, 32)
    """

    x: float = Field(default=0.5, ge=0, le=1)
    y: float = Field(default=0.5, ge=0, le=1)
    zoom: float = Field(default=1.0, ge=1, le=16)

    def box(self, picture: Shape, layer: Shape) -> Box:
        """Left, top, right and bottom in the picture, with the layer's proportions."""
        return crop_box(picture, layer, self.x, self.y, self.zoom)


class Memory(Result, Settings):
    """A named picture that a network is taught. `pixels` gives it as a layer of any shape.

    `white_share` overrides the threshold; a drawing ignores it.

    `saved` holds the pixels that a lab file was saved with, where this machine's libraries would
    resize or blur the picture differently. They hold while the network has `saved_white_share`.

    Examples
    --------
    >>> from iconlab.model import Memory
    >>> Memory.of_layer("bar", [[0, 0], [1, 1]]).pixels((2, 2)).tolist()
    [[0, 0], [1, 1]]
    """

    name: str = Field(min_length=1)
    picture: Annotated[InstanceOf[Picture], Field(repr=False)]
    crop: Crop = Crop()
    white_share: float | None = Field(default=None, gt=0, lt=1)
    saved: Annotated[InstanceOf[Picture] | None, Field(repr=False)] = None
    saved_white_share: float | None = Field(default=None, repr=False)

    @classmethod
    def of_layer(cls, name: str, pixels: Layer) -> "Memory":
        """A memory of exactly these pixels: 0 is black, 1 is white."""
        layer = np.minimum(checked_layer(pixels, name), WHITE)
        return cls(name=name, picture=Picture.of_layer(layer))

    @classmethod
    @checked
    def of_drawing(cls, name: str, pixels: Pixels) -> "Memory":
        """As `of_layer`, for what a user drew, which may have been nothing."""
        if np.ptp(np.minimum(pixels, WHITE)) == 0:
            raise InputError(f"the {name} is one colour all over, so it cannot be a memory")
        return cls.of_layer(name, pixels)

    @classmethod
    @checked
    def of_picture(cls, name: str, picture: Picture) -> "Memory":
        """A memory of the picture's middle or, if that would cut a drawing, of its ink."""
        memory = cls(name=name, picture=picture, crop=_crop_to_ink(picture))
        if np.ptp(memory.pixels(_USUAL_LAYER)) == 0:
            where = "where it is cropped" if np.ptp(picture.tones) else "all over"
            raise InputError(f"is one colour {where}, so it cannot be a memory")
        return memory

    @classmethod
    @checked
    def of_text(cls, name: str, rows: Iterable[str]) -> "Memory":
        """A memory drawn as rows of the digits 0 and 1."""
        return cls.of_layer(name, [list(map("012".find, row)) for row in rows])

    @checked
    def pixels(self, shape: Shape, usual_white_share: float | None = None) -> Pixels:
        """The memory on a layer of this shape, read-only. Transparent is white."""
        share, saved = self.white_share or usual_white_share, self.saved
        if saved and saved.shape == shape and share == (self.white_share or self.saved_white_share):
            return _rendered(saved, Crop(), None, shape)
        return _rendered(self.picture, self.crop, share, shape)

    def but(self, **changes: Any) -> Self:
        stale = any(getattr(self, key) != changes[key] for key in changes.keys() & _RENDERED_FROM)
        return super().but(**{"saved": None if stale else self.saved, **changes})


def _crop_to_ink(picture: Picture) -> Crop:
    """Sharing out the slack as the margins are shared holds the ink on any layer that can."""
    if not (picture.ink and picture.ink.mask.any()):
        return Crop()
    mask = picture.ink.mask
    left, top, right, bottom = bounds(mask)
    x0, y0, x1, y1 = (round(edge) for edge in Crop().box(picture.shape, _USUAL_LAYER))
    kept = mask[y0:y1, x0:x1].sum()
    is_cut_already = mask[[0, -1]].any() or mask[:, [0, -1]].any()
    if kept == mask.sum() or (kept and is_cut_already):
        return Crop()
    across, down = picture.shape[1] - (right - left), picture.shape[0] - (bottom - top)
    return Crop(x=left / across if across else 0.5, y=top / down if down else 0.5)


@lru_cache(maxsize=MAX_MEMORIES + 64)
def _rendered(picture: Picture, crop: Crop, white_share: float | None, shape: Shape) -> Pixels:
    thresholded = picture.thresholded(shape, crop.box(picture.shape, shape), white_share)
    pixels: Pixels = (thresholded != BLACK).view(np.uint8)
    pixels.flags.writeable = False
    return pixels


def checked_layer(pixels: Layer, name: str, shape: Shape | None = None) -> Pixels:
    """A copy of a user's array as a layer."""
    with naming(name):
        array = converter_for(Array).of(pixels)
    if array.ndim != 2 or not array.size or array.shape != (shape or array.shape):
        raise InputError(
            f"{name} must have the shape {shape or '(rows, columns)'}, not {array.shape}"
        )
    is_layer = array.dtype == np.uint8 and array.max() <= UNDRAWN
    if not (is_layer or np.isin(array, (BLACK, WHITE, UNDRAWN)).all()):
        raise InputError(f"{name} may hold only 0 (black), 1 (white) and 2 (undrawn)")
    return np.array(array, np.uint8, order="C")


def checked_state(pixels: Layer, name: str, shape: Shape) -> Pixels:
    """The same for a state that is to be measured, in which every neuron has a colour."""
    layer = checked_layer(pixels, name, shape)
    if (layer == UNDRAWN).any():
        raise InputError(f"{name} may hold only 0 (black) and 1 (white), but has undrawn pixels")
    return layer


def random_memories(count: int, shape: Shape, seed: int = 0) -> tuple[Memory, ...]:
    """Patterns of coin tosses, named `random 1` and so on."""
    layers = (random_pixels(seed, Stream.NOISE, n + 1, shape[0] * shape[1]) for n in range(count))
    return tuple(
        Memory.of_layer(f"random {n}", layer.reshape(shape)) for n, layer in enumerate(layers, 1)
    )


def with_distinct_names(memories: Iterable[Memory]) -> tuple[Memory, ...]:
    """A second `face` becomes `face 2`."""
    named: dict[str, Memory] = {}
    for memory in memories:
        names = (memory.name if n == 1 else f"{memory.name} {n}" for n in count(1))
        name = next(name for name in names if name not in named)
        named[name] = memory.but(name=name)
    return tuple(named.values())
