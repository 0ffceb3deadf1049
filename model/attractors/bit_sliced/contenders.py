"""The lessons that can be nearest to a neuron under one input, whatever the dynamic layer holds.

The input and C put each lesson some way behind the nearest. The wires can make up no more than the
number on which the two patterns differ, so a lesson that is further behind is left out. A neuron
whose contenders all teach one colour needs no work at all.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import BLACK, WHITE, Array, Integers, Pixels
from ...kernels.compiling import inlined, kernel, popcount
from ...network.coins import COIN
from ...network.rule import DELETED, FAR

OPEN = 3  # In place of an answer that depends on the dynamic layer.


class Contenders(NamedTuple):
    """Neuron n's contenders of colour c are those from `bounds[2n + c]` to the next bound.

    A contender's score is its base, plus its distance on the patch and the own pixel, plus 2 for
    each wire that agrees with the first lesson and not with this one. That is its distance, plus an
    amount that all share. A neuron's `limit`, plus all the wires that agree with the first lesson,
    is the least score beyond the radius. It is 0 where the radius does not matter.
    """

    answers: Pixels  # (neurons,): BLACK, WHITE, COIN or OPEN
    limits: Array  # (neurons,)
    bounds: Array  # (2 × neurons + 1,)
    lessons: Array
    bases: Array


@inlined
def _apart(changes: Array, neuron: int, one: int, other: int) -> int:
    count = 0
    for word in range(changes.shape[2]):
        count += int(np.int64(popcount(changes[neuron, one, word] ^ changes[neuron, other, word])))
    return count


@kernel
def find_contenders(
    changes: Array,
    groups: Integers,
    outputs: Pixels,
    held: Array,
    slots: int,
    widest: int,
    unlisted: int,
    radius: int,
    found: Contenders,
) -> None:
    """Fill `found`, which has room for every lesson. `outputs` and `held` are (groups, neurons).

    `unlisted` is the most that the lines in neither `changes` nor `held` add to a distance.
    """
    count = 0
    for neuron in range(len(changes)):
        lead, leader, first = FAR, 0, count
        for lesson in range(len(groups)):
            group = np.uint64(groups[lesson])
            if held[group, neuron] < lead and outputs[group, neuron] != DELETED:
                lead, leader = int(np.int64(held[group, neuron])), lesson
        reach = lead + slots + unlisted
        for colour in range(2):
            for lesson in range(len(groups)):
                group = np.uint64(groups[lesson])
                if held[group, neuron] <= min(reach, radius) and outputs[group, neuron] == colour:
                    behind = held[group, neuron] - lead
                    if behind <= unlisted + _apart(changes, neuron, lesson, leader):
                        found.lessons[count] = lesson
                        found.bases[count] = behind + widest - _apart(changes, neuron, lesson, 0)
                        count += 1
            found.bounds[2 * neuron + colour + 1] = count
        whites, answer = count - found.bounds[2 * neuron + WHITE], OPEN
        if count == first:
            answer = COIN
        elif reach > radius:
            found.limits[neuron] = radius + 1 - lead
        elif whites == 0 or whites == count - first:
            answer, count = WHITE if whites else BLACK, first
            found.bounds[2 * neuron + 1] = found.bounds[2 * neuron + 2] = first
        found.answers[neuron] = answer
