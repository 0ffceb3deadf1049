"""The kernels that step and compare 512 runs at once.

A layer has a row of lanes for each neuron, and is padded with rows of zeros.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Array, Integers, Pixels
from ...kernels.compiling import inlined, kernel, lowest_bit, popcount
from ...kernels.hashing import mix, step_key
from ...kernels.lanes import LANES, WORDS, Lanes, load, spread, store
from ...network.rule import DELETED
from ...network.runs.settling import has_arrived
from .arithmetic import Number, constant, is_less, plus, replaced

UNFORCED, UNLIMITED = 2, -1
WORD_ROWS = 65  # Of scratch: a row for each slot of a word, and one of zeros.
_LAYER_PLANES = (0,) * 20  # Enough to count the neurons of any layer that is sliced.
_BYTE_PLANES = (0,) * 8


class Taught(NamedTuple):
    """A network, laid out for `step`. Bit b of a pattern's word w is slot 64w + b.

    Only the length of `planes` matters: it is known when compiling, so Numbers stay in registers.
    """

    wires: Array  # (neurons, slots)
    first: Pixels  # (neurons, slots / 8): the first lesson's pattern
    changes: Array  # (neurons, lessons, words): where each pattern differs from the first
    alike: Array  # (neurons, lessons): the number of slots where it does not
    groups: Integers  # (lessons,)
    outputs: Pixels  # (neurons, groups)
    forced: Pixels  # (neurons,): the colour of a neuron that can give no other, or UNFORCED
    input_lines: int
    radius: int  # Or UNLIMITED.
    planes: tuple[int, ...]


@inlined
def _next_four(agreeing: Array, first: int, slots: np.uint64) -> tuple[Number, np.uint64]:
    """The rows of a word's four lowest slots, and the slots left. Past the last is the row of 0."""
    one = np.uint64(1)
    second = slots & (slots - one)
    third = second & (second - one)
    fourth = third & (third - one)
    rows = (
        load(agreeing, first + lowest_bit(slots)),
        load(agreeing, first + lowest_bit(second)),
        load(agreeing, first + lowest_bit(third)),
        load(agreeing, first + lowest_bit(fourth)),
    )
    return rows, fourth & (fourth - one)


@inlined
def _plus_slots(count: Number, agreeing: Array, word: int, slots: np.uint64) -> Number:
    while slots:
        a, slots = _next_four(agreeing, WORD_ROWS * word, slots)
        b, slots = _next_four(agreeing, WORD_ROWS * word, slots)
        c, slots = _next_four(agreeing, WORD_ROWS * word, slots)
        d, slots = _next_four(agreeing, WORD_ROWS * word, slots)
        count = plus(count, a + b + c + d)
    return count


@inlined
def _differences(one: Array, other: Array, first: int) -> tuple[Lanes, ...]:
    return (
        load(one, first) ^ load(other, first),
        load(one, first + 1) ^ load(other, first + 1),
        load(one, first + 2) ^ load(other, first + 2),
        load(one, first + 3) ^ load(other, first + 3),
    )


@kernel
def step(
    taught: Taught,
    state: Array,
    opposed: Array,
    penalties: Integers,
    keys: Array,
    neurons: tuple[int, int],
    agreeing: Array,
    following: Array,
    marks: Array,
) -> None:
    """Update a range of neurons. `marks` gains the lanes that tossed a coin, then those that moved.

    `agreeing` is scratch. Row 2n + c of `opposed` holds the lanes whose input pixel n is evidence
    against colour c.

    A wire on which a pattern is like the first cannot tell the two apart, so it is never added.
    A pattern's score is its distance plus the slots that agree with the first pattern, which is
    the same amount for all: 1 for each slot where the two are alike, and 0 or 2 for each other.
    """
    planes, lines, slots = taught.planes, taught.input_lines, taught.wires.shape[1]
    tossed, moved = load(marks, 0), load(marks, 1)
    for neuron in range(np.uint64(neurons[0]), np.uint64(neurons[1])):
        if taught.forced[neuron] != UNFORCED:
            new = spread(-np.int32(taught.forced[neuron]))
            moved = moved | (new ^ load(state, neuron))
            store(following, neuron, new)
            continue
        for byte in range(slots // 8):
            flips = constant(~taught.first[neuron, byte], _BYTE_PLANES)
            for bit in range(8):
                pixel = load(state, taught.wires[neuron, 8 * byte + bit])
                store(agreeing, 8 * byte + bit + byte // 8, pixel ^ flips[bit])
        least = constant(-1, planes)
        if taught.radius != UNLIMITED:
            least = constant(taught.radius, planes)
            for word in range(taught.changes.shape[2]):
                every = ~np.uint64(0) >> np.uint64(max(64 * word + 64 - slots, 0))
                least = _plus_slots(least, agreeing, word, every)
        black = white = spread(0)  # The lanes in which a pattern of this colour has that score.
        for lesson in range(len(taught.groups)):
            group = np.uint64(taught.groups[lesson])
            colour = taught.outputs[neuron, group]
            if colour == DELETED:
                continue
            fixed = taught.alike[neuron, lesson] + penalties[group]
            score = constant(fixed, planes)
            if lines:
                against = load(opposed, 2 * np.int64(neuron) + np.int64(colour))
                score = replaced(score, against, constant(fixed + lines, planes))
            twos = score[1:]
            for word in range(taught.changes.shape[2]):
                twos = _plus_slots(twos, agreeing, word, taught.changes[neuron, lesson, word])
            score = score[:1] + twos
            # Which colour it is cannot be predicted, so it is a mask and not a branch.
            is_white = spread(-np.int32(colour))
            nearer, as_near = is_less(score, least), ~is_less(least, score)
            least = replaced(least, nearer, score)
            white = (white & ~nearer) | (as_near & is_white)
            black = (black & ~nearer) | (as_near & ~is_white)
        coins = ~(white ^ black)
        new = (white & ~coins) | (coins & mix(load(keys, 0) ^ np.uint64(neuron)))
        tossed, moved = tossed | coins, moved | (new ^ load(state, neuron))
        store(following, neuron, new)
    store(marks, 0, tossed)
    store(marks, 1, moved)


@kernel
def fill_with_coins(layer: Array, keys: Array) -> None:
    for neuron in range(len(layer)):
        store(layer, neuron, mix(load(keys, 0) ^ np.uint64(neuron)))


@kernel
def coin_keys(seed: int, first_block: int, step: int) -> Array:
    return np.array([step_key(seed, first_block + word, step) for word in range(WORDS)])


@kernel
def any_difference(one: Array, other: Array) -> Array:
    """The lanes in which two layers differ."""
    found, differs = np.empty((1, WORDS), np.uint64), spread(0)
    for row in range(len(one)):
        differs = differs | (load(one, row) ^ load(other, row))
    store(found, 0, differs)
    return found.ravel()


@kernel
def distances(one: Array, other: Array) -> Integers:
    """Each lane's Hamming distance between two layers."""
    count = constant(0, _LAYER_PLANES)
    for row in range(0, len(one), 16):
        first = _differences(one, other, row) + _differences(one, other, row + 4)
        second = _differences(one, other, row + 8) + _differences(one, other, row + 12)
        count = plus(count, first + second)
    totals, words = np.zeros(LANES, np.int64), np.empty(WORDS, np.int64)
    for plane in range(len(count)):
        store(words, 0, count[plane])
        for word in range(WORDS):
            for bit in range(64):
                totals[64 * word + bit] += (words[word] >> bit & 1) << plane
    return totals


@kernel
def note_arrivals(
    state: Array,
    ends: tuple[Array, ...],
    neurons: int,
    flicker: Array,
    step: int,
    times: Integers,
) -> bool:
    """Lanes that are within 1% of an end get this step as their time, if it is still negative.

    Gives whether every lane now has a time.
    """
    for end in ends:
        for lane, distance in enumerate(distances(state, end)):
            if times[lane] < 0 and has_arrived(distance / neurons, flicker[lane]):
                times[lane] = step
    return bool(times.min() >= 0)


@kernel
def read_lane(layer: Array, lane: int, neurons: int) -> Pixels:
    pixels, word, bit = np.empty(neurons, np.uint8), np.uint64(lane // 64), np.uint64(lane % 64)
    for neuron in range(neurons):
        pixels[neuron] = layer[neuron, word] >> bit & np.uint64(1)
    return pixels


@kernel
def change_lane(layer: Array, lane: int, old: Pixels, new: Pixels) -> bool:
    """Gives whether anything changed."""
    word, bit, changed = np.uint64(lane // 64), np.uint64(lane % 64), False
    for neuron in range(len(new)):
        if old[neuron] != new[neuron]:
            layer[neuron, word] ^= np.uint64(1) << bit
            changed = True
    return changed


@kernel
def copy_lanes(source: Array, target: Array, lanes: Array) -> None:
    chosen = load(lanes, 0)
    for row in range(len(source)):
        store(target, row, (chosen & load(source, row)) | (~chosen & load(target, row)))


@kernel
def set_lanes(values: Integers, lanes: Array, value: int) -> None:
    for lane in range(LANES):
        if lanes[lane // 64] >> np.uint64(lane % 64) & np.uint64(1):
            values[lane] = value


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
def by_run(layer: Array, runs: Array) -> None:
    """Write a layer of whole 64-row blocks as (runs, blocks): each run's pixels, 64 to a word."""
    block = np.empty(64 * WORDS, np.uint64)
    for index in range(len(layer) // 64):
        for row in range(64):
            store(block, row, load(layer, 64 * index + row))
        width, mask = 32, np.uint64(0xFFFFFFFF)
        while width:  # Transpose by swapping ever smaller squares across the diagonal.
            for top in range(0, 64, 2 * width):
                for row in range(top, top + width):
                    upper, lower = load(block, row), load(block, row + width)
                    swapped = ((upper >> np.uint64(width)) ^ lower) & mask
                    store(block, row, upper ^ (swapped << np.uint64(width)))
                    store(block, row + width, lower ^ swapped)
            width //= 2
            mask ^= mask << np.uint64(width)
        for run in range(np.uint64(len(runs))):
            runs[run, index] = block[(run & 63) * WORDS + (run >> 6)]


@kernel
def differing_bits(frames: Array, memories: Array) -> Integers:
    """The Hamming distance between each run's last frame and each memory, all as words."""
    counts = np.empty((len(frames), len(memories)), np.int64)
    for run in range(len(frames)):
        for memory in range(len(memories)):
            total = np.uint64(0)
            for word in range(memories.shape[1]):
                total += popcount(frames[run, 0, word] ^ memories[memory, word])
            counts[run, memory] = total
    return counts
