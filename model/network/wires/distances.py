"""The kernels of a step: every neuron's Hamming distance to its nearest patterns.

Each inner loop runs over all the neurons for one lesson, in 16 bits, so that it vectorises and
holds any distance up to the limit on inputs. Listed wires are packed into words and compared by
popcount. A patch is a box sum over the pixels where the state differs from the lesson.
"""

import numpy as np

from ...arrays import BLACK, WHITE, Array, Integers, Pixels
from ...kernels.compiling import kernel, popcount
from ..rule import FAR

_ABREAST = 4


@kernel
def _patch_distances(
    state: Pixels, lessons: Pixels, first: int, columns: int, patch: int, distances: Array
) -> None:
    """Four lessons from `first` share each word of a running sum. Each gets a row of distances."""
    last, rows, reach = len(lessons) - 1, len(state) // columns, patch // 2
    a, b = lessons[first], lessons[min(first + 1, last)]
    c, d = lessons[min(first + 2, last)], lessons[min(first + 3, last)]
    mismatch = np.empty(len(state) + columns, np.uint32)
    for i in range(len(state)):
        taught = np.uint32(a[i] | b[i] << 8 | c[i] << 16 | d[i] << 24)
        mismatch[i] = taught ^ np.uint32(state[i] * 0x01010101)
    mismatch[len(state) :] = 0  # Zeros beyond the edges clip a patch there.
    lines = mismatch.view(np.uint8).reshape(rows + 1, _ABREAST * columns)
    boxes, strips = np.empty(len(state), np.uint64), np.zeros(columns + patch, np.uint64)
    inner, entering = strips[reach + 1 : reach + 1 + columns].view(np.uint16), strips[patch:]
    for y in range(-reach, rows):
        below = np.uint64(min(y + reach, rows))
        above = np.uint64(y - reach - 1 if y > reach else rows)
        for i in range(len(inner)):
            inner[i] += lines[below, i] - lines[above, i]
        if y >= 0:
            box, row = np.uint64(0), np.uint64(y * columns)
            for x in range(np.uint64(reach + 1), np.uint64(patch)):
                box += strips[x]
            for x in range(np.uint64(columns)):
                box += entering[x] - strips[x]
                boxes[row + x] = box
    lanes = boxes.view(np.uint16)
    for i in range(len(state)):
        for lane in range(_ABREAST):
            distances[lane, i] = lanes[_ABREAST * i + lane]


@kernel
def nearest_patterns(
    state: Pixels,
    seen: Array,
    patterns: Array,
    lesson_states: Pixels,
    starts: Integers,
    outputs: Pixels,
    held: Array,
    columns: int,
    patch: int,
    first: int,
    stop: int,
) -> Array:
    """Each neuron's least distance to a black and to a white pattern, as (2, neurons).

    `patterns` is (lessons, words, neurons) and `outputs` (groups, neurons). `held` is what the
    other sources add to each group's distances. Only the groups from `first` to `stop` count.
    """
    neurons = seen.shape[1]
    distances = np.empty((_ABREAST if patch else 1, neurons), np.uint16)
    nearest = np.full((2, neurons), FAR, np.uint16)
    black, white, least = nearest[BLACK], nearest[WHITE], np.empty(neurons, np.uint16)
    for group in range(first, stop):
        for lesson in range(starts[group], starts[group + 1]):
            lane = (lesson - starts[first]) % len(distances)
            if patch and lane == 0:
                _patch_distances(state, lesson_states, lesson, columns, patch, distances)
            is_first = lesson == starts[group]
            _add_wires_and_keep_least(
                seen, patterns[lesson], patch > 0, is_first, distances[lane], least
            )
        added, output = held[group], outputs[group]
        for i in range(neurons):
            total = np.uint16(least[i] + added[i])
            black[i] = min(black[i], total if output[i] == BLACK else np.uint16(FAR))
            white[i] = min(white[i], total if output[i] == WHITE else np.uint16(FAR))
    return nearest


@kernel
def all_distances(
    state: Pixels,
    seen: Array,
    patterns: Array,
    lesson_states: Pixels,
    group_of: Integers,
    held: Array,
    columns: int,
    patch: int,
) -> Array:
    """Each neuron's distance to every lesson, as (lessons, neurons). See `nearest_patterns`."""
    found = np.empty((len(patterns), seen.shape[1]), np.uint16)
    distances = np.empty((_ABREAST if patch else 1, seen.shape[1]), np.uint16)
    for lesson in range(len(patterns)):
        lane, row, added = lesson % len(distances), found[lesson], held[group_of[lesson]]
        if patch and lane == 0:
            _patch_distances(state, lesson_states, lesson, columns, patch, distances)
        _add_wires_and_keep_least(seen, patterns[lesson], patch > 0, True, distances[lane], row)
        for i in range(len(row)):
            row[i] += added[i]
    return found


@kernel
def _add_wires_and_keep_least(
    seen: Array, pattern: Array, begun: bool, is_first: bool, distance: Array, least: Array
) -> None:
    """The last word's pass also takes the minimum, so one word costs one pass and one store.

    Masks, and not passes of their own, clear a distance that has not `begun` and the first `least`.
    """
    words, forgotten = len(seen), np.uint16(0xFFFF * is_first)
    for word in range(words):
        bits, stored = seen[word], pattern[word]
        carried = np.uint16(0xFFFF if begun or word else 0)
        if word < words - 1:
            for i in range(len(least)):
                distance[i] = (distance[i] & carried) + popcount(np.uint16(bits[i] ^ stored[i]))
        else:
            for i in range(len(least)):
                total = (distance[i] & carried) + popcount(np.uint16(bits[i] ^ stored[i]))
                least[i] = min(np.uint16(least[i] | forgotten), np.uint16(total))
    if not words:
        carried = np.uint16(0xFFFF * begun)
        for i in range(len(least)):
            least[i] = min(np.uint16(least[i] | forgotten), np.uint16(distance[i] & carried))
