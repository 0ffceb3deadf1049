"""The finished trials of a sweep, on disk.

Each trial has a slot of its own, which is written once. So trials may finish in any order,
nothing about them is held in memory, and the file can be read while it is written. A slot that
a crash left half written fails its checksum, and is simply measured again.
"""

import os
import time
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np

from ..arrays import Array, Floats

_WORD = np.dtype("<u8")
_NUMBER = np.dtype("<f8")
_SLOTS_A_READ = 4096
_SECONDS_A_SYNC = 2.0


class Journal:
    """Slots lie repeat by repeat, which is the order in which trials are started."""

    def __init__(self, file: BinaryIO, points: int, repeats: int, columns: int) -> None:
        """`file` must be unbuffered, so that a write outlives a kill."""
        self._file, self._points, self._repeats = file, points, repeats
        self._words = columns + 1
        self._synced = time.monotonic()

    def record(self, point: int, repeat: int, values: Sequence[float]) -> None:
        slot = repeat * self._points + point
        words = np.array([[*values, 0]], _NUMBER).view(_WORD)
        words[:, -1] = _checksums(words, slot)
        self._file.seek(slot * words.nbytes)
        rest = words.tobytes()
        while rest:
            rest = rest[self._file.write(rest) :]
        if time.monotonic() - self._synced > _SECONDS_A_SYNC:
            self.sync()

    def sync(self) -> None:
        """Make the slots outlive a power cut too."""
        os.fsync(self._file.fileno())
        self._synced = time.monotonic()

    def count_done(self) -> int:
        return sum(int(done.sum()) for _, done in self._scan())

    def pending(self) -> Iterator[tuple[int, int]]:
        """Each unfinished (point, repeat). Every point gets a repeat before any gets another."""
        for first, done in self._scan():
            for offset in np.flatnonzero(~done):
                repeat, point = divmod(first + int(offset), self._points)
                yield point, repeat

    def by_point(self) -> Iterator[tuple[int, Array, Floats]]:
        """Blocks of points: the first point, which trials are done (points, repeats), and their
        values (points, repeats, columns), which are NaN where they are not."""
        block = max(64, _SLOTS_A_READ // self._repeats)
        for first in range(0, self._points, block):
            count = min(block, self._points - first)
            done = np.empty((count, self._repeats), bool)
            values = np.empty((count, self._repeats, self._words - 1))
            together = self._repeats if count == self._points else 1
            for repeat in range(0, self._repeats, together):
                read = self._read(repeat * self._points + first, together * count)
                for whole, part in zip((done, values), read, strict=True):
                    by_repeat = part.reshape(together, count, *whole.shape[2:])
                    whole[:, repeat : repeat + together] = by_repeat.swapaxes(0, 1)
            yield first, done, values

    def _scan(self) -> Iterator[tuple[int, Array]]:
        slots = self._points * self._repeats
        for first in range(0, slots, _SLOTS_A_READ):
            yield first, self._read(first, min(_SLOTS_A_READ, slots - first))[0]

    def _read(self, first: int, count: int) -> tuple[Array, Floats]:
        size = self._words * _WORD.itemsize
        self._file.seek(first * size)
        data = self._file.read(count * size).ljust(count * size, b"\0")
        words = np.frombuffer(data, _WORD).reshape(count, self._words)
        done = words[:, -1] == _checksums(words, first)
        return done, np.where(done[:, None], words[:, :-1].view(_NUMBER), np.nan)


def _checksums(words: Array, first: int) -> Array:
    """Never 0, which an empty slot holds."""
    sums = np.arange(first + 1, first + 1 + len(words), dtype=np.uint64)
    for column in words.T[:-1]:
        sums = (sums ^ column) * np.uint64(0x9E3779B97F4A7C15)
        sums ^= sums >> np.uint64(32)
    return sums | np.uint64(1)
