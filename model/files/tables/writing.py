"""Writing tables, in the format that a path's suffix names."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...arguments import Like
from ...errors import InputError
from ...float_entropy.completion.completing import Completion
from ...float_entropy.typical import MISSING, TypicalData
from ...jobs import Job, Progress, finish, job
from ..destinations import MATRIX, TEXT_TABLE, WORKBOOK, require_destination, table_headed
from ..disk import PathLike
from ..exports.provenance import made_with as plain_record
from ..spreadsheets import iter_csv
from .formats.matrices import MATRICES, write_matrix
from .formats.workbook import FILLED_SHEET, RECORD_SHEET
from .formats.workbook_writing import MOST_COLUMNS, MOST_ROWS, Worksheet, iter_workbook
from .output import CHUNK_ROWS, LISTED, Output
from .sheet import Column, Sheet
from .table import PHOTOGRAPH, Table, iter_coded, table_of

_KINDS = {suffix: kind for kind in (TEXT_TABLE, WORKBOOK, MATRIX) for suffix in kind.suffixes}
_BESIDE = ".filled.csv"


def require_table_path(
    path: PathLike, force: bool = False, inputs: Iterable[PathLike] = ()
) -> None:
    if (kind := _KINDS.get(Path(path).suffix.lower())) is None:
        raise InputError(f"{path}: a table is written as {', '.join(_KINDS)}")
    require_destination(path, kind, force, inputs)


def require_completed_path(
    path: PathLike, force: bool = False, inputs: Sequence[PathLike] = ()
) -> None:
    """Also checks the list of filled cells, which goes beside anything but a workbook."""
    require_table_path(path, force, inputs)
    if Path(path).suffix.lower() != ".xlsx":
        require_destination(Path(path).with_suffix(_BESIDE), table_headed(LISTED), force, inputs)


def write_table(
    path: PathLike,
    data: Like[TypicalData],
    groups: Sequence[str] = (),
    *,
    force: bool = False,
    **settings: Any,
) -> None:
    """Write typical data. Given a name for each group, a first column says which a row is from.

    Examples
    --------
    >>> from iconlab.model import TypicalData, write_table
    >>> write_table("rows.csv", TypicalData([[0, 1], [1, 1]], nodes=["a", "b"]))
    """
    require_table_path(path, force)
    table = table_of(data)
    if groups and data.groups is not None:
        columns = [Column.of_texts(PHOTOGRAPH, 0, groups, data.groups), *table.sheet.columns]
        table = replace(table, sheet=replace(table.sheet, columns=columns))
    for _ in _iter_written(Path(path), table, None, plain_record(**settings)):
        pass


@job
def write_completed(
    path: PathLike,
    table: Like[Table],
    completion: Completion,
    made_with: Mapping[str, Any] | None = None,
    *,
    force: bool = False,
) -> Job[list[Path]]:
    """Write a table with its gaps filled, and all else as it was. Returns the files written.

    A workbook colours the filled cells, and lists them on a second sheet. Other formats cannot,
    so the list goes beside them, in NAME.filled.csv.

    Examples
    --------
    >>> from iconlab.model import as_table, complete, mason2019, write_completed
    >>> table = as_table([[3, 3, 3, 3, None, 3, 3, 3, 3]], mason2019())
    >>> [path.name for path in write_completed("all.csv", table, complete(mason2019(), table))]
    ['all.csv', 'all.filled.csv']
    """
    sheet, path = table.sheet, Path(path)
    require_completed_path(path, force, [sheet.source])
    if not _has_gaps_of(table, completion):  # It may have been read without the relations.
        table = finish(iter_coded(sheet, table.options, completion.relations))
        if not _has_gaps_of(table, completion):
            raise InputError("completion: is not of this table")
    written = [path] if path.suffix.lower() == ".xlsx" else [path, path.with_suffix(_BESIDE)]
    steps = _iter_written(path, table, completion, made_with or plain_record())
    total = len(sheet.columns if sheet.transposed else sheet) + int(completion.filled.sum())
    for done, _ in enumerate(steps):
        if done % CHUNK_ROWS == 0:
            yield Progress(min(done, total), total)
    yield Progress(total, total, written)


def _has_gaps_of(table: Table, completion: Completion) -> bool:
    """Whether it is the completion with its gaps open again."""
    own, other = table.data, completion.data
    same_names = (own.nodes, own.states) == (other.nodes, other.states)
    is_alike = same_names and own.coding.edges == other.coding.edges
    return is_alike and np.array_equal(own.codes, np.where(completion.filled, MISSING, other.codes))


def _iter_written(
    path: Path, table: Table, completion: Completion | None, record: Mapping[str, Any]
) -> Iterator[None]:
    """Yields after each row."""
    sheet, suffix = table.sheet, path.suffix.lower()
    output = Output(table, completion, typed=suffix in (".xlsx", *MATRICES))
    if suffix == ".xlsx":
        if output.shape[1] > MOST_COLUMNS:
            raise InputError(f"{path}: a workbook has room for {MOST_COLUMNS:,} columns")
        sheets = {"Table": Worksheet(output.rows(styled=True), *output.shape)}
        if completion:
            listing = Worksheet(output.filled_cells(), completion.filled.sum() + 1, len(LISTED))
            fits = listing.height <= MOST_ROWS
            sheets[FILLED_SHEET] = listing if fits else Worksheet([["Too many"]], 1, 1)
        # By this sheet a workbook is known as one that iconlab may replace.
        lines = [[key, json.dumps(value)] for key, value in record.items()]
        yield from iter_workbook(path, sheets | {RECORD_SHEET: Worksheet(lines, len(lines), 2)})
        return
    if suffix in MATRICES:
        write_matrix(path, output.matrix())
    else:
        yield from iter_csv(path, output.rows(), _separator(path, sheet))
    if completion:
        beside, listed = path.with_suffix(_BESIDE), Output(table, completion, False).filled_cells()
        yield from iter_csv(beside, listed, _separator(beside, sheet))


def _separator(path: Path, sheet: Sheet) -> str:
    """The one that the user's spreadsheet expects."""
    suffix = path.suffix.lower()
    own = sheet.separator if suffix == ".txt" or sheet.separator == ";" else ""
    return "\t" if suffix == ".tsv" else own or ","
