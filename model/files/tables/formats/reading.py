"""From a file of any format to a sheet."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice, zip_longest
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ....arrays import Array
from ....errors import InputError, require_memory
from ....float_entropy.typical import MAX_NODES
from ....jobs import Job, Progress, stage
from ...disk import PathLike, reading
from ...spreadsheets import unguarded
from ..options import TableOptions
from ..sheet import SPARE_ROWS, Column, Record, Sheet, Source, require_size
from ..spelling import MARKS_SWAPPED, decimal_mark, is_code, quoted
from .delimited import NOT_A_TABLE, delimited_source
from .header import count_titles, find_header, is_summary, skipped, without_strays
from .matrix import MATRICES, matrix_sheet, read_matrix
from .workbook import WORKBOOKS, workbook_source

_UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".npz", ".parquet", ".json")
_HEAD_ROWS, _CHUNK_CELLS, _BYTES_A_TEXT = 120, 2**15, 150


def iter_sheet(path: PathLike, options: TableOptions) -> Job[Sheet]:
    """A file's cells. Any format that is not known by its suffix is taken as CSV."""
    suffix = Path(path).suffix.lower()
    with reading(path) as file:
        if suffix in _UNREAD:
            raise InputError(NOT_A_TABLE)
        if suffix in MATRICES:
            sheet = matrix_sheet(str(path), read_matrix(path, file, options), options)
        else:
            opened = workbook_source if suffix in WORKBOOKS else delimited_source
            with opened(file, options) as source:
                stamp = stamp_of(file) if source.separator else None
                sheet = yield from stage(_iter_gathered(str(path), source, options), 0, 1)
            sheet = without_strays(replace(sheet, stamp=stamp))
        yield Progress(1, 1, sheet.without(np.isin(sheet.rows, options.skip_rows)))


def stamp_of(file: BinaryIO) -> tuple[int, int]:
    status = os.fstat(file.fileno())
    return status.st_size, status.st_mtime_ns


class _GrowingColumn:
    """Plain numbers are held as numbers, and each other text once.

    `decimal` is the mark of a plain number, or empty to keep codes such as 007 as text.
    """

    def __init__(self, decimal: str, empty_rows: int = 0) -> None:
        self.decimal, self.rows = decimal, empty_rows
        self.texts: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._numbers: list[Array] = [np.full(empty_rows, np.nan)]
        self._which: dict[int, Array] = {}  # By the first row of a stretch.

    def add_numbers(self, numbers: Array) -> None:
        self._numbers.append(numbers.copy())
        self.rows += len(numbers)

    def add_texts(self, cells: Sequence[str]) -> None:
        usual = [cell.translate(MARKS_SWAPPED) for cell in cells] if self.decimal == "," else cells
        numbers = _plain_numbers(usual) if self.decimal else np.full(len(cells), np.nan)
        others = np.flatnonzero(np.isnan(numbers)).tolist()
        if any(found := [self.texts[cells[row]] for row in others]):
            self._which[self.rows] = np.zeros(len(cells), np.int32)
            self._which[self.rows][others] = found
        self.add_numbers(numbers)

    def column(self, label: str, place: int, is_text_file: bool) -> Column:
        texts = [text.strip() for text in (label, *self.texts)]
        label, *texts = map(unguarded, texts) if is_text_file else texts
        numbers, self._numbers = np.concatenate(self._numbers), []
        if not self._which:
            return Column.of_numbers(label, place, numbers)
        which = np.zeros(self.rows, np.int32)
        for first, part in self._which.items():
            which[first : first + len(part)] = part
        return Column(label, place, numbers, texts, which)


def _plain_numbers(cells: Sequence[str]) -> Array:
    """NaN for any other cell. Python would also read 1_2 as a number."""
    if "_" not in "".join(cells):
        with suppress(ValueError):
            return np.array([cell or "nan" for cell in cells], float)
    values = dict.fromkeys(cells, math.nan)
    for text in values:
        try:
            values[text] = math.nan if "_" in text else float(text)
        except ValueError:
            continue
    return np.array([values[cell] for cell in cells])


def _iter_gathered(name: str, source: Source, options: TableOptions) -> Job[Sheet]:
    records, places, empty_rows = source.records, None, list[int]()
    if options.transposed:
        records, places = _transposed(source, options)
    records = _filled(records, empty_rows, options.skip_rows)
    head = []
    for row, cells in islice(records, _HEAD_ROWS):
        require_size(0, len(cells) - cells.count(""), options)
        head.append((row, [cell.strip() for cell in cells]))
    if not head:
        raise InputError("is empty")
    header, first = find_header(head, options.header_row)
    kind, model = (
        "column" if options.transposed else "row",
        head[first if header is None else header],
    )
    source.notes += [skipped(kind, head[index]) for index in range(first) if index != header]
    if first == len(head):
        raise InputError(f"has names in {kind} {model[0]}, but no data")
    chunk: list[Record] = list(head[first:])
    shown = options.decimal or decimal_mark(cell for _, cells in chunk for cell in cells)
    decimal = (shown or ("," if source.separator == ";" else ".")) if source.separator else "."
    coded = {index for _, cells in chunk for index, cell in enumerate(cells) if is_code(cell)}
    growing = [_GrowingColumn("" if i in coded else decimal) for i in range(len(model[1]))]
    take_numbers = None if coded or options.transposed else source.take_numbers

    rows, done, size = list[Array](), 0, _CHUNK_CELLS // len(growing) + 1
    while True:
        if not chunk and take_numbers and (taken := take_numbers(size, len(growing), decimal)):
            rows.append(taken[0])
            for column, numbers in zip(growing, taken[1].T, strict=True):
                column.add_numbers(numbers)
        elif chunk := chunk or list(islice(records, size)):
            if source.separator and not options.transposed:
                _require_even(chunk, model, header is not None)
            rows.append(np.array([row for row, _ in chunk]))
            _add_records(growing, chunk, decimal)
        else:
            break
        chunk, done = [], done + len(rows[-1])
        require_size(done, 0, options)
        require_memory("reading this table", _BYTES_A_TEXT * sum(len(c.texts) for c in growing))
        yield Progress(done, max(source.expected_rows, done))

    labels, columns = dict(enumerate(() if header is None else model[1])), []
    for index, each in enumerate(growing):
        place = places[index] if places else index + 1
        made = each.column(labels.get(index, ""), place, bool(source.separator))
        is_filled = made.label or any(made.texts) or not np.isnan(made.numbers).all()
        if is_filled or (source.separator and header is None):
            columns.append(made)
    # A workbook may record any number of empty rows after its last.
    start, end = head[first - 1][0] if first else 0, math.inf if source.separator else rows[-1][-1]
    form = header is not None, options.transposed, source.separator, shown, source.notes
    within = [row for row in empty_rows if start < row < end]
    yield Progress(done, done, Sheet(name, columns, np.concatenate(rows), *form, within))


def _add_records(growing: list[_GrowingColumn], records: Sequence[Record], decimal: str) -> None:
    columns = list(zip_longest(*(cells for _, cells in records), fillvalue=""))
    growing += [_GrowingColumn(decimal, growing[0].rows) for _ in columns[len(growing) :]]
    for column, cells in zip_longest(growing, columns):
        column.add_texts(cells or [""] * len(records))


def _filled(
    records: Iterable[Record], empty_rows: list[int], unwanted: Sequence[int] = ()
) -> Iterator[Record]:
    """A row of empty cells is noted in `empty_rows`. A blank line is no row at all."""
    for row, cells in records:
        if any(map(str.strip, cells)):
            if row not in unwanted:
                yield row, cells
        elif len(cells) > 1:
            empty_rows.append(row)


def _transposed(source: Source, options: TableOptions) -> tuple[Iterator[Record], list[int]]:
    """The file's columns as rows, and the numbers of the rows that have become columns."""
    held: list[Record] = []
    most = MAX_NODES + 2 * SPARE_ROWS + len(options.drop)
    for row, cells in islice(_filled(source.records, []), most):
        require_size(len(cells), 0, options, SPARE_ROWS)
        require_memory("transposing this table", _BYTES_A_TEXT / 2 * len(cells) * len(held))
        held.append((row, cells))
    titles = count_titles([(row, cells[:_HEAD_ROWS]) for row, cells in held]) if held else 0
    source.notes += [skipped("row", record) for record in held[:titles]]
    held = held[titles:]
    require_size(0, len(held), options)
    if source.separator and held:
        _require_even(held, held[0], headed=False)
    source.expected_rows = max((len(cells) for _, cells in held), default=0)
    columns = zip_longest(*(cells for _, cells in held), fillvalue="")
    return enumerate(columns, 1), [row for row, _ in held]


def _require_even(records: Iterable[Record], model: Record, headed: bool) -> None:
    """Refuse a ragged row. Separators at the end of a row count for nothing."""
    model_row, names = model
    most = len(names)
    least = max(index for index, name in enumerate(names) if name) + 1 if headed else most
    for row, cells in records:
        is_long = len(cells) > most and any(map(str.strip, cells[most:]))
        if is_long or (len(cells) < least and not is_summary(cells)):
            place = min(len(cells), most)
            name = f" ({quoted(names[place])})" if headed and place < most else ""
            other = f"--header-row {row} or " if is_long and row <= SPARE_ROWS else ""
            raise InputError(
                f"row {row}, column {place + 1}{name}: the row has {len(cells)} cells, but row "
                f"{model_row} has {least}; mend it, or give {other}--skip-rows {row}"
            )
