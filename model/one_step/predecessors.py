"""How well candidates for the previous state explain the present one, flip by flip.

Each neuron keeps its distance to every exemplar. Flipping one pixel of a candidate moves each
distance by one, in only the neurons that read that pixel. Four candidates move at once, as words.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import BLACK, WHITE, Array, Floats, Integers, Pixels
from ..jobs import Job, Progress, stage
from ..kernels.compiling import compact, inlined, kernel, popcount
from ..kernels.hashing import mix
from ..kernels.lanes import WORDS, zeros
from ..network.coins import COIN
from ..network.rule import answer
from ..network.voting import voted_answer
from .chain_words import CHAINS, MOST_IN_A_LANE, ONES, lane, nearest, nearest_of_paired, shift
from .likelihood import Likelihood, VoteTables

# A neuron's stance on a candidate is its answer, were its present colour black. A tally counts the
# stances, and the pixels that have STRAYED from where they began.
AGREES, OPPOSES, TOSSES, STRAYED = BLACK, WHITE, COIN, 3
# Scales Metropolis's chance of a flip. At 1, a pixel that changes nothing would only alternate.
_ACCEPTANCE_SCALE = 0.9
_FULL, _TOPS = np.uint64(MOST_IN_A_LANE), ONES << np.uint64(15)


class Candidates(NamedTuple):
    """Previous states, with what every neuron makes of them. The kernels change them in place."""

    state: Array  # (pixels,) words
    origin: Array  # The state at first.
    distances: Array  # (neurons, exemplars) words
    stances: Array  # (neurons,) words
    tally: Integers  # (chains, 4)
    move: Array  # (exemplars,) words: what the flip that is being tried adds to a row of distances
    words: Array  # Room for `_propose`,
    lanes: Array  # and the same as lanes.


def iter_sweeps(
    likelihood: Likelihood, origins: Pixels, scores: Floats, key: np.uint64
) -> Job[tuple[Pixels, Integers]]:
    """A word of chains makes one sweep for each row of scores after the first.

    The result is their last states, and their tallies on each level, as (chains, levels, 4).
    """
    candidates = yield from stage(_iter_candidates(likelihood, origins), 0, 0)
    tallies = np.tile(candidates.tally, (len(scores), 1, 1))
    levels = np.ascontiguousarray(scores[1:])
    flips = len(likelihood.informative) * len(levels)
    for first, last in likelihood.spans(flips):
        _sweep(likelihood, candidates, levels, tallies[1:], key, first, last)
        yield Progress(last, flips)
    ends = candidates.state.view(np.uint16).reshape(-1, CHAINS).T.astype(np.uint8)
    yield Progress(1, 1, (ends, tallies.swapaxes(0, 1)))


def iter_every_state(likelihood: Likelihood) -> Job[tuple[Integers, Integers]]:
    """The two tables of `_count_states`, over every state. The chains share out the last pixels."""
    neurons = likelihood.neurons
    shared = min(neurons, 2)
    states = np.zeros((CHAINS, neurons), np.uint8)
    states[:, -shared:] = np.arange(CHAINS)[:, None] >> np.arange(shared) & 1
    by_tosses = np.zeros((CHAINS, neurons + 1), np.int64)
    by_stance = np.zeros((CHAINS, neurons, 3), np.int64)
    candidates = yield from stage(_iter_candidates(likelihood, states), 0, 0)
    each = 2 ** (neurons - shared)
    for first, last in likelihood.spans(each):
        _count_states(likelihood, candidates, by_tosses, by_stance, first, last)
        yield Progress(last, each)
    yield Progress(1, 1, (by_tosses[: 2**shared].sum(axis=0), by_stance[: 2**shared].sum(axis=0)))


def _iter_candidates(likelihood: Likelihood, origins: Pixels) -> Job[Candidates]:
    """From flat states, as (chains, neurons)."""
    (neurons, exemplars), offsets = likelihood.offsets.shape, likelihood.offsets
    state = np.ascontiguousarray(origins.T, np.uint16).view(np.uint64)[:, 0]
    distances = zeros(offsets.size // WORDS + 1).ravel()[: offsets.size].reshape(offsets.shape)
    np.multiply(offsets, ONES, out=distances)
    stances, move = np.empty(neurons, np.uint64), np.zeros(exemplars, np.uint64)
    tally, words = (
        np.zeros((CHAINS, 4), np.int64),
        np.empty((3, neurons + exemplars + 16), np.uint64),
    )
    room = move, words, words.view(np.uint16)
    candidates = Candidates(state, state.copy(), distances, stances, tally, *room)
    for first, last in likelihood.spans(neurons):
        _add_mismatches(likelihood, state, distances, first, last)
        yield Progress(0, 1)
    _take_stances(likelihood, candidates, np.arange(neurons, dtype=np.uint32))
    yield Progress(1, 1, candidates)


@inlined
def _fill_move(move: Array, exemplars: Array, unit: int, pixel: int, colours: np.uint64) -> None:
    """What flipping the pixel adds to each distance: 1 where it matches now, and otherwise −1."""
    spread, ones = colours * np.uint64(unit), ONES * np.uint64(unit)
    for exemplar in range(len(move)):
        mismatches = spread ^ exemplars[pixel, exemplar] * ONES
        move[exemplar] = ((ones | _TOPS) - mismatches - mismatches) ^ _TOPS  # No lane borrows.


@inlined
def _propose(
    likelihood: Likelihood, vote_tables: VoteTables | None, candidates: Candidates, readers: Array
) -> None:
    """Put the readers' stances after the move in `words[0]`.

    Given `vote_tables` as an argument, Numba compiles only the branch that it takes.
    """
    _, _, distances, _, _, move, words, lanes = candidates
    if vote_tables is None:
        if likelihood.unit == 1:
            for wire in range(len(readers)):
                words[1, wire], words[2, wire] = nearest(distances, readers[wire], move)
        else:
            for wire in range(len(readers)):
                words[1, wire], words[2, wire] = nearest_of_paired(distances, readers[wire], move)
        for i in range(CHAINS * (len(readers) + 15 & -16)):  # Whole vectors leave no slow tail.
            lanes[0, i] = answer(lanes[1, i], lanes[2, i], np.uint16(likelihood.radius))
    else:
        for wire in range(len(readers)):
            reader, row = readers[wire], lanes[1, : len(move)]
            outputs, lines = vote_tables.outputs[reader], vote_tables.lines[reader]
            for chain in range(CHAINS):
                for exemplar in range(len(move)):
                    row[exemplar] = lane(distances[reader, exemplar], chain) + lane(
                        move[exemplar], chain
                    )
                given = voted_answer(vote_tables.rule, row, outputs, lines, likelihood.radius)
                lanes[0, CHAINS * wire + chain] = given


@kernel
def _add_mismatches(
    likelihood: Likelihood, state: Array, distances: Array, first: int, last: int
) -> None:
    compact()
    starts, readers, _, exemplars, _, unit, _, _ = likelihood
    move = np.empty(exemplars.shape[1], np.uint64)
    for pixel in range(first, last):
        for exemplar in range(len(move)):
            move[exemplar] = state[pixel] * np.uint64(unit) ^ exemplars[pixel, exemplar] * ONES
        for wire in range(np.uint64(starts[pixel]), np.uint64(starts[pixel + 1])):
            shift(distances, readers[wire], move)


@kernel
def _take_stances(likelihood: Likelihood, candidates: Candidates, everyone: Array) -> None:
    _propose(likelihood, likelihood.vote_tables, candidates, everyone)
    for neuron in everyone:
        candidates.stances[neuron] = candidates.words[0, neuron]
        for chain in range(CHAINS):
            candidates.tally[chain, lane(candidates.stances[neuron], chain)] += 1


@kernel
def _sweep(
    likelihood: Likelihood,
    candidates: Candidates,
    scores: Floats,
    tallies: Integers,
    key: np.uint64,
    first: int,
    last: int,
) -> None:
    """Updates `first` to `last` of a series of sweeps over the informative pixels.

    In sweep s a candidate weighs 2 ** (scores[s] · tally). The tallies at its end go to tallies[s].
    """
    starts, all_readers, informative, exemplars, _, unit, _, vote_tables = likelihood
    state, origin, distances, stances, tally, move, words, _ = candidates
    level, place = divmod(first, len(informative))
    for update in range(first, last):
        pixel = informative[place]
        readers = all_readers[starts[pixel] : starts[pixel + 1]]
        _fill_move(move, exemplars, unit, pixel, state[pixel])
        _propose(likelihood, vote_tables, candidates, readers)
        opposing = tossing = opposed = tossed = flipped = np.uint64(0)
        for wire in range(len(readers)):
            new, old = words[0, wire], stances[readers[wire]]
            opposing, tossing = opposing + (new & ONES), tossing + (new >> np.uint64(1) & ONES)
            opposed, tossed = opposed + (old & ONES), tossed + (old >> np.uint64(1) & ONES)
        for chain in range(CHAINS):
            opposes = lane(opposing, chain) - lane(opposed, chain)
            tosses = lane(tossing, chain) - lane(tossed, chain)
            strays = 1 - 2 * lane(state[pixel] ^ origin[pixel], chain)
            gain = (
                tosses * scores[level, TOSSES]
                + opposes * scores[level, OPPOSES]
                - (tosses + opposes) * scores[level, AGREES]
                + strays * scores[level, STRAYED]
            )
            chance = (mix(key ^ np.uint64(CHAINS * update + chain)) >> np.uint64(11)) * 2.0**-53
            flips = chance < _ACCEPTANCE_SCALE * np.exp2(np.float32(min(gain, 0.0)))
            flipped |= np.uint64(flips) << np.uint64(16 * chain)
            tally[chain, AGREES] -= flips * (tosses + opposes)
            tally[chain, TOSSES] += flips * tosses
            tally[chain, OPPOSES] += flips * opposes
            tally[chain, STRAYED] += flips * strays
        if flipped:
            state[pixel] ^= flipped
            flipped *= _FULL
            for exemplar in range(len(move)):
                move[exemplar] &= flipped
            for wire in range(len(readers)):
                reader = readers[wire]
                shift(distances, reader, move)
                stances[reader] ^= (stances[reader] ^ words[0, wire]) & flipped
        place += 1
        if place == len(informative):
            for chain in range(CHAINS):
                for kind in range(STRAYED + 1):
                    tallies[level, chain, kind] = tally[chain, kind]
            level, place = level + 1, 0


@kernel
def _count_states(
    likelihood: Likelihood,
    candidates: Candidates,
    by_tosses: Integers,
    by_stance: Integers,
    first: int,
    last: int,
) -> None:
    """Visit states `first` to `last` in Gray code order, one flip apart.

    In each chain, `by_tosses[c]` counts the predecessors that need c coins, and
    `by_stance[neuron, stance]` the states in which that neuron takes that stance.
    """
    starts, all_readers, _, exemplars, _, unit, _, vote_tables = likelihood
    state, _, distances, stances, _, move, words, _ = candidates
    for index in range(first, last):
        for chain in range(CHAINS):
            tosses = opposes = 0
            for neuron in range(len(state)):
                stance = lane(stances[neuron], chain)
                by_stance[chain, neuron, stance] += 1
                tosses, opposes = tosses + (stance == TOSSES), opposes + (stance == OPPOSES)
            by_tosses[chain, tosses] += opposes == 0
        pixel = popcount(index ^ (index + 1)) - 1
        readers = all_readers[starts[pixel] : starts[pixel + 1]]
        _fill_move(move, exemplars, unit, pixel, state[pixel])
        _propose(likelihood, vote_tables, candidates, readers)
        for wire in range(len(readers)):
            shift(distances, readers[wire], move)
            stances[readers[wire]] = words[0, wire]
        state[pixel] ^= ONES
