"""Every neuron's distance to an exemplar on its square patch: a box sum of the mismatches.

The sums across fit in bytes, as a patch is at most 31 wide. The sum down is a running one.
"""

from functools import partial

import numpy as np

from ...arrays import Array, Pixels
from ...kernels.byte_vectors import BYTES, WIDENED, load_at, load_widened, store_at
from ...kernels.compiling import kernel
from ...kernels.lanes import spread
from .following import Follower

_SLACK = 3 * BYTES  # After an array, for the vectors that run past its end.
_RUN = 5
_SUMS_A_ROW = 5  # Neurons that are summed afresh in the time that a change takes for one row.
_ONES = np.repeat(np.array([1, 0], np.uint16), WIDENED)


class Patches:
    """Square patches of this side, clipped at the layer's edges."""

    def __init__(self, exemplars: Pixels, shape: tuple[int, int], side: int) -> None:
        inside = (np.arange(shape[1] + _SLACK) < shape[1]).view(np.uint8)
        self._taught = np.pad(exemplars, ((0, 0), (0, _SLACK))), inside, side, *shape
        self._scratch = 3, (shape[0] * (shape[1] + side) + 2 * _SLACK) // BYTES * BYTES

    def distances(self, state: Pixels, first: int, stop: int) -> Array:
        """For a range of exemplars, as (exemplars, neurons + WIDENED)."""
        scratch = np.empty(self._scratch, np.uint8)
        scratch[0, : len(state)] = state
        found = np.empty((stop - first, len(state) + WIDENED), np.uint16)
        _sum_patches(*self._taught, first, scratch, found)
        return found

    def follower(self) -> Follower:
        """It gives the distances to all the exemplars."""
        exemplars, _, side, rows, columns = self._taught
        read = partial(self.distances, first=0, stop=len(exemplars))
        most = rows * columns // (_SUMS_A_ROW * side)
        return Follower(read, partial(_update_patches, exemplars, _ONES, side, columns), most)


@kernel
def _update_patches(
    exemplars: Pixels,
    ones: Array,
    side: int,
    columns: int,
    found: Array,
    state: Pixels,
    changed: Array,
) -> None:
    """Each changed pixel is one mismatch more, or one fewer, for all the neurons around it."""
    reach, rows = side // 2, len(state) // columns
    for pixel in changed:
        y, x = divmod(pixel, np.uint32(columns))
        top, left = max(y - reach, 0), max(x - reach, 0)
        height, width = min(y + reach + 1, rows) - top, min(x + reach + 1, columns) - left
        span = load_at(ones, WIDENED - width)
        for exemplar in range(len(exemplars)):
            # Whole words are added, so the negative borrows from just the numbers that it should.
            gain = span if state[pixel] != exemplars[exemplar, pixel] else spread(0) - span
            first = exemplar * found.shape[1] + top * columns + left
            for place in range(first, first + height * columns, columns):
                store_at(found, place, load_at(found, place) + gain)


@kernel
def _sum_patches(
    exemplars: Pixels,
    inside: Pixels,
    side: int,
    rows: int,
    columns: int,
    first: int,
    scratch: Pixels,
    found: Array,
) -> None:
    """`scratch` has the state, and room for two layers whose rows have zeros between them."""
    reach = side // 2
    width, sums, runs = columns + reach, scratch.shape[1], 2 * scratch.shape[1]
    for index in range(len(found)):
        taught = (first + index) * exemplars.shape[1]
        store_at(scratch, sums, spread(0))
        for y in range(rows):  # What a vector spills into the next row is then overwritten.
            for x in range(0, width, BYTES):
                pixel = y * columns + x
                mismatch = load_at(scratch, pixel) ^ load_at(exemplars, taught + pixel)
                store_at(scratch, sums + reach + y * width + x, mismatch & load_at(inside, x))
        for place in range(0, rows * width + reach, BYTES):
            total = load_at(scratch, sums + place)
            for ahead in range(1, _RUN):
                total = total + load_at(scratch, sums + place + ahead)
            store_at(scratch, runs + place, total)
        for place in range(0, rows * width, BYTES):
            total, ahead = spread(0), place
            while ahead + _RUN <= place + side:
                total, ahead = total + load_at(scratch, runs + ahead), ahead + _RUN
            while ahead < place + side:
                total, ahead = total + load_at(scratch, sums + ahead), ahead + 1
            store_at(scratch, sums + place, total)
        for x in range((columns - 1) // WIDENED * WIDENED, -1, -WIDENED):  # Spills are overwritten.
            box = spread(0)
            for y in range(-reach, rows):
                if y + reach < rows:
                    box = box + load_widened(scratch, sums + (y + reach) * width + x)
                if y > reach:
                    box = box - load_widened(scratch, sums + (y - reach - 1) * width + x)
                if y >= 0:
                    store_at(found, index * found.shape[1] + y * columns + x, box)
