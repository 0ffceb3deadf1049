"""Grey pictures, and how they become black and white."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps

from ..arguments import checked
from ..arrays import BLACK, UNDRAWN, WHITE, Array, Pixels, read_only, read_only_copy
from ..errors import InputError
from ..result import Result
from .ink import Ink, find_ink

Shape = tuple[int, int]
Box = tuple[float, float, float, float]

_BLUR_PER_SIDE = 1 / 15
_MARGIN = 4.0  # Grey levels under the local mean that still count as white, so flat areas do.
_FEW_LEVELS = 64  # A picture that spans fewer is stretched to the full range.
_FLAT = 0.5  # Less contrast than this is rounding.
_LEAST_SIDE = 32  # On a smaller layer, any photograph may fairly be all white.
_BLUR_SIDE = 128  # The local mean is smooth, so a larger picture is blurred at this size.


@checked
@dataclass(frozen=True, eq=False)
class Picture(Result):
    """Grey levels and opacity, each from 0 to 255, as an array (rows, columns, 2).

    `read_picture` gives one of a file. Where a picture is wanted, a path, an array of grey or
    colour levels, or a PIL image does too.

    Examples
    --------
    >>> from iconlab.model import Picture
    >>> Picture.of_layer([[0, 1, 1], [1, 0, 1]])
    <Picture: 2×3 pixels>
    """

    channels: Array

    def __post_init__(self) -> None:
        if self.channels.shape[2:] != (2,) or self.channels.dtype != np.uint8:
            raise InputError("channels: must be an array of uint8, of the shape (rows, columns, 2)")
        vars(self)["channels"] = read_only_copy(self.channels)

    @classmethod
    @checked
    def of_layer(cls, pixels: ArrayLike) -> "Picture":
        """Undrawn pixels become transparent."""
        if np.ndim(pixels) != 2 or not np.isin(pixels, (BLACK, WHITE, UNDRAWN)).all():
            raise InputError("pixels: must be rows of 0 (black), 1 (white) and 2 (undrawn)")
        grey, opaque = np.not_equal(pixels, BLACK), np.not_equal(pixels, UNDRAWN)
        return cls(np.dstack([grey, opaque]).astype(np.uint8) * np.uint8(255))

    @property
    def shape(self) -> Shape:
        return self.channels.shape[0], self.channels.shape[1]

    @cached_property
    def digest(self) -> str:
        return sha256(repr(self.shape).encode() + self.channels.tobytes()).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Picture) and (self is other or self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def ink(self) -> Ink | None:
        """None for a photograph."""
        return find_ink(self.channels[..., 0], self.channels[..., 1])

    @property
    def is_black_and_white(self) -> bool:
        """Whether it is ink on paper, of whatever colours, and so has no threshold to set."""
        return self.ink is not None

    @cached_property
    def is_transparent(self) -> bool:
        """Whether any of it is."""
        return bool(self.channels[..., 1].min() < 255)

    @cached_property
    def tones(self) -> Pixels:
        """The grey levels on white paper; for a drawing, only black and white."""
        if self.ink:
            return read_only((self.ink.mask == self.ink.is_light) * np.uint8(255))
        return read_only(
            np.where(self.channels[..., 1] > 127, self.channels[..., 0], np.uint8(255))
        )

    def thresholded(
        self,
        shape: Shape,
        box: Box | None = None,
        white_share: float | None = None,
        layer_side: int | None = None,
    ) -> Pixels:
        """The part within `box`, resized to `shape`, as black, white and (transparent) undrawn.

        A drawing keeps its ink. A photograph is white where it is lighter than its local mean, less
        a margin. Given a `white_share`, the margin is whatever makes that share of the pixels
        white. `layer_side` is the longer side of the layer, if `shape` is only a part of it.
        """
        box = box or (0, 0, self.shape[1], self.shape[0])
        if self.shape == shape and box == (0, 0, *shape[::-1]) and self._is_layer:
            white, drawn = self.channels[..., 0] > 0, self.channels[..., 1] > 0
        elif self.ink:
            inked = _inked(self.ink.mask, shape, box)
            white = inked == self.ink.is_light
            drawn = _coverage(self.channels[..., 1], shape, box) > 127
            drawn |= inked & ~white
        else:
            resized = self._resized(shape, box)
            drawn = resized[..., 1] > 127
            white = _lighter(resized, white_share, layer_side or max(shape))
        return np.where(drawn, np.where(white, WHITE, BLACK), UNDRAWN).astype(np.uint8)

    def _resized(self, shape: Shape, box: Box) -> Pixels:
        image = Image.fromarray(self.channels[..., 0])
        if np.ptp(self.channels[..., 0]) < _FEW_LEVELS:
            image = ImageOps.autocontrast(image)
        if self.is_transparent:  # Or it is quicker without.
            image.putalpha(Image.fromarray(self.channels[..., 1]))
        return np.asarray(image.resize(shape[::-1], Image.Resampling.LANCZOS, box).convert("LA"))

    @property
    def _is_layer(self) -> bool:
        return bool(np.isin(self.channels, (0, 255)).all())


def _coverage(values: Array, shape: Shape, box: Box) -> Array:
    image = Image.fromarray(values.astype(np.float32))
    return np.asarray(image.resize(shape[::-1], Image.Resampling.BOX, box))


def _inked(mask: Array, shape: Shape, box: Box) -> Array:
    """Pixels that are mostly ink, and those along a line too thin to fill half of any."""
    from scipy.ndimage import maximum_filter, minimum_filter

    coverage = _coverage(mask, shape, box)
    most, least = maximum_filter(coverage, 3), minimum_filter(coverage, 3)
    finest_line = shape[1] / (box[2] - box[0])  # A speck of dust covers far less.
    is_line = (coverage > 0.3 * most) & (least < most / 4) & (coverage > 0.3 * finest_line)
    inked: Array = (coverage > 0.5) | is_line
    return inked if inked.any() else coverage > coverage.mean()


def _lighter(channels: Pixels, white_share: float | None, layer_side: int) -> Array:
    grey, opacity = channels[..., 0], channels[..., 1]
    drawn = opacity > 127
    if not drawn.any():
        return drawn
    contrast: Array = grey - _local_mean(grey, opacity, layer_side)
    if white_share is None:
        cutoff = -_MARGIN
    else:
        cutoff = float(np.quantile(contrast[drawn], 1 - white_share))
        if abs(cutoff) < _FLAT and np.mean(np.abs(contrast[drawn]) < _FLAT) > 1 / 3:
            cutoff = -2 * _FLAT  # Too little is dark to fill the share, and bare paper stays white.
    white = contrast > cutoff
    is_smooth = white[drawn].all() and np.ptp(grey[drawn]) and min(grey.shape) >= _LEAST_SIDE
    return grey > grey[drawn].mean() if is_smooth else white


def _local_mean(grey: Pixels, opacity: Pixels, layer_side: int) -> Array:
    from scipy.ndimage import gaussian_filter

    def blurred(values: Array) -> Array:
        factor = -(-max(values.shape) // _BLUR_SIDE)
        small = np.asarray(Image.fromarray(values).reduce(factor))
        smooth = gaussian_filter(small, layer_side / factor * _BLUR_PER_SIDE)
        return np.asarray(
            Image.fromarray(smooth).resize(values.shape[::-1], Image.Resampling.BILINEAR)
        )

    weight = opacity.astype(np.float32) / 255
    mean: Array = blurred(grey * weight) / np.maximum(blurred(weight), 1e-6)
    return mean
