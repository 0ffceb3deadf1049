"""A table's cells, before any of them is taken to be a node or a state."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from ...arrays import Array
from ...errors import InputError, require_memory
from ...float_entropy.typical import MAX_NODES, MAX_ROWS, RowLabels
from .cells import decimal_mark, number_text, plain, quoted
from .options import TableOptions

# Room for identifiers beside the nodes, and for titles above the rows.
SPARE_COLUMNS, SPARE_ROWS = 8, 40
BYTES_A_CELL = 24

Record = tuple[int, Sequence[str]]  # A row's number in its file, and its cells.


@dataclass
class Source:
    """A file's rows as they are read. `separator` is empty unless the file is text."""

    records: Iterator[Record]
    expected_rows: int
    separator: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `numbers[i]` or, where that is NaN, `texts[which[i]]`. `place` counts from 1."""

    label: str
    place: int
    numbers: Array
    texts: Sequence[str]
    which: Array

    @classmethod
    def of_numbers(cls, label: str, place: int, numbers: Array) -> Self:
        return cls(label, place, numbers, [""], np.broadcast_to(np.int32(0), len(numbers)))

    @classmethod
    def of_texts(cls, label: str, place: int, texts: Sequence[str], which: Array) -> Self:
        return cls(label, place, np.broadcast_to(np.nan, len(which)), texts, which)

    @cached_property
    def decimal(self) -> str | None:
        return decimal_mark(self.texts[:1000])

    def text(self, row: int) -> str:
        value = self.numbers[row]
        return self.texts[self.which[row]] if np.isnan(value) else number_text(value)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Columns of cells.

    Attributes
    ----------
    rows, empty_rows : the numbers in the file of the rows held, and of those with nothing in them
    decimal : the decimal mark, if the first rows showed it
    notes : what was skipped
    stamp : a text file's size and time when it was read
    categories, row_labels : the states that a DataFrame declares, and its index
    """

    source: str
    columns: Sequence[Column]
    rows: Array
    headed: bool = True
    transposed: bool = False
    separator: str = ""
    decimal: str | None = None
    notes: Sequence[str] = ()
    empty_rows: Sequence[int] = ()
    stamp: tuple[int, int] | None = None
    categories: Sequence[str] = ()
    row_labels: RowLabels | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A distinct name for each column."""
        named: dict[str, str] = {}
        for index, column in enumerate(self.columns):
            name = " ".join(column.label.split())
            name = name or (f"column {column.place}" if self.headed else f"node {index + 1}")
            while plain(name, match_case=True) in named:
                name = f"{name} ({column.place})"
            named[plain(name, match_case=True)] = name
        return tuple(named.values())

    def find(self, name: str) -> int | None:
        """The column of this name. Letter case counts only where it tells two apart."""
        for match_case in (True, False):
            names = [plain(own, match_case) for own in self.names]
            if plain(name, match_case) in names:
                return names.index(plain(name, match_case))
        return None

    def index(self, name: str) -> int:
        """The column that a user gave by name or by number."""
        found, places = self.find(name), [str(column.place) for column in self.columns]
        if found is None and name not in places:
            raise InputError(f"there is no column {quoted(name)}")
        return places.index(name) if found is None else found


def axes(transposed: bool) -> tuple[str, str]:
    """What a sheet's rows and its columns are in the file."""
    return ("column", "row") if transposed else ("row", "column")


def require_size(rows: int, columns: int, options: TableOptions) -> None:
    """Refuse a table by its size, as it stands once it is transposed."""
    row, column = axes(options.transposed)
    if rows > MAX_ROWS:
        raise InputError(f"has over {MAX_ROWS:,} {row}s, which is the limit")
    if columns > MAX_NODES + SPARE_COLUMNS + len(options.drop):
        advice = "do not transpose it" if options.transposed else "transpose it"
        raise InputError(
            f"has {columns:,} {column}s or more, and the limit is {MAX_NODES} nodes; "
            f"if its {row}s are the nodes, {advice}"
        )
    require_memory("reading this table", BYTES_A_CELL * rows * columns)
