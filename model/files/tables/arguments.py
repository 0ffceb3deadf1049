"""Tables and relations as a script has them to hand: arrays, DataFrames, paths and results."""

import os
import sys
from dataclasses import replace
from typing import Any

import numpy as np

from ...arguments import Like
from ...errors import InputError, naming
from ...float_entropy.relation import Relations
from ...float_entropy.typical import MISSING, TypicalData
from ...jobs import finish
from ..relation_files import SavedRelations, read_relations
from .formats.matrices import declared_states, matrix_sheet
from .options import TableOptions
from .reading import iter_sheet
from .sheet import Sheet
from .states import bin_names
from .table import Table, iter_coded, read_table, table_of


def as_table(
    data: Any,
    relations: Like[Relations | SavedRelations] | None = None,
    *,
    argument: str = "data",
    **options: Any,
) -> Table:
    """A (rows, nodes) array, a DataFrame, a path, `TypicalData` or a `Table`, as a `Table`.

    An array or a DataFrame is read as a file is, with NaN or None for a gap. Categories that most
    of its columns share are the states. `options` are those of `TableOptions`, such as `drop`.

    Examples
    --------
    >>> from iconlab.model import as_table
    >>> as_table([["low", "high"], ["high", None]]).data.codes.tolist()
    [[0, 1], [1, -1]]
    """
    if isinstance(data, str | os.PathLike):
        return read_table(data, relations, **options)
    if isinstance(data, TypicalData):
        data = table_of(data, argument)
    if isinstance(data, Table):
        if not relations and not options:
            return data
        return finish(iter_coded(data.sheet, data.options.but(**options), relations))
    if not relations and (states := declared_states(data)):
        options = {"states": states, "match_case": True} | options
    settings = TableOptions(**options)
    sheet = as_sheet(data, settings, argument)
    table = finish(iter_coded(sheet, settings, relations))
    if not hasattr(data, "columns") or settings.transposed:
        return table
    return replace(table, data=replace(table.data, index=data.index[sheet.rows - 1]))


def as_sheet(data: object, settings: TableOptions, argument: str) -> Sheet:
    """The cells of an array, a DataFrame or a file. Errors name the `argument`."""
    if isinstance(data, str | os.PathLike):
        return finish(iter_sheet(data, settings))
    pandas = sys.modules.get("pandas")
    with naming(argument):
        if isinstance(data, list | tuple):
            data = np.array(data, object)
        if not isinstance(data, (np.ndarray, pandas.DataFrame) if pandas else np.ndarray):
            kinds = "an array, a DataFrame, a path or a table"
            raise InputError(f"must be {kinds}, not {type(data).__name__}")
        return matrix_sheet(argument, data, settings)


def as_relations(relations: Any) -> SavedRelations:
    """Relations, a fit, a relations file, or the path of one."""
    if isinstance(relations, SavedRelations):
        return relations
    if isinstance(relations, str | os.PathLike):
        return read_relations(relations)
    return SavedRelations(getattr(relations, "relations", relations))


def as_data(data: object, saved: SavedRelations | None, argument: str) -> TypicalData:
    """Any form of table, read as the relations need."""
    if isinstance(data, TypicalData):
        return data
    if not saved:
        table = as_table(data, argument=argument)
        return table.data if isinstance(data, Table) else _unless_missing_is_a_state(table)
    nodes, states = saved.relations.nodes, saved.relations.states
    if isinstance(data, Table) and (data.data.nodes, data.data.states) == (nodes, states):
        is_cut_alike = not saved.edges or saved.edges == data.edges
        if is_cut_alike:
            return data.data
    options: dict[str, Any] = {}
    if states == bin_names(len(states)):
        options = {} if saved.edges else {"bins": len(states)}
    elif not (isinstance(data, str | os.PathLike | Table) or saved.edges or str(MISSING) in states):
        options = {"missing": [MISSING]}
    return as_table(data, saved, argument=argument, **options).data


def _unless_missing_is_a_state(table: Table) -> TypicalData:
    """Beside 0 and 1 alone, −1 is a state as plainly as they are."""
    if table.data.states[:4] == (str(MISSING), "0", "1", "2") and not table.sheet.separator:
        raise InputError(
            "−1 could be a state or MISSING; give as_table(data, missing=[-1]) for gaps, or "
            "as_table(data) for a state"
        )
    return table.data
