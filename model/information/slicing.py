"""The kernels that step 512 runs at once.

A number is kept as *planes*: row b holds bit b of each run's number. Counting is done with
carry-save adders, sixteen rows at a time, so layers are padded with rows of zeros.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import BLACK, WHITE, Array, Integers, Pixels
from ..compiling import inlined, kernel, popcount
from ..weightless.coins import mix
from ..weightless.distances import DELETED
from .lanes import LANES, WORDS, Lanes, load, spread, store

UNFORCED = 2
_LOW = 4  # Planes that are held in registers while counting.


class Taught(NamedTuple):
    """A network, laid out for `step`. A distance of `ceiling` or more matches nothing."""

    wires: Array  # (neurons, slots)
    fills: Array  # (lessons, rows) of int32: -1 where the lesson is white
    groups: Integers  # (lessons,)
    outputs: Pixels  # (neurons, groups)
    forced: Pixels  # (neurons,): the colour of a neuron that can give no other, or UNFORCED
    input_lines: int
    ceiling: int
    planes: int


@inlined
def _carry_save(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes]:
    """The low and the high bit of a + b + c."""
    return a ^ b ^ c, (a & b) | (c & (a ^ b))


@inlined
def _add_four(ones: Lanes, twos: Lanes, rows: tuple[Lanes, ...]) -> tuple[Lanes, Lanes, Lanes]:
    ones, first = _carry_save(ones, rows[0], rows[1])
    ones, second = _carry_save(ones, rows[2], rows[3])
    twos, fours = _carry_save(twos, first, second)
    return ones, twos, fours


@inlined
def _ripple(planes: Array, first: int, stop: int, carry: Lanes) -> None:
    for plane in range(first, stop):
        bits = load(planes, plane)
        store(planes, plane, bits ^ carry)
        carry = bits & carry


@inlined
def _mismatch(state: Array, taught: Taught, neuron: int, lesson: int, slot: int) -> Lanes:
    source = taught.wires[np.uint64(neuron), np.uint64(slot)]
    return load(state, source) ^ spread(taught.fills[np.uint64(lesson), source])


@inlined
def _mismatches(
    state: Array, taught: Taught, neuron: int, lesson: int, slot: int
) -> tuple[Lanes, ...]:
    return (
        _mismatch(state, taught, neuron, lesson, slot),
        _mismatch(state, taught, neuron, lesson, slot + 1),
        _mismatch(state, taught, neuron, lesson, slot + 2),
        _mismatch(state, taught, neuron, lesson, slot + 3),
    )


@inlined
def _add_distance(count: Array, state: Array, taught: Taught, neuron: int, lesson: int) -> None:
    ones, twos, fours, eights = load(count, 0), load(count, 1), load(count, 2), load(count, 3)
    for slot in range(0, taught.wires.shape[1], 16):
        ones, twos, a = _add_four(ones, twos, _mismatches(state, taught, neuron, lesson, slot))
        ones, twos, b = _add_four(ones, twos, _mismatches(state, taught, neuron, lesson, slot + 4))
        ones, twos, c = _add_four(ones, twos, _mismatches(state, taught, neuron, lesson, slot + 8))
        ones, twos, d = _add_four(ones, twos, _mismatches(state, taught, neuron, lesson, slot + 12))
        fours, eights, sixteens = _add_four(fours, eights, (a, b, c, d))
        _ripple(count, _LOW, taught.planes, sixteens)
    store(count, 0, ones)
    store(count, 1, twos)
    store(count, 2, fours)
    store(count, 3, eights)


@inlined
def _is_less(numbers: Array, one: int, other: int, planes: int) -> Lanes:
    """Compare the two numbers that begin at these rows."""
    less = spread(0)
    for plane in range(planes):
        a, b = load(numbers, one + plane), load(numbers, other + plane)
        less = (~a & b) | (less & ~(a ^ b))
    return less


@inlined
def _bit(number: int, plane: int) -> Lanes:
    return spread(-(number >> plane & 1))


@kernel
def step(
    taught: Taught,
    state: Array,
    opposed: Array,
    penalties: Integers,
    keys: Array,
    first: int,
    stop: int,
    scratch: Array,
    following: Array,
    tossed: Array,
) -> None:
    """Update the neurons from `first` to `stop`, and mark the lanes that tossed a coin.

    Row 2n + c of `opposed` marks the lanes whose input pixel n is evidence against colour c.
    `scratch` holds three numbers: a distance, and the least so far to black and to white.
    """
    planes = taught.planes
    black, white = planes * (1 + BLACK), planes * (1 + WHITE)
    for neuron in range(first, stop):
        if taught.forced[neuron] != UNFORCED:
            store(following, neuron, _bit(taught.forced[neuron], 0))
            continue
        for plane in range(planes):
            store(scratch, black + plane, _bit(taught.ceiling, plane))
            store(scratch, white + plane, _bit(taught.ceiling, plane))
        for lesson, group in enumerate(taught.groups):
            colour = taught.outputs[neuron, group]
            if colour == DELETED:
                continue
            usual, lines = penalties[group], taught.input_lines
            against = load(opposed, 2 * neuron + colour) if lines else spread(0)
            for plane in range(planes):
                bits = (against & _bit(usual + lines, plane)) | (~against & _bit(usual, plane))
                store(scratch, plane, bits)
            _add_distance(scratch, state, taught, neuron, lesson)
            least = planes * (1 + colour)
            nearer = _is_less(scratch, 0, least, planes)
            for plane in range(planes):
                new, old = load(scratch, plane), load(scratch, least + plane)
                store(scratch, least + plane, (nearer & new) | (~nearer & old))
        whites = _is_less(scratch, white, black, planes)
        coins = ~(whites | _is_less(scratch, black, white, planes))
        store(tossed, 0, load(tossed, 0) | coins)
        for word in range(WORDS):
            scratch[0, word] = mix(keys[word] ^ np.uint64(neuron))
        store(following, neuron, whites | (coins & load(scratch, 0)))


@kernel
def any_difference(one: Array, other: Array) -> Array:
    """The lanes in which two layers differ."""
    found, differs = np.empty((1, WORDS), np.uint64), spread(0)
    for row in range(len(one)):
        differs = differs | (load(one, row) ^ load(other, row))
    store(found, 0, differs)
    return found[0]


@inlined
def _differences(one: Array, other: Array, row: int) -> tuple[Lanes, ...]:
    return (
        load(one, row) ^ load(other, row),
        load(one, row + 1) ^ load(other, row + 1),
        load(one, row + 2) ^ load(other, row + 2),
        load(one, row + 3) ^ load(other, row + 3),
    )


@kernel
def distances(one: Array, other: Array) -> Integers:
    """Each lane's Hamming distance between two layers."""
    planes = 1 + int(np.log2(len(one)))
    count, ones, twos = np.zeros((planes, WORDS), np.uint64), spread(0), spread(0)
    fours, eights = spread(0), spread(0)
    for row in range(0, len(one), 16):
        ones, twos, a = _add_four(ones, twos, _differences(one, other, row))
        ones, twos, b = _add_four(ones, twos, _differences(one, other, row + 4))
        ones, twos, c = _add_four(ones, twos, _differences(one, other, row + 8))
        ones, twos, d = _add_four(ones, twos, _differences(one, other, row + 12))
        fours, eights, sixteens = _add_four(fours, eights, (a, b, c, d))
        _ripple(count, _LOW, planes, sixteens)
    for plane, bits in enumerate((ones, twos, fours, eights)):
        store(count, plane, bits)
    totals = np.zeros(LANES, np.int64)
    for plane in range(planes):
        for word in range(WORDS):
            for bit in range(64):
                totals[64 * word + bit] += (np.int64(count[plane, word]) >> bit & 1) << plane
    return totals


@kernel
def copy_lanes(source: Array, target: Array, lanes: Array) -> None:
    chosen = load(lanes, 0)
    for row in range(len(source)):
        store(target, row, (chosen & load(source, row)) | (~chosen & load(target, row)))


@kernel
def count_whites(state: Array, counts: Array, lanes: Array) -> None:
    """In these lanes, add one to each white pixel's count. `counts` is (planes, rows, WORDS)."""
    chosen, rows = load(lanes, 0), len(state)
    for row in range(rows):
        carry = chosen & load(state, row)
        for plane in range(len(counts)):
            bits = load(counts, plane * rows + row)
            store(counts, plane * rows + row, bits ^ carry)
            carry = bits & carry


@kernel
def by_run(layer: Array) -> Array:
    """A layer of whole 64-row blocks as (LANES, blocks): each run's pixels, 64 to a word."""
    runs, block = np.empty((LANES, len(layer) // 64), np.uint64), np.empty(64 * WORDS, np.uint64)
    for index in range(len(layer) // 64):
        for row in range(64):
            store(block, row, load(layer, 64 * index + row))
        width, mask = 32, np.uint64(0xFFFFFFFF)
        while width:  # Transpose by swapping ever smaller squares across the diagonal.
            for top in range(0, 64 * WORDS, 2 * width * WORDS):
                upper, lower = block[top:], block[top + width * WORDS :]
                for i in range(width * WORDS):
                    swapped = ((upper[i] >> np.uint64(width)) ^ lower[i]) & mask
                    upper[i] ^= swapped << np.uint64(width)
                    lower[i] ^= swapped
            width //= 2
            mask ^= mask << np.uint64(width)
        for word in range(WORDS):
            for bit in range(64):
                runs[64 * word + bit, index] = block[bit * WORDS + word]
    return runs


@kernel
def differing_bits(runs: Array, memories: Array) -> Integers:
    """The Hamming distance between each row of one and each row of the other."""
    counts = np.empty((len(runs), len(memories)), np.int64)
    for run in range(len(runs)):
        for memory in range(len(memories)):
            total = np.uint64(0)
            for word in range(runs.shape[1]):
                total += popcount(runs[run, word] ^ memories[memory, word])
            counts[run, memory] = total
    return counts
