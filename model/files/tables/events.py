"""A list of events, such as spikes: a time and a cell in each row."""

import re
from collections.abc import Mapping

import numpy as np

from ...arrays import Array
from ...errors import InputError
from .sheet import Sheet
from .spelling import plain, quoted
from .values import MOST_NUMBERS_AS_STATES, Values

_TIME = re.compile(r"(spike|event)?[ _.]?(t|times?|timestamps?|seconds|s|ms)([ _(\[].*)?")
_CELL = re.compile(r"(spike[ _.])?(cell|unit|neuron|cluster|channel)s?([ _.]?(id|no\.?|number))?")
_MOST_COLUMNS = 4  # A spike may have an amplitude and a trial too.


def event_columns(sheet: Sheet, columns: Mapping[int, Values]) -> tuple[int, int] | None:
    """The columns that would be the time and the cell: by their names, or as the only two."""
    times, cells = (
        [index for index in columns if name.fullmatch(plain(sheet.names[index]))]
        for name in (_TIME, _CELL)
    )
    if len(times) == len(cells) == 1:
        return times[0], cells[0]
    if len(columns) != 2:
        return None
    cell, time = sorted(columns, key=lambda index: columns[index].variety)
    return time, cell


def cell_labels(values: Values) -> Array:
    """Each row's cell: numbers if all are, and otherwise text."""
    rows = range(len(values.numbers))
    return np.array([values.column.text(row) for row in rows]) if values.words else values.numbers


def listed_events(sheet: Sheet, columns: Mapping[int, Values]) -> tuple[int, int] | None:
    """The columns of the time and the cell, if the table is plainly a list of events."""
    if len(columns) > _MOST_COLUMNS or not (found := event_columns(sheet, columns)):
        return None
    time, cell = (columns[index] for index in found)
    if time.variety <= MOST_NUMBERS_AS_STATES or cell.is_fractional:
        return None
    labels, is_named = cell_labels(cell), _CELL.fullmatch(plain(sheet.names[found[1]]))
    by_cell = np.argsort(labels, kind="stable")
    same = labels[by_cell][1:] == labels[by_cell][:-1]
    if same.mean() > 0.5 and (is_named or (np.diff(time.numbers[by_cell])[same] >= 0).all()):
        return found
    return None


def refuse_events(sheet: Sheet, columns: Mapping[int, Values]) -> None:
    """A time and a cell's number are not the states of two nodes."""
    if found := listed_events(sheet, columns):
        when, who = (quoted(sheet.names[index]) for index in found)
        raise InputError(
            f"is a list of spikes or other events, with a time ({when}) and a cell ({who}) in "
            "each row, and not a table of nodes; count them in windows of time with "
            "`efe geometry` or `efe unity` and --window SECONDS, or take it as it is with --as-is"
        )
