"""Typical data from photographs, by the steps of the paper's Figure 1."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps
from pydantic import Field

from ..arrays import Array, Integers, Pixels
from ..errors import InputError
from ..settings import Settings
from .typical import MAX_ROWS, TypicalData

LONG_SIDE = 500
CLIPPED_PERCENT = 0.5


SAMPLING_MEANINGS = {
    "grid": "nodes along a side",
    "spacing": "pixels between nodes, on a long side of 500",
    "shades": "states of a node",
    "samples": "rows from each photograph",
}


class Sampling(Settings):
    """A square grid of pixels, laid at `samples` random places on each photograph.

    `spacing` is in pixels of a photograph whose long side has been scaled to 500.

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import Sampling
    >>> Sampling(grid=2, spacing=5).positions().shape
    (4, 2)
    """

    grid: int = Field(default=3, ge=1, le=16)
    spacing: int = Field(default=10, ge=1, lt=LONG_SIDE)
    shades: int = Field(default=4, ge=2, le=16)
    samples: int = Field(default=8, ge=1, le=MAX_ROWS)
    seed: int = Field(default=1, ge=0)

    def positions(self) -> Integers:
        """(nodes, 2): each node's x and y on the grid, row by row."""
        return grid_positions(self.grid)


@dataclass(frozen=True, eq=False)
class Sample:
    """One photograph's steps as pictures from 0 to 255, and what was read from the last.

    `positions` is (samples, nodes, 2), as row and column, and `codes` is (samples, nodes).
    """

    grey: Pixels
    enhanced: Pixels
    posterised: Pixels
    positions: Integers
    codes: Array

    @property
    def most_varied(self) -> int:
        """The sample that makes the best example."""
        return int(np.argmax([len(set(row)) for row in self.codes.tolist()]))


def grid_positions(side: int) -> Integers:
    return np.column_stack(np.divmod(np.arange(side**2), side)[::-1])


def sample_photograph(grey: Pixels, sampling: Sampling, index: int = 0) -> Sample:
    """Scale a grey picture, stretch its contrast, reduce it to a few shades, and read the grids.

    `index` is the photograph's place in its set, so that each is sampled at other places.
    """
    height, width = (max(round(side * LONG_SIDE / max(grey.shape)), 1) for side in grey.shape)
    span = (sampling.grid - 1) * sampling.spacing
    if span >= min(height, width):
        raise InputError(
            f"the grid spans {span + 1} pixels, but the picture scales to {width}×{height}"
        )
    scaled = Image.fromarray(grey).resize((width, height), Image.Resampling.LANCZOS)
    enhanced = np.asarray(ImageOps.autocontrast(scaled, cutoff=CLIPPED_PERCENT))
    step = 255 / (sampling.shades - 1)
    shade = np.rint(np.arange(256) / step).astype(np.int16)
    rng = np.random.default_rng([sampling.seed, index])
    corners = rng.integers(0, [height - span, width - span], (sampling.samples, 2))
    positions = corners[:, None] + sampling.spacing * sampling.positions()[:, ::-1]
    posterised = np.rint(shade * step).astype(np.uint8)[enhanced]
    codes = shade[enhanced[positions[..., 0], positions[..., 1]]]
    return Sample(np.asarray(scaled), enhanced, posterised, positions, codes)


def gather(codes: Sequence[Array], sampling: Sampling) -> TypicalData:
    """The samples of several photographs as one table, grouped by photograph."""
    groups = np.repeat(np.arange(len(codes)), [len(rows) for rows in codes])
    shades = [str(shade) for shade in range(sampling.shades)]
    return TypicalData(np.concatenate(codes), states=shades, groups=groups)
