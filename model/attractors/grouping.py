"""Which runs ended in the same attractor."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Integers, Pixels
from ..kernels.compiling import kernel
from ..network.network import Network
from ..network.runs.verdict import Verdict
from ..result import frozen
from .activity import ActivityIndex
from .ends import Ends

UNSETTLED, NOT_KEPT = -1, -2  # The labels of runs that are in no group.
MAX_KEPT = 4096
KEPT_BYTES = 2**28
KNOWN_BYTES = 2**25


@dataclass(frozen=True, eq=False)
class Representative:
    """The first run that ended in an attractor. `states` is its closed class, if that is known."""

    number: int
    verdict: Verdict
    frame: Pixels
    activity: Pixels
    states: bytes | None

    def __post_init__(self) -> None:
        frozen(self)


class Grouping:
    """Gives each run the label of the first example within 1% of it, or makes it an example.

    Runs must come in order. Examples are capped, in number and in bytes.
    """

    def __init__(self, network: Network) -> None:
        neurons = network.description.neurons
        self.examples: list[Representative] = []
        self._room = max(min(MAX_KEPT, KEPT_BYTES // (2 * neurons)), len(network.memories) + 8)
        self._activities = ActivityIndex(self._room, neurons)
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
        count = len(self.examples)
        label = self._activities.place(ends.activity(index), is_new=bool(ends.classes))
        if label < count:
            return label
        if count == self._room:
            return NOT_KEPT
        self.examples.append(
            Representative(
                ends.numbers[index],
                ends.verdict(index),
                ends.frames[index, 0].copy(),
                self._activities.kept[count],
                ends.classes.get(index),
            )
        )
        return count


@kernel
def _first_twins(rows: Array, compared: Array) -> Integers:
    """For each row that is compared, the first such row that equals it. Another is its own."""
    twins, distinct, count = np.arange(len(rows)), np.empty(len(rows), np.int64), 0
    for row in range(len(rows)):
        if not compared[row]:
            continue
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
