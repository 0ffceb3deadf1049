"""Where a picture lies on a layer."""

from dataclasses import dataclass, field, replace
from typing import Literal, get_args

import numpy as np

from ..arrays import UNDRAWN, WHITE, Pixels
from .picture import Box, Picture, Shape

Point = tuple[float, float]
Place = Literal["auto", "fill", "whole"]
PLACES: tuple[Place, ...] = get_args(Place)


@dataclass(frozen=True)
class Placement:
    """`box` is what the layer covers, in the picture's pixels; it may reach past the picture.

    An aligned picture has the name of the memory that it was `aligned_to`, and its `correlation`
    with that memory there.
    """

    picture: Picture = field(repr=False)
    shape: Shape
    box: Box
    white_share: float | None = None
    aligned_to: str | None = None
    correlation: float | None = None

    @classmethod
    def whole(cls, picture: Picture, shape: Shape, white_share: float | None = None) -> "Placement":
        """All of the picture, in the middle of the layer."""
        step = max(picture.shape[0] / shape[0], picture.shape[1] / shape[1])
        x, y = (picture.shape[1] - shape[1] * step) / 2, (picture.shape[0] - shape[0] * step) / 2
        return cls(picture, shape, (x, y, picture.shape[1] - x, picture.shape[0] - y), white_share)

    def filling(self) -> "Placement":
        """The middle of the picture, on all of the layer."""
        return replace(self, box=crop_box(self.picture.shape, self.shape))

    @property
    def centre(self) -> Point:
        """Where the middle of the picture lies, as (x, y) on the layer."""
        left, top, right, bottom = self.outline
        return (left + right) / 2, (top + bottom) / 2

    @property
    def scale(self) -> float:
        """At 1 the whole picture just fits."""
        left, top, right, bottom = self.outline
        return max((right - left) / self.shape[1], (bottom - top) / self.shape[0])

    @property
    def outline(self) -> Box:
        """Left, top, right and bottom of the whole picture, on the layer or past it."""
        return outline(self.picture.shape, self.shape, self.box)

    def moved(self, centre: Point | None = None, scale: float | None = None) -> "Placement":
        x, y = centre or self.centre
        step = (self.box[2] - self.box[0]) / self.shape[1] * self.scale / (scale or self.scale)
        left, top = self.picture.shape[1] / 2 - x * step, self.picture.shape[0] / 2 - y * step
        box = left, top, left + self.shape[1] * step, top + self.shape[0] * step
        return Placement(self.picture, self.shape, box, self.white_share)

    def shifted(self, by: Point) -> "Placement":
        return self.moved((self.centre[0] + by[0], self.centre[1] + by[1]))

    def scaled(self, scale: float) -> "Placement":
        """About the middle of what is in view, so that a face on a large page stays in view."""
        corners = np.clip(np.reshape(self.outline, (2, 2)), 0, self.shape[::-1])
        fixed = corners.mean(axis=0)
        x, y = (fixed + (self.centre - fixed) * scale / self.scale).tolist()
        return self.moved((x, y), scale)

    def layer(self, white_is_undrawn: bool = False) -> Pixels:
        """The picture on a layer that is otherwise undrawn."""
        layer = np.full(self.shape, UNDRAWN, np.uint8)
        if found := overlap(self.picture.shape, self.shape, self.box):
            covered, box = found
            shape = layer[covered].shape
            layer[covered] = self.picture.thresholded(shape, box, self.white_share, max(self.shape))
        if white_is_undrawn:
            layer[layer == WHITE] = UNDRAWN
        return layer


def crop_box(picture: Shape, layer: Shape, x: float = 0.5, y: float = 0.5, zoom: float = 1) -> Box:
    """A box within the picture, with the layer's proportions, slid from edge (0) to edge (1)."""
    scale = min(picture[0] / layer[0], picture[1] / layer[1]) / zoom
    height, width = min(layer[0] * scale, picture[0]), min(layer[1] * scale, picture[1])
    left, top = x * (picture[1] - width), y * (picture[0] - height)
    return left, top, min(left + width, picture[1]), min(top + height, picture[0])


def outline(picture: Shape, layer: Shape, box: Box) -> Box:
    """The picture's edges on a layer that covers `box` of it."""
    left, top, scale = box[0], box[1], layer[1] / (box[2] - box[0])
    return -left * scale, -top * scale, (picture[1] - left) * scale, (picture[0] - top) * scale


def overlap(picture: Shape, layer: Shape, box: Box) -> tuple[tuple[slice, slice], Box] | None:
    """The rows and columns of the layer that the picture covers, and the part that covers them."""
    edges = outline(picture, layer, box)
    spans, ends = [], []
    for axis in (0, 1):
        side, length = layer[1 - axis], picture[1 - axis]
        start = round(edges[axis])
        stop = min(start + max(1, round(edges[axis + 2] - edges[axis])), side)
        start = max(start, 0)
        if stop <= start or edges[axis + 2] <= 0:
            return None
        spans.append(slice(start, stop))
        ends.append((max(box[axis], 0), min(box[axis + 2], length)))
    return (spans[1], spans[0]), (ends[0][0], ends[1][0], ends[0][1], ends[1][1])
