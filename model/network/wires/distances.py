"""The kernels of a step: every neuron's Hamming distance to the exemplars.

A block of 32 neurons is one vector of 16-bit distances, which stays in registers through all the
exemplars. Listed wires are packed into words and compared by popcount. The caller allocates, which
makes a kernel quicker both to compile and to call.

`seen` is (words, neurons), `patterns` (blocks, exemplars, words, 32), and `boxes` the distances on
a patch, if there is one, for the exemplars from `first`. `held` is what the other sources add, as
(groups, neurons), or as one row for all groups. `found` is flat, with room for one more block. The
last block goes first, so that what it spills into the next row is overwritten.
"""

import numpy as np

from ...arrays import BLACK, WHITE, Array, Integers
from ...kernels.byte_vectors import (
    WIDENED,
    lesser,
    lesser_signed,
    load_at,
    load_within,
    popcounts,
    store_at,
)
from ...kernels.compiling import inlined, kernel
from ...kernels.lanes import Lanes, load, spread
from ..rule import DELETED, FAR

BLOCK = WIDENED
_TWO_FAR = FAR << 16 | FAR
_SIGNS = np.uint64(0x8000_8000_8000_8000)


def in_blocks(rows: Array) -> Array:
    """(rows, neurons), as (blocks, rows, 32)."""
    blocks = -(-rows.shape[1] // BLOCK)
    padded = np.zeros((len(rows), blocks * BLOCK), rows.dtype)
    padded[:, : rows.shape[1]] = rows
    return padded.reshape(len(rows), blocks, BLOCK).swapaxes(0, 1)


def colour_marks(outputs: Array) -> Array:
    """(blocks, groups, 32). A white output is the sign bit, and a deleted one is FAR.

    Joined to their marks, the least distance is to a black pattern, and as signed to a white one.
    """
    marks = np.empty((-(-outputs.shape[1] // BLOCK), len(outputs), BLOCK), np.uint16)
    for group, output in enumerate(outputs):
        mark = (output == WHITE) * np.uint16(0x8000) | (output == DELETED) * np.uint16(FAR)
        marks[:, group] = in_blocks(mark[None])[:, 0]
    return marks


@inlined
def _on_wires(seen: Array, patterns: Array, block: int, exemplar: int) -> Lanes:
    (words, neurons), total = seen.shape, spread(0)
    for word in range(words):
        pattern = load(patterns, (block * patterns.shape[1] + exemplar) * words + word)
        total = total + popcounts(pattern ^ load_within(seen, word * neurons + block * BLOCK))
    return total


@kernel
def nearest_patterns(
    seen: Array,
    patterns: Array,
    boxes: Array | None,
    held: Array,
    group_of: Integers,
    first: int,
    stop: int,
    found: Array,
    marks: Array,
) -> None:
    """The least distances to a black, and then to a white, pattern of these exemplars, or FAR."""
    neurons, far = seen.shape[1], spread(_TWO_FAR)
    stride = neurons if len(held) > 1 else 0
    for turn in range(len(patterns)):
        block = turn - 1 if turn else len(patterns) - 1
        black, white, least = far, far ^ _SIGNS, far
        for exemplar in range(first, stop):
            total, group = _on_wires(seen, patterns, block, exemplar), group_of[np.uint64(exemplar)]
            if boxes is not None:
                total = total + load_at(boxes, (exemplar - first) * boxes.shape[1] + block * BLOCK)
            least = lesser(least, total)
            if exemplar + 1 == stop or group_of[np.uint64(exemplar + 1)] != group:
                least = least + load_within(held, group * stride + block * BLOCK)
                least = least | load(marks, block * marks.shape[1] + group)
                black, white = lesser(black, least), lesser_signed(white, least)
                least = far
        store_at(found, BLACK * neurons + block * BLOCK, black)
        store_at(found, WHITE * neurons + block * BLOCK, white ^ _SIGNS)


@kernel
def all_distances(
    seen: Array,
    patterns: Array,
    boxes: Array | None,
    held: Array,
    group_of: Integers,
    found: Array,
) -> None:
    """A row of distances for each exemplar."""
    neurons = seen.shape[1]
    stride = neurons if len(held) > 1 else 0
    for turn in range(len(patterns)):
        block = turn - 1 if turn else len(patterns) - 1
        for exemplar in range(len(group_of)):
            total = _on_wires(seen, patterns, block, exemplar)
            if boxes is not None:
                total = total + load_at(boxes, exemplar * boxes.shape[1] + block * BLOCK)
            total = total + load_within(
                held, group_of[np.uint64(exemplar)] * stride + block * BLOCK
            )
            store_at(found, exemplar * neurons + block * BLOCK, total)
