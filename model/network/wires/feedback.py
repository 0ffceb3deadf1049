"""The dynamic layer as a source: the patterns that neurons store on their wires from it."""

from functools import cached_property
from math import prod

import numpy as np

from ...arrays import Array, Integers, Pixels, read_only
from ...jobs import Job, Progress
from ...kernels.lanes import zeros
from ..description import WIRES_PER_WORD
from ..exemplars import Exemplars
from .contradictions import delete_contradicted
from .distances import BLOCK, all_distances, colour_marks, in_blocks, nearest_patterns
from .following import ListedWires
from .hebb_weights import HebbWeights
from .patches import Patches
from .sources import Lines
from .wiring import Wires

_PATTERNS_A_CHUNK = 2**18
_BOXES_AT_ONCE = 2**22


class _Bank:
    """Neurons that one call of a kernel serves: their listed wires, and a patch of this side."""

    def __init__(
        self, exemplars: Exemplars, wires: Wires, neurons: slice | Integers, table: Array, side: int
    ) -> None:
        if not (side or table.shape[1]):  # The kernels need something to read.
            table = np.full((len(table), WIRES_PER_WORD), wires.none, table.dtype)
        listed = ListedWires(table, wires.none)
        self.neurons, self.read, self.follow = neurons, listed.read, listed.follower()
        self._group_of = exemplars.group_of
        self._patches = Patches(exemplars.states, wires.shape, side) if side else None
        self._follow_patches = self._patches.follower() if self._patches else None
        shape = -(-len(table) // BLOCK), len(exemplars.states), table.shape[1] // WIRES_PER_WORD
        self.patterns = zeros(prod(shape)).view(np.uint16).reshape(*shape, BLOCK)
        self.outputs, self.has_patch = exemplars.targets[:, neurons].copy(), bool(side)

    @cached_property
    def _marks(self) -> Array:
        """Only once the outputs are final."""
        return colour_marks(self.outputs)

    def nearest(self, flat: Pixels, held: Array, first: int, stop: int) -> Array:
        if self.has_patch and (stop - first - 1) * len(flat) > _BOXES_AT_ONCE:
            middle = (first + stop) // 2
            found = self.nearest(flat, held, first, middle)
            return np.minimum(found, self.nearest(flat, held, middle, stop), out=found)
        neurons, boxes = held.shape[1], self._boxes(flat, first, stop)
        found = np.empty(2 * neurons + BLOCK, np.uint16)
        given = self.follow(flat), self.patterns, boxes, held, self._group_of
        nearest_patterns(*given, first, stop, found, self._marks)
        return np.ndarray((2, neurons), np.uint16, found)

    def distances(self, flat: Pixels, held: Array) -> Array:
        shape = self.patterns.shape[1], held.shape[1]
        found, boxes = np.empty(prod(shape) + BLOCK, np.uint16), self._boxes(flat, 0, shape[0])
        all_distances(self.follow(flat), self.patterns, boxes, held, self._group_of, found)
        return np.ndarray(shape, np.uint16, found)

    def _boxes(self, flat: Pixels, first: int, stop: int) -> Array | None:
        if self._follow_patches and stop - first == len(self._group_of):
            return self._follow_patches(flat)
        return self._patches.distances(flat, first, stop) if self._patches else None


class Feedback:
    """`outputs` is (groups, neurons): each group's answer, or DELETED where it is contradicted."""

    def __init__(self, exemplars: Exemplars, wires: Wires) -> None:
        self._exemplars, self._wires = exemplars, wires
        self._banks = [_Bank(exemplars, wires, slice(None), wires.random, wires.patch)]
        if len(wires.irregular):
            self._banks.append(
                _Bank(exemplars, wires, wires.irregular, wires.table(wires.irregular), 0)
            )
        self.outputs, self._starts = self._banks[0].outputs, exemplars.starts.tolist()
        # With no exemplars of C = 0 there are no other sources, and one row of zeros does for all.
        self._has_others = not exemplars.controls.all()

    def iter_store(self, may_contradict: bool) -> Job["Feedback"]:
        count = len(self._exemplars.states)
        for exemplar, state in enumerate(self._exemplars.states):
            for bank in self._banks:
                bank.patterns[:, exemplar] = in_blocks(bank.read(state))
            yield Progress(exemplar, 2 * count)
        for bank in self._banks:
            neurons, chunk = bank.outputs.shape[1], 1 + _PATTERNS_A_CHUNK // (count + 1)
            # Patches never contradict, for a patch holds the neuron's own pixel: its output.
            for first in range(0, neurons if may_contradict and not bank.has_patch else 0, chunk):
                delete_contradicted(bank.patterns, bank.outputs, first, min(first + chunk, neurons))
                yield Progress(count + count * first / neurons, 2 * count)
            self.outputs[:, bank.neurons] = bank.outputs
        self.outputs = read_only(self.outputs.view())
        yield Progress(1, 1, self)

    def hebb_weights(self) -> HebbWeights:
        """For a network that they serve."""
        (bank,) = self._banks
        by_exemplar = bank.patterns.transpose(1, 2, 0, 3).reshape(*bank.patterns.shape[1:3], -1)
        return HebbWeights(
            bank.follow, by_exemplar[..., : self._wires.none], bank.outputs, self._wires.counts
        )

    def lines(self, neuron: int) -> Lines:
        numbers = self._wires.of(neuron)
        return Lines.alike(numbers, 1, self._exemplars.states[:, numbers])

    def nearest(self, pixels: Pixels, held: Array, group: int | None = None) -> Array:
        """Each neuron's distance to its nearest black and white pattern, as (2, neurons).

        `held` is what the other sources add, as (groups, neurons). The distance is FAR where there
        is no such pattern. `group` leaves out all other groups of exemplars.
        """
        first, stop = (0, self._starts[-1]) if group is None else self._starts[group : group + 2]
        flat, held = pixels.ravel(), held if self._has_others else held[:1]
        found = self._banks[0].nearest(flat, held, first, stop)
        for bank in self._banks[1:]:
            its_held = held.take(self._wires.irregular, axis=1)
            found[:, bank.neurons] = bank.nearest(flat, its_held, first, stop)
        return found

    def distances(self, pixels: Pixels, held: Array) -> Array:
        """Each neuron's distance to every exemplar, as (exemplars, neurons)."""
        flat, held = pixels.ravel(), held if self._has_others else held[:1]
        found = self._banks[0].distances(flat, held)
        for bank in self._banks[1:]:
            found[:, bank.neurons] = bank.distances(flat, held.take(self._wires.irregular, axis=1))
        return found
