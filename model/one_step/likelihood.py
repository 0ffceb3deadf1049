"""A network's tables, arranged to judge candidates for the state before one present state."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Integers, Pixels
from ..errors import InputError, require_memory
from ..jobs import Job, Progress
from ..kernels.compiling import kernel
from ..network.network import Network
from ..network.voting import DENSE, Voting
from .chain_words import BLOCK, MOST_IN_A_LANE, OPPOSING, OPPOSING_BYTE

_ABSENT = 0x4000  # Puts padding and deleted patterns beyond every radius.
_WORK_PER_CHUNK = 4_000_000


class VoteTables(NamedTuple):
    """What a voting rule needs beside the distances. An output is 1 to oppose the present state."""

    outputs: Pixels  # (neurons, exemplars)
    lines: Array
    rule: tuple[int, float]  # As `Voting.compiled`.


class Likelihood(NamedTuple):
    """Pixel p can sway the neurons `readers[starts[p]:starts[p + 1]]`. Exemplars are padded to
    whole blocks."""

    starts: Integers
    readers: Array
    informative: Integers  # The pixels that can sway any neuron. Nothing is learnt of the others.
    exemplars: Array  # (pixels, exemplars)
    offsets: Array  # (neurons, exemplars): the marks, and what the input and control lines add
    unit: int  # A lane with 1 for each of its exemplars. A pair counts as one in the shapes.
    radius: int
    vote_tables: VoteTables | None

    @property
    def neurons(self) -> int:
        return len(self.offsets)

    @property
    def sweep_work(self) -> float:
        """The cost of trying each informative pixel in a word of chains, in about nanoseconds."""
        blocks = self.offsets.shape[1] // BLOCK
        a_reader = 1.05 + 1.2 * blocks
        if self.vote_tables:
            a_reader += (60 if self.vote_tables.rule[0] == DENSE else 12) * blocks
        return float(len(self.readers) * a_reader + 50 * len(self.informative) + 1)

    def spans(self, flips: int) -> Iterator[tuple[int, int]]:
        """This many flips, cut into short chunks."""
        return _spans(flips, 50 + self.sweep_work / max(1, len(self.informative)))


def _spans(count: int, work_each: float) -> Iterator[tuple[int, int]]:
    step = max(1, int(_WORK_PER_CHUNK / work_each))
    return ((first, min(first + step, count)) for first in range(0, count, step))


def iter_likelihood(
    network: Network, state: Pixels, image: Pixels | None, control: int
) -> Job[Likelihood]:
    """`state` is flat."""
    description, exemplars = network.description, network.exemplars
    neurons, count = description.neurons, description.exemplar_count
    wires = description.wiring.most_inputs
    padded = -(-max(count, 1) // BLOCK) * BLOCK
    require_memory(
        f"one-step ei of a {description.size_text} network",
        neurons * (8 * wires + 12 * padded + 128),
    )
    offsets = np.full((neurons, padded), _ABSENT, np.uint16)
    frames = np.zeros((neurons, padded), np.uint8)
    held = network.held(image, control)
    for group, outputs in enumerate(network.outputs):
        offset = np.select([outputs == state, outputs == 1 - state], [0, OPPOSING], _ABSENT)
        offset += held[group]
        taught = slice(exemplars.starts[group], exemplars.starts[group + 1])
        offsets[:, taught], frames[:, taught] = offset[:, None], exemplars.states[taught].T
        yield Progress(0, 1)

    rule, vote_tables = network.rule, None
    if isinstance(rule, Voting):
        opposing = (offsets >= OPPOSING).view(np.uint8)
        vote_tables = VoteTables(opposing, network.line_counts(image), rule.compiled)
        offsets &= OPPOSING - 1

    starts, tables = np.zeros(neurons + 1, np.int64), {}
    contests = vote_tables is None and rule.heeds_only_differences
    contending = np.full(padded, not contests)
    for first, last in _spans(neurons, wires * (8 + padded / 4) + 1):
        table = tables[first] = network.wires.table(np.arange(first, last))
        if contests:
            _drop_idle_wires(table, offsets[first:last], frames, contending)
        starts[1:] += np.bincount(table.ravel(), minlength=neurons + 1)[:neurons]
        yield Progress(0, 1)
    if starts.max() > MOST_IN_A_LANE:
        raise InputError(f"one-step ei allows a pixel at most {MOST_IN_A_LANE:,} readers")
    informative = np.flatnonzero(starts[1:])
    np.cumsum(starts, out=starts)
    readers, places = np.empty(starts[-1], np.uint32), starts[:-1].copy()
    for first, table in tables.items():
        _list_readers(table, first, places, readers)
        yield Progress(0, 1)
    rows = frames.astype(np.uint16), offsets, 1
    if contests and contending.sum() > BLOCK:
        rows = _paired(frames[:, contending], offsets[:, contending], wires) or rows
    yield Progress(1, 1, Likelihood(starts, readers, informative, *rows, rule.radius, vote_tables))


def _paired(frames: Pixels, offsets: Array, wires: int) -> tuple[Array, Array, int] | None:
    """Two exemplars to a lane, if every distance fits in a byte. The last is repeated to pad."""
    gaps = offsets & OPPOSING - 1
    if gaps.max() + wires >= OPPOSING_BYTE:
        return None
    marked = gaps.astype(np.uint8) | (offsets >= OPPOSING) * np.uint8(OPPOSING_BYTE)
    padding = (0, 0), (0, -gaps.shape[1] % (2 * BLOCK))
    exemplars, marked = (
        np.pad(each, padding, "edge").copy().view(np.uint16) for each in (frames, marked)
    )
    return exemplars, marked, 0x0101


@kernel
def _drop_idle_wires(table: Array, offsets: Array, exemplars: Pixels, contending: Array) -> None:
    """Blank the wires that can never change a weightless neuron's answer, which needs no radius.

    Take the exemplar that the input and C favour most. Another is its rival only if the wires on
    which they differ can close the gap between them. A wire is idle if every rival agrees with the
    favourite on it, and all are idle if every rival teaches the favourite's colour.

    `contending` marks the exemplars that are a rival anywhere. The offsets become the least that
    give the same answers.
    """
    none, count = exemplars.shape
    gaps, rivals = np.empty(count, np.int16), np.empty(count, np.uint8)
    for neuron in range(len(table)):
        wires, offset, favourite, contested = table[neuron], offsets[neuron], 0, False
        for exemplar in range(count):
            gaps[exemplar] = offset[exemplar] & (OPPOSING - 1)
            favourite = exemplar if gaps[exemplar] < gaps[favourite] else favourite
        least = gaps[favourite]
        for source in wires:
            if source < none:
                colour = exemplars[source, favourite]
                for exemplar in range(count):
                    gaps[exemplar] -= exemplars[source, exemplar] ^ colour
        for exemplar in range(count):
            rivals[exemplar] = gaps[exemplar] <= least
            contested |= (
                gaps[exemplar] <= least and offset[exemplar] ^ offset[favourite] >= OPPOSING
            )
            contending[exemplar] |= gaps[exemplar] <= least
            if least < _ABSENT:  # Or no pattern is left to answer.
                offset[exemplar] -= max(least, gaps[exemplar] - 1)
        for wire in range(len(wires)):
            source, differing = wires[wire], np.uint8(0)
            if contested and source < none:
                colour = exemplars[source, favourite]
                for exemplar in range(count):
                    differing = np.uint8(
                        differing | rivals[exemplar] & (exemplars[source, exemplar] ^ colour)
                    )
            wires[wire] = source if differing else none


@kernel
def _list_readers(table: Array, first: int, places: Integers, readers: Array) -> None:
    for row in range(len(table)):
        for source in table[row]:
            if source < len(places):
                readers[places[source]] = first + row
                places[source] += 1
