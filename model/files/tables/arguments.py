"""Tables and relations as a script has them to hand: arrays, DataFrames, paths and results."""

import os
import sys
from typing import Any

import numpy as np

from ...arguments import Like
from ...errors import InputError, naming
from ...float_entropy.relation import Relations
from ...float_entropy.typical import MISSING, TypicalData
from ...jobs import finish
from .formats.matrices import matrix_sheet
from .options import TableOptions
from .reading import iter_sheet
from .sheet import Sheet
from .states import bin_names
from .table import Table, iter_coded, read_table, table_of


def as_table(
    data: object,
    relations: Like[Relations] | None = None,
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
    settings = TableOptions(**options)
    return finish(iter_coded(as_sheet(data, settings, argument), settings, relations))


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


def as_data(data: object, relations: Relations | None, argument: str) -> TypicalData:
    """Any form of table, read as the relations need."""
    if isinstance(data, TypicalData):
        return data
    if not relations:
        table = as_table(data, argument=argument)
        return table.data if isinstance(data, Table) else _unless_missing_is_a_state(table)
    states, edges = relations.states, relations.coding.edges
    if isinstance(data, Table):
        is_alike = (data.data.nodes, data.data.states) == (relations.nodes, states)
        if is_alike and edges in ({}, data.edges):
            return data.data
    # Relations that were typed in do not say where their bins were cut.
    bins = {"bins": len(states)} if states == bin_names(len(states)) and not edges else {}
    return as_table(data, relations, argument=argument, **bins).data


def _unless_missing_is_a_state(table: Table) -> TypicalData:
    """Beside 0 and 1 alone, −1 is a state as plainly as they are."""
    if table.data.states[:4] == (str(MISSING), "0", "1", "2") and not table.sheet.separator:
        raise InputError(
            "−1 could be a state or MISSING; give as_table(data, missing=[-1]) for gaps, or "
            "as_table(data) for a state"
        )
    return table.data
