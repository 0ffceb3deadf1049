"""Typical data: observations of a system, a row each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np

from ..arguments import Framed, checked, column_names, numbers
from ..arrays import Array, Integers, read_only
from ..errors import InputError
from ..kernels.hashing import Stream, random_words
from ..result import Result

MISSING = -1
MAX_ROWS, MAX_NODES, MAX_STATES = 1_000_000, 256, 256

BinEdges = Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Coding:
    """How a table became typical data, so that another table can be read in the same way.

    Attributes
    ----------
    edges : for each binned node by name, the lowest value of every bin but the first
    dropped : the names of the columns that are not nodes
    match_case : whether High and high are two states
    """

    edges: BinEdges = field(default_factory=dict)
    dropped: Sequence[str] = ()
    match_case: bool = False


@runtime_checkable
class RowLabels(Protocol):
    """A DataFrame's index, which this names without importing pandas."""

    nlevels: int

    def __getitem__(self, rows: Any) -> Any: ...


def names(kind: str, given: Sequence[object], count: int, limit: int) -> tuple[str, ...]:
    """Distinct names for `count` nodes or states. By default: node 1, node 2, … and 0, 1, …"""
    if not 1 <= count <= limit:
        raise InputError(f"there must be from 1 to {limit} {kind}s, not {count:,}")
    if len(given) == 0:
        return tuple(f"node {i + 1}" if kind == "node" else str(i) for i in range(count))
    if len(given) != count:
        raise InputError(f"{len(given)} names were given for {count} {kind}s")
    result = tuple(map(str, given))
    name, uses = Counter(result).most_common(1)[0]
    if uses > 1:
        raise InputError(f"{uses} {kind}s are called {name!r}")
    return result


@checked
@dataclass(frozen=True, eq=False)
class TypicalData(Result):
    """Mason's T.

    Parameters
    ----------
    codes : (rows, nodes) integers
        Indices into `states`, with `MISSING` (−1), NaN or None for a gap.
    nodes, states : names, optional
        By default a DataFrame's, or "node 1", "node 2", … and "0", "1", … up to the highest code.
    groups : (rows,) integers, optional
        Rows of one group, such as one photograph, are never split between training and test.
    coding : how the table that it came from was read, such as the `edges` of its bins
    notes : what was skipped, dropped, binned or merged in reading it, a sentence each
    index : that of the DataFrame which it came from, for `to_pandas`

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import TypicalData
    >>> TypicalData([[0, 1, 1], [1, 0, 1]], states=["off", "on"])
    <TypicalData: 2 rows, 3 nodes, 2 states>
    """

    codes: Framed
    nodes: Sequence[str] = ()
    states: Sequence[str] = ()
    groups: Array | None = None
    coding: Coding = field(default_factory=Coding)
    notes: Sequence[str] = ()
    index: RowLabels | None = None

    def __post_init__(self) -> None:
        codes = numbers(self.codes)
        if codes.dtype.kind == "f":
            codes = np.where(np.isnan(codes), MISSING, codes)
        if codes.ndim != 2 or (codes.dtype.kind == "f" and not (codes == codes.round()).all()):
            raise InputError("typical data must be a table of integers, a row for each observation")
        if not 1 <= len(codes) <= MAX_ROWS:
            raise InputError(f"there must be from 1 to {MAX_ROWS:,} rows, not {len(codes):,}")
        nodes = names("node", self.nodes or column_names(self.codes), codes.shape[1], MAX_NODES)
        count = len(self.states) or int(np.clip(codes.max() + 1.0, 1, 2**31))
        states = names("state", self.states, count, MAX_STATES)
        if codes.min() < MISSING or codes.max() >= count:
            row, node = np.argwhere((codes < MISSING) | (codes >= count))[0]
            raise InputError(f"row {row + 1}, {nodes[node]}: there is no state {codes[row, node]}")
        if self.groups is not None and np.shape(self.groups) != (len(codes),):
            raise InputError(f"there must be a group for each of the {len(codes):,} rows")
        codes = np.array(codes, np.int16, order="C")
        codes.flags.writeable = False
        groups = None if self.groups is None else np.array(self.groups)
        vars(self).update(codes=codes, nodes=nodes, states=states, groups=groups)

    def __len__(self) -> int:
        return len(self.codes)

    def __str__(self) -> str:
        gaps = f", {np.count_nonzero(self.gaps):,} gaps" if self.has_gaps else ""
        return f"{len(self):,} rows, {len(self.nodes)} nodes, {len(self.states)} states{gaps}"

    @property
    def gaps(self) -> Array:
        """(rows, nodes) booleans: which cells are missing."""
        return read_only(self.codes == MISSING)

    @cached_property
    def has_gaps(self) -> bool:
        return bool(self.codes.min() == MISSING)

    def with_codes(self, codes: Array) -> Self:
        """Other cells under the same names and groups."""
        return replace(self, codes=codes)

    @checked
    def take(self, rows: Array | slice) -> Self:
        """Some of the rows, by index, mask or slice."""
        groups = None if self.groups is None else self.groups[rows]
        index = None if self.index is None else self.index[rows]
        return replace(self, codes=self.codes[rows], groups=groups, index=index)

    @checked
    def split(self, test_share: float = 1 / 3, seed: int = 1) -> tuple[Self, Self]:
        """Training rows and test rows, at random, with each group wholly on one side."""
        labels = np.arange(len(self)) if self.groups is None else self.groups
        found, group = np.unique(labels, return_inverse=True)
        if len(found) < 2:
            unit = "rows" if self.groups is None else "groups of rows, such as photographs"
            raise InputError(f"holding rows out needs at least two {unit}")
        held = min(max(round(len(found) * test_share), 1), len(found) - 1)
        # Not NumPy's generator: a saved fit must keep its test rows under any version.
        keys = random_words(seed % 2**63, Stream.SPLITS.value, 0, len(found))
        tested = keys.argsort().argsort()[group] < held
        return self.take(~tested), self.take(tested)

    @checked
    def shuffled(self, seed: int = 1) -> Self:
        """A control: each column in its own random order, so that no node relates to another."""
        return self.with_codes(np.random.default_rng(seed).permuted(self.codes, axis=0))

    def distinct(self) -> tuple[Array, Integers, Integers]:
        """The distinct rows, which of them each row is, and how often each occurs."""
        return distinct_rows(self.codes)


def distinct_rows(codes: Array) -> tuple[Array, Integers, Integers]:
    """As `TypicalData.distinct`, for any number of contiguous rows."""
    _, first, which, uses = np.unique(codes.view(f"V{codes[0].nbytes}").ravel(), True, True, True)
    return codes[first], which, uses
