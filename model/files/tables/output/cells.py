"""The cells that are written for a table, with its gaps filled and all else as it was."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ....arrays import Array
from ....errors import require_memory
from ....float_entropy.completion.completing import Completion
from ...disk import reading
from ...spreadsheets import unguarded
from ..formats.delimited import delimited_source
from ..formats.reading import stamp_of
from ..sheet import Sheet
from ..spelling import cell_text, is_number, number, number_text
from ..table import Table
from ..values import decimal_of
from .xlsx import Styled, typed

LISTED = "row", "column", "node", "value", "state", "tied", "searched"
CHUNK_ROWS = 2048


def mark_of(table: Table) -> str:
    marks = (decimal_of(table.sheet, index, table.options) for index in table.columns)
    return next(filter(None, marks), "," if table.sheet.separator == ";" else ".")


def _with_mark(text: str, mark: str) -> str:
    return text.replace(".", mark) if "," not in text and is_number(text) else text


def _places(sheet: Sheet) -> Array:
    """Each row's place among the written rows, in which the file's empty rows stay."""
    return np.arange(len(sheet)) + np.searchsorted(sheet.empty_rows, sheet.rows)


def filled_cells(table: Table, completion: Completion, mark: str = ".") -> Iterator[Iterable[Any]]:
    """Rows and columns are those of the written file, as a spreadsheet numbers them."""
    yield LISTED
    sheet, in_order = table.sheet, np.argsort(table.columns)
    places, answers = _places(sheet) + 1 + sheet.headed, np.array(["no", "yes"], object)
    fillings = np.array([[_with_mark(t, mark) for t in each] for each in table.fillings], object)
    for first in range(0, len(sheet), CHUNK_ROWS):
        rows, nodes = np.nonzero(completion.filled[first : first + CHUNK_ROWS, in_order])
        rows, nodes = rows + first, in_order[nodes]
        columns, codes = np.array(table.columns)[nodes], completion.data.codes[rows, nodes]
        where = places[rows].tolist(), (columns + 1).tolist()
        yield from zip(
            *(where[::-1] if sheet.transposed else where),
            np.array(sheet.names, object)[columns],
            fillings[nodes, codes],
            np.array(table.data.states, object)[codes],
            answers[completion.ambiguous[rows, nodes].astype(int)],
            answers[completion.searched[rows].astype(int)],
            strict=True,
        )


class Cells:
    """What is written for a table: text, or if `typed`, numbers and marked cells too."""

    def __init__(self, table: Table, completion: Completion | None, typed: bool) -> None:
        self.table, self.sheet, self.completion, self.typed = table, table.sheet, completion, typed
        self._mark = mark_of(table)
        self._texts = [self._spelt(i, each.texts) for i, each in enumerate(self.sheet.columns)]
        self._fillings = {}
        for node, index in enumerate(table.columns if completion else ()):
            own = self._spelt(index, table.fillings[node])
            marked: list[list[object]]
            if typed:
                marked = [[Styled(cell, style) for cell in own] for style in ("filled", "tied")]
            else:
                marked = [[_with_mark(cell, self._mark) for cell in own]] * 2
            self._fillings[index] = node, np.array(marked, object)

    def rows(self) -> Iterator[Iterable[Any]]:
        """As the file had them, with its empty rows in place."""
        sheet, everything = self.sheet, slice(None)
        spellings = iter(()) if self.typed else _spellings(self.table)
        if sheet.transposed:
            for index, column in enumerate(sheet.columns):
                cells = np.full(len(sheet) + len(sheet.empty_rows), None)
                cells[_places(sheet)] = self.column(index, everything, next(spellings, None))
                yield chain([column.label] * sheet.headed, cells)
            return
        if sheet.headed:
            yield [column.label for column in sheet.columns]
        empty, places, done = [None] * len(sheet.columns), _places(sheet), 0
        for first in range(0, len(sheet), CHUNK_ROWS):
            rows = slice(first, first + CHUNK_ROWS)
            spelt = list(zip(*islice(spellings, CHUNK_ROWS), strict=True)) or empty
            columns = [self.column(index, rows, own) for index, own in enumerate(spelt)]
            for place, row in zip(places[rows].tolist(), zip(*columns, strict=True), strict=True):
                yield from [empty] * (place - done)
                yield row
                done = place + 1
        yield from [empty] * (len(sheet) + len(sheet.empty_rows) - done)

    def column(self, index: int, rows: slice, spelt: Sequence[str] | None = None) -> Array:
        column = self.sheet.columns[index]
        cells = self._texts[index][column.which[rows]] if spelt is None else np.array(spelt, object)
        if spelt is None:
            numbers = column.numbers[rows]
            if numbers.dtype != float:  # By way of text, so that a float32's 0.1 stays 0.1.
                numbers = numbers.astype(str).astype(float)
            finite, infinite = np.isfinite(numbers), np.isinf(numbers)
            own = numbers[finite].tolist()
            cells[finite] = (
                own if self.typed else [number_text(n).replace(".", self._mark) for n in own]
            )
            cells[infinite] = numbers[infinite].astype(str)
        if self.completion and index in self._fillings:
            node, fillings = self._fillings[index]
            filled, tied = self.completion.filled[rows, node], self.completion.ambiguous[rows, node]
            codes = self.completion.data.codes[rows, node]
            cells[filled] = fillings[tied[filled].astype(int), codes[filled]]
        return cells

    def _spelt(self, index: int, texts: Sequence[str]) -> Array:
        if not self.typed:
            return np.array(texts, object)
        # A number that iconlab spelt has a point, whatever mark the file has.
        own = set(self.sheet.columns[index].texts)
        mark = decimal_of(self.sheet, index, self.table.options) or "."
        return np.array([typed(t, number(t, mark if t in own else ".")) for t in texts], object)


def _spellings(table: Table) -> Iterator[list[str]]:
    """A text file's rows as it spells them, 0.50 as 0.50, unless it has since changed or gone."""
    sheet = table.sheet
    if sheet.stamp is None or not Path(sheet.source).is_file():
        return
    rows, columns = sheet.rows.tolist(), [column.place for column in sheet.columns]
    rows, columns = (columns, rows) if sheet.transposed else (rows, columns)
    with reading(sheet.source) as file:
        if stamp_of(file) != sheet.stamp:
            return
        wanted, width = set(rows), max(columns)
        for row, cells in delimited_source(file, table.options).records:
            if row in wanted:
                padded = [*cells, *[""] * (width - len(cells))]
                yield [unguarded(padded[place - 1].strip()) for place in columns]


def as_matrix(cells: Cells) -> Array:
    """Whole numbers if it can be, then numbers with NaN for gaps, then text."""
    sheet, columns = cells.sheet, []
    for index in range(len(sheet.columns)):
        own = [getattr(cell, "value", cell) for cell in cells.column(index, slice(None))]
        column = np.full(len(sheet) + len(sheet.empty_rows), None)
        column[_places(sheet)] = own
        is_text = any(cell is not None and type(cell) is not float for cell in own)
        columns.append(column if is_text else column.astype(float))
    if all(column.dtype == float for column in columns):
        matrix = np.array(columns)
        if (matrix == matrix.round()).all() and np.abs(matrix).max() < 2**53:
            matrix = matrix.astype(np.int64)
    else:
        longest = max(len(text) for column in sheet.columns for text in (*column.texts, " " * 24))
        require_memory("writing this table as a matrix", 8 * longest * len(sheet) * len(columns))
        matrix = np.array([np.array([cell_text(cell) for cell in column]) for column in columns])
    return matrix if sheet.transposed else np.ascontiguousarray(matrix.T)
