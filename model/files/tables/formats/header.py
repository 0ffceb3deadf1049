"""Telling a table's data from the titles, names, units and totals around it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....errors import InputError
from ..sheet import SPARE_ROWS, Record, Sheet
from ..spelling import GAPS, GAPS_AMONG_NUMBERS, identity, is_number, listed, number, plain, quoted

_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average", "median", "sd", "count"}
_ENOUGH_TO_JUDGE, _MOST_SUMMARIES = 8, 4


@dataclass(frozen=True)
class _Below:
    """The cells under a row, by which that row is judged."""

    columns: list[list[str]]
    seen: set[str]

    @classmethod
    def of(cls, records: Sequence[Record], width: int) -> "_Below":
        columns: list[list[str]] = [[] for _ in range(width)]
        for _, cells in records:
            for column, text in zip(columns, cells, strict=False):
                if text and text.casefold() not in GAPS:
                    column.append(text)
        texts = {text for column in columns for text in column}
        return cls(columns, set(map(identity, texts)))

    def is_foreign(self, index: int, text: str) -> bool | None:
        """Whether a cell is unlike those under it. None where they are all unlike each other."""
        column = self.columns[index]
        if identity(text) in self.seen:
            return False
        repeats = len(column) >= max(2 * len(set(column)), _ENOUGH_TO_JUDGE)
        if is_number(text):
            fractions = _is_numeric(column) and all(number(cell) % 1 for cell in column)
            return repeats or (fractions and len(column) >= _ENOUGH_TO_JUDGE and text.isdecimal())
        return True if repeats or _is_numeric(column) else None


def find_header(head: Sequence[Record], header_row: int | None) -> tuple[int | None, int]:
    """Among a table's first rows that are not empty: which names the columns, if any, and
    which is the first of its data."""
    width = max(len(cells) for _, cells in head)
    if header_row:
        header = next((i for i, (row, _) in enumerate(head) if row == header_row), None)
        if header is None:
            raise InputError(f"row {header_row} cannot name the columns: it is empty or far down")
    else:
        header = None if header_row == 0 else _likeliest_header(head, width)
    if header is None:
        return None, count_titles(head)
    first = header + 1
    while first < len(head) - 1 and _is_units(head[first][1], _Below.of(head[first + 1 :], width)):
        first += 1
    return header, first


def count_titles(head: Sequence[Record]) -> int:
    """How many of the first rows are a title or a remark, in a table that has no header."""
    used = _used_width(head)
    for index, (_, cells) in enumerate(head[:-1]):
        filled = _filled(cells)
        later = {text for _, cells in head[index + 1 :] for text in cells}
        words = [text for _, text in filled[:1] if not is_number(text) and text not in later]
        if not words or len(filled) > min(2, used // 2):
            return index
    return len(head) - 1


def is_summary(cells: Sequence[str]) -> bool:
    """Whether a row is headed Total, Mean or the like."""
    return plain(next(filter(None, cells), "")).rstrip(":") in _SUMMARIES


def without_strays(sheet: Sheet) -> Sheet:
    """Leave out repeats of the header, and totals at the foot unless such words head other rows."""
    strays = np.zeros(len(sheet), bool)
    named = [column for column in sheet.columns if column.label and not is_number(column.label)]
    if len(named) > 1 and all(column.label in column.texts for column in named):
        strays = np.logical_and.reduce([column.holds(column.label) for column in named])
    for row in range(len(sheet) - 1, max(len(sheet) - 1 - _MOST_SUMMARIES, 0), -1):
        cells = _cells(sheet, row)
        word = next(filter(None, cells), "")
        if not is_summary(cells) or any(column.holds(word)[:row].any() for column in sheet.columns):
            break
        strays[row] = True
    kind = "column" if sheet.transposed else "row"
    rows = np.flatnonzero(strays).tolist()
    notes = [skipped(kind, (sheet.rows[row], _cells(sheet, row))) for row in rows]
    return replace(sheet.without(strays), notes=[*sheet.notes, *notes])


def skipped(kind: str, record: Record) -> str:
    row, cells = record
    return f"Skipped {kind} {row}, which is not data: {quoted(' '.join(filter(None, cells)))}."


def _cells(sheet: Sheet, row: int) -> list[str]:
    return [column.text(row) for column in sheet.columns]


def _is_numeric(texts: Sequence[str]) -> bool:
    return 2 * sum(map(is_number, texts)) > len(texts)


def _likeliest_header(head: Sequence[Record], width: int) -> int | None:
    used = _used_width(head)
    candidates: list[int] = []
    for index, (row, cells) in enumerate(head[:SPARE_ROWS]):
        if 2 * len(_filled(cells)) <= used:
            continue
        later = head[index + 1 :]
        repeats = [record for record in later if record[1] == cells]
        if len(cells) > 1 and 10 * len(repeats) < len(later) and not any(map(is_number, cells)):
            later = [record for record in later if record[1] != cells]  # Exports pasted together.
        below = _Below.of(later, width)
        if _is_names(cells, below) or (not candidates and _is_numbering(row, cells, below)):
            candidates.append(index)
        elif candidates and _reach(cells) <= _reach(head[candidates[-1]][1]) < used - 1:
            continue  # A block of settings, above a wider table.
        elif candidates or len(_filled(cells)) > 2 or used <= 2:
            break
    # Groups above the names, and units below them, repeat themselves. A corner may be empty.
    return max(candidates, key=lambda index: len({*head[index][1][1:]} - {""}), default=None)


def _is_names(cells: Sequence[str], below: _Below) -> bool:
    filled = _filled(cells)
    numbers = [text for _, text in filled if is_number(text)]
    if len(set(numbers)) < len(numbers):
        return False
    verdicts = [below.is_foreign(index, text) for index, text in filled]
    if not any(verdicts) and len({text for _, text in filled}) < len(filled):
        return False
    return verdicts.count(True) >= verdicts.count(False)


def _is_numbering(row: int, cells: Sequence[str], below: _Below) -> bool:
    """Whether a row counts the columns: 0, 1, 2, … or 1, 2, 3, …"""
    texts = [text for _, text in _filled(cells)]
    cornered = not cells[0] or not is_number(texts[0])
    texts = texts[not is_number(texts[0]) :]
    counts = ([str(first + i) for i in range(len(texts))] for first in (0, 1))
    if len(texts) < 3 or texts not in counts or not any(below.columns):
        return False
    if cornered or not below.seen.issuperset(texts):
        return True
    raise InputError(
        f"row {row} ({listed(texts, 4)}) could be data or the columns' names; "
        f"give --header-row {row}, or --header-row 0 for none"
    )


def _is_units(cells: Sequence[str], below: _Below) -> bool:
    """Whether a row has words over numbers, or only dashes there, and nothing that is data."""
    filled = _filled(cells)
    over_numbers = {plain(text) for index, text in filled if _is_numeric(below.columns[index])}
    if {text for _, text in filled} == over_numbers == {"-"}:
        return True
    words = [text for _, text in filled if plain(text) not in GAPS_AMONG_NUMBERS]
    is_data = any(is_number(text) or identity(text) in below.seen for text in words)
    return bool(over_numbers - GAPS_AMONG_NUMBERS) and not is_data


def _filled(cells: Sequence[str]) -> list[tuple[int, str]]:
    return [(index, text) for index, text in enumerate(cells) if text.casefold() not in GAPS]


def _reach(cells: Sequence[str]) -> int:
    return max(index for index, text in enumerate(cells) if text) + 1


def _used_width(head: Sequence[Record]) -> int:
    return len({index for _, cells in head for index, text in enumerate(cells) if text})
