"""The kernels of a step: every neuron's Hamming distance to its nearest patterns.

Each inner loop runs over all the neurons for one lesson, in 16 bits, so that it vectorises and
holds any distance up to the limit on inputs. Listed wires are packed into words and compared by
popcount. A patch is a box sum over the pixels where the state differs from the lesson.
"""

import numpy as np

from ..arrays import BLACK, WHITE, Array, Integers, Pixels
from ..compiling import kernel, popcount
from .coins import COIN
from .description import WIRES_PER_WORD

FAR = 2**14  # Beyond every radius, with room to add the input lines.
DELETED = 2


@kernel
def read_wires(state: Pixels, wires: Array) -> Array:
    """What each neuron sees, as (words, neurons): 16 wires to a word."""
    lines = np.zeros(len(state) + 1, np.uint8)
    for neuron in range(len(state)):
        lines[neuron] = state[neuron]
    words = wires.shape[1] // WIRES_PER_WORD
    seen = np.empty((words, len(wires)), np.uint16)
    for neuron in range(len(wires)):
        for word in range(words):
            first = np.uint64(word * WIRES_PER_WORD)
            bits = np.uint64(0)
            for wire in range(WIRES_PER_WORD):
                bits = bits + bits + np.uint64(lines[wires[neuron, first + np.uint64(wire)]])
            seen[word, neuron] = bits
    return seen


@kernel
def _window_sums(values: Array, width: int, stride: int, sums: Array, spare: Array) -> None:
    """sums[i] = values[i] + values[i + stride] + ..., `width` terms. `width` is odd and over 1.

    Two windows of half the width make one, so this takes log2(width) passes, and none of them
    has the serial chain that keeps a running sum from vectorising.
    """
    passes = 0
    while width >> (passes + 1):
        passes += 1
    halves = values
    for remaining in range(passes - 1, -1, -1):
        out = spare if remaining % 2 else sums
        size, half = width >> remaining, width >> (remaining + 1)
        second, last = halves[half * stride :], values[(size - 1) * stride :]
        if size % 2:
            for i in range(len(last)):
                out[i] = halves[i] + second[i] + last[i]
        else:
            for i in range(len(last)):
                out[i] = halves[i] + second[i]
        halves = out


@kernel
def _patch_distances(
    state: Pixels, lesson: Pixels, columns: int, patch: int, scratch: Array, out: Array
) -> None:
    """scratch[0] has a border of zeros, which clips each patch at the layer's edge."""
    mismatch, across, boxes, spare = scratch[0], scratch[1], scratch[2], scratch[3]
    rows, stride = len(state) // columns, columns + patch - 1
    for y in range(rows):
        source, target = np.uint64(y * columns), np.uint64((y + patch // 2) * stride + patch // 2)
        for x in range(np.uint64(columns)):
            mismatch[target + np.uint64(x)] = (
                state[source + np.uint64(x)] ^ lesson[source + np.uint64(x)]
            )
    if patch > 1:
        _window_sums(mismatch, patch, 1, across, spare)
        _window_sums(across, patch, stride, boxes, spare)
    else:
        boxes = mismatch
    for y in range(rows):
        source, target = np.uint64(y * stride), np.uint64(y * columns)
        for x in range(np.uint64(columns)):
            out[target + np.uint64(x)] = boxes[source + np.uint64(x)]


@kernel
def nearest_patterns(
    state: Pixels,
    wires: Array,
    patterns: Array,
    lesson_states: Pixels,
    starts: Integers,
    outputs: Pixels,
    penalties: Integers,
    columns: int,
    patch: int,
) -> Array:
    """Each neuron's least distance to a black and to a white pattern, as (2, neurons).

    `patterns` is (lessons, words, neurons) and `outputs` (groups, neurons). `penalties` is what
    the control lines add to each group's distances.
    """
    neurons, seen = len(wires), read_wires(state, wires)
    padded = (len(state) // columns + patch - 1) * (columns + patch - 1) if patch else 0
    scratch = np.zeros((4, padded), np.uint16)
    nearest = np.full((2, neurons), FAR, np.uint16)
    black, white = nearest[BLACK], nearest[WHITE]
    distance, least = np.zeros(neurons, np.uint16), np.full(neurons, FAR, np.uint16)
    for group in range(len(outputs)):
        for lesson in range(starts[group], starts[group + 1]):
            if patch:
                _patch_distances(state, lesson_states[lesson], columns, patch, scratch, distance)
            _add_wires_and_keep_least(seen, patterns[lesson], patch > 0, distance, least)
        penalty, output = np.uint16(penalties[group]), outputs[group]
        for i in range(neurons):
            total = np.uint16(least[i] + penalty)
            black[i] = min(black[i], total if output[i] == BLACK else np.uint16(FAR))
            white[i] = min(white[i], total if output[i] == WHITE else np.uint16(FAR))
            least[i] = FAR
    return nearest


@kernel
def _add_wires_and_keep_least(
    seen: Array, pattern: Array, begun: bool, distance: Array, least: Array
) -> None:
    """The last word's pass also takes the minimum, so one word costs one pass and one store."""
    words = len(seen)
    for word in range(words):
        bits, stored = seen[word], pattern[word]
        carried = np.uint16(0xFFFF if begun or word else 0)
        if word < words - 1:
            for i in range(len(least)):
                distance[i] = (distance[i] & carried) + popcount(np.uint16(bits[i] ^ stored[i]))
        else:
            for i in range(len(least)):
                total = (distance[i] & carried) + popcount(np.uint16(bits[i] ^ stored[i]))
                least[i] = min(least[i], np.uint16(total))
    if not words:
        for i in range(len(least)):
            least[i] = min(least[i], distance[i])


@kernel
def decide(nearest: Array, image: Pixels, input_lines: int, radius: int) -> Pixels:
    """BLACK, WHITE or COIN. A lesson's input is its target, so a pixel opposes the other colour."""
    answers = np.empty(len(image), np.uint8)
    weight, zero, reach = np.uint16(input_lines), np.uint16(0), np.uint16(radius)
    blacks, whites = nearest[BLACK], nearest[WHITE]
    for i in range(len(image)):
        black = np.uint16(blacks[i] + (weight if image[i] == WHITE else zero))
        white = np.uint16(whites[i] + (weight if image[i] == BLACK else zero))
        undecided = (black == white) | (min(black, white) > reach)
        answers[i] = COIN if undecided else np.uint8(white < black)
    return answers
