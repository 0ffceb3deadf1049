"""The weightless step, in 512 runs at once."""

from typing import NamedTuple

import numpy as np

from ...arrays import WHITE, Array, Pixels
from ...kernels.compiling import inlined, kernel, lowest_bit
from ...kernels.hashing import mix
from ...kernels.lanes import load, prefetch, spread, store
from ...network.coins import COIN
from .arithmetic import Number, added, constant, is_less, load_number, plus, replaced
from .contenders import OPEN, Contenders
from .patches import BOX_PLANES, Patches, sum_row

WORD_ROWS = 65  # Of scratch: a row for each slot of a word, and one of zeros.
_BYTE_PLANES = (0,) * 8


class Taught(NamedTuple):
    """A network's listed wires. Slot 64w + b is bit b of word w, and wire (64w + b) ^ 15.

    Only the length of `planes` matters: it is known when compiling, so Numbers stay in registers.
    """

    wires: Array  # (neurons, slots)
    first: Pixels  # (neurons, slots / 8): the first lesson's pattern
    changes: Array  # (neurons, lessons, words): where each pattern differs from the first
    own_lines: int  # The weight of the own pixel, unless the contenders' bases have it.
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


@kernel
def step(
    taught: Taught,
    contenders: Contenders,
    patches: Patches | None,
    opposed: Array,
    keys: Array,
    lanes: Array,
    layers: tuple[Array, Array, Array],
    neurons: tuple[int, int],
    agreeing: Array,
    marks: Array,
) -> None:
    """Update a range of neurons in some lanes.

    `layers` are the state, the layer that the other lanes are copied from, and the one to write.
    `marks` gains the lanes that tossed a coin, then those that moved. `agreeing` is scratch. Row
    2n + c of `opposed` holds the lanes whose input pixel n is evidence against colour c.
    """
    (state, others, following), (wires, firsts, changes, own_lines, planes) = layers, taught
    answers, limits, bounds, lessons, bases = contenders
    slots, last, two = wires.shape[1], np.uint64(len(wires) - 1), np.uint64(2)
    tossed, moved = load(marks, 0), load(marks, 1)
    for neuron in range(np.uint64(neurons[0]), np.uint64(neurons[1])):
        if patches is not None:
            columns = patches.lessons.shape[2]
            y, x = divmod(np.int64(neuron), columns)
            if x == 0:
                sum_row(patches, state, y)
        answer = answers[neuron]
        white, coins = spread(-np.int32(answer == WHITE)), spread(-np.int32(answer == COIN))
        if answer == OPEN:
            ahead = min(neuron + two, last)
            for byte in range(slots // 8):
                flips = constant(~firsts[neuron, byte], _BYTE_PLANES)
                for bit in range(8):
                    prefetch(state, wires[ahead, 8 * byte + bit])
                    pixel = load(state, wires[neuron, (8 * byte + bit) ^ 15])
                    store(agreeing, 8 * byte + bit + byte // 8, pixel ^ flips[bit])
            # Where neither colour is within the radius, both stay at the limit, and so they tie.
            is_limited, limit = limits[neuron] > 0, constant(limits[neuron], planes)
            for word in range(changes.shape[2] if is_limited else 0):
                every = ~np.uint64(0) >> np.uint64(max(64 * word + 64 - slots, 0))
                limit = _plus_slots(limit, agreeing, word, every)
            least = limit
            for side in range(two * neuron, two * neuron + two):
                black, least = least, limit
                for entry in range(np.uint64(bounds[side]), np.uint64(bounds[side + np.uint64(1)])):
                    lesson, score = lessons[entry], constant(bases[entry], planes)
                    if own_lines:
                        opposing = constant(bases[entry] + own_lines, planes)
                        score = replaced(score, load(opposed, side), opposing)
                    twos = score[1:]
                    for word in range(changes.shape[2]):
                        twos = _plus_slots(twos, agreeing, word, changes[neuron, lesson, word])
                    score = score[:1] + twos
                    if patches is not None:
                        box = load_number(patches.boxes, lesson * columns + x, BOX_PLANES)
                        score = added(score, box)
                    if is_limited or entry > bounds[side]:
                        score = replaced(least, is_less(score, least), score)
                    least = score
            white = is_less(least, black)
            coins = ~(white | is_less(black, least))
        if answer >= COIN:
            white = white | (coins & mix(load(keys, 0) ^ np.uint64(neuron)))
        change = (white ^ load(state, neuron)) & load(lanes, 0)
        tossed, moved = tossed | (coins & load(lanes, 0)), moved | change
        store(following, neuron, load(others, neuron) ^ change)
    store(marks, 0, tossed)
    store(marks, 1, moved)
