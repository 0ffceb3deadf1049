"""A transition matrix as text: CSV or TSV, bare or with its rows and columns labelled."""

import re
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from .tables.cells import numbers_of, quoted
from .tables.formats.delimited import delimited_source
from .tables.options import TableOptions

_MOST_CELLS = 2**24 + 2**14  # A labelled state-by-state matrix at its limit.
_TRUTHS = {"true": "1", "false": "0"}

_Row = tuple[int, list[str]]


def read_transition_table(file: BinaryIO) -> Floats:
    """Rows and columns that are labelled with states, such as 010, are put in PyPhi's order."""
    rows = _filled_rows(file)
    # A matrix has 2ⁿ rows, so any that come before those are a title or a header.
    first = len(rows) - (1 << len(rows).bit_length() - 1)
    above, rows = rows[:first], rows[first:]
    count, width = len(rows).bit_length() - 1, len(rows[-1][1])
    for row, cells in rows:
        if len(cells) != width:
            raise InputError(f"row {row} has {len(cells)} cells, but row {rows[-1][0]} has {width}")
    header = above[-1][1] if above else []
    if not all(_is_heading(cells, width) for _, cells in above):
        raise InputError(f"has {first + len(rows):,} rows, but a transition matrix has 2^n")

    labelled = width - 1 in (count, len(rows)) and (count > 1 or width > 2 or header[:1] == [""])
    matrix = np.array([_numbers(row, cells, labelled) for row, cells in rows])
    if labelled:
        matrix = matrix[_order([cells[0] for _, cells in rows], count)]
    if matrix.shape == (len(rows), len(rows)) and (states := _states(header[-len(rows) :], count)):
        matrix = matrix[:, np.argsort(states)]
    return matrix


def _filled_rows(file: BinaryIO) -> list[_Row]:
    rows, held = list[_Row](), 0
    for row, record in delimited_source(file, TableOptions()).records:
        cells = [cell.strip() for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (cells[0].startswith("#") and rows):
            rows.append((row, cells))
        if (held := held + len(cells)) > _MOST_CELLS:
            raise InputError("is too large for a transition matrix in text; save it as .npy")
    if not rows:
        raise InputError("is empty")
    return rows


def _is_heading(cells: list[str], width: int) -> bool:
    """Words, states, or numbers that count the columns; never a row of probabilities."""
    named = cells[1:] if len(cells) == width > 1 else cells
    counted = [[str(start + k) for k in range(len(cells))] for start in (0, 1)]
    has_states = any(re.fullmatch("[01]{2,}", cell) for cell in named)
    are_chances = all(0 <= chance < 2 for chance in _chances(named))
    return cells in counted or not cells[0] or has_states or not are_chances


def _chances(cells: list[str]) -> Floats:
    """No probability has a mark for thousands, so a comma is the decimal mark."""
    return numbers_of([_TRUTHS.get(cell.lower(), cell).replace(",", ".") for cell in cells], ".")


def _numbers(row: int, cells: list[str], skipped: int) -> Floats:
    numbers = _chances(cells[skipped:])
    if np.isnan(numbers).any():
        index = skipped + int(np.isnan(numbers).argmax())
        raise InputError(f"row {row}, column {index + 1}: {quoted(cells[index])} is not a number")
    return numbers


def _states(labels: Sequence[str], count: int) -> list[int] | None:
    """The labels as PyPhi's rows, if they spell every state once, with node 0 first."""
    digits = [re.sub(r"\W", "", label) for label in labels]
    if not all(re.fullmatch(f"[01]{{1,{count}}}", each) for each in digits):
        return None
    states = [int(each.zfill(count)[::-1], 2) for each in digits]  # Spreadsheets drop leading 0s.
    return states if len(set(states)) == 1 << count else None


def _order(labels: list[str], count: int) -> Sequence[int]:
    if states := _states(labels, count):
        return list(np.argsort(states))
    if labels in ([str(start + k) for k in range(len(labels))] for start in (0, 1)):
        return range(len(labels))
    raise InputError(
        f"has a column too many for {len(labels):,} rows, and the first neither counts the rows "
        f"nor spells each state, as {'0' * count} does"
    )
