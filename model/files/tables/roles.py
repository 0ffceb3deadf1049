"""Which columns are nodes, and which of those must be binned."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...errors import InputError
from .options import TableOptions
from .sheet import Sheet
from .spelling import plain
from .values import MOST_NUMBERS_AS_STATES, Values

Use = Literal["keep", "bin", "drop"]

_IDENTIFIER = re.compile(
    r"(.*[ _.-])?id|(subject|participant|patient|trial|row|sample|record) ?_?(id|no\.?|number)|"
    r"#|index|subject|participant|patient|trial|timestamp|date|photograph|unnamed: 0"
)
_CLOCK = re.compile(r"(time|t|seconds|ms)\b|time_")


@dataclass(frozen=True)
class Role:
    """What is done with a column. `reason` is empty if the user chose, or none is needed."""

    use: Use
    reason: str = ""


def chosen_roles(sheet: Sheet, options: TableOptions) -> dict[int, Role]:
    """The roles that the options give."""
    grouped = () if options.group is None else (options.group,)
    lists: dict[Use, Sequence[str]] = {
        "keep": options.keep,
        "bin": options.bin,
        "drop": options.drop + grouped,
    }
    roles: dict[int, Role] = {}
    for use, names in lists.items():
        for index in map(sheet.index, names):
            if roles.setdefault(index, Role(use)).use != use:
                place = sheet.column_place(index)
                raise InputError(f"{place}: cannot both {roles[index].use} and {use} it")
    return roles


def find_roles(sheet: Sheet, columns: Sequence[Values], options: TableOptions) -> list[Role]:
    """Every node shares one set of states, so a column of another kind is dropped."""
    roles = chosen_roles(sheet, options)
    for index, values in enumerate(columns):
        if index not in roles and (reason := _why_no_node(sheet, index, values)):
            roles[index] = Role("drop", reason)
    live = {
        index: values
        for index, values in enumerate(columns)
        if index not in roles or roles[index].use != "drop"
    }
    for index, reason in _odd_ones(live).items():
        if roles.setdefault(index, Role("drop", reason)).use == "drop":
            del live[index]
    # Among measurements, a channel that happens to take few values is a measurement too.
    measured = [
        roles[index].use == "bin" if index in roles else values.is_continuous
        for index, values in live.items()
    ]
    all_binned = 2 * sum(measured) > len(measured) or (options.bins and not options.bin)
    for index, values in live.items():
        binned = values.is_numeric and (all_binned or values.is_continuous)
        roles.setdefault(index, Role("bin", "measurements") if binned else Role("keep"))
    return [roles[index] for index in range(len(columns))]


def _why_no_node(sheet: Sheet, index: int, values: Values) -> str:
    name = plain(values.column.label)
    if not values.filled:
        return "empty"
    if sheet.headed and not name:
        return "unnamed"
    if _IDENTIFIER.fullmatch(name) or _counts_rows(values, name, index == 0):
        return "an identifier"
    if len(set(values.words.values())) > max(MOST_NUMBERS_AS_STATES, values.filled / 2):
        return "an identifier"
    return ""


def _counts_rows(values: Values, name: str, is_first: bool) -> bool:
    """Whether it only ever rises or only falls, as a count or a clock does."""
    numbers = values.numbers[values.column.which]
    steps = np.diff(numbers[np.isfinite(numbers)])
    if len(steps) < (4 if is_first else 11) or not ((steps > 0).all() or (steps < 0).all()):
        return False
    whole = len(steps) >= 11 and (steps == steps.round()).all()
    return bool(whole or np.allclose(steps, steps[0], rtol=0.05) or _CLOCK.match(name))


def _odd_ones(columns: dict[int, Values]) -> dict[int, str]:
    """Columns that share no state with the kind of column that is commonest."""
    numeric = 2 * sum(values.is_numeric for values in columns.values()) > len(columns)
    states = {
        index: set() if values.is_continuous else set(values.states.values())
        for index, values in columns.items()
    }
    usual = [index for index, values in columns.items() if values.is_numeric == numeric]
    holders = Counter(state for index in usual for state in states[index])
    odd = {
        index: "words among numbers" if numeric else "numbers among words"
        for index in columns
        if index not in usual and not states[index] & holders.keys()
    }
    lone = [index for index in usual if all(holders[state] == 1 for state in states[index])]
    if not numeric and 2 * len(lone) < len(usual):
        odd |= dict.fromkeys(lone, "no state in common with the others")
    return odd
