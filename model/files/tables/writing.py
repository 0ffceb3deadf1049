"""Writing tables, in the format that a path's suffix names."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Array
from ...errors import InputError, require_memory
from ...relations.completion import Completion
from ...relations.typical import TypicalData
from ..destinations import MATRIX, TEXT_TABLE, WORKBOOK, require_destination, table_headed
from ..disk import PathLike
from ..provenance import made_with as plain_record
from ..spreadsheets import write_csv
from .matrix import write_matrix
from .reading import MATRICES
from .sheet import Column, Sheet, sheet_of
from .spelling import is_number
from .table import PHOTOGRAPH, Table
from .values import decimal_of
from .workbook import Marked, typed, write_workbook

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", *MATRICES)
FILLED_COLOUR, TIED_COLOUR = "CDE8F9", "FBDFA6"
_BESIDE = ".filled.csv"
_LISTED = "row", "column", "node", "value", "state", "tied", "searched"
_WORKBOOK_ROWS, _WORKBOOK_COLUMNS, _CHUNK_ROWS = 2**20, 2**14, 4096


def require_table_path(
    path: PathLike, force: bool = False, inputs: Iterable[PathLike] = ()
) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: a table is written as {', '.join(SUFFIXES)}")
    kind = next(each for each in (TEXT_TABLE, WORKBOOK, MATRIX) if suffix in each.suffixes)
    require_destination(path, kind, force, inputs)


def require_completed_path(
    path: PathLike, force: bool = False, inputs: Sequence[PathLike] = ()
) -> None:
    """Also checks the list of filled cells, which goes beside anything but a workbook."""
    require_table_path(path, force, inputs)
    if Path(path).suffix.lower() != ".xlsx":
        require_destination(Path(path).with_suffix(_BESIDE), table_headed(_LISTED), force, inputs)


def write_table(
    path: PathLike,
    data: TypicalData,
    groups: Sequence[str] = (),
    *,
    force: bool = False,
    **settings: Any,
) -> None:
    """Write typical data. Given a name for each group, a first column says which a row is from."""
    require_table_path(path, force)
    sheet = sheet_of(data)
    if groups and data.groups is not None:
        sheet = replace(sheet, columns=[Column(PHOTOGRAPH, 0, groups, data.groups), *sheet.columns])
    _write(path, sheet, ["."] * len(sheet.columns), more=_record_sheet(plain_record(**settings)))


def write_completed(
    path: PathLike,
    table: Table,
    completion: Completion,
    made_with: Mapping[str, Any] | None = None,
    *,
    force: bool = False,
) -> list[Path]:
    """Write a table with its gaps filled, and all else as it was. Returns the files written.

    A workbook colours the filled cells, and lists them on a second sheet. Other formats cannot,
    so the list goes beside them, in NAME.filled.csv.
    """
    sheet, path = table.sheet, Path(path)
    require_completed_path(path, force, [sheet.source])
    columns, colours = list(sheet.columns), {}
    for node, index in enumerate(table.columns):
        column, filled = columns[index], completion.filled[:, node]
        texts = [*column.texts, *table.fillings[node], *table.fillings[node]]
        tied = completion.ambiguous[:, node] * len(table.data.states)
        fresh = len(column.texts) + tied + completion.data.codes[:, node].astype(np.int32)
        columns[index] = replace(column, texts=texts, which=np.where(filled, fresh, column.which))
        marks = [FILLED_COLOUR, TIED_COLOUR]
        colours[index] = [""] * len(column.texts) + [c for c in marks for _ in table.data.states]
    completed = replace(sheet, columns=columns)
    decimals = [decimal_of(sheet, index, table.options) or "." for index in range(len(columns))]
    listing = _filled_cells(table, completed, completion)
    if path.suffix.lower() == ".xlsx":
        fits = completion.filled.sum() < _WORKBOOK_ROWS
        more = {"Filled cells": listing if fits else [["Too many to list"]]}
        _write(
            path, completed, decimals, colours, more | _record_sheet(made_with or plain_record())
        )
        return [path]
    beside = path.with_suffix(_BESIDE)
    _write(path, completed, decimals)
    _write_text(beside, sheet, listing)
    return [path, beside]


def _record_sheet(record: Mapping[str, Any]) -> dict[str, Iterable[Iterable[object]]]:
    """By this sheet a workbook is known as one that iconlab may replace."""
    return {"Made with": [[key, json.dumps(value)] for key, value in record.items()]}


def _filled_cells(table: Table, sheet: Sheet, completion: Completion) -> Iterator[list[object]]:
    """Rows and columns are those of the written file, as a spreadsheet numbers them."""
    yield list(_LISTED)
    in_order = np.argsort(table.columns)
    for row, place in zip(*np.nonzero(completion.filled[:, in_order]), strict=True):
        node = in_order[place]
        column = sheet.columns[table.columns[node]]
        where = [int(row) + 1 + sheet.headed, table.columns[node] + 1]
        yield [
            *(where[::-1] if sheet.transposed else where),
            sheet.names[table.columns[node]],
            column.texts[column.which[row]],
            table.data.states[completion.data.codes[row, node]],
            "yes" if completion.ambiguous[row, node] else "no",
            "yes" if completion.searched[row] else "no",
        ]


def _write(
    path: PathLike,
    sheet: Sheet,
    decimals: Sequence[str],
    colours: Mapping[int, Sequence[str]] | None = None,
    more: Mapping[str, Iterable[Iterable[object]]] | None = None,
) -> None:
    suffix = Path(path).suffix.lower()
    if suffix in MATRICES:
        write_matrix(path, _matrix(sheet, decimals))
    elif suffix == ".xlsx":
        if sheet.transposed and len(sheet) >= _WORKBOOK_COLUMNS:
            raise InputError(f"{path}: a workbook has room for {_WORKBOOK_COLUMNS:,} columns")
        cells = [
            _typed(column, decimal, (colours or {}).get(index, ()))
            for index, (column, decimal) in enumerate(zip(sheet.columns, decimals, strict=True))
        ]
        write_workbook(path, {"Table": _rows(sheet, cells), **(more or {})})
    else:
        _write_text(path, sheet, _rows(sheet, [column.texts for column in sheet.columns]))


def _write_text(path: PathLike, sheet: Sheet, rows: Iterable[Iterable[object]]) -> None:
    """With the separator and the byte-order mark that the user's spreadsheet expects."""
    suffix = Path(path).suffix.lower()
    own = sheet.separator if suffix == ".txt" or sheet.separator == ";" else ""
    separator = "\t" if suffix == ".tsv" else own or ","
    write_csv(path, rows, separator, encoding="utf-8-sig" if sheet.byte_order_mark else "utf-8")


def _rows(sheet: Sheet, cells: Sequence[Sequence[object]]) -> Iterator[Iterable[object]]:
    """`cells` has, for each column, what to write for each of its texts."""
    pairs = [
        (np.array(own, object), column) for own, column in zip(cells, sheet.columns, strict=True)
    ]
    if sheet.transposed:
        for own, column in pairs:
            yield chain([column.label] * sheet.headed, own[column.which])
        return
    if sheet.headed:
        yield [column.label for column in sheet.columns]
    for first in range(0, len(sheet), _CHUNK_ROWS):
        chunk = [own[column.which[first : first + _CHUNK_ROWS]] for own, column in pairs]
        yield from zip(*chunk, strict=True)


def _typed(column: Column, decimal: str, colours: Sequence[str]) -> list[object]:
    cells = list(map(typed, column.texts, column.numbers(decimal).tolist()))
    for text, colour in enumerate(colours):
        if colour:
            cells[text] = Marked(cells[text], colour)
    return cells


def _matrix(sheet: Sheet, decimals: Sequence[str]) -> Array:
    """Whole numbers if it can be, then numbers with NaN for gaps, then text."""
    held = [np.array(column.texts, object)[column.uses > 0] for column in sheet.columns]
    if all(not text or is_number(text) for texts in held for text in texts):
        pairs = zip(sheet.columns, decimals, strict=True)
        matrix = np.array([column.numbers(decimal)[column.which] for column, decimal in pairs])
        if (matrix == matrix.round()).all() and np.abs(matrix).max() < 2**53:
            matrix = matrix.astype(np.int64)
    else:
        longest = max(len(text) for texts in held for text in texts)
        require_memory("writing this table as a matrix", 8 * longest * len(sheet) * len(held))
        matrix = np.array([np.array(column.texts)[column.which] for column in sheet.columns])
    return matrix if sheet.transposed else np.ascontiguousarray(matrix.T)
