"""CSV and TSV."""

import codecs
import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import BinaryIO

from ...errors import InputError
from ...relations.typical import MAX_ROWS
from .options import TableOptions
from .sheet import SPARE_ROWS, Record, Source, require_size

# A comma comes late, because decimal commas split rows as evenly as the true separator does.
_SEPARATORS = "\t;|,"
_FILLER = _SEPARATORS + ' "\r\n'
_LONGEST_LINE = 2**26


@contextmanager
def delimited_source(file: BinaryIO, options: TableOptions) -> Iterator[Source]:
    marked = file.read(3) == codecs.BOM_UTF8
    try:
        text = io.TextIOWrapper(file, options.encoding, newline="")
    except LookupError:
        raise InputError(f"there is no encoding called {options.encoding!r}") from None
    try:
        rows = _count_rows(_lines(text))
        require_size(0 if options.transposed else rows, 0, options, SPARE_ROWS)
        first_lines = (line[: 2**14] for line in _lines(text) if line.strip(_FILLER))
        separator = _separator(list(islice(first_lines, 100)))
        yield Source(_records(_lines(text), separator), rows, separator, marked)
    except UnicodeError:
        name = options.encoding.removesuffix("-sig").upper()
        raise InputError(
            f"is not {name} text; save it as CSV UTF-8 or xlsx, or give its encoding"
        ) from None


def _lines(text: io.TextIOWrapper) -> Iterator[str]:
    text.seek(0)
    while line := text.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise InputError(f"has a line of over {_LONGEST_LINE:,} characters")
        yield line


def _count_rows(lines: Iterable[str]) -> int:
    """Far quicker than parsing, and stops at the limit."""
    rows, in_quotes = 0, False
    for line in lines:
        rows += not in_quotes and bool(line.lstrip(_FILLER))
        if '"' in line:
            in_quotes ^= line.count('"') % 2 == 1
        if rows > MAX_ROWS + SPARE_ROWS:
            break
    return rows


def _separator(lines: list[str]) -> str:
    """The one that cuts the most lines into equally many cells."""

    def even_lines(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max(_SEPARATORS, key=even_lines)
    if even_lines(best):
        return best
    return " " if even_lines(" ") > 0.8 * len(lines) else ","


def _records(lines: Iterable[str], separator: str) -> Iterator[Record]:
    row = 0
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        for row, cells in enumerate(reader, 1):
            yield row, cells
    except csv.Error as error:
        raise InputError(f"row {row + 1}: a quotation mark is out of place ({error})") from None
