"""The exemplars that can be nearest to a neuron under one input, whatever the dynamic layer holds.

The input and C put each exemplar some way behind the nearest. The wires can make up no more than
the number on which the two patterns differ, so an exemplar that is further behind is left out. A
neuron whose contenders all teach one colour needs no work at all.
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
    each wire that agrees with the first exemplar and not with this one. That is its distance, plus
    an amount that all share. A neuron's `limit`, plus all the wires that agree with the first
    exemplar, is the least score beyond the radius. It is 0 where the radius does not matter.
    """

    answers: Pixels  # (neurons,): BLACK, WHITE, COIN or OPEN
    limits: Array  # (neurons,)
    bounds: Array  # (2 × neurons + 1,)
    exemplars: Array
    bases: Array


def hebb_voters(
    changes: Array, outputs: Pixels, held: Array, wires: Array, lines: Array
) -> tuple[Contenders, Array]:
    """Under Hebb's rule every exemplar that C allows contends, and has a base of 0.

    With them comes each neuron's bias: the total of its votes if no listed wire agrees with the
    first exemplar, and its patch matches them all. `outputs` and `held` are (exemplars, neurons).
    `wires` counts each neuron's listed wires, and `lines` all that it reads.
    """
    neurons, voters = len(changes), np.flatnonzero(held[:, 0] < FAR).astype(np.uint32)
    colours = outputs[voters].T
    apart = np.bitwise_count(changes[:, voters]).sum(axis=2, dtype=np.int32)
    votes = lines[:, None] - 2 * (held[voters].T + wires[:, None] - apart)
    sizes = np.stack([np.sum(colours == colour, axis=1) for colour in (BLACK, WHITE)], axis=1)
    found = Contenders(
        np.full(neurons, OPEN, np.uint8),
        np.zeros(neurons, np.uint16),
        np.append(0, np.cumsum(sizes)).astype(np.uint32),
        voters[np.argsort(colours, axis=1, kind="stable")].ravel(),
        np.zeros(colours.size, np.uint16),
    )
    return found, np.where(colours == WHITE, votes, -votes).sum(axis=1)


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
    least: Array,
    found: Contenders,
) -> None:
    """Fill `found`, which has room for every exemplar. `outputs` and `held` are (groups, neurons).

    `unlisted` is the most that the lines in neither `changes` nor `held` add to a distance.
    `least` is (2, neurons), and starts as FAR. It settles most neurons without a look at patterns.
    """
    count = 0
    for row in range(len(held)):
        distances, taught = held[row], outputs[row]
        for colour in range(2):
            so_far = least[colour]
            for neuron in range(len(so_far)):
                beyond = np.uint16(0 if taught[neuron] == colour else FAR)
                so_far[neuron] = min(so_far[neuron], np.uint16(distances[neuron] | beyond))
    for neuron in range(len(changes)):
        black, white = least[BLACK, neuron], least[WHITE, neuron]
        if min(black, white) + slots + unlisted < min(max(black, white), radius):
            found.answers[neuron] = white < black
            found.bounds[2 * neuron + 1] = found.bounds[2 * neuron + 2] = count
            continue
        lead, leader, first = FAR, 0, count
        for exemplar in range(len(groups)):
            group = np.uint64(groups[exemplar])
            if held[group, neuron] < lead and outputs[group, neuron] != DELETED:
                lead, leader = int(np.int64(held[group, neuron])), exemplar
        reach = lead + slots + unlisted
        for colour in range(2):
            for exemplar in range(len(groups)):
                group = np.uint64(groups[exemplar])
                if held[group, neuron] <= min(reach, radius) and outputs[group, neuron] == colour:
                    behind = held[group, neuron] - lead
                    if behind <= unlisted + _apart(changes, neuron, exemplar, leader):
                        found.exemplars[count] = exemplar
                        found.bases[count] = behind + widest - _apart(changes, neuron, exemplar, 0)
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
