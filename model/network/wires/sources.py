"""What a neuron reads: the dynamic layer, the input layer and C.

A neuron's distance to an exemplar is the sum of its distances on each source. Lines are numbered
through all of them: the dynamic layer row by row, then the input layer, then C.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ...arrays import UNDRAWN, Array, Integers, Pixels
from ...kernels.byte_vectors import BYTES, load_at, store_at
from ...kernels.compiling import kernel
from ...kernels.hashing import Stream, random_words
from ...kernels.lanes import spread
from ..exemplars import Exemplars
from .cuts import Cuts, is_cut
from .wiring import Wires

_STRETCH = 2048  # Neurons whose wires are listed at once.
_ABREAST = 2 * BYTES
_BYTE_SUM = 255


class Lines(NamedTuple):
    """Some lines of one neuron. A mismatch on a line adds its weight to a distance.

    `patterns` is (exemplars, lines), and UNDRAWN where an exemplar ignores a line.
    """

    numbers: Integers
    weights: Integers
    patterns: Pixels

    @classmethod
    def alike(cls, numbers: Integers, weight: int, patterns: Pixels) -> "Lines":
        return cls(numbers, np.full(len(numbers), weight), patterns)

    def added(self, values: Array | int) -> Integers:
        """(exemplars, lines): what each line adds with these values on it. Undrawn adds nothing."""
        return np.asarray(opposite(self.patterns, values) * self.weights)


def opposite(one: Array, other: Array | int) -> Array:
    """Where one is black and the other white."""
    return np.asarray(one + other == 1)


def line_values(pixels: Pixels, image: Pixels | None, control: int) -> Pixels:
    """What is on every line."""
    shown = np.full(pixels.size, UNDRAWN, np.uint8) if image is None else image.ravel()
    return np.concatenate([pixels.ravel(), shown, np.array([control], np.uint8)])


class Source(Protocol):
    def lines(self, neuron: int) -> Lines: ...


class InputSource(Source, Protocol):
    """Lines from the input layer. All the exemplars of a group saw the same on them."""

    def distances(self, image: Pixels) -> Array:
        """Given a flat input: 16-bit distances, as (groups, neurons)."""


@dataclass(frozen=True, eq=False)
class OwnPixel:
    """Ni lines from the neuron's own input pixel, which in every exemplar shows the target."""

    exemplars: Exemplars
    weight: int

    def lines(self, neuron: int) -> Lines:
        targets = self.exemplars.targets
        patterns = targets[self.exemplars.group_of, neuron, None]
        return Lines.alike(np.array([targets.shape[1] + neuron]), self.weight, patterns)

    def distances(self, image: Pixels) -> Array:
        return opposite(self.exemplars.targets, image) * np.uint16(self.weight)


@dataclass(frozen=True, eq=False)
class ControlSignal:
    """Lines that all repeat C."""

    exemplars: Exemplars
    weight: int

    def lines(self, neuron: int) -> Lines:
        patterns = self.exemplars.controls[self.exemplars.group_of, None].astype(np.uint8)
        return Lines.alike(np.array([2 * self.exemplars.targets.shape[1]]), self.weight, patterns)

    def penalties(self, control: int) -> Integers:
        """(groups,): every neuron's are the same."""
        return np.asarray(self.weight * (self.exemplars.controls != control))


class InputWires:
    """Wires from distinct random input pixels other than the neuron's own. Cuts remove some.

    The pixels are shuffled into a ring, and each neuron reads those that lie the same random
    distances ahead of its own. So there is no table of wires, and a sum over them is a sum of
    shifted copies. The exemplars of C = 0 ignore these wires, so that copying stays exact.
    """

    def __init__(self, exemplars: Exemplars, wires: Wires, count: int, seed: int) -> None:
        self._exemplars, self._wires, neurons = exemplars, wires, exemplars.targets.shape[1]

        def shuffled(index: int, size: int) -> Integers:
            words = random_words(seed, Stream.INPUT_WIRING.value, index, size)
            return np.argsort(words, kind="stable")

        self._ring, self._shifts = shuffled(0, neurons), 1 + shuffled(1, neurons - 1)[:count]
        self._places = np.argsort(self._ring)

    def table(self, neurons: Integers) -> Integers:
        """(neurons, wires): the input pixels that these neurons read, or −1 where a cut is."""
        return _list(neurons, self._places, self._ring, self._shifts, self._wires.cuts)

    def stored(self, pixels: Integers | slice) -> Pixels:
        """(exemplars, pixels): what each exemplar keeps of these input pixels."""
        exemplars = self._exemplars
        recalling = exemplars.controls[:, None] == 1
        return np.where(recalling, exemplars.targets[:, pixels], UNDRAWN)[exemplars.group_of]

    def lines(self, neuron: int) -> Lines:
        pixels = self.table(np.array([neuron]))[0]
        pixels = np.sort(pixels[pixels >= 0])
        return Lines.alike(len(self._ring) + pixels, 1, self.stored(pixels))

    def distances(self, image: Pixels) -> Array:
        exemplars = self._exemplars
        found, recalling = np.zeros(exemplars.targets.shape, np.uint16), exemplars.controls == 1
        found[recalling] = self.counts(opposite(exemplars.targets[recalling], image))
        return found

    def counts(self, masks: Array) -> Array:
        """(masks, neurons): how many of the input pixels of each mask a neuron reads."""
        wires, cuts, found = self._wires, self._wires.cuts, np.zeros(masks.shape, np.uint16)
        for barred in wires.sides:
            seen, readers = cuts.zones & barred == 0, wires.barred == barred
            for row, mask in zip(found, masks, strict=True):
                sums = _sum_of_shifts((mask & seen).view(np.uint8), self._ring, self._shifts)
                row += sums.take(self._places) * readers
        # Where a cut passes some wires, those that a neuron reads follow no pattern.
        leaky = np.flatnonzero(cuts.facing != wires.barred)
        for first in range(0, len(leaky), _STRETCH):
            neurons = leaky[first : first + _STRETCH]
            found[:, neurons] = _sum_of_listed(masks.view(np.uint8), self.table(neurons))
        return found


@kernel
def _list(
    neurons: Integers, places: Integers, ring: Integers, shifts: Integers, cuts: Cuts
) -> Integers:
    table = np.empty((len(neurons), len(shifts)), np.int64)
    for row, neuron in enumerate(neurons):
        for slot, shift in enumerate(shifts):
            place = places[neuron] + shift
            pixel = ring[place if place < len(ring) else place - len(ring)]
            table[row, slot] = -1 if is_cut(cuts, neuron, pixel) else pixel
    return table


@kernel
def _sum_of_listed(values: Pixels, table: Integers) -> Array:
    sums = np.zeros((len(values), len(table)), np.uint16)
    for layer in range(len(values)):
        for row in range(len(table)):
            total = 0
            for pixel in table[row]:
                total += values[layer, pixel] * (pixel >= 0)
            sums[layer, row] = total
    return sums


def _sum_of_shifts(values: Pixels, ring: Integers, shifts: Integers) -> Array:
    """In the ring's order. Zeros and ones are summed in bytes, which a vector holds most of."""
    turned, count = values.take(ring), len(ring)
    twice = np.concatenate([turned, turned, np.zeros(_ABREAST, np.uint8)])
    totals, partial = np.zeros(count, np.uint16), np.empty(count + _ABREAST, np.uint8)
    for batch in range(0, len(shifts), _BYTE_SUM):
        _add_shifts(twice, shifts[batch : batch + _BYTE_SUM], count, partial)
        totals += partial[:count]
    return totals


@kernel
def _add_shifts(twice: Pixels, shifts: Integers, count: int, sums: Pixels) -> None:
    for first in range(0, count, _ABREAST):
        low = high = spread(0)
        for shift in shifts:
            low = low + load_at(twice, first + shift)
            high = high + load_at(twice, first + shift + BYTES)
        store_at(sums, first, low)
        store_at(sums, first + BYTES, high)
