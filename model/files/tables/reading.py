"""From a file to a sheet: its records, less what is not data, are gathered into columns."""

import os
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...errors import InputError, require_memory
from ...float_entropy.typical import MAX_NODES
from ...jobs import Job, Progress, stage
from ..disk import PathLike, reading
from ..spreadsheets import unguarded
from .cells import NO_VALUE, decimal_mark, is_code, is_number, plain, plain_numbers, quoted
from .formats.delimited import NOT_A_TABLE, delimited_source
from .formats.matrices import MATRICES, matrix_sheet, read_mat, read_npy
from .formats.workbook import WORKBOOKS, workbook_source
from .header import aligned_names, find_header
from .options import TableOptions
from .sheet import BYTES_A_CELL, SPARE_ROWS, Column, Record, Sheet, Source, axes, require_size

_UNREAD = ".xls", ".xlsb", ".ods", ".numbers", ".npz", ".parquet", ".json"
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average", "median", "sd", "count"}
_HEAD_ROWS, _BYTES_A_TEXT, _MOST_RECENT = 120, 150, 1000
_CHUNK_ROWS = 200  # Many more would set off the garbage collector.


def iter_sheet(path: PathLike, options: TableOptions) -> Job[Sheet]:
    """A file's cells. Any format that is not known by its suffix is taken as CSV."""
    suffix = Path(path).suffix.lower()
    with reading(path) as file:
        if suffix in MATRICES:
            matrix = read_npy(path) if suffix == ".npy" else read_mat(file, options)
            yield Progress(1, 1, matrix_sheet(str(path), matrix, options))
        elif suffix in WORKBOOKS:
            yield from _iter_gathered(str(path), workbook_source(file, options.sheet), options)
        elif suffix in _UNREAD:
            raise InputError(NOT_A_TABLE)
        else:
            stamp, source = stamp_of(file), delimited_source(file, options)
            sheet = yield from stage(_iter_gathered(str(path), source, options), 0, 1)
            yield Progress(1, 1, replace(sheet, stamp=stamp))


def stamp_of(file: BinaryIO) -> tuple[int, int]:
    status = os.fstat(file.fileno())
    return status.st_size, status.st_mtime_ns


def _iter_gathered(name: str, source: Source, options: TableOptions) -> Job[Sheet]:
    places = _transpose(source, options) if options.transposed else None
    empty_rows: list[int] = []
    records = _filled(source.records, empty_rows, set(options.skip_rows))
    head = _first(_HEAD_ROWS, records, lambda width: require_size(0, width, options))
    header, first = find_header(head, options.header_row)
    headed, reference = header is not None, head[first if header is None else header]
    skipped = [record for record in head[:first] if record is not reference]
    if headed and source.separator in ("\t", " "):
        reference = reference[0], aligned_names(reference[1], head[first:])
    records = _evened(chain(head[first:], records), reference, headed, skipped)

    sample = [(index, cell) for _, cells in head[first:] for index, cell in enumerate(cells)]
    shown = options.decimal or decimal_mark(cell for _, cell in sample)
    decimal = shown or ("," if _may_have_thousands(source.separator, sample) else ".")
    as_text = {index for index, cell in sample if cell.casefold() not in NO_VALUE}
    as_text -= {index for index, cell in sample if is_number(cell)}
    as_text |= {index for index, cell in sample if is_code(cell)}
    builders = [_ColumnBuilder("" if i in as_text else decimal) for i in range(len(reference[1]))]
    rows = array("q")
    while chunk := list(islice(records, _CHUNK_ROWS)):
        numbered, lines = zip(*chunk, strict=True)
        rows.extend(numbered)
        for builder, column in zip(builders, zip(*lines, strict=True), strict=True):
            builder.add(column)
        require_size(len(rows), 0, options)
        require_memory("reading this table", sum(builder.size() for builder in builders))
        yield Progress(len(rows), max(source.expected_rows, len(rows)))

    labels = reference[1] if headed else [""] * len(builders)
    columns = [
        builder.column(label, places[index] if places else index + 1, bool(source.separator))
        for index, (builder, label) in enumerate(zip(builders, labels, strict=True))
    ]
    if headed or not source.separator:  # Otherwise a column of gaps is told only by its place.
        columns = [c for c in columns if c.label or any(c.texts) or not np.isnan(c.numbers).all()]
    while len(rows) > 1 and _ends_in_totals(columns):
        skipped.append((rows.pop(), [column.text(-1) for column in columns]))
        columns = [replace(c, numbers=c.numbers[:-1], which=c.which[:-1]) for c in columns]
    if not rows:
        raise InputError("has no row of data")
    notes = source.notes + [_skipped(axes(options.transposed)[0], each) for each in sorted(skipped)]
    within = [row for row in empty_rows if not first or row > head[first - 1][0]]
    form = headed, options.transposed, source.separator, shown, notes, within
    yield Progress(1, 1, Sheet(name, columns, np.asarray(rows), *form))


def _may_have_thousands(separator: str, sample: Sequence[tuple[int, str]]) -> bool:
    """Whether 1.234 may be a thousand and more: among semicolons, or among tabs and beside 999."""
    if separator != "\t":
        return separator == ";"
    dotted = {index for index, cell in sample if "." in cell}
    return any(index in dotted and cell.isdecimal() for index, cell in sample)


class _ColumnBuilder:
    """Plain numbers are held as numbers, and other cells as indices into their texts.

    `decimal` is their mark, or empty to keep words, or codes such as 007, as text.
    """

    def __init__(self, decimal: str) -> None:
        self._decimal = decimal
        self._numbers, self._texts = array("d"), [""]
        self._recent: dict[str, int] = {}
        self._which = array("i")  # One for each NaN among the numbers.

    def add(self, cells: Sequence[str]) -> None:
        decimal = self._decimal
        numbers = plain_numbers(cells, decimal) if decimal else np.full(len(cells), np.nan)
        self._numbers.frombytes(numbers.tobytes())
        if len(self._recent) > _MOST_RECENT:  # Labels hardly repeat, and a large dict is slow.
            self._texts += self._recent
            self._recent = {}
        recent, first = self._recent, len(self._texts)
        others = np.isnan(numbers).nonzero()[0].tolist()
        self._which.extend([recent.setdefault(cells[row], first + len(recent)) for row in others])

    def size(self) -> int:
        return max(BYTES_A_CELL * len(self._numbers), _BYTES_A_TEXT * len(self._texts))

    def column(self, label: str, place: int, is_text_file: bool) -> Column:
        texts = list(map(str.strip, (label, *self._texts, *self._recent)))
        label, *others = unguarded(texts) if is_text_file else texts
        numbers = np.asarray(self._numbers)
        which = np.zeros(len(numbers), np.min_scalar_type(len(others)))
        which[np.isnan(numbers)] = self._which
        return Column(label, place, numbers, others, which)


def _filled(
    records: Iterable[Record], empty_rows: list[int], unwanted: set[int]
) -> Iterator[Record]:
    """A row of empty cells is noted in `empty_rows`. A blank line is no row at all."""
    for row, cells in records:
        if "".join(cells).strip():
            if row not in unwanted:
                yield row, cells
        elif len(cells) > 1:
            empty_rows.append(row)


def _first(
    count: int, records: Iterator[Record], require_room: Callable[[int], None]
) -> list[Record]:
    """Held whole, so each is first checked for the number of its filled cells."""
    held: list[Record] = []
    for row, cells in islice(records, count):
        require_room(len(cells) - cells.count(""))
        require_memory("reading this table", _BYTES_A_TEXT / 2 * len(cells) * len(held))
        held.append((row, [cell.strip() for cell in cells]))
    if not held:
        raise InputError("is empty")
    return held


def _evened(
    records: Iterable[Record], reference: Record, headed: bool, skipped: list[Record]
) -> Iterator[Record]:
    """Each row at the reference's length. A ragged one is refused, and a header is skipped."""
    reference_row, names = reference
    most = len(names)
    least = max(index for index, name in enumerate(names) if name) + 1 if headed else most
    is_worded = headed and not all(map(is_number, filter(None, names)))
    for row, cells in records:
        if is_worded and cells[0].strip() == names[0] and list(map(str.strip, cells)) == names:
            skipped.append((row, names))
        elif len(cells) == most:
            yield row, cells
        elif (len(cells) >= least or _is_total(cells[0])) and not "".join(cells[least:]).strip():
            yield row, [*cells, *[""] * most][:most]
        else:
            place = min(len(cells), most)
            name = f" ({quoted(names[place])})" if headed and place < most else ""
            other = f"--header-row {row} or " if len(cells) > most and row <= SPARE_ROWS else ""
            raise InputError(
                f"row {row}, column {place + 1}{name}: the row has {len(cells)} cells, but row "
                f"{reference_row} has {least}; mend it, or give {other}--skip-rows {row}"
            )


def _ends_in_totals(columns: Sequence[Column]) -> bool:
    """Whether the last row, and no other, is numbers headed Total, Mean or the like."""
    lead = next(column for column in columns if column.text(-1))
    others = [column.text(-1) for column in columns if column is not lead]
    are_numbers = all(is_number(text) or text.casefold() in NO_VALUE for text in others)
    return _is_total(lead.text(-1)) and are_numbers and lead.which[-1] not in lead.which[:-1]


def _is_total(text: str) -> bool:
    return plain(text).rstrip(":") in _TOTALS


def _transpose(source: Source, options: TableOptions) -> list[int]:
    """Make the file's columns the source's rows. Returns the rows that have become columns."""
    most = MAX_NODES + 2 * SPARE_ROWS + len(options.drop)
    records = _filled(source.records, [], set())
    held = _first(most, records, lambda width: require_size(width - SPARE_ROWS, 0, options))
    while len(held) > 1 and _is_title(held[0][1], held[-1][1]):
        source.notes.append(_skipped("row", held.pop(0)))
    require_size(0, len(held), options)
    source.expected_rows = len(held[0][1])
    rows = [cells for _, cells in _evened(held, held[0], False, [])]
    source.records = enumerate(zip(*rows, strict=True), 1)
    return [row for row, _ in held]


def _is_title(cells: Sequence[str], last: Sequence[str]) -> bool:
    texts = list(filter(None, cells))
    return len(texts) <= min(2, len(last) // 2) and not is_number(texts[0])


def _skipped(kind: str, record: Record) -> str:
    row, cells = record
    return f"Skipped {kind} {row}, which is not data: {quoted(' '.join(filter(None, cells)))}."
