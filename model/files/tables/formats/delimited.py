"""CSV and TSV."""

import csv
import io
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import filterfalse, islice
from typing import BinaryIO

import numpy as np

from ....arrays import Floats
from ....errors import InputError, require_memory
from ..options import TableOptions
from ..sheet import BYTES_A_CELL, Record, Source
from ..spelling import with_point

NOT_A_TABLE = "is not a table that iconlab reads: CSV, TSV, xlsx, npy or mat"
# A comma comes late, because decimal commas split rows as evenly as the true separator does.
_SEPARATORS = "\t;|,"
_ENCODINGS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
_SAMPLE_BYTES = 2**18


def delimited_source(file: BinaryIO, options: TableOptions) -> Source:
    """A file that is too large is refused from its size, and its first rows."""
    sample, size = file.read(_SAMPLE_BYTES), os.fstat(file.fileno()).st_size
    scale = size / max(len(sample), 1)
    cells = scale * max(map(sample.count, _SEPARATORS.encode()))
    require_memory("reading this table", max(BYTES_A_CELL * cells, size))
    encoding = options.encoding or _encoding(file)
    try:
        start = sample.decode(encoding, "replace")
    except LookupError:
        raise InputError(f"there is no encoding called {encoding!r}") from None
    if "\0" in start:
        raise InputError(NOT_A_TABLE)
    lines = [line[: 2**14] for line in start.splitlines() if line.strip(_SEPARATORS + ' "')]
    separator = _separator(lines[:100])
    reader = _Reader(_lines(file, encoding), separator)
    source = Source(reader.records(), int(len(lines) * scale), separator, reader.take_numbers)
    if encoding == "cp1252" and not options.encoding:
        source.notes.append("Read as Windows-1252 text; if letters look wrong, give its encoding.")
    return source


def _encoding(file: BinaryIO) -> str:
    """The first of Excel's encodings that fits the first stretch that is not ASCII."""
    from charset_normalizer import from_bytes

    file.seek(0)
    sample = next(filterfalse(bytes.isascii, iter(partial(file.read, _SAMPLE_BYTES), b"")), b"")
    if len(sample) == _SAMPLE_BYTES:  # It may end in the middle of a character.
        sample = sample.rstrip(bytes(range(128, 256)))
    matches = from_bytes(sample, cp_isolation=list(_ENCODINGS), threshold=np.inf)
    for name, codec in _ENCODINGS.items():
        if any(name in match.could_be_from_charset for match in matches):
            return codec
    raise InputError(f"{NOT_A_TABLE}; if it is text, give --encoding")


def _separator(lines: list[str]) -> str:
    """The one that cuts the most lines into equally many cells. Titles mislead `csv.Sniffer`."""

    def even_lines(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max(_SEPARATORS, key=even_lines)
    if even_lines(best):
        return best
    return " " if even_lines(" ") > 0.8 * len(lines) else ","


def _lines(file: BinaryIO, encoding: str) -> Iterator[str]:
    file.seek(0)
    try:
        with io.TextIOWrapper(file, encoding, newline="") as text:
            yield from text
    except UnicodeError:
        name = encoding.removesuffix("-sig").upper()
        raise InputError(f"is not {name} text; save it as CSV UTF-8, or give --encoding") from None


class _Reader:
    """NumPy reads stretches of plain numbers, and `csv` reads the lines that it hands back."""

    def __init__(self, lines: Iterator[str], separator: str) -> None:
        self._lines, self._separator, self._row = lines, separator, 0
        self._handed_back: list[str] = []  # Last line first.

    def records(self) -> Iterator[Record]:
        lines = iter(self._next_line, "")
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                self._row += 1
                yield self._row, cells
        except csv.Error as error:
            cause = f"a quotation mark is out of place ({error})"
            raise InputError(f"row {self._row + 1}: {cause}") from None

    def take_numbers(self, rows: int, columns: int, decimal: str) -> tuple[range, Floats] | None:
        if self._handed_back or decimal == self._separator:
            return None
        lines = list(islice(self._lines, rows))
        if lines and lines[0].strip():
            with suppress(ValueError):
                usual, delimiter = with_point(lines, decimal), self._separator.strip(" ") or None
                numbers = np.loadtxt(usual, delimiter=delimiter, comments=None, ndmin=2)
                if numbers.shape == (len(lines), columns):
                    self._row += len(lines)
                    return range(self._row - len(lines) + 1, self._row + 1), numbers.T
        self._handed_back = lines[::-1]
        return None

    def _next_line(self) -> str:
        return self._handed_back.pop() if self._handed_back else next(self._lines, "")
