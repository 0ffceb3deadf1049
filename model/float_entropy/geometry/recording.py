"""A recording: numbers that follow one another in time, a column for each node."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...arguments import Framed, checked, column_names, numbers
from ...arrays import Array, Floats, Integers, read_only
from ...errors import InputError, require_memory
from ...result import Result
from ..typical import MAX_NODES, MAX_ROWS, MISSING, TypicalData, names

FEWEST_ROWS = 24
SPLIT_BLOCKS, RESAMPLING_BLOCKS = 12, 20
_BYTES_A_CELL = 48


@checked
@dataclass(frozen=True, eq=False)
class Recording(Result):
    """Counts or measurements.

    Parameters
    ----------
    values : (rows, nodes) numbers
        Rows are in order of time. NaN is a gap.
    nodes : names, by default a DataFrame's
    notes : what was left out or done in reading it, a sentence each
    simulated : whether its figures must say so

    Examples
    --------
    >>> from iconlab.model import Recording
    >>> Recording([[0.1, 2.0], [0.3, 1.5]] * 15, nodes=["left", "right"])
    <Recording: 30 rows, 2 nodes>
    """

    values: Framed
    nodes: Sequence[str] = ()
    notes: Sequence[str] = ()
    simulated: bool = False

    def __post_init__(self) -> None:
        shape = np.shape(self.values)
        if len(shape) != 2:
            raise InputError("a recording must have a row for each time and a column for each node")
        _require_size(*shape)
        values = np.array(numbers(self.values), float, order="C")
        if np.isinf(values).any():
            raise InputError("a recording cannot hold an infinite value")
        values.flags.writeable = False
        nodes = names("node", self.nodes or column_names(self.values), shape[1], MAX_NODES)
        vars(self).update(values=values, nodes=nodes)

    def __len__(self) -> int:
        return len(self.values)

    @classmethod
    def of_events(cls, times: Floats, cells: Integers, nodes: Sequence[str], window: float) -> Self:
        """Each node's count of events in each window, from the first event's window to the last's.

        Examples
        --------
        >>> times = np.arange(100) / 10
        >>> Recording.of_events(times, np.arange(100) % 2, "ab", window=0.3).values[:2].tolist()
        [[2.0, 1.0], [1.0, 2.0]]
        """
        if not 0 < window < math.inf:
            raise InputError(f"the window must be a positive number of seconds, not {window:g}")
        span = float(np.ptp(times))
        if not FEWEST_ROWS <= span / window < MAX_ROWS:
            raise InputError(
                f"the events span {span:,.6g} s, which is {span / window:,.0f} windows of "
                f"{window:g} s; there must be from {FEWEST_ROWS} to {MAX_ROWS:,}"
            )
        # In floats, 0.6 / 0.2 is just under 3.
        windows = np.floor(times / window + 1e-7)
        rows = (windows - windows.min()).astype(int)
        shape = int(rows.max()) + 1, len(nodes)
        _require_size(*shape)
        counts = np.bincount(rows * len(nodes) + cells, minlength=math.prod(shape)).reshape(shape)
        note = f"Counted {len(times):,} events in {shape[0]:,} windows of {window:g} s."
        return cls(counts.astype(float), nodes, [note])

    def only(self, nodes: Sequence[str], why: str = "") -> Self:
        """These nodes, in this order. If `why` is given, a note names the others."""
        others = [node for node in self.nodes if node not in nodes]
        notes = [f"Left out, as {why}: {', '.join(others)}."] if why and others else []
        values = self.values[:, [self.nodes.index(node) for node in nodes]]
        return replace(self, values=values, nodes=nodes, notes=[*self.notes, *notes])

    def varying(self) -> Self:
        """Without the nodes that never change, such as a silent cell, which nothing can place."""
        varies = np.fmax.reduce(self.values) > np.fmin.reduce(self.values)
        if not varies.any():
            raise InputError("no node of the recording ever changes")
        return self.only([self.nodes[i] for i in np.flatnonzero(varies).tolist()], "never changing")

    @cached_property
    def rank_spans(self) -> tuple[Array, Array]:
        """Where each cell's value begins and ends among its column's values, from 0 to 1."""
        from scipy.stats import rankdata

        low, high = (
            rankdata(self.values, end, axis=0, nan_policy="omit") for end in ("min", "max")
        )
        filled = np.isfinite(self.values).sum(axis=0)
        return read_only((low - 1) / filled), read_only(high / filled)

    def binned(self, rows: Integers, bins: int, rng: np.random.Generator) -> TypicalData:
        """Some rows, with each column cut by rank.

        Ties are broken at random, so that every node fills every bin alike, and a relation cannot
        gain from knowing which cells fire seldom.
        """
        low, high = (edge.take(rows, axis=0) for edge in self.rank_spans)
        places = rng.random(low.shape)
        places *= np.subtract(high, low, out=high)  # In place, for a fit bins millions of cells.
        places += low
        places *= bins
        codes = np.minimum(np.fmax(places, MISSING, out=places).astype(np.int16), bins - 1)
        return TypicalData(codes, self.nodes, [str(state) for state in range(bins)])


def split_in_blocks(rows: int) -> tuple[Integers, Integers]:
    """Training rows and test rows. Every third block of time is held out."""
    held = np.arange(rows) * SPLIT_BLOCKS // rows % 3 == 1
    return np.flatnonzero(~held), np.flatnonzero(held)


def resampled_blocks(rows: int, rng: np.random.Generator) -> Integers:
    """As many rows again, in stretches that start anywhere: the circular block bootstrap."""
    starts = rng.integers(0, rows, (RESAMPLING_BLOCKS, 1))
    return np.asarray((starts + np.arange(-(-rows // RESAMPLING_BLOCKS))).ravel()[:rows] % rows)


def shifted(table: Array, shifts: Sequence[int] | Array) -> Array:
    """Each column rolled round in time, by less than its length: it keeps its own history, and
    loses the others'."""
    rolled = np.empty_like(table, order="F")
    for column, into, by in zip(table.T, rolled.T, shifts, strict=True):
        into[by:], into[:by] = column[: len(table) - by], column[len(table) - by :]
    return rolled


def _require_size(rows: int, nodes: int) -> None:
    if nodes > MAX_NODES:
        raise InputError(
            f"the recording has {nodes:,} columns, and the limit is {MAX_NODES} nodes; "
            "if its rows are the nodes, transpose it"
        )
    if not FEWEST_ROWS <= rows <= MAX_ROWS:
        raise InputError(f"a recording needs from {FEWEST_ROWS} to {MAX_ROWS:,} rows, not {rows:,}")
    require_memory("this recording", _BYTES_A_CELL * rows * nodes)
