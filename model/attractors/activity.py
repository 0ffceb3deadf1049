"""Whether two runs' activities, which `Ends` defines, are of the same attractor."""

import numpy as np

from ..arrays import Array, Pixels
from ..kernels.compiling import kernel, popcount
from ..network.runs.settling import SAME_STATE
from .ends import WINDOW

_STRIDE = 3  # Between the pixels that are compared first.
_STRETCH = 256  # Pixels compared between chances to give up.


class ActivityIndex:
    """The activities of up to `room` attractors, of which the first `count` are `kept`."""

    def __init__(self, room: int, pixels: int) -> None:
        self.count = 0
        self.kept = np.empty((room, 2, pixels), np.uint8)  # Untouched pages are free.
        self._steady = np.empty((room, 2, -(-pixels // (64 * _STRIDE))), np.uint64)
        self._drifts = np.empty(room, np.int64)

    def place(self, activity: Pixels, is_new: bool = False) -> int:
        """The index of the first within 1% of it. If none is, it is kept; or this gives `room`."""
        whites = activity[0, ::_STRIDE] + activity[1, ::_STRIDE]
        flags = np.zeros((2, 64 * self._steady.shape[2]), bool)
        flags[0, : len(whites)], flags[1, : len(whites)] = whites == 0, whites == 2 * WINDOW
        steady = np.packbits(flags, axis=1).view(np.uint64)
        index, drift = self.count, 0
        if not is_new:
            others = self.kept[: self.count], self._steady, self._drifts
            index, drift = _first_alike(activity, steady, *others)
        if index == self.count < len(self.kept):
            self.kept[index], self._steady[index], self._drifts[index] = activity, steady, drift
            self.count += 1
        return index


@kernel
def _first_alike(
    activity: Pixels, steady: Array, others: Pixels, steadies: Array, drifts: Array
) -> tuple[int, int]:
    """The index of the first of the others that is the same attractor, and this one's drift.

    The distance between two runs' frames, less each run's distance from itself, comes to the sum
    of a·b over the pixels, where a and b are the differences between their first and their second
    windows. As 4ab = (a + b)² − (a − b)², and the sum of (a − b)² is at most twice the two runs'
    drifts, most pairs can be told apart by a few pixels. `steady` has, as bits, those of a sample
    that are always black, and those that are always white.
    """
    early, late = activity[0], activity[1]
    limit = 4 * SAME_STATE * len(early) * WINDOW**2
    drift = 0
    for pixel in range(len(early)):
        drift += int(np.int32(early[pixel]) - np.int32(late[pixel])) ** 2
    for index in range(len(others)):
        apart, reject_from, opposed = 0, limit + 2 * (drift + drifts[index]), np.uint64(0)
        for word in range(steady.shape[1]):
            black, white = steadies[index, 0, word], steadies[index, 1, word]
            opposed += popcount(steady[0, word] & white | steady[1, word] & black)
        if opposed * (2 * WINDOW) ** 2 >= reject_from:
            continue
        other_early, other_late = others[index, 0], others[index, 1]
        for first in range(0, len(early), _STRETCH):
            apart += _squares(early, late, other_early, other_late, first, first + _STRETCH)
            if apart >= reject_from:
                break
        else:
            for first in range(0, len(early), _STRETCH):
                apart -= _squares(early, other_late, other_early, late, first, first + _STRETCH)
            if apart < limit:
                return index, drift
    return len(others), drift


@kernel
def _squares(a: Pixels, b: Pixels, c: Pixels, d: Pixels, first: int, stop: int) -> int:
    """The sum of (a + b − c − d)² over a stretch, in narrow integers so that it vectorises."""
    total = np.int32(0)
    for i in range(np.uint64(first), np.uint64(min(stop, len(a)))):
        difference = np.int16(np.int8(a[i] + b[i] - c[i] - d[i]))
        total = np.int32(total + np.int32(difference) * np.int32(difference))
    return int(total)
