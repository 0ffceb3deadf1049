"""A column's cells as gaps, numbers and words."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from ...arrays import Array
from ...errors import naming
from ...jobs import finish
from ..disk import PathLike
from .formats.reading import iter_sheet
from .options import TableOptions
from .sheet import Column, Sheet
from .spelling import GAPS, GAPS_AMONG_NUMBERS, identity, number, number_text, plain

MOST_NUMBERS_AS_STATES = 16


@dataclass(frozen=True, eq=False)
class Values:
    """`numbers` has NaN for each gap and word. `words` maps the index of each of the column's
    texts that is a word to its plain form, and `uses` counts the cells of each text."""

    column: Column
    numbers: Array
    words: dict[int, str]
    uses: Array

    @cached_property
    def ordered(self) -> Array:
        """The numbers, rising."""
        ordered = np.sort(self.numbers)
        return ordered[: np.searchsorted(ordered, ordered.dtype.type(np.nan))]

    @property
    def steps(self) -> Array:
        """The places in `ordered` where a new number begins, after the first."""
        return np.flatnonzero(self.ordered[1:] != self.ordered[:-1]) + 1

    @cached_property
    def variety(self) -> int:
        """How many different numbers there are."""
        return int(np.count_nonzero(self.ordered[1:] != self.ordered[:-1])) + bool(
            self.ordered.size
        )

    @cached_property
    def filled(self) -> int:
        return len(self.ordered) + int(self.uses[list(self.words)].sum())

    @property
    def is_numeric(self) -> bool:
        return 2 * len(self.ordered) > self.filled

    @cached_property
    def is_fractional(self) -> bool:
        """Whether over a quarter of its different numbers, and more than one, have fractions."""
        some = np.unique(self.ordered[:: max(self.variety // 256, 1)])
        return bool(np.count_nonzero(some != some.round()) > max(len(some) / 4, 1))

    @property
    def is_continuous(self) -> bool:
        """Many different numbers, or in a short table, fractions that hardly repeat."""
        scattered = self.variety > max(0.75 * self.filled, 4) and self.is_fractional
        return self.is_numeric and (self.variety > MOST_NUMBERS_AS_STATES or scattered)

    @cached_property
    def states(self) -> set[str]:
        """The identity of every cell that is not a gap."""
        return {*map(number_text, np.unique(self.ordered)), *self.words.values()}

    def first_row(self, text: int) -> int:
        return int(np.argmax(self.column.which == text))


def values_of(sheet: Sheet, index: int, options: TableOptions, states: set[str]) -> Values:
    """`states` are the identities of known states, which are never taken for gaps."""
    column, decimal = sheet.columns[index], decimal_of(sheet, index, options)
    numbers, uses = column.numbers, np.zeros(len(column.texts), int)
    only_mark = "," if any("," in text for text in column.texts) else "."
    spelt = np.array([number(text, decimal or only_mark) for text in column.texts])
    if any(column.texts):
        uses = np.bincount(column.which, minlength=len(column.texts))
    if not np.isnan(spelt).all():
        numbers = np.where(np.isnan(numbers), spelt[column.which], numbers)
    told = {identity(text, decimal=decimal or ".") for text in options.missing}
    if told:
        gap_numbers = np.array([number(text) for text in told], numbers.dtype)
        numbers = np.where(np.isin(numbers, gap_numbers), np.nan, numbers)
    held = np.flatnonzero(np.isnan(spelt) & (uses > 0)).tolist()
    words = {text: plain(column.texts[text], options.match_case) for text in held}
    gaps = GAPS | told
    if {word.casefold() for word in words.values()} <= gaps | GAPS_AMONG_NUMBERS:
        gaps |= set() if np.isnan(numbers).all() else GAPS_AMONG_NUMBERS
    words = {i: word for i, word in words.items() if word.casefold() not in gaps or word in states}
    return Values(column, numbers, words, uses)


def decimal_of(sheet: Sheet, index: int, options: TableOptions) -> str | None:
    """As told, or as this column shows, or as the others do."""
    own, others = sheet.columns[index].decimal, (column.decimal for column in sheet.columns)
    return options.decimal or own or sheet.decimal or next(filter(None, others), None)


def require_one_reading(sheet: Sheet, index: int, values: Values, options: TableOptions) -> None:
    """Refuse a column whose order depends on whether 1,234 is more than a thousand."""
    column = values.column
    if decimal_of(sheet, index, options) or not any(column.texts):
        return
    if sheet.separator != ";" and not any("," in text for text in column.texts):
        return
    point, comma = (np.array([number(text, mark) for text in column.texts]) for mark in ".,")
    two_ways = (~np.isnan(point) & (point != comma))[column.which]
    if two_ways.any() and np.nan_to_num(values.numbers[~two_ways]).any():
        row = int(two_ways.argmax())
        either = " or ".join(number_text(each[column.which[row]]) for each in (point, comma))
        raise sheet.fault(index, row, f"could be {either}; give the decimal mark with --decimal")


def read_columns(path: PathLike, options: TableOptions | None = None) -> dict[str, Array]:
    """Every column of a file by its name, with no node or state chosen.

    A column of numbers is floats, with NaN for a gap, and a word among them is an error. Any
    other column is text. With no header, the names are "node 1", "node 2", …
    """
    options = options or TableOptions()
    sheet = finish(iter_sheet(path, options))
    found = {}
    with naming(sheet.source):
        for index, (name, column) in enumerate(zip(sheet.names, sheet.columns, strict=True)):
            values = values_of(sheet, index, options, set())
            if values.is_numeric or not values.words:
                require_numbers(sheet, index, values, options)
                found[name] = values.numbers.astype(float)
            else:
                found[name] = np.array([column.text(row) for row in range(len(sheet))])
    return found


def require_numbers(sheet: Sheet, index: int, values: Values, options: TableOptions) -> None:
    require_one_reading(sheet, index, values, options)
    rows = [values.first_row(text) for text in islice(values.words, 1)]
    if np.isinf(values.ordered[[0, -1]] if values.variety else 0).any():
        rows.append(int(np.isinf(values.numbers).argmax()))
    if rows:
        raise sheet.fault(index, rows[0], "is not a number; mend it, or name it with --missing")
