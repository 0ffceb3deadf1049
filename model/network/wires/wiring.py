"""From a wiring's description to the wires of each neuron."""

import numpy as np

from ...arrays import Array, Integers
from ...errors import require_memory
from ...kernels.compiling import kernel
from ...kernels.hashing import Stream, mix, step_key
from ..description import WIRES_PER_WORD, Description

_WIRING_BLOCK = -Stream.WIRING.value
_TAKEN_SLOTS = 2**16


class Wires:
    """Who reads whom. Tables are padded with `none`, a line past the last neuron that is always 0.

    A patch is not listed, because the kernels sum it as a box. `random` (neurons, slots) lists
    the random wires. `irregular` holds the neurons for which those two do not tell all: those
    with a cut through their patch, or an edited wire. A neuron may not read one whose `zones`
    share a bit with its `barred`, and `sides` holds the different values of that.
    """

    def __init__(self, description: Description) -> None:
        wiring = description.wiring
        self.shape, self.patch, self.none = description.size, wiring.patch, description.neurons
        self._edits = wiring.edits

        # Bits 2k and 2k + 1 of a neuron's zone say whether it lies in the two regions of cut k.
        zones = np.zeros(self.shape, np.uint32)
        reached = np.zeros(self.shape, np.uint32)
        for bit, region in enumerate(r for cut in wiring.cuts for r in (cut.one, cut.other)):
            rows, columns = region.slices(self.shape)
            zones[rows, columns] |= np.uint32(1 << bit)
            reached[self._widened(rows), self._widened(columns)] |= np.uint32(1 << bit)
        self.zones = zones.ravel()
        self.barred = (self.zones & 0x55555555) << 1 | (self.zones & 0xAAAAAAAA) >> 1

        self.sides = np.unique(self.barred)
        irregular = (self.barred & reached.ravel() != 0) & bool(self.patch)
        irregular[[edit.neuron for edit in wiring.edits]] = True
        self.irregular = np.flatnonzero(irregular)
        description.require_memory_for(len(self.irregular), 2 * wiring.most_inputs)

        self._widest = wiring.most_inputs
        self.random = self._blank_table(self.none, wiring.random)
        for barred in self.sides if wiring.random else ():
            readers = np.flatnonzero(self.barred == barred)
            pool = np.flatnonzero(self.zones & barred == 0)
            _draw(
                self.random, readers, pool, wiring.random, self.shape, self.patch, description.seed
            )

    def of(self, neuron: int) -> Integers:
        """The neurons that this one reads."""
        row = self.table(np.array([neuron]))[0]
        return np.asarray(row[row != self.none].astype(np.int64))

    def table(self, neurons: Array | None = None) -> Array:
        """Every wire of these neurons (default: all), as (neurons, slots), patches included."""
        neurons = np.arange(self.none) if neurons is None else neurons
        require_memory("listing every wire", 4 * len(neurons) * self._widest)
        table = self._blank_table(len(neurons), self._widest)
        _list(table, neurons, self.random, self.zones, self.barred, self.shape, self.patch)
        row_of = dict(zip(neurons.tolist(), table, strict=True)) if self._edits else {}
        for edit in self._edits:
            if (row := row_of.get(edit.neuron)) is not None:
                kept = row[(row != edit.source) & (row != self.none)].tolist()
                kept += [edit.source] * edit.present
                row[:] = kept + [self.none] * (len(row) - len(kept))
        return table

    def _blank_table(self, rows: int, wires: int) -> Array:
        slots = -(-wires // WIRES_PER_WORD) * WIRES_PER_WORD
        return np.full((rows, slots), self.none, np.uint16 if self.none < 2**16 else np.uint32)

    def _widened(self, span: slice) -> slice:
        return slice(max(span.start - self.patch // 2, 0), span.stop + self.patch // 2)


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
    count: int,
    shape: tuple[int, int],
    patch: int,
    seed: int,
) -> None:
    """Give each reader distinct wires from the pool, never from itself or its own patch."""
    # In a large layer sources share slots, for a table of them all would miss the cache each draw.
    taken_by, is_whole = np.full(_TAKEN_SLOTS, -1, np.int32), len(pool) == shape[0] * shape[1]
    for reader in readers:
        wanted = count
        if len(pool) <= count + patch * patch:  # Cuts may leave fewer than were asked for.
            free = 0
            for source in pool:
                free += not _is_near(reader, source, shape[1], patch // 2)
            wanted = min(count, free)
        key, draws, found = step_key(seed, _WIRING_BLOCK, reader), 0, 0
        while found < wanted:
            pick = int(np.int32(mix(key ^ np.uint64(draws)) % np.uint64(len(pool))))
            source, slot = pick if is_whole else pool[pick], pick % _TAKEN_SLOTS
            draws += 1
            is_taken = taken_by[slot] == reader and (
                len(pool) <= _TAKEN_SLOTS or (table[reader, :found] == source).any()
            )
            if not (is_taken or _is_near(reader, source, shape[1], patch // 2)):
                taken_by[slot] = reader
                table[reader, found] = source
                found += 1


@kernel
def _list(
    table: Array,
    neurons: Integers,
    random: Array,
    zones: Array,
    barred: Array,
    shape: tuple[int, int],
    patch: int,
) -> None:
    rows, columns = shape
    for index in range(len(neurons)):
        neuron, slot = neurons[index], 0
        top, left = neuron // columns - patch // 2, neuron % columns - patch // 2
        for y in range(max(top, 0), min(top + patch, rows)):
            for x in range(max(left, 0), min(left + patch, columns)):
                if not zones[y * columns + x] & barred[neuron]:
                    table[index, slot] = y * columns + x
                    slot += 1
        for source in random[neuron]:
            if source < rows * columns:
                table[index, slot] = source
                slot += 1
