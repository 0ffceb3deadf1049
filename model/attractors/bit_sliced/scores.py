"""A neuron's distances in 512 runs at once, as the scores that `Contenders` describes."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array, Pixels
from ...kernels.byte_vectors import load_at
from ...kernels.compiling import inlined, kernel, lowest_bit, popcount
from ...kernels.lanes import WORDS, load, spread, store
from .arithmetic import Number, plus

WORD_SLOTS = 65  # In the list of a neuron's sources: those of a word, and one that is no wire.


class PackedWires(NamedTuple):
    """A network's listed wires. Wire 64w + b is bit b of word w.

    Only the length of `planes` matters: it is known when compiling, so Numbers stay in registers.
    """

    wires: Array  # (neurons, slots)
    changes: Array  # (neurons, exemplars, words): where each pattern differs from the first
    own_lines: int  # The weight of the own pixel, unless the contenders' bases have it.
    planes: tuple[int, ...]


@kernel
def fill_agreeing(state: Array, first_exemplar: Pixels, agreeing: Array) -> None:
    """For each pixel, the lanes in which it agrees with the first exemplar."""
    for pixel in range(len(first_exemplar)):
        store(agreeing, pixel, load(state, pixel) ^ spread(np.int32(first_exemplar[pixel]) - 1))


@inlined
def list_sources(wires: Array, neuron: int, sources: Array) -> None:
    """Fill (words, WORD_SLOTS) with where in a layer each of a neuron's wires begins."""
    for word in range(len(sources)):
        for slot in range(np.uint64(min(wires.shape[1] - 64 * word, 64))):
            sources[word, slot] = WORDS * wires[neuron, np.uint64(64 * word) + slot]


@inlined
def plus_all_wires(count: Number, agreeing: Array, sources: Array, slots: int) -> Number:
    """Add one for each wire that agrees with the first exemplar."""
    for word in range(len(sources)):
        every = ~np.uint64(0) >> np.uint64(max(64 * word + 64 - slots, 0))
        count = _plus_slots(count, agreeing, sources[word], every)
    return count


@inlined
def plus_changes(score: Number, agreeing: Array, sources: Array, changes: Array) -> Number:
    """Add two for each wire that agrees with the first exemplar, and is one of these `changes`."""
    twos = score[1:]
    for word in range(len(sources)):
        twos = _plus_slots(twos, agreeing, sources[word], changes[word])
    return score[:1] + twos


@inlined
def _plus_slots(count: Number, agreeing: Array, sources: Array, slots: np.uint64) -> Number:
    while popcount(slots) > 8:
        a, slots = _next_four(agreeing, sources, slots)
        b, slots = _next_four(agreeing, sources, slots)
        c, slots = _next_four(agreeing, sources, slots)
        d, slots = _next_four(agreeing, sources, slots)
        count = plus(count, a + b + c + d)
    while slots:
        a, slots = _next_four(agreeing, sources, slots)
        count = plus(count, a)
    return count


@inlined
def _next_four(agreeing: Array, sources: Array, slots: np.uint64) -> tuple[Number, np.uint64]:
    """The rows of a word's four lowest slots, and the slots left. Past the last is a row of 0."""
    one = np.uint64(1)
    second = slots & (slots - one)
    third = second & (second - one)
    fourth = third & (third - one)
    rows = (
        load_at(agreeing, sources[lowest_bit(slots)]),
        load_at(agreeing, sources[lowest_bit(second)]),
        load_at(agreeing, sources[lowest_bit(third)]),
        load_at(agreeing, sources[lowest_bit(fourth)]),
    )
    return rows, fourth & (fourth - one)
