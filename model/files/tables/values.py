"""A column's cells as gaps, numbers and words."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Array, Floats
from .options import TableOptions
from .sheet import Column, Sheet
from .spelling import GAPS, GAPS_AMONG_NUMBERS, identity, number, number_text, plain

MOST_NUMBERS_AS_STATES = 16


@dataclass(frozen=True, eq=False)
class Values:
    """For each of a column's distinct texts: its number or NaN, and how many cells hold it.

    A gap is held by none. `words` maps the index of each other text to its plain form.
    """

    column: Column
    numbers: Floats
    words: dict[int, str]
    uses: Array

    @property
    def filled(self) -> int:
        return int(self.uses.sum())

    @cached_property
    def is_numeric(self) -> bool:
        return 2 * int(self.uses[list(self.words)].sum()) < self.filled

    @cached_property
    def distinct_numbers(self) -> Floats:
        return np.unique(self.numbers[(self.uses > 0) & ~np.isnan(self.numbers)])

    @property
    def is_continuous(self) -> bool:
        """Many distinct numbers, or in a short table, fractions that hardly repeat."""
        distinct = self.distinct_numbers
        scattered = (
            len(distinct) > max(0.75 * self.filled, 4) and (distinct != distinct.round()).any()
        )
        return self.is_numeric and bool(len(distinct) > MOST_NUMBERS_AS_STATES or scattered)

    @cached_property
    def states(self) -> dict[int, str]:
        """The identity of each text that is not a gap."""
        held = np.flatnonzero(self.uses).tolist()
        return {text: self.words.get(text) or number_text(self.numbers[text]) for text in held}

    def spellings(self) -> Counter[tuple[str, str]]:
        """How often each state is spelt each way."""
        counts: Counter[tuple[str, str]] = Counter()
        for text, state in self.states.items():
            counts[state, self.column.texts[text]] += int(self.uses[text])
        return counts


def decimal_of(sheet: Sheet, index: int, options: TableOptions) -> str:
    """As told, or as this column shows, or as the others do. Empty if nothing shows it."""
    shown = (column.decimal for column in (sheet.columns[index], *sheet.columns))
    return options.decimal or next(filter(None, shown), "")


def values_of(sheet: Sheet, index: int, options: TableOptions, states: set[str]) -> Values:
    """`states` are the identities of known states, which are never taken for gaps."""
    column = sheet.columns[index]
    numbers = column.numbers(decimal_of(sheet, index, options) or _only_mark(column)).copy()
    uses = column.uses.copy()
    words = {
        text: plain(column.texts[text], options.match_case)
        for text in np.flatnonzero(np.isnan(numbers) & (uses > 0)).tolist()
    }
    told = {identity(text) for text in options.missing}
    uses[np.isin(numbers, [number(text) for text in told])] = 0
    gaps = GAPS | told
    others = (word for word in words.values() if word.casefold() not in gaps | GAPS_AMONG_NUMBERS)
    if uses[~np.isnan(numbers)].any() and next(others, None) is None:
        gaps |= GAPS_AMONG_NUMBERS
    for text, word in list(words.items()):
        if word.casefold() in gaps and word not in states:
            uses[text] = 0
            del words[text]
    numbers[uses == 0] = math.nan
    return Values(column, numbers, words, uses)


def require_one_reading(sheet: Sheet, index: int, options: TableOptions) -> None:
    """Refuse a column whose order depends on whether 1,234 is more than a thousand."""
    column = sheet.columns[index]
    if decimal_of(sheet, index, options) or (_only_mark(column) == "." and sheet.separator != ";"):
        return
    point, comma = column.numbers("."), column.numbers(",")
    two_ways = ~np.isnan(point) & (point != comma)
    if two_ways.any() and ((point == comma) & (point != 0)).any():
        text = int(two_ways.argmax())
        either = " or ".join(number_text(reading[text]) for reading in (point, comma))
        raise sheet.fault(index, text, f"could be {either}; say which mark is the decimal one")


def _only_mark(column: Column) -> str:
    return "," if any("," in text for text in column.texts) else "."
