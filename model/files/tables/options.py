"""What a user can say about a table, where the file does not."""

from typing import Literal

from pydantic import ConfigDict, Field

from ...float_entropy.typical import MAX_STATES
from ...settings import Settings


class TableOptions(Settings):
    """The keywords of `read_table` and `as_table`.

    Every option has a default that is read from the table itself. A column is given by its name,
    or by its number counted from 1.

    Parameters
    ----------
    sheet : the sheet of a workbook, or the variable of a .mat file
    separator : what parts the cells of a text file
    header_row : the row that names the columns, counted from 1; 0 if there is none
    skip_rows : rows to leave out, counted from 1
    transposed : whether each row of the file is a node
    missing : more spellings of a gap, such as "-999"
    drop, keep, bin : columns to leave out, to take as states, and to cut into bins
    bins : how many bins, each with about as many rows
    states : every state, in order
    as_is : whether a column, row or value that is unlike all the rest is data all the same
    group : a column whose equal rows are never split between training and test

    Examples
    --------
    >>> from iconlab.model import as_table
    >>> as_table([[0, 1, 7], [1, 9, 8]], drop=[3], missing=[9]).data.codes.tolist()
    [[0, 1], [1, -1]]
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    sheet: str | None = None
    encoding: str | None = None
    separator: Literal["comma", "semicolon", "tab", "bar", "space"] | None = None
    header_row: int | None = Field(None, ge=0)
    skip_rows: tuple[int, ...] = ()
    transposed: bool = False
    decimal: Literal[".", ","] | None = None
    missing: tuple[str, ...] = ()
    match_case: bool = False
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    bin: tuple[str, ...] = ()
    bins: int | None = Field(None, ge=2, le=MAX_STATES)
    states: tuple[str, ...] = ()
    as_is: bool = False
    group: str | None = None
