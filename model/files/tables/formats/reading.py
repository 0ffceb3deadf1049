"""From a file to a sheet: its header is found, and titles and empty rows are skipped."""

import os
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ....arrays import Array
from ....errors import InputError, require_memory
from ....float_entropy.typical import MAX_NODES
from ....jobs import Job, Progress, stage
from ...disk import PathLike, reading
from ...spreadsheets import unguarded
from ..options import TableOptions
from ..sheet import BYTES_A_CELL, SPARE_ROWS, Column, Record, Sheet, Source, require_size
from ..spelling import decimal_mark, is_code, is_number, quoted, with_point
from .delimited import NOT_A_TABLE, delimited_source
from .header import count_titles, find_header, is_summary, skipped, without_strays
from .matrix import MATRICES, matrix_sheet, read_matrix
from .workbook import WORKBOOKS, workbook_source

_UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".npz", ".parquet", ".json")
_HEAD_ROWS, _CHUNK_ROWS, _BYTES_A_TEXT = 120, 300, 150


def iter_sheet(path: PathLike, options: TableOptions) -> Job[Sheet]:
    """A file's cells. Any format that is not known by its suffix is taken as CSV."""
    suffix = Path(path).suffix.lower()
    with reading(path) as file:
        if suffix in _UNREAD:
            raise InputError(NOT_A_TABLE)
        if suffix in MATRICES:
            sheet = matrix_sheet(str(path), read_matrix(path, file, options), options)
        else:
            source = (workbook_source if suffix in WORKBOOKS else delimited_source)(file, options)
            stamp = stamp_of(file) if source.separator else None
            sheet = yield from stage(_iter_gathered(str(path), source, options), 0, 1)
            sheet = without_strays(replace(sheet, stamp=stamp))
        yield Progress(1, 1, sheet.without(np.isin(sheet.rows, options.skip_rows)))


def stamp_of(file: BinaryIO) -> tuple[int, int]:
    status = os.fstat(file.fileno())
    return status.st_size, status.st_mtime_ns


class _ColumnBuilder:
    """Plain numbers are held as numbers, and each other text once.

    `decimal` is the mark of a plain number, or empty to keep words, or codes such as 007, as text.
    """

    def __init__(self, decimal: str) -> None:
        self.decimal, self.texts = decimal, {"": 0}
        self._numbers = array("d")
        self._which = array("i")  # One for each NaN among the numbers.

    def add(self, cells: Sequence[str] | Array) -> None:
        numbers = cells if isinstance(cells, np.ndarray) else _plain_numbers(cells, self.decimal)
        self._numbers.frombytes(numbers.tobytes())
        for row in np.isnan(numbers).nonzero()[0].tolist():
            self._which.append(self.texts.setdefault(str(cells[row]), len(self.texts)))

    def column(self, label: str, place: int, is_text_file: bool) -> Column:
        texts = [text.strip() for text in (label, *self.texts)]
        label, *texts = map(unguarded, texts) if is_text_file else texts
        numbers, which = np.asarray(self._numbers), np.zeros(len(self._numbers), np.int32)
        which[np.isnan(numbers)] = self._which
        return Column(label, place, numbers, texts, which)


def _plain_numbers(cells: Sequence[str], decimal: str) -> Array:
    """NaN for any other cell. Python would also read 1_2 as a number."""
    if not decimal or "_" in "".join(cells):
        return np.full(len(cells), np.nan)
    cells = with_point(cells, decimal)
    try:
        return np.fromiter(map(float, cells), float, len(cells))
    except ValueError:
        return np.fromiter(map(_float_or_nan, cells), float, len(cells))


def _float_or_nan(text: str) -> float:
    try:
        return float(text or "nan")
    except ValueError:
        return np.nan


def _iter_gathered(name: str, source: Source, options: TableOptions) -> Job[Sheet]:
    places = _transpose(source, options) if options.transposed else None
    empty_rows = list[int]()
    records = _filled(source.records, empty_rows, options.skip_rows)
    head = []
    for row, cells in islice(records, _HEAD_ROWS):
        require_size(0, len(cells) - cells.count(""), options)
        head.append((row, [cell.strip() for cell in cells]))
    if not head:
        raise InputError("is empty")
    header, first = find_header(head, options.header_row)
    headed, kind = header is not None, "column" if options.transposed else "row"
    model = head[first if header is None else header]
    source.notes += [skipped(kind, head[index]) for index in range(first) if index != header]
    if first == len(head):
        raise InputError(f"has names in {kind} {model[0]}, but no data")

    sample = [(index, cell) for _, cells in head[first:] for index, cell in enumerate(cells)]
    shown = options.decimal or decimal_mark(cell for _, cell in sample)
    decimal = (shown or ("," if source.separator == ";" else ".")) if source.separator else "."
    as_text = {index for index, cell in sample if is_code(cell)}
    as_text |= {i for i, cell in sample if cell} - {i for i, cell in sample if is_number(cell)}
    builders = [_ColumnBuilder("" if i in as_text else decimal) for i in range(len(model[1]))]
    width, rows = len(builders), array("q")

    def chunks(chunk: Sequence[Record]) -> Iterator[tuple[Iterable[int], Iterable[Any]]]:
        while chunk:
            yield [row for row, _ in chunk], zip(*_evened(chunk, model, headed), strict=True)
            while not as_text and (taken := source.take_numbers(_CHUNK_ROWS, width, decimal)):
                yield taken
            chunk = list(islice(records, _CHUNK_ROWS))

    for numbered, columns in chunks(head[first:]):
        rows.extend(numbered)
        for builder, column in zip(builders, columns, strict=True):
            builder.add(column)
        require_size(len(rows), 0, options)
        texts = sum(len(builder.texts) for builder in builders)
        need = BYTES_A_CELL * len(rows) * width, _BYTES_A_TEXT * texts
        require_memory("reading this table", max(need))
        yield Progress(len(rows), max(source.expected_rows, len(rows)))

    kept = []
    for index, (builder, label) in enumerate(zip(builders, model[1], strict=True)):
        place = places[index] if places else index + 1
        made = builder.column(label if headed else "", place, bool(source.separator))
        is_filled = made.label or any(made.texts) or not np.isnan(made.numbers).all()
        if is_filled or (source.separator and not headed):
            kept.append(made)
    within = [row for row in empty_rows if not first or row > head[first - 1][0]]
    form = headed, options.transposed, source.separator, shown, source.notes, within
    yield Progress(1, 1, Sheet(name, kept, np.asarray(rows), *form))


def _filled(
    records: Iterable[Record], empty_rows: list[int], unwanted: Sequence[int] = ()
) -> Iterator[Record]:
    """A row of empty cells is noted in `empty_rows`. A blank line is no row at all."""
    for row, cells in records:
        if "".join(cells).strip():
            if row not in unwanted:
                yield row, cells
        elif len(cells) > 1:
            empty_rows.append(row)


def _transpose(source: Source, options: TableOptions) -> list[int]:
    """Make the file's columns the source's rows. Returns the rows that have become columns."""
    held: list[Record] = []
    most = MAX_NODES + 2 * SPARE_ROWS + len(options.drop)
    for row, cells in islice(_filled(source.records, []), most):
        require_size(len(cells), 0, options, SPARE_ROWS)
        require_memory("transposing this table", _BYTES_A_TEXT / 2 * len(cells) * len(held))
        held.append((row, cells))
    if not held:
        raise InputError("is empty")
    titles = count_titles([(row, cells[:_HEAD_ROWS]) for row, cells in held])
    source.notes += [skipped("row", record) for record in held[:titles]]
    held = held[titles:]
    require_size(0, len(held), options)
    source.expected_rows = len(held[0][1])
    source.records = enumerate(zip(*_evened(held, held[0], headed=False), strict=True), 1)
    return [row for row, _ in held]


def _evened(records: Iterable[Record], model: Record, headed: bool) -> Iterator[Sequence[str]]:
    """Each row at the model's length. A ragged one is refused; separators at its end are not."""
    model_row, names = model
    most = len(names)
    least = max(index for index, name in enumerate(names) if name) + 1 if headed else most
    for row, cells in records:
        if len(cells) == most:
            yield cells
            continue
        is_long = any(map(str.strip, cells[most:]))
        if is_long or (len(cells) < least and not is_summary(cells)):
            place = min(len(cells), most)
            name = f" ({quoted(names[place])})" if headed and place < most else ""
            other = f"--header-row {row} or " if is_long and row <= SPARE_ROWS else ""
            raise InputError(
                f"row {row}, column {place + 1}{name}: the row has {len(cells)} cells, but row "
                f"{model_row} has {least}; mend it, or give {other}--skip-rows {row}"
            )
        yield [*cells, *[""] * most][:most]
