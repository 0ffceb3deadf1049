"""A column's cells as gaps, numbers and words."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ...arrays import Array
from ...errors import InputError
from ...float_entropy.typical import MAX_STATES
from .cells import (
    GAPS,
    GAPS_AMONG_NUMBERS,
    is_number,
    number_text,
    numbers_of,
    plain,
    plain_numbers,
    quoted,
)
from .options import TableOptions
from .sheet import Sheet, axes

MOST_NUMBERS_AS_STATES = 16


def values_of(sheet: Sheet, options: TableOptions, states: Iterable[str] = ()) -> list["Values"]:
    """Known `states` are never taken for gaps."""
    known = set(map(plain, states))
    return [Values(sheet, index, options, known) for index in range(len(sheet.columns))]


def decimal_mark(sheet: Sheet, index: int, options: TableOptions) -> str | None:
    """A column's: as told, or as it shows, or as the other columns do."""
    own = options.decimal, sheet.columns[index].decimal, sheet.decimal
    return next(filter(None, (*own, *(column.decimal for column in sheet.columns))), None)


def _are_labels(texts: Sequence[str]) -> bool:
    """Too many words to be states, such as names or dates. Reading each would only take time."""
    some = texts[:: 1 + len(texts) // (4 * MAX_STATES)]
    return len(some) - sum(map(is_number, some)) > max(MAX_STATES, len(some) / 2)


class Values:
    """One column of a sheet.

    Attributes
    ----------
    decimal : its decimal mark
    numbers : for each row, with NaN for a gap or a word
    uses : the cells that hold each of the column's texts
    words : the indices of those texts that are neither gaps nor numbers
    """

    def __init__(self, sheet: Sheet, index: int, options: TableOptions, states: set[str]) -> None:
        self.sheet, self.index, self.name = sheet, index, sheet.names[index]
        self.column = column = sheet.columns[index]
        self._match_case = options.match_case
        self.decimal = decimal_mark(sheet, index, options)
        mark = self.decimal or ("," if "," in "".join(column.texts) else ".")
        spelt = np.full(len(column.texts), np.nan)
        if not _are_labels(column.texts):
            spelt = numbers_of(column.texts, mark)
        numbers = column.numbers
        if not np.isnan(spelt).all():
            numbers = np.where(np.isnan(numbers), spelt[column.which], numbers)
        if options.missing:
            # Only as a plain number is "inf" an infinity.
            told = numbers_of(options.missing, mark), plain_numbers(options.missing, mark)
            numbers = np.where(np.isin(numbers, np.array(told, numbers.dtype)), np.nan, numbers)
        self.numbers = numbers
        self.uses = np.bincount(column.which if any(column.texts) else [], minlength=len(spelt))

        gaps = GAPS.union(map(plain, options.missing)) - states
        is_gap = np.fromiter(map(gaps.__contains__, map(str.casefold, column.texts)), bool)
        self.words = np.flatnonzero(np.isnan(spelt) & ~is_gap & (self.uses > 0)).tolist()
        signs = GAPS_AMONG_NUMBERS - states
        if all(column.texts[text].casefold() in signs for text in self.words) and self.variety:
            self.words = []

    @cached_property
    def ordered(self) -> Array:
        """The numbers, rising."""
        ordered = np.sort(self.numbers)
        return ordered[: np.searchsorted(ordered, ordered.dtype.type(np.nan))]

    @cached_property
    def variety(self) -> int:
        """How many different numbers there are."""
        steps = np.count_nonzero(self.ordered[1:] != self.ordered[:-1])
        return int(steps) + bool(self.ordered.size)

    @cached_property
    def filled(self) -> int:
        return len(self.ordered) + int(self.uses[self.words].sum())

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
    def word_states(self) -> dict[int, str]:
        """The identity of each of the `words`."""
        return {text: plain(self.column.texts[text], self._match_case) for text in self.words}

    @cached_property
    def states(self) -> set[str]:
        """The identity of every cell that is not a gap."""
        return {*map(number_text, np.unique(self.ordered)), *self.word_states.values()}

    def first_row(self, text: int) -> int:
        return int(np.argmax(self.column.which == text))

    def place(self, row: int | None = None) -> str:
        """Of the column, or of one of its cells, in the file's own rows and columns."""
        column, (down, across) = self.column, axes(self.sheet.transposed)
        own = f"{across} {column.place}" + (f" ({quoted(column.label)})" if column.label else "")
        if row is None:
            return own
        other = f"{down} {self.sheet.rows[row]}"
        return f"{own}, {other}" if self.sheet.transposed else f"{other}, {own}"

    def fault(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.place(row)}: {quoted(self.column.text(row))} {cause}")

    def require_readable(self, as_numbers: bool) -> None:
        """Refuse infinities, words if `as_numbers`, and a 1,234 whose meaning decides the order."""
        is_word = np.isin(self.column.which, self.words) if as_numbers and self.words else False
        if (unread := np.isinf(self.numbers) | is_word).any():
            cause = "is not a number; mend it, or name it with --missing"
            raise self.fault(int(unread.argmax()), cause)
        texts, which = self.column.texts, self.column.which
        if self.decimal or (self.sheet.separator not in (";", "\t") and "," not in "".join(texts)):
            return
        point, comma = numbers_of(texts, "."), numbers_of(texts, ",")
        two_ways = (~np.isnan(point) & (point != comma))[which]
        if two_ways.any() and np.nan_to_num(self.numbers[~two_ways]).any():
            row = int(two_ways.argmax())
            either = " or ".join(number_text(each[which[row]]) for each in (point, comma))
            raise self.fault(row, f"could be {either}; give the decimal mark with --decimal")
