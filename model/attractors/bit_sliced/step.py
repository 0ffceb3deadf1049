"""A step under the weightless rule or Hebb's, in 512 runs at once."""

import numpy as np

from ...arrays import BLACK, WHITE, Array
from ...kernels.compiling import inlined, kernel
from ...kernels.hashing import mix
from ...kernels.lanes import Lanes, load, prefetch, spread, store
from ...network.coins import COIN
from .arithmetic import (
    Number,
    added,
    constant,
    differs,
    is_less,
    load_number,
    replaced,
    store_number,
)
from .contenders import OPEN, Contenders
from .patches import BOX_PLANES, PatchSums, sum_row
from .scores import PackedWires, list_sources, plus_all_wires, plus_changes

_CACHED_ROWS = 2**14  # A larger layer is fetched from memory ahead of its use.
_AHEAD = np.uint64(2)


@kernel
def step(
    taught: PackedWires,
    contenders: Contenders,
    biases: Array | None,
    patches: PatchSums | None,
    opposed: Array,
    keys: Array,
    lanes: Array,
    layers: tuple[Array, Array, Array, Array],
    neurons: tuple[int, int],
    scratch: tuple[Array, Array],
    marks: Array,
) -> None:
    """Update a range of neurons in some lanes. With `biases`, the rule is Hebb's.

    `layers` are the state, its `agreeing` lanes, the layer that the other lanes are copied from,
    and the one to write. `marks` gains the lanes that tossed a coin, then those that moved. Row
    2n + c of `opposed` holds the lanes whose input pixel n is evidence against colour c. `scratch`
    has room for a neuron's sources, and for two Numbers, so that the adders have all the registers.
    """
    (state, agreeing, others, following), (wires, changes, own_lines, planes) = layers, taught
    (answers, limits, bounds, exemplars, bases), (sources, kept) = contenders, scratch
    slots, last = wires.shape[1], np.uint64(len(wires) - 1)
    tossed, moved = load(marks, 0), load(marks, 1)
    for neuron in range(np.uint64(neurons[0]), np.uint64(neurons[1])):
        if patches is not None:
            columns = patches.exemplars.shape[2]
            y, x = divmod(np.int64(neuron), columns)
            if x == 0:
                sum_row(patches, state, y)
        answer, ahead = answers[neuron], min(neuron + _AHEAD, last)
        if last > _CACHED_ROWS and answers[ahead] == OPEN:
            for slot in range(np.uint64(slots)):
                prefetch(agreeing, wires[ahead, slot])
        white, coins = spread(-np.int32(answer == WHITE)), spread(-np.int32(answer == COIN))
        if answer == OPEN:
            list_sources(wires, neuron, sources)
            side, is_limited = np.uint64(2 * neuron), limits[neuron] > 0
            start, whites = bounds[side], bounds[side + np.uint64(1)]
            stop = bounds[side + np.uint64(2)]
            if is_limited or biases is not None:
                limit = plus_all_wires(constant(limits[neuron], planes), agreeing, sources, slots)
                if biases is not None:
                    lead = int(np.int64(stop - whites) - np.int64(whites - start))
                    _begin_votes(kept, limit, biases[neuron], lead, planes)
                else:  # Where neither colour is within the radius, both tie at the limit.
                    store_number(kept, BLACK, limit)
                    store_number(kept, WHITE, limit)
            for entry in range(start, stop):
                exemplar, colour = exemplars[entry], WHITE if entry >= whites else BLACK
                score = constant(bases[entry], planes)
                score = plus_changes(score, agreeing, sources, changes[neuron, exemplar])
                if own_lines:
                    opposing, weight = load(opposed, side + colour), constant(own_lines, planes)
                    score = added(score, replaced(constant(0, planes), opposing, weight))
                if patches is not None:
                    box = load_number(patches.boxes, exemplar * columns + x, BOX_PLANES)
                    is_all = not (slots or own_lines or bases[entry])  # So nothing need be added.
                    score = added(constant(0, planes), box) if is_all else added(score, box)
                if biases is not None:
                    store_number(kept, colour, added(load_number(kept, colour, planes), score))
                elif colour == WHITE:
                    nearer, equal = _compared(score, load_number(kept, BLACK, planes))
                    white, coins = white | nearer, coins | equal
                else:
                    if is_limited or entry > start:
                        black = load_number(kept, BLACK, planes)
                        score = replaced(black, is_less(score, black), score)
                    store_number(kept, BLACK, score)
            if is_limited or biases is not None:
                both = load_number(kept, WHITE, planes), load_number(kept, BLACK, planes)
                nearer, equal = _compared(*both)
                if biases is not None and biases[neuron] & 1:  # An odd total is never 0.
                    nearer = nearer | equal
                white, coins = white | nearer, coins | equal
            coins = coins & ~white
        if answer >= COIN:
            white = white | (coins & mix(load(keys, 0) ^ np.uint64(neuron)))
        change = (white ^ load(state, neuron)) & load(lanes, 0)
        tossed, moved = tossed | (coins & load(lanes, 0)), moved | change
        store(following, neuron, load(others, neuron) ^ change)
    store(marks, 0, tossed)
    store(marks, 1, moved)


@inlined
def _compared(white: Number, black: Number) -> tuple[Lanes, Lanes]:
    """The lanes in which white's is less, and those in which they are equal."""
    return is_less(white, black), ~differs(white, black)


@inlined
def _begin_votes(
    kept: Array, shared: Number, bias: int, lead: int, planes: tuple[int, ...]
) -> None:
    """Each colour's sum starts with what makes up for the bias, and for white's `lead` in voters.

    Every score holds the `shared` count, so the colour with fewer voters is given it instead.
    """
    store_number(kept, BLACK, constant(max(bias >> 1, 0), planes))
    store_number(kept, WHITE, constant(max(-(bias >> 1), 0), planes))
    fewer = BLACK if lead > 0 else WHITE
    for _ in range(abs(lead)):
        store_number(kept, fewer, added(load_number(kept, fewer, planes), shared))
