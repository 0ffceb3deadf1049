"""The kernels that fill, compare and turn layers of 512 runs.

A layer has a row of lanes for each neuron, and is padded with rows of zeros.
"""

import numpy as np

from ...arrays import Array, Integers, Pixels
from ...kernels.compiling import inlined, kernel, popcount
from ...kernels.hashing import mix, step_key
from ...kernels.lanes import LANES, WORDS, Lanes, load, spread, store
from .arithmetic import added, constant, plus

_LAYER_PLANES = (0,) * 23  # Enough to count the neurons of any layer.
_BLOCK_PLANES = (0,) * 7


@inlined
def _differences(one: Array, other: Array, first: int) -> tuple[Lanes, ...]:
    return (
        load(one, first) ^ load(other, first),
        load(one, first + 1) ^ load(other, first + 1),
        load(one, first + 2) ^ load(other, first + 2),
        load(one, first + 3) ^ load(other, first + 3),
    )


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
    for block in range(0, len(one), 64):
        few = constant(0, _BLOCK_PLANES)  # These stay in registers.
        for row in range(block, block + 64, 16):
            first = _differences(one, other, row) + _differences(one, other, row + 4)
            second = _differences(one, other, row + 8) + _differences(one, other, row + 12)
            few = plus(few, first + second)
        count = added(count, few)
    totals, words = np.zeros(LANES, np.int64), np.empty(WORDS, np.int64)
    for plane in range(len(count)):
        store(words, 0, count[plane])
        for word in range(WORDS):
            for bit in range(64):
                totals[64 * word + bit] += (words[word] >> bit & 1) << plane
    return totals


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
