"""Tied states that a symmetry makes alike have the same φ, so one of them stands for all."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ...arrays import Floats, Integers
from .states import Transitions

_FEW = 4  # So few states are searched sooner than their symmetries are found.
_GLIMPSE = 64  # Most false symmetries already fail on this many states.


def one_of_each_orbit(table: Floats, tied: Transitions) -> Transitions:
    """The first of each class of alike transitions."""
    if len(tied.before) <= _FEW:
        return tied
    states = tied.before | tied.after
    moves = [*_swaps(table), *_shifts(table, tied.before)]
    first = np.full(table.shape[1], table.shape[1])
    first[states] = states
    settled = False
    while not settled:
        earlier = first[states]
        for move in moves:
            first[states] = np.minimum(first[states], first[move[states]])
        settled = np.array_equal(earlier, first[states])
    return tied.only(first[states] == states)


def _swaps(table: Floats) -> Iterator[Integers]:
    """Where each state goes when two interchangeable nodes change places."""
    size, states = len(table), np.arange(table.shape[1])
    twinned = set()
    for one, other in combinations(range(size), 2):
        if table[one, 0] == table[other, 0] and one not in twinned:
            nodes = np.arange(size)
            nodes[[one, other]] = other, one
            move = states ^ ((states >> one ^ states >> other) & 1) * (1 << one | 1 << other)
            if _keeps(table, nodes, move):
                twinned.add(one)  # Its later twins are twins of `other` too.
                yield move


def _shifts(table: Floats, before: Integers) -> Iterator[Integers]:
    """Where each state goes under flips that no node notices, as in a network of parity gates."""
    nodes, states = np.arange(len(table)), np.arange(table.shape[1])
    shifts = np.unique(before ^ before[0])[1:]
    for probe in _sample_states(table):
        shifts = shifts[(table[:, shifts ^ probe] == table[:, [probe]]).all(axis=0)]
    while len(shifts) and _keeps(table, nodes, states ^ shifts[0]):
        yield states ^ shifts[0]
        shifts = np.unique(np.minimum(shifts, shifts ^ shifts[0]))[1:]


def _sample_states(table: Floats) -> Integers:
    """Some states, scattered by an odd multiplier."""
    return np.arange(_GLIMPSE) * 40503 % len(table[0])


def _keeps(table: Floats, nodes: Integers, move: Integers) -> bool:
    return all(
        np.array_equal(table[:, move[states]][nodes], table[:, states])
        for states in (_sample_states(table), slice(None))
    )
