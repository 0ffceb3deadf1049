"""How well a candidate for the previous state explains the present one, flip by flip.

Each neuron keeps its distance to every lesson, in a row of 16-bit lanes. Flipping one pixel of
the candidate moves each distance by one, in only the neurons that read that pixel.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..arrays import Array, Floats, Integers, Pixels
from ..errors import require_memory
from ..jobs import Job, Progress, stage
from ..kernels.compiling import inlined, kernel, popcount, reduced
from ..kernels.hashing import mix
from ..network.network import Network
from ..network.rule import answer
from ..network.voting import Dense, Voting, dense_total, hebb_vote, sign_answer

# What a neuron makes of the candidate: it gives its present colour, tosses a coin, or gives the
# other colour. A tally counts these, and the pixels that have STRAYED from where they began.
AGREES, TOSSES, OPPOSES, STRAYED = range(4)

_LANES = 8
_OPPOSING = 0x8000  # Marks the lanes of lessons that teach the other colour.
_ABSENT = 0x4000  # Puts padding and deleted patterns beyond every radius.
_WORK_PER_CHUNK = 4_000_000


class Ballots(NamedTuple):
    """What a voting rule needs beside the distances. As in `_stance`, outputs are 1 to oppose."""

    outputs: Pixels  # (neurons, lanes)
    lines: Array
    is_dense: bool
    decay: float


class Evidence(NamedTuple):
    """A network's tables, for one present state. Pixel p is read by the neurons
    `readers[starts[p]:starts[p + 1]]`."""

    starts: Integers
    readers: Array
    lessons: Pixels  # (pixels, lanes)
    offsets: Array  # (neurons, lanes): the marks, and what the input and control lines add
    radius: int
    ballots: Ballots | None

    @property
    def neurons(self) -> int:
        return len(self.offsets)

    @property
    def flip_work(self) -> float:
        """What one flip costs on average, in units of about two nanoseconds."""
        blocks = self.offsets.shape[1] // _LANES
        a_reader = (3 + blocks) / 4
        if self.ballots:
            a_reader += (12 if self.ballots.is_dense else 2) * blocks
        return float((len(self.readers) / self.neurons + 4) * a_reader)

    def spans(self, flips: int) -> Iterator[tuple[int, int]]:
        """This many flips, cut into short chunks."""
        return _spans(flips, self.flip_work)


class Candidate(NamedTuple):
    """A previous state, with what every neuron makes of it. The kernels change it in place."""

    state: Pixels
    distances: Array
    stances: Pixels
    tally: Integers


def _spans(count: int, work_each: float) -> Iterator[tuple[int, int]]:
    step = max(1, int(_WORK_PER_CHUNK / work_each))
    return ((first, min(first + step, count)) for first in range(0, count, step))


def iter_evidence(
    network: Network, state: Pixels, image: Pixels | None, control: int
) -> Job[Evidence]:
    """The layers are flat."""
    description, lessons = network.description, network.lessons
    neurons, count, wires = description.neurons, description.lessons, description.wiring.most_inputs
    lanes = -(-max(count, 1) // _LANES) * _LANES
    require_memory(
        f"one-step ei of a {description.size_text} network", neurons * (4 * wires + 6 * lanes + 32)
    )
    offsets = np.full((neurons, lanes), _ABSENT, np.uint16)
    frames = np.zeros((neurons, lanes), np.uint8)
    held = network.held(image, control)
    for group, outputs in enumerate(network.outputs):
        offset = np.select([outputs == state, outputs == 1 - state], [0, _OPPOSING], _ABSENT)
        offset += held[group]
        taught = slice(lessons.starts[group], lessons.starts[group + 1])
        offsets[:, taught], frames[:, taught] = offset[:, None], lessons.states[taught].T
        yield Progress(0, 1)

    rule, ballots = network.rule, None
    if isinstance(rule, Voting):
        decay = rule.decay if isinstance(rule, Dense) else 0.0
        opposing = (offsets >= _OPPOSING).view(np.uint8)
        ballots = Ballots(opposing, network.line_counts(image), isinstance(rule, Dense), decay)
        offsets &= _OPPOSING - 1

    def tables() -> Iterator[tuple[int, Array]]:
        for first, last in _spans(neurons, 4 * wires + 1):
            yield first, network.wires.table(np.arange(first, last))

    starts = np.zeros(neurons + 1, np.int64)
    for _, table in tables():
        starts[1:] += np.bincount(table.ravel(), minlength=neurons + 1)[:neurons]
        yield Progress(0, 1)
    np.cumsum(starts, out=starts)
    readers, places = np.empty(starts[-1], np.uint32), starts[:-1].copy()
    for first, table in tables():
        _list_readers(table, first, places, readers)
        yield Progress(0, 1)
    yield Progress(1, 1, Evidence(starts, readers, frames, offsets, rule.radius, ballots))


def iter_candidate(evidence: Evidence, state: Pixels) -> Job[Candidate]:
    """A flat state as a candidate."""
    stances, tally = np.empty(evidence.neurons, np.uint8), np.zeros(4, np.int64)
    candidate = Candidate(state.copy(), evidence.offsets.copy(), stances, tally)
    for first, last in evidence.spans(evidence.neurons):
        _add_mismatches(evidence, candidate, first, last)
        yield Progress(0, 1)
    _take_stances(evidence, candidate)
    yield Progress(1, 1, candidate)


def _shift_row(_context: Any, distances: Any, row: Any, move: Any) -> Any:
    def generate(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        table = target.make_array(distances)(target, builder, arguments[0])
        moves = target.make_array(move)(target, builder, arguments[2])
        index = target.cast(builder, arguments[1], row, types.intp)
        start = builder.gep(table.data, [builder.mul(index, moves.nitems)])
        vector = ir.VectorType(ir.IntType(16), _LANES)
        rows, steps = (builder.bitcast(data, vector.as_pointer()) for data in (start, moves.data))

        def shifted(block: Any) -> Any:
            place = builder.gep(rows, [block])
            step = builder.load(builder.gep(steps, [block]), align=2)
            lanes = builder.add(builder.load(place, align=2), step)
            builder.store(lanes, place, align=2)
            return lanes, builder.xor(lanes, vector([_OPPOSING] * _LANES))

        count = moves.nitems.type
        least = [cgutils.alloca_once_value(builder, lanes) for lanes in shifted(count(0))]
        with cgutils.for_range(
            builder, builder.udiv(moves.nitems, count(_LANES)), count(1)
        ) as loop:
            for slot, lanes in zip(least, shifted(loop.index), strict=True):
                old = builder.load(slot)
                builder.store(
                    builder.select(builder.icmp_unsigned("<", lanes, old), lanes, old), slot
                )
        minima = [reduced(builder, "umin", builder.load(slot)) for slot in least]
        return cgutils.pack_array(builder, minima)

    return types.UniTuple(types.uint16, 2)(distances, row, move), generate


# Inside a kernel: add `move` to one row of `distances`, and give its least agreeing and least
# opposing distance. Written as vectors, because LLVM leaves so short a loop scalar.
_shift: Callable[[Array, Any, Array], tuple[int, int]] = intrinsic(_shift_row)


@inlined
def _stance(
    distances: Array, neuron: Any, move: Array, radius: int, ballots: Ballots | None
) -> int:
    """Move a neuron's distances. Numba compiles only the branch that `ballots` takes."""
    agreeing, opposing = _shift(distances, neuron, move)
    # As if the present colour were black: BLACK agrees, WHITE opposes, and COIN tosses.
    if ballots is None:
        given = np.int64(answer(agreeing, opposing, radius))
    else:
        row, outputs, total = distances[neuron], ballots.outputs[neuron], 0
        if ballots.is_dense:
            given = np.int64(sign_answer(dense_total(row, outputs, ballots.decay, radius)))
        else:
            for lane in range(len(row)):
                total += int(hebb_vote(row[lane], outputs[lane], ballots.lines[neuron], radius))
            given = np.int64(sign_answer(total))
    return int(given >> 1 | (given & 1) << 1)


@kernel
def _list_readers(table: Array, first: int, places: Integers, readers: Array) -> None:
    for row in range(len(table)):
        for source in table[row]:
            if source < len(places):
                readers[places[source]] = first + row
                places[source] += 1


@kernel
def _add_mismatches(evidence: Evidence, candidate: Candidate, first: int, last: int) -> None:
    move = np.empty(evidence.lessons.shape[1], np.uint16)
    for pixel in range(first, last):
        for lane in range(len(move)):
            move[lane] = evidence.lessons[pixel, lane] != candidate.state[pixel]
        for wire in range(evidence.starts[pixel], evidence.starts[pixel + 1]):
            _shift(candidate.distances, evidence.readers[wire], move)


@kernel
def _take_stances(evidence: Evidence, candidate: Candidate) -> None:
    still = np.zeros(evidence.lessons.shape[1], np.uint16)
    for neuron in range(len(candidate.stances)):
        stance = _stance(candidate.distances, neuron, still, evidence.radius, evidence.ballots)
        candidate.stances[neuron] = stance
        candidate.tally[stance] += 1


@kernel
def sweep(
    evidence: Evidence,
    candidate: Candidate,
    origin: Pixels,
    scores: Floats,
    tallies: Integers,
    key: np.uint64,
    first: int,
    last: int,
) -> None:
    """Heat-bath updates `first` to `last` of a series of sweeps over the pixels.

    In sweep s a candidate weighs 2 ** (scores[s] · tally). Its tally at the end goes to tallies[s].
    """
    starts, readers, lessons, _, radius, ballots = evidence
    state, distances, stances, tally = candidate
    move, proposed = np.empty(lessons.shape[1], np.uint16), np.empty(len(state), np.uint8)
    rung, pixel = divmod(first, len(state))
    for update in range(first, last):
        start, count = np.uint64(starts[pixel]), np.uint64(starts[pixel + 1] - starts[pixel])
        for lane in range(len(move)):
            move[lane] = 1 if lessons[pixel, lane] == state[pixel] else -1
        tosses = opposes = 0
        for wire in range(count):
            reader = readers[start + np.uint64(wire)]
            new, old = _stance(distances, reader, move, radius, ballots), np.int64(stances[reader])
            proposed[wire] = new
            tosses += int((new & TOSSES) - (old & TOSSES))
            opposes += int((new >> 1) - (old >> 1))
        strays = 1 if state[pixel] == origin[pixel] else -1
        gain = (
            tosses * scores[rung, TOSSES]
            + opposes * scores[rung, OPPOSES]
            - (tosses + opposes) * scores[rung, AGREES]
            + strays * scores[rung, STRAYED]
        )
        chance = (mix(key ^ np.uint64(update)) >> np.uint64(11)) * 2.0**-53
        if chance < 1 / (1 + np.exp2(-gain)):
            state[pixel] ^= 1
            for wire in range(count):
                stances[readers[start + np.uint64(wire)]] = proposed[wire]
            tally[AGREES] -= tosses + opposes
            tally[TOSSES] += tosses
            tally[OPPOSES] += opposes
            tally[STRAYED] += strays
        else:
            for lane in range(len(move)):
                move[lane] = -np.int64(move[lane])
            for wire in range(count):
                _shift(distances, readers[start + np.uint64(wire)], move)
        pixel += 1
        if pixel == len(state):
            for kind in range(len(tally)):
                tallies[rung, kind] = tally[kind]
            rung, pixel = rung + 1, 0


@kernel
def _count_states(
    evidence: Evidence,
    candidate: Candidate,
    by_tosses: Integers,
    by_stance: Integers,
    first: int,
    last: int,
) -> None:
    """Visit states `first` to `last` in Gray code order, one flip apart.

    `by_tosses[c]` counts the predecessors that need c coins, and `by_stance[neuron, stance]` the
    states in which that neuron takes that stance.
    """
    starts, readers, lessons, _, radius, ballots = evidence
    state, distances, stances, tally = candidate
    move = np.empty(lessons.shape[1], np.uint16)
    for index in range(first, last):
        by_tosses[tally[TOSSES]] += tally[OPPOSES] == 0
        for neuron in range(len(state)):
            by_stance[neuron, stances[neuron]] += 1
        pixel = min(popcount(index ^ (index + 1)), len(state)) - 1
        for lane in range(len(move)):
            move[lane] = 1 if lessons[pixel, lane] == state[pixel] else -1
        state[pixel] ^= 1
        for wire in range(starts[pixel], starts[pixel + 1]):
            reader = readers[wire]
            tally[stances[reader]] -= 1
            stances[reader] = _stance(distances, reader, move, radius, ballots)
            tally[stances[reader]] += 1


def iter_every_state(evidence: Evidence) -> Job[tuple[Integers, Integers]]:
    """The two tables of `_count_states`, over every state."""
    neurons = evidence.neurons
    by_tosses, by_stance = np.zeros(neurons + 1, np.int64), np.zeros((neurons, 3), np.int64)
    candidate = yield from stage(iter_candidate(evidence, np.zeros(neurons, np.uint8)), 0, 0)
    for first, last in evidence.spans(2**neurons):
        _count_states(evidence, candidate, by_tosses, by_stance, first, last)
        yield Progress(last, 2**neurons)
    yield Progress(1, 1, (by_tosses, by_stance))
