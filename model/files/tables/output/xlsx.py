"""Writing workbooks. XlsxWriter makes all but the rows, which cost it four microseconds a cell."""

import math
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, lru_cache
from html import escape
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from ...disk import PathLike, writing
from ..spelling import is_code

Rows = Iterable[Iterable[Any]]

_STYLES = {
    "filled": {"italic": True, "bg_color": "#CDE8F9"},
    "tied": {"italic": True, "bg_color": "#FBDFA6"},
    "date": {"num_format": "yyyy-mm-dd"},
    "time": {"num_format": "yyyy-mm-dd hh:mm:ss"},
}
_DAY_ZERO, _FIRST_DAY = datetime(1899, 12, 30), datetime(1900, 3, 1)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?)?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SHEET_PARTS = re.compile(r"(.*)<dimension .*?/>(.*?)<sheetData>(.*)</sheetData>(.*)", re.DOTALL)
_HELD_BYTES = 2**26


@dataclass(frozen=True)
class Styled:
    value: object
    style: str


def typed(text: str, value: float) -> object:
    """A cell's text as the number that it spells, unless that would lose part of it."""
    if math.isfinite(value) and not is_code(text) and "%" not in text:
        return value
    return text or None


def iter_workbook(path: PathLike, sheets: Mapping[str, Rows]) -> Iterator[None]:
    """Write, yielding after each row. Text is never a formula, and an ISO date is a date."""
    parts = {f"xl/worksheets/sheet{i}.xml": rows for i, rows in enumerate(sheets.values(), 1)}
    empty = _empty_workbook(sheets)
    with writing(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in empty.namelist():
            if name in parts:
                yield from _iter_sheet(book, name, empty.read(name).decode(), parts[name])
            else:
                book.writestr(name, empty.read(name))


def _empty_workbook(titles: Iterable[str]) -> ZipFile:
    """Each sheet has a blank cell in each style, which shows the styles' numbers."""
    from xlsxwriter import Workbook

    with Workbook(file := BytesIO(), {"in_memory": True}) as book:
        for sheet in map(book.add_worksheet, titles):
            for column, style in enumerate(_STYLES.values()):
                sheet.write_blank(0, column, None, book.add_format(style))
    return ZipFile(file)


def _iter_sheet(book: ZipFile, name: str, empty: str, rows: Rows) -> Iterator[None]:
    from xlsxwriter.utility import xl_col_to_name

    _, start, middle, blanks, end, _ = _SHEET_PARTS.split(empty)
    styles = dict(zip(_STYLES, re.findall(r' s="\d+"', blanks), strict=True))
    letters, row, width = cache(xl_col_to_name), 1, 1

    @lru_cache(2**12)
    def content(cell: Any, style: str = "") -> str:
        if isinstance(cell, Styled):
            return content(cell.value, styles[cell.style])
        if not isinstance(cell, str):
            return f"{style}><v>{cell}</v>"
        if (days := _days(cell)) is not None:
            return content(days, style or styles["time" if " " in cell else "date"])
        text = escape(_NOT_IN_XML.sub("\ufffd", cell), quote=False)
        return f'{style} t="inlineStr"><is><t xml:space="preserve">{text}</t></is>'

    with SpooledTemporaryFile(_HELD_BYTES) as held:
        for row, cells in enumerate(map(tuple, rows), 1):
            written = [
                f'<c r="{letters(column)}{row}"><v>{cell}</v></c>'
                if type(cell) is float
                else f'<c r="{letters(column)}{row}"{content(cell)}</c>'
                for column, cell in enumerate(cells)
                if cell is not None
            ]
            held.write(f'<row r="{row}">{"".join(written)}</row>'.encode())
            width = max(width, len(cells))
            yield
        start += f'<dimension ref="A1:{letters(width - 1)}{row}"/>{middle}<sheetData>'
        with book.open(name, "w", force_zip64=held.tell() > 2**30) as part:
            part.write(start.encode())
            held.seek(0)
            shutil.copyfileobj(held, part)
            part.write(f"</sheetData>{end}".encode())


def _days(text: str) -> float | None:
    """A date as Excel counts it, if it can."""
    with suppress(ValueError):
        if _ISO_DATE.fullmatch(text) and (moment := datetime.fromisoformat(text)) >= _FIRST_DAY:
            return (moment - _DAY_ZERO) / timedelta(days=1)
    return None
