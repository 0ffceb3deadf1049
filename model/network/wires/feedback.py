"""The dynamic layer as a source: the patterns that neurons store on their wires from it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Integers, Pixels, read_only
from ...jobs import Job, Progress
from ..description import WIRES_PER_WORD
from ..lessons import Lessons
from .contradictions import delete_contradicted
from .distances import all_distances, nearest_patterns
from .gathering import Reader, reader
from .hebb_weights import HebbWeights
from .sources import Lines
from .wiring import Wires

_PATTERNS_A_CHUNK = 2**18


@dataclass(frozen=True, eq=False)
class _Bank:
    """Neurons that one call of the kernel serves."""

    neurons: slice | Integers
    read: Reader
    patch: int
    patterns: Array
    outputs: Pixels


class Feedback:
    """`outputs` is (groups, neurons): each group's answer, or DELETED where it is contradicted."""

    def __init__(self, lessons: Lessons, wires: Wires) -> None:
        self._lessons, self._wires = lessons, wires
        self._banks = [self._bank(slice(None), wires.random, wires.patch)]
        if len(wires.irregular):
            self._banks.append(self._bank(wires.irregular, wires.table(wires.irregular), 0))
        self.outputs = self._banks[0].outputs

    def _bank(self, neurons: slice | Integers, table: Array, patch: int) -> _Bank:
        lessons = self._lessons
        shape = (len(lessons.states), table.shape[1] // WIRES_PER_WORD, len(table))
        read, outputs = reader(table, self._wires.none), lessons.targets[:, neurons].copy()
        return _Bank(neurons, read, patch, np.empty(shape, np.uint16), outputs)

    def iter_store(self, may_contradict: bool) -> Job["Feedback"]:
        count = len(self._lessons.states)
        for lesson, state in enumerate(self._lessons.states):
            for bank in self._banks:
                bank.patterns[lesson] = bank.read(state)
            yield Progress(lesson, 2 * count)
        for bank in self._banks:
            neurons, chunk = bank.outputs.shape[1], 1 + _PATTERNS_A_CHUNK // (count + 1)
            # Patches never contradict, for a patch holds the neuron's own pixel: its output.
            for first in range(0, neurons if may_contradict and not bank.patch else 0, chunk):
                delete_contradicted(bank.patterns, bank.outputs, first, min(first + chunk, neurons))
                yield Progress(count + count * first / neurons, 2 * count)
            self.outputs[:, bank.neurons] = bank.outputs
        self.outputs = read_only(self.outputs.view())
        yield Progress(1, 1, self)

    def hebb_weights(self) -> HebbWeights:
        """For a network that they serve."""
        (bank,) = self._banks
        return HebbWeights(bank.read, bank.patterns, bank.outputs, self._wires.counts)

    def lines(self, neuron: int) -> Lines:
        numbers = self._wires.of(neuron)
        return Lines.alike(numbers, 1, self._lessons.states[:, numbers])

    def nearest(self, pixels: Pixels, held: Array, group: int | None = None) -> Array:
        """Each neuron's distance to its nearest black and white pattern, as (2, neurons).

        `held` is what the other sources add, as (groups, neurons). The distance is FAR where there
        is no such pattern. `group` leaves out all other groups of lessons.
        """
        flat, lessons = pixels.ravel(), self._lessons
        first, stop = (0, len(self.outputs)) if group is None else (group, group + 1)

        def of_bank(bank: _Bank, held: Array) -> Array:
            taught = bank.patterns, lessons.states, lessons.starts, bank.outputs
            columns = self._wires.shape[1]
            return nearest_patterns(
                flat, bank.read(flat), *taught, held, columns, bank.patch, first, stop
            )

        return self._joined(of_bank, held)

    def distances(self, pixels: Pixels, held: Array) -> Array:
        """Each neuron's distance to every lesson, as (lessons, neurons)."""
        flat, lessons = pixels.ravel(), self._lessons

        def of_bank(bank: _Bank, held: Array) -> Array:
            taught = bank.patterns, lessons.states, lessons.group_of
            columns = self._wires.shape[1]
            return all_distances(flat, bank.read(flat), *taught, held, columns, bank.patch)

        return self._joined(of_bank, held)

    def _joined(self, of_bank: Callable[[_Bank, Array], Array], held: Array) -> Array:
        found, irregular = of_bank(self._banks[0], held), self._wires.irregular
        if len(irregular):
            found[:, irregular] = of_bank(self._banks[1], held.take(irregular, axis=1))
        return found
