"""From a wiring's description to the wires of each neuron."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Integers, read_only
from ...errors import require_memory
from ...kernels.compiling import kernel
from ...kernels.hashing import Stream, mix, step_key
from ..description import WIRES_PER_WORD, Description
from .cuts import Cuts, cuts_of, is_cut

_WIRING_BLOCK = -Stream.WIRING.value
_TAKEN_SLOTS = 2**16


class Wires:
    """Who reads whom. Tables are padded with `none`, a line past the last neuron that is always 0.

    A patch is not listed, because the kernels sum it as a box. `random` (neurons, slots) lists
    the random wires. `irregular` holds the neurons for which those two do not tell all: those
    with a cut through their patch, or an edited wire. A neuron may not read one whose
    `cuts.zones` share a bit with its `barred`, and `sides` holds the different values of that.
    """

    def __init__(self, description: Description) -> None:
        wiring = description.wiring
        self.shape, self.patch, self.none = description.size, wiring.patch, description.neurons
        self._edits, self.cuts = wiring.edits, cuts_of(description)
        zones, facing = self.cuts.zones, self.cuts.facing
        self.barred = facing & np.uint32(self.cuts.closed)
        self.sides = np.unique(self.barred)

        irregular = facing & self._reached(zones) != 0 if self.patch else np.zeros(self.none, bool)
        irregular[[edit.neuron for edit in wiring.edits]] = True
        self.irregular = np.flatnonzero(irregular)
        description.require_memory_for(len(self.irregular), 2 * wiring.most_inputs)

        self._widest = wiring.most_inputs
        self.random = self._blank_table(self.none, wiring.random)
        for barred in self.sides if wiring.random else ():
            readers = np.flatnonzero(self.barred == barred)
            pool = np.flatnonzero(zones & barred == 0)
            sure = int(np.count_nonzero(zones & np.bitwise_or.reduce(facing[readers]) == 0))
            count, seed = wiring.random, description.seed
            scarce = sure <= count + self.patch**2
            # In a large layer sources share slots, for a table of them all would miss the cache.
            taken_by = np.full(_TAKEN_SLOTS, -1, np.int32)
            layout = self.cuts if len(self.cuts.shares) else None, self.shape, self.patch
            _draw(self.random, readers, pool, taken_by, scarce, count, *layout, seed)
        for array in (self.random, self.barred, self.sides, self.irregular):
            read_only(array)

    def of(self, neuron: int) -> Integers:
        """The neurons that this one reads."""
        row = self.table(np.array([neuron]))[0]
        return np.asarray(row[row != self.none].astype(np.int64))

    def table(self, neurons: Array | None = None) -> Array:
        """Every wire of these neurons (default: all), as (neurons, slots), patches included."""
        neurons = np.arange(self.none) if neurons is None else neurons
        require_memory("listing every wire", 4 * len(neurons) * self._widest)
        table = self._blank_table(len(neurons), self._widest)
        _list(table, neurons, self.random, self.cuts, self.shape, self.patch)
        row_of = dict(zip(neurons.tolist(), table, strict=True)) if self._edits else {}
        for edit in self._edits:
            if (row := row_of.get(edit.neuron)) is not None:
                kept = row[(row != edit.source) & (row != self.none)].tolist()
                kept += [edit.source] * edit.present
                row[:] = kept + [self.none] * (len(row) - len(kept))
        return table

    @cached_property
    def counts(self) -> Array:
        """How many wires each neuron has."""
        down, across = (
            np.minimum(np.arange(side), self.patch // 2)
            + np.minimum(np.arange(side)[::-1], self.patch // 2)
            + 1
            for side in self.shape
        )
        counts = np.outer(down, across).ravel() * bool(self.patch)
        counts += np.count_nonzero(self.random != self.none, axis=1)
        counts[self.irregular] = np.count_nonzero(self.table(self.irregular) != self.none, axis=1)
        return read_only(counts.astype(np.int16))

    def _blank_table(self, rows: int, wires: int) -> Array:
        slots = -(-wires // WIRES_PER_WORD) * WIRES_PER_WORD
        return np.full((rows, slots), self.none, np.uint16 if self.none < 2**16 else np.uint32)

    def _reached(self, zones: Array) -> Array:
        """The zones that each neuron's patch reaches into."""
        reached = zones.reshape(self.shape).copy()
        for layer in (reached, reached.T) if len(self.cuts.shares) else ():
            for _ in range(self.patch // 2):
                layer[1:] |= layer[:-1]
                layer[:-1] |= layer[1:]
        return reached.ravel()


@kernel
def _is_near(a: int, b: int, columns: int, reach: int) -> bool:
    if abs(a - b) > reach * (columns + 1):  # Nearly always, and it spares the divisions.
        return False
    return abs(a // columns - b // columns) <= reach and abs(a % columns - b % columns) <= reach


@kernel
def _draw(
    table: Array,
    readers: Integers,
    pool: Integers,
    taken_by: Array,
    scarce: bool,
    count: int,
    cuts: Cuts | None,
    shape: tuple[int, int],
    patch: int,
    seed: int,
) -> None:
    """Give each reader distinct wires from the pool, never from itself or its own patch."""
    is_whole = len(pool) == shape[0] * shape[1]
    for reader in readers:
        wanted = count
        if scarce:  # Cuts may leave fewer than were asked for.
            wanted = 0
            for source in pool:
                if wanted == count:
                    break
                is_near = _is_near(reader, source, shape[1], patch // 2)
                wanted += not (is_near or (cuts is not None and is_cut(cuts, reader, source)))
        key, draws, found = step_key(seed, _WIRING_BLOCK, reader), 0, 0
        while found < wanted:
            pick = int(np.int64(mix(key ^ np.uint64(draws)) % np.uint64(len(pool))))
            source, slot = pick if is_whole else pool[pick], pick % _TAKEN_SLOTS
            draws += 1
            is_taken = taken_by[slot] == reader
            if is_taken and len(pool) > _TAKEN_SLOTS:
                is_taken = False
                for earlier in range(found):
                    is_taken |= table[reader, earlier] == source
            if cuts is not None and is_cut(cuts, reader, source):
                continue
            if not (is_taken or _is_near(reader, source, shape[1], patch // 2)):
                taken_by[slot] = reader
                table[reader, found] = source
                found += 1


@kernel
def _list(
    table: Array,
    neurons: Integers,
    random: Array,
    cuts: Cuts,
    shape: tuple[int, int],
    patch: int,
) -> None:
    rows, columns = shape
    for index in range(len(neurons)):
        neuron, slot = neurons[index], 0
        top, left = neuron // columns - patch // 2, neuron % columns - patch // 2
        for y in range(max(top, 0), min(top + patch, rows)):
            for x in range(max(left, 0), min(left + patch, columns)):
                if not is_cut(cuts, neuron, y * columns + x):
                    table[index, slot] = y * columns + x
                    slot += 1
        for source in random[neuron]:
            if source < rows * columns:
                table[index, slot] = source
                slot += 1
