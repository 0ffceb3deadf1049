"""Reading Excel workbooks."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any, BinaryIO

from ....errors import InputError, require_memory
from ....float_entropy.typical import MAX_ROWS
from ..options import TableOptions
from ..sheet import BYTES_A_CELL, SPARE_ROWS, Record, Source, require_size
from ..spelling import listed, number_text, plain, quoted

WORKBOOKS = ".xlsx", ".xlsm"
FILLED_SHEET, RECORD_SHEET = "Filled cells", "Made with"
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, ValueError, TypeError, EOFError)


@contextmanager
def workbook_source(file: BinaryIO, options: TableOptions) -> Iterator[Source]:
    try:
        with zipfile.ZipFile(file) as archive:
            held = (part for part in archive.infolist() if "worksheets/" not in part.filename)
            sizes = (part.file_size for part in held if part.filename.endswith(".xml"))
            require_memory("reading this workbook", 8 * sum(sizes))
        with warnings.catch_warnings():  # About styles and extensions, none of which is read.
            warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
            book = _open(file, computed=False)
            sheet, notes = _choose(book, options.sheet)
            rows, cells = _count(sheet)
            require_size(0 if options.transposed else rows, 0, options, SPARE_ROWS)
            require_memory("reading this table", BYTES_A_CELL * cells)
            yield Source(_records(sheet, file), rows, notes=notes)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"is not a readable xlsx workbook ({error})") from None


def _open(file: BinaryIO, computed: bool) -> Any:
    from openpyxl import load_workbook

    return load_workbook(file, read_only=True, data_only=computed, keep_links=False)


def _choose(book: Any, wanted: str | None) -> tuple[Any, list[str]]:
    """The sheet asked for, or the first that is not much shorter than the others, as notes are."""
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs record them wrongly.
    if wanted is not None:
        for sheet in book.worksheets:
            if plain(sheet.title) == plain(wanted):
                return sheet, []
        raise InputError(f"has no sheet {quoted(wanted)}, only {listed(book.sheetnames)}")
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    shown = shown[:1] + [s for s in shown[1:] if s.title not in (FILLED_SHEET, RECORD_SHEET)]
    lengths = list(map(_first_rows, shown))
    tables = [sheet for sheet, rows in zip(shown, lengths, strict=True) if 2 * rows >= max(lengths)]
    if not tables:
        raise InputError("has no visible sheet of cells")
    others = listed(sheet.title for sheet in shown if sheet is not tables[0])
    return tables[0], [f"Read the sheet {quoted(tables[0].title)}, not {others}."] * bool(others)


def _first_rows(sheet: Any) -> int:
    rows = islice(sheet.iter_rows(values_only=True), 3 * SPARE_ROWS)
    return sum(len(row) - row.count(None) > 1 for row in rows)


def _count(sheet: Any) -> tuple[int, int]:
    """The rows and cells that hold a value, or fewer: a hundred times quicker than parsing."""
    rows = cells = 0
    with sheet._get_source() as xml:
        while rows <= MAX_ROWS + SPARE_ROWS and (block := xml.read(2**22)):
            rows, cells = rows + block.count(b"</c></row>"), cells + block.count(b"</c>")
    return rows, cells


def _records(sheet: Any, file: BinaryIO) -> Iterator[Record]:
    """A formula is read as its saved result, or as its own text if it was never computed."""
    results: Iterator[tuple[int, Sequence[Any]]] | None = None
    for row, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_text(value) for value in values]
        if any(text.startswith("=") for text in cells):
            if results is None:
                computed = _open(file, computed=True)[sheet.title]
                computed.reset_dimensions()
                results = enumerate(computed.iter_rows(), 1)
            saved = next(cells for number, cells in results if number == row)
            for index, result in enumerate(saved):
                if result.value is not None or result.data_type == "str":
                    cells[index] = _text(result.value)
        while cells and not cells[-1]:
            cells.pop()
        yield row, cells or ["", ""]  # An empty row, not a blank line.


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if type(value).__name__.endswith("Formula"):
        return str(getattr(value, "text", "="))
    return str(value)
