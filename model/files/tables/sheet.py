"""A table's cells, before any of them is taken to be a node or a state."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...arrays import Array, Floats
from ...errors import InputError, require_memory
from ...float_entropy.typical import MAX_NODES, MAX_ROWS
from .options import TableOptions
from .spelling import decimal_mark, number_text, plain, quoted

# Room for identifiers beside the nodes, and for titles above the rows.
SPARE_COLUMNS, SPARE_ROWS = 8, 40
BYTES_A_CELL = 24

Record = tuple[int, Sequence[str]]


@dataclass
class Source:
    """A file's rows as they are read, each with its number in the file.

    `separator` is empty unless the file is text. `take_numbers(rows, columns, decimal)` gives the
    places and the columns of the next rows at once, if they hold nothing but plain numbers.
    """

    records: Iterator[Record]
    expected_rows: int
    separator: str = ""
    take_numbers: Callable[[int, int, str], tuple[range, Floats] | None] = lambda *_: None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Column:
    """The cell in row i is `numbers[i]` or, where that is NaN, `texts[which[i]]`.

    `place` counts the file's columns from 1.
    """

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
        return decimal_mark(self.texts)

    def text(self, row: int) -> str:
        value = self.numbers[row]
        return self.texts[self.which[row]] if np.isnan(value) else number_text(value)

    def holds(self, text: str) -> Array:
        """Which rows hold this text."""
        return np.asarray((np.array(self.texts, object) == text)[self.which])


@dataclass(frozen=True, eq=False)
class Sheet:
    """Columns of cells.

    Attributes
    ----------
    rows, empty_rows : the numbers in the file of the rows held, and of those with nothing in them
    decimal : the decimal mark, if the first rows showed it
    notes : what was skipped
    stamp : a text file's size and time when it was read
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
            wanted = plain(name, match_case)
            for index, own in enumerate(self.names):
                if plain(own, match_case) == wanted:
                    return index
        return None

    def index(self, name: str) -> int:
        """The column that a user gave by name or by number."""
        found = self.find(name)
        places = [str(column.place) for column in self.columns]
        if found is None and name not in places:
            raise InputError(f"there is no column {quoted(name)}")
        return places.index(name) if found is None else found

    def without(self, rows: Array) -> Self:
        """All but the rows of a mask."""
        if not rows.any():
            return self
        if rows.all():
            raise InputError("has no row of data")
        columns = [replace(c, numbers=c.numbers[~rows], which=c.which[~rows]) for c in self.columns]
        return replace(self, columns=columns, rows=self.rows[~rows])

    def row_place(self, row: int) -> str:
        return f"{'column' if self.transposed else 'row'} {self.rows[row]}"

    def column_place(self, index: int) -> str:
        kind, column = "row" if self.transposed else "column", self.columns[index]
        return f"{kind} {column.place}" + (f" ({quoted(column.label)})" if column.label else "")

    def cell_place(self, index: int, row: int) -> str:
        """In the file's own rows and columns."""
        places = self.row_place(row), self.column_place(index)
        return ", ".join(places[::-1] if self.transposed else places)

    def fault(self, index: int, row: int, cause: str) -> InputError:
        shown = quoted(self.columns[index].text(row))
        return InputError(f"{self.cell_place(index, row)}: {shown} {cause}")


def require_size(rows: int, columns: int, options: TableOptions, spare_rows: int = 0) -> None:
    """Refuse a table by its size, as it stands once it is transposed."""
    across, down = ("rows", "columns") if options.transposed else ("columns", "rows")
    if rows > MAX_ROWS + spare_rows:
        raise InputError(f"has over {MAX_ROWS:,} {down}, which is the limit")
    if columns > MAX_NODES + SPARE_COLUMNS + len(options.drop):
        advice = "do not transpose it" if options.transposed else "transpose it"
        raise InputError(
            f"has {columns:,} {across} or more, and the limit is {MAX_NODES} nodes; "
            f"if its {down} are the nodes, {advice}"
        )
    require_memory("reading this table", BYTES_A_CELL * rows * columns)
