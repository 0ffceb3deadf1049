"""A table as text, before any of it is taken to be a node or a state."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...arrays import Array, Floats
from ...errors import InputError
from ...relations.typical import MAX_NODES, MAX_ROWS, TypicalData
from .options import TableOptions
from .spelling import decimal_mark, is_number, number, plain, quoted

# Room for identifiers beside the nodes, and for titles above the rows.
SPARE_COLUMNS, SPARE_ROWS = 8, 40

Record = tuple[int, Sequence[str]]


@dataclass
class Source:
    """A file's rows as they are read, each with its number in the file.

    `separator` is empty unless the file is text, whose rows must all be equally long.
    """

    records: Iterator[Record]
    expected_rows: int
    separator: str = ""
    byte_order_mark: bool = False
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Column:
    """The cell in row i is `texts[which[i]]`. `place` counts the file's columns from 1."""

    label: str
    place: int
    texts: Sequence[str]
    which: Array

    @cached_property
    def uses(self) -> Array:
        """How many cells hold each text."""
        return np.bincount(self.which, minlength=len(self.texts))

    @cached_property
    def decimal(self) -> str | None:
        return decimal_mark(self.texts)

    def numbers(self, decimal: str) -> Floats:
        """The value of each text, or NaN."""
        if decimal not in self._numbers:
            self._numbers[decimal] = np.array([number(text, decimal) for text in self.texts])
        return self._numbers[decimal]

    @cached_property
    def _numbers(self) -> dict[str, Floats]:
        return {}


@dataclass(frozen=True, eq=False)
class Sheet:
    """Columns of text. `rows` has each row's number in the file; `notes` say what was skipped."""

    source: str
    columns: Sequence[Column]
    rows: Array
    headed: bool = True
    transposed: bool = False
    separator: str = ""
    byte_order_mark: bool = False
    notes: Sequence[str] = ()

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

    def column_place(self, index: int) -> str:
        kind, column = "row" if self.transposed else "column", self.columns[index]
        return f"{kind} {column.place}" + (f" ({quoted(column.label)})" if column.label else "")

    def first_place(self, index: int, text: int) -> str:
        """Where a column first holds one of its texts, in the file's own rows and columns."""
        row = self.rows[np.argmax(self.columns[index].which == text)]
        if self.transposed:
            return f"{self.column_place(index)}, column {row}"
        return f"row {row}, {self.column_place(index)}"

    def fault(self, index: int, text: int, cause: str) -> InputError:
        shown = quoted(self.columns[index].texts[text])
        return InputError(f"{self.first_place(index, text)}: {shown} {cause}")


def sheet_of(data: TypicalData, source: str = "") -> Sheet:
    """Typical data as a sheet, a column for each node."""
    texts = ("", *data.states)
    columns = [
        Column(name, node + 1, texts, data.codes[:, node] + 1)
        for node, name in enumerate(data.nodes)
    ]
    return Sheet(source, columns, np.arange(len(data)) + 2)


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


def is_numeric(texts: Sequence[str]) -> bool:
    return 2 * sum(map(is_number, texts)) > len(texts)
