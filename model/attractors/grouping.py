"""Which runs ended in the same attractor."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Integers, Pixels
from ..kernels.compiling import kernel
from ..network.network import Network
from ..network.runs.settling import SAME_STATE
from ..network.runs.verdict import Verdict
from .ends import WINDOW, Ends

UNSETTLED, NOT_KEPT = -1, -2  # The labels of runs that are in no group.
MAX_KEPT = 4096
KEPT_BYTES = 2**28
KNOWN_BYTES = 2**25
_STRETCH = 256  # Pixels compared between chances to give up.


@dataclass(frozen=True, eq=False)
class Example:
    """The first run that ended in an attractor. `states` is its closed class, if that is known."""

    number: int
    verdict: Verdict
    frame: Pixels
    portrait: Pixels
    states: bytes | None


class Grouping:
    """Gives each run the label of the first example within 1% of it, or makes it an example.

    Runs must come in order. Examples are capped, in number and in bytes.
    """

    def __init__(self, network: Network) -> None:
        neurons = network.description.neurons
        self.examples: list[Example] = []
        self._room = max(min(MAX_KEPT, KEPT_BYTES // (2 * neurons)), len(network.memories) + 8)
        self._portraits = np.empty((self._room, 2, neurons), np.uint8)  # Untouched pages are free.
        self._unrest = np.empty(self._room, np.int64)
        self._known: dict[bytes, int] = {}

    def labels(self, ends: Ends) -> Integers:
        # Python's share of the work is kept small, because it holds up every other thread.
        plain = ends.settled
        plain[[*ends.flickering, *ends.classes]] = False
        twins = _first_twins(ends.frames.view(np.uint64).reshape(len(plain), -1), plain)
        labels = np.full(len(twins), UNSETTLED)
        for index in np.unique(twins[ends.settled]).tolist():
            key = ends.frames[index].tobytes() if plain[index] else ends.classes.get(index, b"")
            labels[index] = self._known[key] if key in self._known else self._place(ends, index)
            has_room = ends.classes or len(self._known) * len(key) < KNOWN_BYTES
            if key and labels[index] >= 0 and has_room:
                self._known[key] = int(labels[index])
        return labels[twins]

    def _place(self, ends: Ends, index: int) -> int:
        portrait, count = ends.portrait(index), len(self.examples)
        label, unrest = count, 0
        if not ends.classes:
            label, unrest = first_alike(portrait, self._portraits[:count], self._unrest)
        if label < count:
            return label
        if count == self._room:
            return NOT_KEPT
        self._portraits[count], self._unrest[count] = portrait, unrest
        self.examples.append(
            Example(
                ends.numbers[index],
                ends.verdict(index),
                ends.frames[index, 0].copy(),
                self._portraits[count],
                ends.classes.get(index),
            )
        )
        return count


@kernel
def _first_twins(rows: Array, compared: Array) -> Integers:
    """For each row that is compared, the first such row that equals it. Another is its own."""
    twins, distinct, count = np.arange(len(rows)), np.empty(len(rows), np.int64), 0
    for row in np.flatnonzero(compared):
        for earlier in distinct[:count]:
            if rows[row, 0] == rows[earlier, 0] and _are_equal(rows[row], rows[earlier]):
                twins[row] = earlier
                break
        else:
            distinct[count], count = row, count + 1
    return twins


@kernel
def _are_equal(one: Array, other: Array) -> bool:
    """It never stops early, so that it vectorises."""
    differences = np.uint64(0)
    for word in range(len(one)):
        differences |= one[word] ^ other[word]
    return not differences


@kernel
def first_alike(portrait: Pixels, others: Pixels, unrests: Array) -> tuple[int, int]:
    """The index of the first of the others that is the same attractor, and this one's unrest.

    The distance between two runs' frames, less each run's distance from itself, comes to the sum
    of a·b over the pixels, where a and b are the differences between their first and their second
    windows. As 4ab = (a + b)² − (a − b)², and the sum of (a − b)² is at most twice the two runs'
    unrests, most pairs can be told apart after a few pixels.
    """
    early, late = portrait[0], portrait[1]
    limit = 4 * SAME_STATE * len(early) * WINDOW**2
    unrest = 0
    for pixel in range(len(early)):
        unrest += int(np.int32(early[pixel]) - np.int32(late[pixel])) ** 2
    for index in range(len(others)):
        other_early, other_late = others[index, 0], others[index, 1]
        apart, hopeless = 0, limit + 2 * (unrest + unrests[index])
        for first in range(0, len(early), _STRETCH):
            apart += _squares(early, late, other_early, other_late, first, first + _STRETCH)
            if apart >= hopeless:
                break
        else:
            for first in range(0, len(early), _STRETCH):
                apart -= _squares(early, other_late, other_early, late, first, first + _STRETCH)
            if apart < limit:
                return index, unrest
    return len(others), unrest


@kernel
def _squares(a: Pixels, b: Pixels, c: Pixels, d: Pixels, first: int, stop: int) -> int:
    """The sum of (a + b − c − d)² over a stretch, in narrow integers so that it vectorises."""
    total = np.int32(0)
    for i in range(np.uint64(first), np.uint64(min(stop, len(a)))):
        difference = np.int16(np.int8(a[i] + b[i] - c[i] - d[i]))
        total = np.int32(total + np.int32(difference) * np.int32(difference))
    return int(total)
