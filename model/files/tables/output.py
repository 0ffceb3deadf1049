"""The cells that are written for a table, with its gaps filled and all else as it was."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Array
from ...errors import require_memory
from ...float_entropy.completion.completing import Completion
from ..disk import reading
from ..spreadsheets import unguarded
from .cells import cell_text, is_code, is_number, number, number_text
from .formats.delimited import delimited_source
from .formats.workbook_writing import Styled
from .reading import stamp_of
from .table import Table
from .values import Values, values_of

LISTED = "row", "column", "node", "value", "state", "tied", "searched"
CHUNK_ROWS = 2048


class Output:
    """A table's cells as text or, if `typed`, as numbers where they can be."""

    def __init__(self, table: Table, completion: Completion | None, typed: bool) -> None:
        self._table, self._completion, self._typed = table, completion, typed
        sheet, values = table.sheet, values_of(table.sheet, table.options)
        marks = (values[index].decimal for index in table.columns)
        self._mark = next(filter(None, marks), "," if sheet.separator == ";" else ".")
        self._texts = [self._spelt(each, each.column.texts) for each in values]
        fillings = zip(table.columns, table.fillings, strict=True) if completion else ()
        self._fillings = np.array([self._spelt(values[index], own) for index, own in fillings])
        # The file's empty rows stay in place.
        self._places = np.arange(len(sheet)) + np.searchsorted(sheet.empty_rows, sheet.rows)
        self._length = len(sheet) + len(sheet.empty_rows)
        shape = self._length + sheet.headed, len(sheet.columns)
        self.shape = shape[::-1] if sheet.transposed else shape

    def rows(self, styled: bool = False) -> Iterator[Iterable[Any]]:
        """As the file had them. If `styled`, filled cells are marked."""
        sheet = self._table.sheet
        header = [[column.label for column in sheet.columns]] * sheet.headed
        rows = chain(header, (row for block in self._blocks(styled) for row in block.tolist()))
        return zip(*rows, strict=True) if sheet.transposed else rows

    def matrix(self) -> Array:
        """Whole numbers if it can be, then numbers with NaN for gaps, then text."""
        sheet = self._table.sheet
        blocks = [
            block if str in map(type, block.flat) else block.astype(float)
            for block in self._blocks(styled=False)
        ]
        matrix = np.concatenate(blocks)
        if matrix.dtype != float:
            longest = max(len(text) for each in sheet.columns for text in (*each.texts, " " * 24))
            require_memory("writing this table as a matrix", 8 * longest * matrix.size)
            matrix = np.vectorize(cell_text, otypes=[object])(matrix).astype(str)
        elif (matrix == matrix.round()).all() and np.abs(matrix).max() < 2**53:
            matrix = matrix.astype(np.int64)
        return np.ascontiguousarray(matrix.T) if sheet.transposed else matrix

    def filled_cells(self) -> Iterator[Iterable[Any]]:
        """Rows and columns are those of the written file, as a spreadsheet numbers them."""
        table, completion, sheet = self._table, self._completion, self._table.sheet
        assert completion
        yield LISTED
        in_order, answers = np.argsort(table.columns), ("no", "yes")
        for row, place in np.argwhere(completion.filled[:, in_order]):
            node, code = in_order[place], completion.data.codes[row, in_order[place]]
            where = int(self._places[row]) + 1 + sheet.headed, table.columns[node] + 1
            yield (
                *(where[::-1] if sheet.transposed else where),
                sheet.names[table.columns[node]],
                self._fillings[node, code],
                table.data.states[code],
                answers[bool(completion.ambiguous[row, node])],
                answers[bool(completion.searched[row])],
            )

    def _blocks(self, styled: bool) -> Iterator[Array]:
        table, columns = self._table, range(len(self._texts))
        spellings = iter(()) if self._typed else _spellings(table)
        for first in range(0, self._length, CHUNK_ROWS):
            start, stop = self._places.searchsorted([first, first + CHUNK_ROWS]).tolist()
            rows, cells = slice(start, stop), np.array([*islice(spellings, stop - start)], object)
            if not cells.size:
                cells = np.column_stack([self._column(index, rows) for index in columns])
            if completion := self._completion:
                filled, nodes = np.nonzero(completion.filled[rows])
                fillings = self._fillings[nodes, completion.data.codes[rows][filled, nodes]]
                if styled:
                    styles = np.where(completion.ambiguous[rows][filled, nodes], "tied", "filled")
                    fillings = np.fromiter(map(Styled, fillings, styles.tolist()), object)
                cells[filled, np.array(table.columns)[nodes]] = fillings
            block = np.full((min(CHUNK_ROWS, self._length - first), len(columns)), None)
            block[self._places[rows] - first] = cells
            yield block

    def _column(self, index: int, rows: slice) -> Array:
        column = self._table.sheet.columns[index]
        cells, numbers = self._texts[index][column.which[rows]], column.numbers[rows]
        if numbers.dtype != float:  # By way of text, so that a float32's 0.1 stays 0.1.
            numbers = numbers.astype(str).astype(float)
        held = numbers[~np.isnan(numbers)].tolist()
        if not self._typed:
            held = [number_text(each).replace(".", self._mark) for each in held]
        cells[~np.isnan(numbers)] = held
        cells[np.isinf(numbers)] = numbers[np.isinf(numbers)].astype(str)
        return np.asarray(cells)

    def _spelt(self, column: Values, texts: Sequence[str]) -> Array:
        """A number that iconlab spelt has a point, whatever mark the file has."""
        own, cells = set(column.column.texts), np.array(texts, object)
        for index, text in enumerate(texts):
            if not self._typed:
                if text not in own and is_number(text):
                    cells[index] = text.replace(".", self._mark)
            elif math.isfinite(value := number(text, (text in own and column.decimal) or ".")):
                cells[index] = text if is_code(text) or "%" in text else value
            elif not text:
                cells[index] = None
        return cells


def _spellings(table: Table) -> Iterator[Sequence[str]]:
    """A text file's rows as it spells them, 0.50 as 0.50, unless it has since changed or gone."""
    sheet = table.sheet
    if sheet.stamp is None or not Path(sheet.source).is_file():
        return
    rows, columns = sheet.rows.tolist(), [column.place for column in sheet.columns]
    rows, columns = (columns, rows) if sheet.transposed else (rows, columns)
    with reading(sheet.source) as file:
        if stamp_of(file) == sheet.stamp:
            wanted, records = set(rows), delimited_source(file, table.options).records
            padding = [""] * max(columns)
            padded = ([*cells, *padding] for row, cells in records if row in wanted)
            spelt = (unguarded(cells[place - 1].strip() for place in columns) for cells in padded)
            yield from zip(*spelt, strict=True) if sheet.transposed else spelt
