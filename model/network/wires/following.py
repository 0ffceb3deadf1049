"""Reading wires along a run, where each state is much like the one before.

Each pixel that has changed flips its bit in the words of the neurons that read it. What a thread
read last is only a cache: any state gives the same words as if it were read afresh.
"""

from threading import local

import numpy as np

from ...arrays import Array, Pixels
from ...kernels.byte_vectors import BYTES, differing
from ...kernels.compiling import kernel, lowest_bit, popcount
from ...kernels.lanes import prefetch
from ..description import WIRES_PER_WORD
from .gathering import is_paged, reader

_ROW = 8  # Flips are made in rows, so that the end of a pixel's flips is no branch to mispredict.
_AHEAD = np.uint64(24)  # Rows that are on their way from memory. Two make a cache line.
_PATIENCE = 16  # Reads that take about as long as listing each pixel's readers.
_MOST_WIRES = 2**22  # Beyond this the words leave the cache, and flips are slow.
# With a greater share of pixels changed, reading afresh is quicker.
_MOST_CHANGED, _MOST_CHANGED_IF_PAGED = 0.33, 0.15


class Follower:
    """Call it with a flat state. What it gives is good until this thread calls it again."""

    def __init__(self, wires: Array, neurons: int) -> None:
        self.read, self._wires, self._neurons = reader(wires, neurons), wires, neurons
        self._most = int(neurons * (_MOST_CHANGED_IF_PAGED if is_paged(neurons) else _MOST_CHANGED))
        self._patience = _PATIENCE if 0 < wires.size <= _MOST_WIRES else np.inf
        self._flips: tuple[Array, Array] | None = None
        self._thread = local()

    def __call__(self, state: Pixels) -> Array:
        last: tuple[Array, tuple[Array, ...]] | None = getattr(self._thread, "last", None)
        if last and _follow(state, self._most, *last[1]):
            return last[0]
        seen = self.read(state)
        self._patience -= 1
        if self._patience < 0:
            starts, flips = self._flips = self._flips or self._listed()
            queue, octets = np.empty(len(flips) + _ROW, np.uint32), seen.ravel().view(np.uint8)
            self._thread.last = seen, (state.copy(), octets, queue, starts, flips)
        return seen

    def _listed(self) -> tuple[Array, Array]:
        """Each pixel's first row, and the rows. A flip is a byte's place, and then its mask."""
        readers = np.bincount(self._wires.ravel(), minlength=self._neurons)[: self._neurons]
        starts = np.append(0, np.cumsum(-(-readers // _ROW))).astype(np.uint32)
        # Spare slots flip nothing, each in another byte, so that none waits for the one before.
        flips = np.resize(np.arange(self._wires.size // 8, dtype=np.uint32) << 8, starts[-1] * _ROW)
        _list_flips(self._wires, starts * np.uint32(_ROW), flips)
        return starts, flips.reshape(-1, _ROW)


@kernel
def _list_flips(wires: Array, places: Array, flips: Array) -> None:
    for neuron in range(len(wires)):
        for slot in range(wires.shape[1]):
            source = wires[neuron, slot]
            if source < len(places) - 1:
                word, bit = slot // WIRES_PER_WORD, ~slot % WIRES_PER_WORD
                byte = 2 * (word * len(wires) + neuron) + bit // 8
                flips[places[source]] = byte << 8 | 1 << bit % 8
                places[source] += 1


@kernel
def _follow(
    state: Pixels,
    most: int,
    before: Pixels,
    octets: Pixels,
    queue: Array,
    starts: Array,
    flips: Array,
) -> bool:
    """Bring `before`, and the `octets` of its words, up to this state, unless too much changed."""
    changes, queued, one = np.uint64(0), np.uint64(0), np.uint64(1)
    for first in range(0, len(state), BYTES):
        changes += popcount(differing(state, before, first))
    if changes > most:
        return False
    for first in range(0, len(state), BYTES):
        changed = differing(state, before, first)
        while changed:
            pixel = np.uint64(first + lowest_bit(changed))
            changed &= changed - one
            before[pixel], row, stop = state[pixel], np.uint64(starts[pixel]), starts[pixel + one]
            while row < stop:
                for ahead in range(np.uint64(_ROW)):
                    queue[queued + ahead] = row + ahead
                queued += min(np.uint64(_ROW), stop - row)
                row += np.uint64(_ROW)
    for index in range(queued):
        prefetch(flips, queue[min(index + _AHEAD, queued - one)] >> 1)
        listed = queue[index]
        for slot in range(_ROW):
            flip = flips[listed, slot]
            octets[np.uint32(flip >> 8)] ^= np.uint8(flip)
    return True
