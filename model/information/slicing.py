"""The kernels that step and compare 512 runs at once.

A layer has a row of lanes for each neuron, and is padded with rows of zeros.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Integers, Pixels
from ..compiling import inlined, kernel, popcount
from ..weightless.coins import mix, step_key
from ..weightless.distances import DELETED
from ..weightless.settling import SAME_STATE
from .circuits import constant, is_less, plus, replaced
from .lanes import LANES, WORDS, Lanes, Whole, load, spread, store

UNFORCED = 2
_LAYER_PLANES = (0,) * 20  # Enough to count the neurons of any layer that is sliced.
_FILLS = -np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.int32)


class Taught(NamedTuple):
    """A network, laid out for `step`. A distance of `ceiling` or more matches nothing.

    Only the length of `planes` matters: it is known when compiling, so Numbers stay in registers.
    """

    wires: Array  # (neurons, slots)
    patterns: Array  # (neurons, lessons, words): 16 wires to a word, the first in its top bit
    groups: Integers  # (lessons,)
    outputs: Pixels  # (neurons, groups)
    forced: Pixels  # (neurons,): the colour of a neuron that can give no other, or UNFORCED
    input_lines: int
    ceiling: int
    planes: tuple[int, ...]


@inlined
def _mismatches(seen: Array, first: int, byte: Whole) -> tuple[Lanes, ...]:
    """Eight wires against eight bits of a pattern."""
    fills = _FILLS[byte]
    return (
        load(seen, first) ^ spread(fills[0]),
        load(seen, first + 1) ^ spread(fills[1]),
        load(seen, first + 2) ^ spread(fills[2]),
        load(seen, first + 3) ^ spread(fills[3]),
        load(seen, first + 4) ^ spread(fills[4]),
        load(seen, first + 5) ^ spread(fills[5]),
        load(seen, first + 6) ^ spread(fills[6]),
        load(seen, first + 7) ^ spread(fills[7]),
    )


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
    seen: Array,
    following: Array,
    tossed: Array,
) -> None:
    """Update a range of neurons, and mark the lanes that tossed a coin. `seen` is scratch.

    Row 2n + c of `opposed` marks the lanes whose input pixel n is evidence against colour c.
    """
    planes, lines = taught.planes, taught.input_lines
    ceiling = constant(taught.ceiling, planes)
    for neuron in range(np.uint64(neurons[0]), np.uint64(neurons[1])):
        if taught.forced[neuron] != UNFORCED:
            store(following, neuron, spread(-np.int32(taught.forced[neuron])))
            continue
        for slot in range(taught.wires.shape[1]):
            store(seen, slot, load(state, taught.wires[neuron, slot]))
        black = white = ceiling
        for lesson in range(len(taught.groups)):
            group = np.uint64(taught.groups[lesson])
            colour = taught.outputs[neuron, group]
            if colour == DELETED:
                continue
            distance = constant(0, planes)
            if lines:
                against = load(opposed, 2 * np.int64(neuron) + np.int64(colour))
                usual = constant(penalties[group], planes)
                distance = replaced(usual, against, constant(penalties[group] + lines, planes))
            for word in range(taught.patterns.shape[2]):
                pattern = np.int64(taught.patterns[neuron, lesson, word])
                high = _mismatches(seen, 16 * word, pattern >> 8)
                distance = plus(distance, high + _mismatches(seen, 16 * word + 8, pattern & 255))
            # Which colour it is cannot be predicted, so it is a mask and not a branch.
            is_white = spread(-np.int32(colour))
            white = replaced(white, is_white & is_less(distance, white), distance)
            black = replaced(black, ~is_white & is_less(distance, black), distance)
        whites = is_less(white, black)
        coins = ~(whites | is_less(black, white))
        store(tossed, 0, load(tossed, 0) | coins)
        for word in range(WORDS):
            following[neuron, word] = mix(keys[word] ^ np.uint64(neuron))
        store(following, neuron, whites | (coins & load(following, neuron)))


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
    ends: tuple[Array, Array],
    neurons: int,
    flicker: Array,
    step: int,
    times: Integers,
) -> bool:
    """Lanes that are within 1% of an end get this step as their time, if it is still negative.

    Gives whether every lane now has a time.
    """
    last, before = distances(state, ends[0]), distances(state, ends[1])
    for lane in range(LANES):
        if times[lane] < 0 and min(last[lane], before[lane]) / neurons - flicker[lane] < SAME_STATE:
            times[lane] = step
    return bool(times.min() >= 0)


@kernel
def read_lane(layer: Array, lane: int, neurons: int) -> Pixels:
    pixels, word, bit = np.empty(neurons, np.uint8), np.uint64(lane // 64), np.uint64(lane % 64)
    for neuron in range(neurons):
        pixels[neuron] = layer[neuron, word] >> bit & np.uint64(1)
    return pixels


@kernel
def change_lane(layer: Array, lane: int, old: Pixels, new: Pixels) -> None:
    word, bit = np.uint64(lane // 64), np.uint64(lane % 64)
    for neuron in range(len(new)):
        layer[neuron, word] ^= np.uint64(old[neuron] ^ new[neuron]) << bit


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
