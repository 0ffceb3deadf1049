"""CSV and TSV."""

import csv
import io
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import BinaryIO

import numpy as np

from ....arrays import Array, Floats
from ....errors import InputError, require_memory
from ....float_entropy.typical import MAX_ROWS
from ..options import TableOptions
from ..sheet import BYTES_A_CELL, SPARE_ROWS, Record, Source, require_size
from ..spelling import MARKS_SWAPPED

NOT_A_TABLE = "is not a table that iconlab reads: CSV, TSV, xlsx, npy or mat"
# A comma comes late, because decimal commas split rows as evenly as the true separator does.
_SEPARATORS = "\t;|,"
_FILLER = _SEPARATORS + ' "\r\n'
_ENCODINGS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
_BYTES_A_TRANSPOSED_CELL = 90
_SAMPLE_BYTES, _SOUGHT_SAMPLES, _LONGEST_LINE = 2**18, 2**11, 2**26


@contextmanager
def delimited_source(file: BinaryIO, options: TableOptions) -> Iterator[Source]:
    encoding = options.encoding or _encoding(file)
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding, newline="")
    except LookupError:
        raise InputError(f"there is no encoding called {encoding!r}") from None
    try:
        sample = text.read(_SAMPLE_BYTES)
        if "\0" in sample:
            raise InputError(NOT_A_TABLE)
        scale = os.fstat(file.fileno()).st_size / max(len(sample.encode(encoding)), 1)
        lines = [line for line in sample.splitlines() if line.strip(_FILLER)]
        separator, rows = (
            _separator([line[: 2**14] for line in lines[:100]]),
            int(len(lines) * scale),
        )
        cells = sum(line.count(separator) + 1 for line in lines if separator != " ") * scale
        each = _BYTES_A_TRANSPOSED_CELL if options.transposed else BYTES_A_CELL
        require_memory("reading this table", each * cells)
        if rows > MAX_ROWS and not options.transposed:
            filled = (1 for line in _lines(text) if line.strip(_FILLER))
            require_size(sum(islice(filled, MAX_ROWS + SPARE_ROWS + 1)), 0, options, SPARE_ROWS)
        notes = ["Read as Windows-1252 text; if letters look wrong, give its encoding."]
        is_guessed = encoding == "cp1252" and not options.encoding
        reader = _Reader(_lines(text), separator)
        yield Source(reader.records(), rows, separator, notes * is_guessed, reader.take_numbers)
    except UnicodeError:
        name = encoding.removesuffix("-sig").upper()
        raise InputError(f"is not {name} text; save it as CSV UTF-8, or give --encoding") from None


def _encoding(file: BinaryIO) -> str:
    """Judged by the first stretch that is not ASCII, among the encodings that Excel writes."""
    blocks = islice(iter(lambda: file.read(_SAMPLE_BYTES), b""), _SOUGHT_SAMPLES)
    sample = next((block for block in blocks if not block.isascii()), b"")
    if len(sample) == _SAMPLE_BYTES:  # It may end in the middle of a character.
        sample = sample.rstrip(bytes(range(128, 256)))
    if not sample:
        return _ENCODINGS["utf_8"]
    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=list(_ENCODINGS), threshold=np.inf)
    possible = {name for match in matches for name in match.could_be_from_charset}
    if not possible:
        raise InputError(f"{NOT_A_TABLE}; if it is text, give --encoding")
    return next(codec for name, codec in _ENCODINGS.items() if name in possible)


def _lines(text: io.TextIOWrapper) -> Iterator[str]:
    text.seek(0)
    while line := text.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise InputError(f"has a line of over {_LONGEST_LINE:,} characters")
        yield line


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

    def take_numbers(self, rows: int, columns: int, decimal: str) -> tuple[Array, Floats] | None:
        if self._handed_back or decimal == self._separator:
            return None
        if not (lines := list(islice(self._lines, rows))):
            return None
        usual = [line.translate(MARKS_SWAPPED) for line in lines] if decimal == "," else lines
        if lines[0].strip():
            with suppress(ValueError):
                delimiter = self._separator.strip(" ") or None
                numbers = np.loadtxt(usual, delimiter=delimiter, comments=None, ndmin=2)
                if numbers.shape == (len(lines), columns):
                    self._row += len(lines)
                    return np.arange(self._row - len(lines), self._row) + 1, numbers
        self._handed_back = lines[::-1]
        return None

    def _next_line(self) -> str:
        return self._handed_back.pop() if self._handed_back else next(self._lines, "")
