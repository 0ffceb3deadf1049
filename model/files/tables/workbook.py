"""Excel workbooks."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import islice
from typing import Any, BinaryIO

from ...errors import InputError, require_memory
from ...relations.typical import MAX_ROWS
from ..disk import PathLike, writing
from .options import TableOptions
from .sheet import SPARE_ROWS, Record, Source, require_size
from .spelling import listed, number_text, plain, quoted

_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, ValueError, TypeError, EOFError)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?)?")

# These are about styles and extensions, none of which is read.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


@dataclass(frozen=True)
class Marked:
    """A cell to be written in italics, on a colour given as RRGGBB."""

    value: object
    colour: str


@contextmanager
def workbook_source(file: BinaryIO, options: TableOptions) -> Iterator[Source]:
    try:
        with zipfile.ZipFile(file) as archive:
            held = (part for part in archive.infolist() if "worksheets/" not in part.filename)
            sizes = (part.file_size for part in held if part.filename.endswith(".xml"))
            require_memory("reading this workbook", 8 * sum(sizes))
        book = _open(file, computed=False)
        expected = {sheet.title: sheet.max_row for sheet in book.worksheets}
        sheet, notes = _choose(book, options.sheet)
        rows = expected[sheet.title] or 0
        if not 1 < rows <= MAX_ROWS:
            rows = _count_rows(sheet)
            require_size(0 if options.transposed else rows, 0, options, SPARE_ROWS)
        yield Source(_records(sheet, file), rows, notes=notes)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"is not a readable xlsx workbook ({error})") from None


def write_workbook(path: PathLike, sheets: Mapping[str, Iterable[Iterable[object]]]) -> None:
    """Text stays text, whatever it starts with."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font, PatternFill

    def cell(sheet: Any, value: object) -> object:
        if isinstance(value, Marked):
            inner = cell(sheet, value.value)
            marked: Any = inner if isinstance(value.value, str) else WriteOnlyCell(sheet, inner)  # type: ignore[arg-type]
            marked.fill, marked.font = PatternFill("solid", fgColor=value.colour), italic
            return marked
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        text.data_type = "s"
        return text

    book, italic = Workbook(write_only=True), Font(name="Calibri", size=11, italic=True)
    with writing(path) as file:
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append([cell(sheet, value) for value in row])
        book.save(file)


def typed(text: str, value: float) -> object:
    """A cell's text as the number or date that it spells, unless that would lose part of it."""
    digits = text.lstrip("+-−")
    is_code = digits.isdecimal() and (len(digits) > 15 or (digits[0] == "0" and digits != "0"))
    if abs(value) < float("inf") and not is_code and "%" not in text and text[0] != "+":
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    if _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            return (datetime if " " in text else date).fromisoformat(text)
    return text or None


def _open(file: BinaryIO, computed: bool) -> Any:
    from openpyxl import load_workbook

    return load_workbook(file, read_only=True, data_only=computed, keep_links=False)


def _choose(book: Any, wanted: str | None) -> tuple[Any, list[str]]:
    """The sheet asked for, or the first that shows a table."""
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs record them wrongly.
    if wanted is not None:
        for sheet in book.worksheets:
            if plain(sheet.title) == plain(wanted):
                return sheet, []
        raise InputError(f"has no sheet {quoted(wanted)}, only {listed(book.sheetnames)}")
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    tables = [sheet for sheet in shown if _holds_table(sheet)] or shown
    if not tables:
        raise InputError("has no visible sheet of cells")
    others = listed(sheet.title for sheet in tables[1:])
    return tables[0], [f"Read the sheet {quoted(tables[0].title)}, not {others}."] * bool(others)


def _holds_table(sheet: Any) -> bool:
    rows = islice(sheet.iter_rows(values_only=True), SPARE_ROWS)
    return sum(len(row) - row.count(None) > 1 for row in rows) > 1


def _count_rows(sheet: Any) -> int:
    """No more than the rows that hold a value, and a hundred times quicker than parsing them."""
    with sheet._get_source() as xml:
        return sum(block.count(b"</c></row>") for block in iter(lambda: xml.read(2**22), b""))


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
        yield row, cells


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
