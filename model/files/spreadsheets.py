"""CSV that a spreadsheet opens without running any of it."""

import codecs
import csv
import re
from collections.abc import Iterable

from .disk import PathLike, writing

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER_OR_SIGNS = re.compile(r"[+-]?[\d.,]+([eE][+-]?\d+)?%?|[+-]+")


def guarded(cell: object) -> object:
    """Text that a spreadsheet would take for a formula gains a leading apostrophe."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER_OR_SIGNS.fullmatch(cell):
        return f"'{cell}"
    return cell


def unguarded(text: str) -> str:
    """The text that `guarded` was given."""
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


def write_csv(
    path: PathLike, rows: Iterable[Iterable[object]], delimiter: str = ",", encoding: str = "utf-8"
) -> None:
    with writing(path) as file:
        writer = csv.writer(codecs.getwriter(encoding)(file), delimiter=delimiter)
        writer.writerows(map(guarded, row) for row in rows)
