"""Writing Excel workbooks, which XlsxWriter lays out."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from html import escape
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from ...disk import PathLike, writing

MOST_ROWS, MOST_COLUMNS = 2**20, 2**14

_STYLES = {
    "filled": {"italic": True, "bg_color": "#CDE8F9"},
    "tied": {"italic": True, "bg_color": "#FBDFA6"},
    "date": {"num_format": "yyyy-mm-dd"},
    "time": {"num_format": "yyyy-mm-dd hh:mm:ss"},
}
_DAY_ZERO = datetime(1899, 12, 30)
_ISO_DATE = re.compile(r"(19|2\d)\d\d-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?)?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SHEET_PARTS = re.compile(r"(.*)<dimension .*?/>(.*?)<sheetData>(.*)</sheetData>(.*)", re.DOTALL)


class Styled(NamedTuple):
    value: object
    style: str


class Worksheet(NamedTuple):
    """A cell is a number, a text, None, or one of those `Styled`."""

    rows: Iterable[Iterable[Any]]
    height: int
    width: int


def iter_workbook(path: PathLike, sheets: Mapping[str, Worksheet]) -> Iterator[None]:
    """Write, yielding after each row. Text is never a formula, and an ISO date is a date.

    XlsxWriter makes all but the rows, over which it would take four times as long.
    """
    from xlsxwriter import Workbook

    with Workbook(layout := BytesIO(), {"in_memory": True}) as book:
        for sheet in map(book.add_worksheet, sheets):
            for column, style in enumerate(_STYLES.values()):  # These show each style's number.
                sheet.write_blank(0, column, None, book.add_format(style))
    parts = {f"xl/worksheets/sheet{i}.xml": each for i, each in enumerate(sheets.values(), 1)}
    is_vast = any(each.height * each.width > 2**24 for each in sheets.values())
    with writing(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name in (empty := ZipFile(layout)).namelist():
            xml = empty.read(name).decode()
            with archive.open(name, "w", force_zip64=is_vast) as part:
                for piece in _with_rows(xml, parts[name]) if name in parts else [xml]:
                    part.write(piece.encode())
                    yield


def _with_rows(xml: str, sheet: Worksheet) -> Iterator[str]:
    from xlsxwriter.utility import xl_col_to_name

    _, start, middle, blanks, end, _ = _SHEET_PARTS.split(xml)
    styles = dict(zip(_STYLES, re.findall(r' s="\d+"', blanks), strict=True))
    letters = list(map(xl_col_to_name, range(sheet.width)))

    @lru_cache(2**12)
    def content(cell: Any, style: str = "") -> str:
        if isinstance(cell, Styled):
            return content(cell.value, styles[cell.style])
        if not isinstance(cell, str):
            return f"{style}><v>{cell}</v>"
        with suppress(ValueError):
            if _ISO_DATE.fullmatch(cell) and cell >= "1900-03":  # Excel miscounts earlier days.
                days = (datetime.fromisoformat(cell) - _DAY_ZERO) / timedelta(days=1)
                return content(days, style or styles["time" if " " in cell else "date"])
        text = escape(_NOT_IN_XML.sub("\ufffd", cell), quote=False)
        return f'{style} t="inlineStr"><is><t xml:space="preserve">{text}</t></is>'

    yield f'{start}<dimension ref="A1:{letters[-1]}{sheet.height}"/>{middle}<sheetData>'
    for row, cells in enumerate(sheet.rows, 1):
        written = [
            f'<c r="{letter}{row}"><v>{cell}</v></c>'
            if type(cell) is float
            else f'<c r="{letter}{row}"{content(cell)}</c>'
            for letter, cell in zip(letters, cells, strict=True)
            if cell is not None
        ]
        yield f'<row r="{row}">{"".join(written)}</row>'
    yield f"</sheetData>{end}"
