"""From a file of any format to a sheet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice, repeat, zip_longest
from pathlib import Path

import numpy as np

from ...arrays import Array
from ...errors import InputError, require_memory
from ...jobs import Job, Progress
from ...relations.typical import MAX_NODES
from ..disk import PathLike, reading
from ..spreadsheets import unguarded
from .delimited import delimited_source
from .header import count_titles, find_header, is_summary
from .matrix import BYTES_A_TEXT, iter_matrix
from .options import TableOptions
from .sheet import SPARE_ROWS, Column, Record, Sheet, Source, require_size
from .spelling import quoted
from .workbook import workbook_source

WORKBOOKS, MATRICES = (".xlsx", ".xlsm"), (".npy", ".mat")
_UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".npz", ".parquet", ".json")
_HEAD_ROWS, _CHUNK_CELLS, _MOST_SUMMARIES = 120, 2**15, 4


def iter_sheet(path: PathLike, options: TableOptions) -> Job[Sheet]:
    """A file's cells as text. Any format that is not known by its suffix is taken as CSV."""
    suffix = Path(path).suffix.lower()
    with reading(path) as file:
        if suffix in _UNREAD:
            raise InputError(f"a {suffix} file is not read as a table; save it as xlsx or CSV")
        if suffix in MATRICES:
            yield from iter_matrix(path, file, options)
            return
        with (workbook_source if suffix in WORKBOOKS else delimited_source)(
            file, options
        ) as source:
            yield from _iter_gathered(str(path), source, options)


class _Gathered:
    """A column as it grows. Each distinct text is held once, so a cell costs four bytes."""

    def __init__(self, empty_rows: int) -> None:
        self.numbering: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self.parts: list[Array] = [np.zeros(empty_rows, np.int32)]

    def extend(self, cells: Sequence[str]) -> None:
        self.parts.append(np.fromiter(map(self.numbering.__getitem__, cells), np.int32, len(cells)))

    def column(self, label: str, place: int, is_text_file: bool) -> Column:
        texts = [text.strip() for text in (label, *self.numbering)]
        label, *texts = map(unguarded, texts) if is_text_file else texts
        which, self.parts = np.concatenate(self.parts), []
        return Column(label, place, texts, which)


def _iter_gathered(name: str, source: Source, options: TableOptions) -> Job[Sheet]:
    records, places, notes = _not_empty(source.records), None, source.notes
    if options.transposed:
        records, places = _transposed(records, source, options)
    head = [(row, [cell.strip() for cell in cells]) for row, cells in _head(records, options)]
    if not head:
        raise InputError("is empty")
    header, first = find_header(head, options.header_row)
    kind = "column" if options.transposed else "row"
    notes += [_skipped(kind, head[index]) for index in range(first) if index != header]
    labels = [] if header is None else head[header][1]
    if first == len(head):
        raise InputError(f"has names in {kind} {head[header or 0][0]}, but no data")
    body = _without_summaries(chain(head[first:], records), kind, notes)
    if source.separator and not options.transposed:
        body = _even(body, head[first if header is None else header], header is not None)

    gathered = [_Gathered(0) for _ in labels]
    numbers, done = [], 0
    while chunk := list(islice(body, _CHUNK_CELLS // len(head[first][1]) + 1)):
        rows, cells = zip(*chunk, strict=True)
        blank = ("",) * len(rows)
        columns = list(zip_longest(*cells, fillvalue=""))
        gathered += [_Gathered(done) for _ in columns[len(gathered) :]]
        for growing, column in zip(gathered, chain(columns, [blank] * len(gathered)), strict=False):
            growing.extend(column)
        numbers.append(np.array(rows))
        done += len(rows)
        require_size(done, 0, options)
        texts = sum(len(growing.numbering) for growing in gathered)
        require_memory("reading this table", 4 * done * len(gathered) + BYTES_A_TEXT * texts)
        yield Progress(done, max(source.expected_rows, done))

    is_text, found = bool(source.separator), []
    for index, (growing, label) in enumerate(
        zip(gathered, chain(labels, repeat("")), strict=False)
    ):
        made = growing.column(label, places[index] if places else index + 1, is_text)
        if made.label or any(made.texts) or (is_text and header is None):
            found.append(made)
        yield Progress(done, done)
    form = (header is not None, options.transposed, source.separator, source.byte_order_mark)
    yield Progress(done, done, Sheet(name, found, np.concatenate(numbers), *form, notes))


def _not_empty(records: Iterable[Record]) -> Iterator[Record]:
    return (record for record in records if any(map(str.strip, record[1])))


def _head(records: Iterator[Record], options: TableOptions) -> Iterator[Record]:
    for row, cells in islice(records, _HEAD_ROWS):
        require_size(0, len(cells) - cells.count(""), options)
        yield row, cells


def _transposed(
    records: Iterator[Record], source: Source, options: TableOptions
) -> tuple[Iterator[Record], list[int]]:
    """The file's columns as rows, and the numbers of the rows that have become columns."""
    held: list[Record] = []
    for row, cells in islice(records, MAX_NODES + 2 * SPARE_ROWS + len(options.drop)):
        require_size(len(cells), 0, options, SPARE_ROWS)
        require_memory("transposing this table", 60 * len(cells) * min(source.expected_rows, 300))
        held.append((row, cells))
    titles = count_titles([(row, cells[:_HEAD_ROWS]) for row, cells in held]) if held else 0
    source.notes += [_skipped("row", record) for record in held[:titles]]
    held = held[titles:]
    require_size(0, len(held), options)
    if source.separator and held:
        held = list(_even(held, held[0], headed=False))
    source.expected_rows = max((len(cells) for _, cells in held), default=0)
    columns = zip_longest(*(cells for _, cells in held), fillvalue="")
    return _not_empty(enumerate(columns, 1)), [row for row, _ in held]


def _even(records: Iterable[Record], model: Record, headed: bool) -> Iterator[Record]:
    """Refuse a ragged row. Separators at the end of a row count for nothing."""
    model_row, names = model
    most = len(names)
    least = max(index for index, name in enumerate(names) if name) + 1 if headed else most
    for row, cells in records:
        if len(cells) < least or (len(cells) > most and any(map(str.strip, cells[most:]))):
            place = min(len(cells), most)
            name = f" ({quoted(names[place])})" if headed and place < most else ""
            raise InputError(
                f"row {row}, column {place + 1}{name}: the row has {len(cells)} cells, "
                f"but row {model_row} has {least}"
            )
        yield row, cells


def _without_summaries(records: Iterator[Record], kind: str, notes: list[str]) -> Iterator[Record]:
    """Leave out totals and means at the foot, unless such words head earlier rows too."""
    last: list[Record] = []
    earlier: set[str] = set()
    for record in records:
        last.append(record)
        if len(last) > _MOST_SUMMARIES:
            if len(earlier) < 4 * MAX_NODES:
                earlier.update(last[0][1])
            yield last.pop(0)
    while len(last) > 1 and is_summary(last[-1][1]):
        word = next(filter(None, last[-1][1]))
        if word in earlier or any(word in cells for _, cells in last[:-1]):
            break
        notes.append(_skipped(kind, last.pop()))
    yield from last


def _skipped(kind: str, record: Record) -> str:
    row, cells = record
    return f"Skipped {kind} {row}, which is not data: {quoted(' '.join(filter(None, cells)))}."
