"""How a command is told to read its table."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..model.files.tables.options import TableOptions

_LISTS = {
    "drop": ("COLUMN", "columns that are not nodes"),
    "keep": ("COLUMN", "columns whose values are states, whatever they look like"),
    "bin": ("COLUMN", "columns of numbers to cut into bins"),
    "states": ("STATE", "every state, in order"),
    "missing": ("TEXT", "more spellings of a gap"),
}


def add_table(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help="CSV, TSV, xlsx, npy or mat")
    group = parser.add_argument_group("reading the table (a column is a name, or a number from 1)")
    for key, (metavar, meaning) in _LISTS.items():
        group.add_argument(f"--{key}", nargs="+", action="extend", metavar=metavar, help=meaning)
    group.add_argument("--bins", type=int, metavar="N", help="how many bins (default 4)")
    group.add_argument("--transposed", action="store_true", help="each row is a node")
    group.add_argument("--header-row", type=int, metavar="N", help="counted from 1; 0 for none")
    group.add_argument(
        "--skip-rows", type=int, nargs="+", action="extend", metavar="N", help="rows to leave out"
    )
    group.add_argument("--as-is", action="store_true", help="take what is unlike the rest as data")
    group.add_argument("--sheet", help="a workbook's sheet, or a .mat file's variable")
    group.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")
    group.add_argument("--separator", help="comma, semicolon, tab, bar or space")
    group.add_argument("--decimal", choices=".,", help="the decimal mark, where it is ambiguous")
    group.add_argument("--match-case", action="store_true", help="High and high are two states")


def table_options(arguments: Namespace) -> TableOptions:
    given = {key: getattr(arguments, key, None) for key in TableOptions.model_fields}
    return TableOptions(**{key: value for key, value in given.items() if value is not None})
