"""Reading Excel workbooks, with calamine."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

import python_calamine as calamine

from ....errors import InputError, require_memory
from ..cells import cell_text, listed, plain, quoted
from ..sheet import SPARE_ROWS, Record, Source

WORKBOOKS = ".xlsx", ".xlsm"
FILLED_SHEET, RECORD_SHEET = "Filled cells", "Made with"


def workbook_source(file: BinaryIO, wanted: str | None) -> Source:
    """A formula is read as its saved result. A sheet much shorter than the others holds notes."""
    try:
        unpacked = sum(part.file_size for part in ZipFile(file).infolist())
        require_memory("reading this workbook", 2 * unpacked)
        file.seek(0)
        book = calamine.load_workbook(file)
        names = _candidates(book, wanted)
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except (BadZipFile, calamine.CalamineError) as error:
        raise InputError(f"is not a readable xlsx workbook ({error})") from None
    lengths = [min(sheet.height, 3 * SPARE_ROWS) * (sheet.width > 1) for sheet in sheets]
    sheet = next(s for s, rows in zip(sheets, lengths, strict=True) if 2 * rows >= max(lengths))
    source = Source(_records(sheet), sheet.height)
    if others := listed(name for name in names if name != sheet.name):
        source.notes.append(f"Read the sheet {quoted(sheet.name)}, not {others}.")
    return source


def _candidates(book: calamine.CalamineWorkbook, wanted: str | None) -> list[str]:
    if wanted is not None:
        if named := [name for name in book.sheet_names if plain(name) == plain(wanted)]:
            return named
        raise InputError(f"has no sheet {quoted(wanted)}, only {listed(book.sheet_names)}")
    usual = calamine.SheetVisibleEnum.Visible, calamine.SheetTypeEnum.WorkSheet
    shown = [sheet.name for sheet in book.sheets_metadata if (sheet.visible, sheet.typ) == usual]
    if not shown:
        raise InputError("has no visible sheet of cells")
    return shown[:1] + [name for name in shown[1:] if name not in (FILLED_SHEET, RECORD_SHEET)]


def _records(sheet: calamine.CalamineSheet) -> Iterator[Record]:
    if sheet.start is not None:
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for row, values in enumerate(rows, 1):
            cells = [""] * sheet.start[1] + list(map(_text, values))
            yield row, cells if any(cells) else ["", ""]  # An empty row, not a blank line.


def _text(value: object) -> str:
    if isinstance(value, calamine.CellError):
        return value.value
    text = str(value).upper() if isinstance(value, bool) else cell_text(value)
    # Beside texts with decimal commas, the number 1.234 must not pass for a thousand and more.
    return f"{text}0" if isinstance(value, float) and text[-4:-3] == "." else text
