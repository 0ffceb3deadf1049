"""Grey pictures, and how they become black and white."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np
from PIL import Image

from ..arrays import BLACK, UNDRAWN, WHITE, Array, Pixels

Shape = tuple[int, int]
Box = tuple[float, float, float, float]

_BLUR_PER_SIDE = 1 / 15
_MARGIN = 4  # Grey levels under the local mean that still count as white, so flat areas do.
_BLUR_SIDE = 128  # The local mean is smooth, so a larger picture is blurred at this size.


@dataclass(frozen=True, eq=False)
class Picture:
    """Grey levels and opacity, each from 0 to 255, as an array (rows, columns, 2)."""

    channels: Pixels

    @classmethod
    def of_layer(cls, pixels: Array) -> "Picture":
        """Undrawn pixels become transparent."""
        grey, opaque = pixels != BLACK, pixels != UNDRAWN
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
    def is_black_and_white(self) -> bool:
        """True also if smoothing or JPEG has left a little grey along the edges."""
        levels = np.bincount(self.channels[..., 0][self.channels[..., 1] > 127], minlength=256)
        if not levels[1:255].any():
            return True
        dark, middle, light = np.add.reduceat(levels, [0, 48, 208]) / levels.sum()
        return bool(middle < 0.05 and min(dark, light) > middle / 2)

    def thresholded(
        self, shape: Shape, box: Box | None = None, white_share: float | None = None
    ) -> Pixels:
        """The part within `box`, resized to `shape`, as black, white and (transparent) undrawn.

        A photograph is white where it is lighter than its local mean, less a margin. Given a
        `white_share`, the margin is whatever makes that share of the pixels white.
        """
        resampling = Image.Resampling.BOX if self.is_black_and_white else Image.Resampling.LANCZOS
        resized = np.asarray(Image.fromarray(self.channels).resize(shape[::-1], resampling, box))
        grey, opacity = resized[..., 0], resized[..., 1]
        drawn = opacity > 127
        if self.is_black_and_white or not drawn.any():
            white = grey > 127
        else:
            contrast = grey - _local_mean(grey, opacity)
            cutoff = (
                -_MARGIN if white_share is None else np.quantile(contrast[drawn], 1 - white_share)
            )
            white = contrast > cutoff
        return np.where(drawn, np.where(white, WHITE, BLACK), UNDRAWN).astype(np.uint8)


def _local_mean(grey: Pixels, opacity: Pixels) -> Array:
    from scipy.ndimage import gaussian_filter

    def blurred(values: Array) -> Array:
        factor = -(-max(values.shape) // _BLUR_SIDE)
        small = np.asarray(Image.fromarray(values).reduce(factor))
        smooth = gaussian_filter(small, max(values.shape) / factor * _BLUR_PER_SIDE)
        return np.asarray(
            Image.fromarray(smooth).resize(values.shape[::-1], Image.Resampling.BILINEAR)
        )

    weight = opacity.astype(np.float32) / 255
    mean: Array = blurred(grey * weight) / np.maximum(blurred(weight), 1e-6)
    return mean
