"""All nodes share one set of states, so a column, row or value that is unlike all the rest is
ambiguous. It is named, with the options that settle it."""

from collections.abc import Mapping
from typing import NoReturn

import numpy as np

from ...arrays import Array
from ...errors import InputError
from .sheet import Sheet
from .spelling import number_text, quoted
from .values import Values

Columns = Mapping[int, Values]

_FEWEST_ROWS, _FEWEST_COLUMNS = 12, 3  # With fewer, "the rest" means little.


def require_like_columns(sheet: Sheet, columns: Columns, own_scales: bool = False) -> None:
    numeric = {i: values for i, values in columns.items() if values.is_numeric and values.variety}
    if len(sheet) < _FEWEST_ROWS or len(numeric) < _FEWEST_COLUMNS:
        return
    are_measured = 2 * sum(values.is_continuous for values in numeric.values()) > len(numeric)
    odd = _of_another_kind(numeric) | _in_blocks(numeric)
    odd |= {} if are_measured or own_scales else _of_another_range(numeric)
    if odd:
        index, *others = sorted(odd)
        names = " ".join(_as_argument(sheet, each) for each in (index, *others))
        taken = "--bin" if are_measured or numeric[index].is_continuous else "--keep"
        raise InputError(
            f"{sheet.column_place(index)} is unlike the other columns: {odd[index]}; "
            f"leave it out with --drop {names}, or make it a node with {taken} {names}"
        )


def require_like_cells(sheet: Sheet, kept: Columns, binned: Columns) -> None:
    """`kept` hold states, and are judged together. Each of `binned` has its own scale."""
    _refuse_rare_words(sheet, kept)
    if len(sheet) < _FEWEST_ROWS:
        return
    _refuse_row_of_sums(sheet, {**kept, **binned})
    _refuse_far_states(sheet, kept)
    for index, values in binned.items():
        _refuse_far_measurement(sheet, index, values)


def _of_another_kind(columns: Columns) -> dict[int, str]:
    """A few columns of whole numbers among measured fractions, or the reverse."""
    varied = {index: values for index, values in columns.items() if values.variety > 1}
    fractional = [index for index, values in varied.items() if values.is_fractional]
    whole = [index for index in varied if index not in fractional]
    if 3 * len(fractional) <= len(varied) and not any(varied[i].is_continuous for i in whole):
        return {i: "it alone holds fractions" for i in fractional if varied[i].is_continuous}
    if 3 * len(whole) <= len(varied) and all(varied[i].is_continuous for i in fractional):
        return {
            i: "it holds whole numbers among measurements" for i in whole if _is_dense(varied[i])
        }
    return {}


def _is_dense(values: Values) -> bool:
    """Not a channel that is silent but for a moment."""
    return 20 * int(np.count_nonzero(values.ordered)) > len(values.ordered)


def _in_blocks(columns: Columns) -> dict[int, str]:
    """Columns that never return to a value, while the rest change far more than sorting allows."""
    changes = {}
    for index, values in columns.items():
        numbers = values.numbers[~np.isnan(values.numbers)]
        changes[index] = np.count_nonzero(numbers[1:] != numbers[:-1])
    blocks = [i for i, values in columns.items() if 0 < changes[i] == values.variety - 1]
    blocks = [i for i in blocks if 3 * columns[i].variety <= columns[i].filled]
    blocks = [i for i in blocks if _is_dense(columns[i])]
    rest = [count for index, count in changes.items() if count and index not in blocks]
    if len(rest) <= len(blocks):
        return {}
    said = "it numbers blocks of rows"
    return {i: said for i in blocks if min(rest) > 2 * (changes[i] + 2) ** 2}


def _of_another_range(columns: Columns) -> dict[int, str]:
    """Columns with a fifth of their cells beyond the rest, by more than the rest differ."""
    lows, highs = (np.sort([values.ordered[end] for values in columns.values()]) for end in (0, -1))
    few = min(len(columns) // 3, 3)
    low, high = lows[few], highs[-1 - few]
    least, most = 2 * low - np.median(lows), 2 * high - np.median(highs)
    return {
        index: f"it runs from {_span(*values.ordered[[0, -1]])}, and they from {_span(low, high)}"
        for index, values in columns.items()
        if low < high and _is_beyond(values.ordered, least, most)
    }


def _is_beyond(ordered: Array, least: float, most: float) -> bool:
    """One stray number is a matter of its cells, unless it is most of the column."""
    beyond = ordered[(ordered < least) | (ordered > most)]
    return bool(beyond.size) and beyond.size > len(ordered) / (2 if beyond[0] == beyond[-1] else 5)


def _refuse_rare_words(sheet: Sheet, columns: Columns) -> None:
    numbers = sum(len(values.ordered) for values in columns.values())
    words = sum(values.filled for values in columns.values()) - numbers
    if numbers > (4 if words == 1 else 9) * words:
        for index, values in columns.items():
            for text in values.words:
                _refuse_value(sheet, index, values.first_row(text), "is a word among numbers")


def _refuse_row_of_sums(sheet: Sheet, columns: Columns) -> None:
    """A last row that holds the sum or the mean of every column."""
    varied = [values for values in columns.values() if values.variety > 1]
    if len(varied) >= 2 and all(map(_ends_in_summary, varied)):
        _refuse_row(sheet, len(sheet) - 1, "holds the sum or the mean of each column")


def _ends_in_summary(values: Values) -> bool:
    above, last = values.numbers[:-1].astype(float), values.numbers[-1]
    above = above[np.isfinite(above)]
    if not above.size or (above == last).mean() > 0.1:
        return False
    rounding = 0.006 * min(above.std(), 1)
    return bool(np.isclose(last, [above.sum(), above.mean()], 1e-4, rounding).any())


def _refuse_far_states(sheet: Sheet, columns: Columns) -> None:
    """Rare numbers across a gulf twice as wide as all the others, or rare fractions."""
    if sum(values.variety for values in columns.values()) == 0:
        return
    counted = [np.unique(values.ordered, return_counts=True) for values in columns.values()]
    states, which = np.unique(np.concatenate([each for each, _ in counted]), return_inverse=True)
    uses = np.bincount(which, np.concatenate([counts for _, counts in counted]))
    if len(states) < 3:
        return
    gulf = int(np.diff(states).argmax())
    odd = states > states[gulf]
    odd = odd if uses[odd].sum() < uses[~odd].sum() else ~odd
    usual = states[~odd]
    reach = np.ptp(usual) * len(usual) / (len(usual) - 1) if len(usual) > 1 else np.inf
    if states[gulf + 1] - states[gulf] <= 2 * reach or uses[odd].sum() > uses.sum() / 4:
        odd = states != states.round()
        if not 0 < uses[odd].sum() <= max(uses.sum() / 500, len(columns)):
            return
    cells = np.array([np.isin(values.numbers, states[odd]) for values in columns.values()])
    row = int(cells.any(axis=0).argmax())
    rest = f"the rest, which run from {_span(*states[~odd][[0, -1]])}"
    if cells[:, row].mean() > 0.5 and odd.sum() > 1:
        _refuse_row(sheet, row, f"is unlike {rest}")
    _refuse_value(sheet, list(columns)[cells[:, row].argmax()], row, f"is unlike {rest}")


def _refuse_far_measurement(sheet: Sheet, index: int, values: Values) -> None:
    """A far number that recurs exactly, or is whole among fractions, is a code and no artefact."""
    ordered = values.ordered
    if values.variety < _FEWEST_ROWS:
        return
    for end in (ordered[0], ordered[-1]):
        first, last = np.searchsorted(ordered, end), np.searchsorted(ordered, end, side="right")
        rest = ordered[last:] if first == 0 else ordered[:first]
        is_far = max(rest[0] - end, end - rest[-1]) > rest[-1] - rest[0]
        is_code = last - first > 1 or (values.is_fractional and end == end.round())
        if is_far and is_code and end != 0:
            cause = f"is unlike the rest, which run from {_span(rest[0], rest[-1])}"
            _refuse_value(sheet, index, int(np.argmax(values.numbers == end)), cause)


def _refuse_row(sheet: Sheet, row: int, cause: str) -> NoReturn:
    raise InputError(
        f"{sheet.row_place(row)} {cause}; leave it out with --skip-rows {sheet.rows[row]}, "
        "or take it as data with --as-is"
    )


def _refuse_value(sheet: Sheet, index: int, row: int, cause: str) -> NoReturn:
    text = sheet.columns[index].text(row)
    gap = f"--missing {text if ' ' not in text and len(text) < 20 else quoted(text)}"
    raise sheet.fault(index, row, f"{cause}; make it a gap with {gap}, or data with --as-is")


def _as_argument(sheet: Sheet, index: int) -> str:
    column = sheet.columns[index]
    return (
        sheet.names[index]
        if column.label and sheet.names[index].isidentifier()
        else str(column.place)
    )


def _span(low: float, high: float) -> str:
    return f"{number_text(low)} to {number_text(high)}"
