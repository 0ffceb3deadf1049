"""Distances on square patches in 512 runs at once, as running sums: down, and then across."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array, Pixels
from ...kernels.compiling import kernel
from ...kernels.lanes import load, spread
from .arithmetic import constant, load_number, plus_minus, plus_minus_bit, store_number

STRIP_PLANES, BOX_PLANES = (0,) * 5, (0,) * 10  # A patch is at most 31 by 31.


class PatchSums(NamedTuple):
    """The sums for one row of neurons. They are Numbers, by exemplar and then by column."""

    exemplars: Pixels  # (exemplars, rows, columns)
    reach: int
    strips: Array  # Mismatches in the column, within reach of the row.
    boxes: Array  # Mismatches in the patch.


@kernel
def sum_row(patches: PatchSums, state: Array, y: int) -> None:
    """Rows must come in order, from 0."""
    exemplars, reach, strips, boxes = patches
    _, rows, columns = exemplars.shape
    for exemplar in range(len(exemplars)):
        first = exemplar * columns
        for x in range(columns if y == 0 else 0):
            store_number(strips, first + x, constant(0, STRIP_PLANES))
        for below in range(y + reach if y else 0, y + reach + 1):
            above = below - 2 * reach - 1
            for x in range(columns):
                entering = leaving = spread(0)
                if below < rows:
                    taught = spread(-np.int32(exemplars[exemplar, below, x]))
                    entering = load(state, below * columns + x) ^ taught
                if above >= 0:
                    taught = spread(-np.int32(exemplars[exemplar, above, x]))
                    leaving = load(state, above * columns + x) ^ taught
                strip = load_number(strips, first + x, STRIP_PLANES)
                store_number(strips, first + x, plus_minus_bit(strip, entering, leaving))
        box, nothing = constant(0, BOX_PLANES), constant(0, STRIP_PLANES)
        for x in range(-reach, columns):
            right, left = x + reach, x - reach - 1
            gained = (
                load_number(strips, first + right, STRIP_PLANES) if right < columns else nothing
            )
            lost = load_number(strips, first + left, STRIP_PLANES) if left >= 0 else nothing
            box = plus_minus(box, gained, lost)
            if x >= 0:
                store_number(boxes, first + x, box)
