"""CSV and TSV: charset-normalizer finds the encoding, and `csv` the separator and the cells."""

import csv
import io
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import filterfalse
from statistics import median_high
from typing import BinaryIO

import numpy as np

from ....errors import InputError, require_memory
from ..options import TableOptions
from ..sheet import BYTES_A_CELL, Record, Source

NOT_A_TABLE = "is not a table that iconlab reads: CSV, TSV, xlsx, npy or mat"
_BY_NAME = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
# A comma comes last, because decimal commas split rows as evenly as the true separator does.
_SEPARATORS = "\t;|,"
_SPACE_WITHIN_A_CELL = rf"(?<=[^{_SEPARATORS} ]) +(?=[^{_SEPARATORS} ])"
_ENCODINGS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
_SAMPLE_BYTES = 2**17


def delimited_source(file: BinaryIO, options: TableOptions) -> Source:
    """A file that is too large is refused from its size, and its first rows."""
    sample, size = file.read(_SAMPLE_BYTES), os.fstat(file.fileno()).st_size
    scale = size / max(len(sample), 1)
    cells = scale * max(map(sample.count, f"{_SEPARATORS} ".encode()))
    require_memory("reading this table", max(BYTES_A_CELL * cells, size))
    codec = options.encoding or _encoding(file)
    try:
        start = sample.decode(codec, "replace")
    except LookupError:
        raise InputError(f"there is no encoding called {codec!r}") from None
    if "\0" in start:
        raise InputError(NOT_A_TABLE)
    separator = _BY_NAME[options.separator] if options.separator else _separator(start)
    source = Source(_records(file, codec, separator), int(start.count("\n") * scale), separator)
    if codec == "cp1252" and not options.encoding:
        source.notes.append("Read as Windows-1252 text; if letters look wrong, give its encoding.")
    return source


def _encoding(file: BinaryIO) -> str:
    """The first of Excel's encodings that fits the first stretch that is not ASCII.

    The library's own favourite would take a short text in UTF-8, such as °C, for Windows-1252.
    """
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


def _separator(start: str) -> str:
    """Titles, ragged rows and quoted text mislead the sniffer, so it is shown none of them."""
    unquoted = re.sub(r'"[^"]*"|["\']', "x", start).splitlines()
    lines = [line for line in unquoted if line.strip(f"{_SEPARATORS} ")][:200] or [""]
    lower = lines[len(lines) // 3 :]
    common = [each for each in _SEPARATORS if 2 * sum(each in line for line in lower) > len(lower)]
    if not common:  # Spaces, as NumPy and MATLAB write, or a single column.
        return " " if " " in lines[-1].strip() else ","
    widths = [max(map(line.count, common)) for line in lines]
    usual = median_high(widths[-len(lower) :])
    sniffer = csv.Sniffer()
    sniffer.preferred = common
    rows = [line for line, width in zip(lines, widths, strict=True) if width == usual]
    spaces = [len(re.findall(_SPACE_WITHIN_A_CELL, row)) for row in rows]
    # Else spaces part the rows as evenly, and into more cells.
    if min(spaces) <= usual or len(set(spaces[len(rows) // 3 :])) > 1:
        with suppress(csv.Error):
            return sniffer.sniff("\n".join(rows), "".join(common)).delimiter
    names = ", ".join(_BY_NAME)
    raise InputError(f"its cells could be parted in several ways; give --separator ({names})")


def _records(file: BinaryIO, codec: str, separator: str) -> Iterator[Record]:
    file.seek(0)
    row = 0
    try:
        with io.TextIOWrapper(file, codec, newline="") as text:
            reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
            for row, cells in enumerate(reader, 1):
                yield row, cells
    except csv.Error as error:
        cause = f"row {row + 1}: a quotation mark is out of place ({error})"
        raise InputError(f"{cause}; mend it, or give --separator") from None
    except UnicodeError:
        name = codec.removesuffix("-sig").upper()
        raise InputError(f"is not {name} text; save it as CSV UTF-8, or give --encoding") from None
