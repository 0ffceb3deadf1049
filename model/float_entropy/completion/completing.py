"""Minimum float entropy completion. fe rises with distance, so the nearest completion wins."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arguments import Like
from ...arrays import Array, Integers
from ...errors import InputError
from ...jobs import Job, Progress, job
from ...kernels.compiling import kernel
from ...result import Result
from ...threads import map_chunks
from ..distances import BLOCK_STATES, Costs, costs_of, digits, join, table_of
from ..relation import Relations
from ..typical import MISSING, TypicalData

RESTARTS, SWEEPS = 12, 16
CHUNK_WORK = 2**25


@dataclass(frozen=True, eq=False)
class Completion(Result):
    """Data with its gaps filled.

    Attributes
    ----------
    filled : (rows, nodes) booleans
    ties : (rows,) integers
        How many completions are equally good. `data` holds the first in the order of the states.
    ambiguous : (rows, nodes) booleans
        The cells on which those completions differ.
    searched : (rows,) booleans
        Rows with too many gaps to try every completion. Theirs is the best that annealing found:
        there may be a better one, and ties are unknown.
    relations : those under which the data was read and completed

    Examples
    --------
    >>> from iconlab.model import complete, mason2019
    >>> filled = complete(mason2019(), [[0, 0, 0, 0, None, 0, 0, 0, 0]])
    >>> filled.data.codes.tolist(), filled.tied
    ([[0, 0, 0, 0, 0, 0, 0, 0, 0]], 0)
    """

    data: TypicalData
    filled: Array
    ties: Integers
    ambiguous: Array
    searched: Array
    relations: Relations

    @property
    def tied(self) -> int:
        """How many rows have more than one best completion."""
        return int((self.ties > 1).sum())

    def __str__(self) -> str:
        rows, searched = self.filled.any(axis=1).sum(), self.searched.sum()
        said = f"Cells filled: {self.filled.sum():,}, in {rows:,} of {len(self.data):,} rows."
        said += f" Rows with a tie: {self.tied:,}."
        if searched:
            said += f" Rows with too many gaps to try every completion, so searched: {searched:,}."
        return said


def most_gaps(states: int) -> int:
    """The most gaps in a row for which every completion is tried."""
    return max(gaps for gaps in range(257) if states**gaps <= BLOCK_STATES)


@job
def complete(
    relations: Like[Relations],
    data: Like[TypicalData],
    *,
    seed: int = 1,
    threads: int | None = None,
) -> Job[Completion]:
    """Fill each row's gaps with the states that give it the least float entropy.

    Every completion is tried if a row has at most 262,144 of them: nine gaps of four states.
    Beyond that the row is searched, and marked so.

    That is ``argmin d(R, R{U, state})``, over the states that agree with the row where it is known.
    `data` is (rows, nodes), with NaN or None for a gap.

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import complete, mason2019
    >>> complete(mason2019(), [[3, 3, 3, 3, None, 3, 3, 3, 3]]).data.codes.tolist()
    [[3, 3, 3, 3, 3, 3, 3, 3, 3]]
    """
    relations.require_match(data)
    costs, filled, codes = costs_of(relations), data.gaps, data.codes.copy()
    nodes, states = costs.single.shape
    gaps = filled.sum(axis=1)
    searched = gaps > most_gaps(states)
    ties, ambiguous = np.ones(len(data), np.int64), np.zeros_like(filled)
    shape = (RESTARTS, SWEEPS, gaps[searched].max(initial=0), states)
    noise = np.random.default_rng(seed).gumbel(size=shape[::-1]).T.copy()
    smooth = _smoothed(costs) if searched.any() else costs

    def fill(rows: Integers) -> None:
        _fill_exactly(*costs, rows[~searched[rows]], codes, ties, ambiguous)
        if searched[rows].any():
            _fill_by_search(smooth.pair, smooth.single, rows[searched[rows]], codes, noise)

    tried = np.where(searched, RESTARTS * SWEEPS * gaps**2, states ** np.where(searched, 0, gaps))
    work = np.cumsum((tried + nodes**2 * states + 2000)[gaps > 0])
    chunks = np.split(np.flatnonzero(gaps), np.flatnonzero(np.diff(work // CHUNK_WORK)) + 1)
    for done, _ in enumerate(map_chunks(fill, chunks, threads if len(chunks) > 1 else 1)):
        yield Progress(done, len(chunks))
    result = Completion(data.with_codes(codes), filled, ties, ambiguous, searched, relations)
    yield Progress(len(chunks), len(chunks), result)


def completions(relations: Like[Relations], row: ArrayLike) -> Array:
    """Every minimum float entropy completion of one row of codes, with shape (ties, nodes).

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import MISSING, completions, mason2019
    >>> completions(mason2019(), [3, 3, 3, 3, MISSING, 3, 3, 3, 3]).tolist()
    [[3, 3, 3, 3, 3, 3, 3, 3, 3]]
    """
    data = TypicalData(np.array([row]), relations.nodes, relations.states)
    known, states = data.codes[0].copy(), len(relations.U)
    if (gaps := int(data.gaps.sum())) > (most := most_gaps(states)):
        raise InputError(f"the row has {gaps} gaps; every completion is tried only up to {most}")
    return filled_in(known, _nearest(*costs_of(relations), known), states)


def filled_in(row: Array, numbers: Integers, states: int) -> Array:
    """The completions of a row that have these numbers."""
    options = np.tile(row, (len(numbers), 1))
    options[:, row == MISSING] = digits(numbers, int((row == MISSING).sum()), states)
    return options


def _smoothed(costs: Costs) -> Costs:
    """d∞ is too flat to search, so a high power of its terms stands in for it."""
    if not costs.largest:
        return costs
    top = max(costs.pair.max(), costs.single.max(), 1)
    pair, single = (((terms / top) ** 12 * 2**44).astype(np.int64) for terms in costs[:2])
    return Costs(pair, single, False)


@kernel
def _among_gaps(
    pair: Array, single: Array, largest: bool, row: Array
) -> tuple[Integers, Integers, Integers, int]:
    """The gaps as a system of their own, with the known nodes folded into each one's terms."""
    gaps, states = np.flatnonzero(row == MISSING), single.shape[1]
    between = np.empty((len(gaps), states, len(gaps), states), np.int64)
    field, known = np.empty((len(gaps), states), np.int64), 0
    for i in range(len(gaps)):
        a = int(gaps[i])
        for u in range(states):
            field[i, u] = single[a, u]
            for b in range(len(row)):
                if row[b] != MISSING:
                    field[i, u] = join(field[i, u], pair[a, u, b, row[b]], largest)
            for j, gap in enumerate(gaps):
                for v in range(states):
                    between[i, u, j, v] = pair[a, u, gap, v]
    # A sum shifts every completion alike, but a maximum can make them tie.
    for a in range(len(row) if largest else 0):
        for b in range(a + 1):
            if row[a] != MISSING and row[b] != MISSING:
                known = max(known, single[a, row[a]], pair[a, row[a], b, row[b]])
    return gaps, between, field, known


@kernel
def _nearest(pair: Array, single: Array, largest: bool, row: Array) -> Integers:
    """The numbers of a row's nearest completions."""
    gaps, between, field, known = _among_gaps(pair, single, largest, row)
    distances = table_of(between, field, largest, 0, len(gaps), known)
    return np.flatnonzero(distances == distances.min())


@kernel
def _fill_exactly(
    pair: Array,
    single: Array,
    largest: bool,
    rows: Integers,
    codes: Array,
    ties: Integers,
    ambiguous: Array,
) -> None:
    states = single.shape[1]
    for row in rows:
        best, place = _nearest(pair, single, largest, codes[row]), 1
        ties[row] = len(best)
        for a in range(len(single) - 1, -1, -1):
            if codes[row, a] == MISSING:
                codes[row, a] = best[0] // place % states
                for other in best:
                    if other // place % states != codes[row, a]:
                        ambiguous[row, a] = True
                        break
                place *= states


@kernel
def _fill_by_search(pair: Array, single: Array, rows: Integers, codes: Array, noise: Array) -> None:
    """Anneal from several starts. Rows share the noise, so that equal rows are filled alike."""
    for row in rows:
        gaps, between, field, _ = _among_gaps(pair, single, False, codes[row])
        least = np.iinfo(np.int64).max
        for restart in range(len(noise)):
            state, distance = _anneal(between, field, restart, noise[restart])
            if distance < least:
                least = distance
                for i, a in enumerate(gaps):
                    codes[row, a] = state[i]


@kernel
def _anneal(pair: Array, single: Array, restart: int, noise: Array) -> tuple[Integers, int]:
    """Start with every node in one state; sweep with fading noise, then until nothing improves."""
    nodes, states = single.shape
    terms, field = pair.reshape(nodes, states, -1), single.copy().ravel()
    state = np.full(nodes, restart % states)
    for a in range(nodes):
        for i in range(len(field)):
            field[i] += terms[a, state[a], i]
    sweep, moved, heat = 0, True, 0.0
    while moved or sweep <= len(noise):
        moved, margins = False, 0
        for a in range(nodes):
            options, old = field[a * states : (a + 1) * states], state[a]
            new, least = old, np.inf
            for v in range(states):
                felt = float(options[v] - options[old])
                if sweep < len(noise):
                    felt -= heat * (1 - sweep / len(noise)) * noise[sweep, a, v]
                if felt < least or (felt == least and v == old):
                    new, least = v, felt
            margins += options.max() - options.min()
            if new != old:
                state[a], moved = new, True
                for i in range(len(field)):
                    field[i] += terms[a, new, i] - terms[a, old, i]
        # The first start of each state is cold. Later ones are hotter, in step with the terms.
        heat, sweep = 0.2 * (restart // states) * margins / nodes, sweep + 1
    twice = 0
    for a in range(nodes):
        twice += field[a * states + state[a]] + single[a, state[a]]
    return state, twice // 2
