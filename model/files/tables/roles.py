"""Which columns are nodes, and which of those must be binned."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...errors import InputError
from ...float_entropy.typical import MAX_NODES, names
from ..relation_files import SavedRelations
from .options import TableOptions
from .outliers import require_like_columns
from .sheet import Sheet
from .spelling import identity, listed, plain, quoted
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
    for use, given in lists.items():
        for index in map(sheet.index, given):
            if roles.setdefault(index, Role(use)).use != use:
                place = sheet.column_place(index)
                raise InputError(f"{place}: cannot both {roles[index].use} and {use} it")
    return roles


def find_roles(
    sheet: Sheet, columns: Sequence[Values], options: TableOptions, strict: bool
) -> list[Role]:
    """A column that cannot be a node is set aside. If `strict`, a doubtful one is refused."""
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
    untold = {index: values for index, values in live.items() if index not in roles}
    all_binned = bool(options.bins and not options.bin)
    if strict and not (options.as_is or options.states or all_binned):
        require_like_columns(sheet, untold)
    all_binned |= 2 * len(options.bin) > len(live) or _are_measured(list(untold.values()))
    for index, values in untold.items():
        binned = values.is_numeric and (all_binned or values.is_continuous)
        roles[index] = Role("bin", "measurements") if binned else Role("keep")
    return [roles[index] for index in range(len(columns))]


def role_notes(sheet: Sheet, roles: Sequence[Role], states: Sequence[str]) -> list[str]:
    named: dict[Role, list[str]] = {}
    for name, role in zip(sheet.names, roles, strict=True):
        if role.reason:
            named.setdefault(role, []).append(name)
    return [
        f"Cut into {len(states)} bins, as {role.reason}: {listed(columns, 4)}."
        if role.use == "bin"
        else f"Not a node ({role.reason}): {listed(columns, 4)}."
        for role, columns in named.items()
    ]


def _are_measured(columns: Sequence[Values]) -> bool:
    """Among measurements, a channel that happens to take few values is a measurement too."""
    numeric = [values for values in columns if values.is_numeric]
    few = [values for values in numeric if not values.is_continuous]
    if 2 * len(few) < len(numeric):
        return True
    states = {state for values in few for state in values.states}
    is_mixed = len(few) < len(numeric) and 2 * len(states) > MOST_NUMBERS_AS_STATES
    is_sparse = len(states) > MOST_NUMBERS_AS_STATES and any(each.is_fractional for each in few)
    return is_mixed or is_sparse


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
    if values.variety < len(values.ordered):
        return False
    for numbers in (values.numbers[:64], values.numbers):  # Most columns fail at once.
        steps = np.diff(numbers[np.isfinite(numbers)])
        if not ((steps > 0).all() or (steps < 0).all()):
            return False
    if len(steps) < (4 if is_first else 11):
        return False
    whole = len(steps) >= 11 and (steps == steps.round()).all()
    return bool(whole or np.allclose(steps, steps[0], rtol=0.05) or _CLOCK.match(name))


def _odd_ones(columns: dict[int, Values]) -> dict[int, str]:
    """Columns that share no state with the kind of column that is commonest."""
    numeric = 2 * sum(values.is_numeric for values in columns.values()) > len(columns)
    states = {
        index: set() if values.is_continuous else values.states for index, values in columns.items()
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


def match_columns(
    sheet: Sheet,
    values: Sequence[Values],
    found: Sequence[Role],
    options: TableOptions,
    saved: SavedRelations,
) -> tuple[list[int], list[Role]]:
    """The column of each node, and the role of each column.

    Nodes are found by name, or in order if either side has no names.
    """
    nodes, chosen = saved.relations.nodes, chosen_roles(sheet, options)
    offered = [i for i in range(len(found)) if i not in chosen or chosen[i].use != "drop"]
    by_name = [sheet.find(node) if sheet.headed else None for node in nodes]
    columns = [index for index in by_name if index in offered and index is not None]
    if len(set(columns)) < len(nodes):
        if sheet.headed and nodes != names("node", (), len(nodes), MAX_NODES):
            pairs = zip(nodes, by_name, strict=True)
            absent = [node for node, i in pairs if i not in columns or by_name.count(i) > 1]
            raise InputError(f"has no column for the relations' node {listed(absent, 4)}")
        columns = _in_order(sheet, offered, found, len(nodes))

    roles = [
        Role("drop", "" if index not in offered else role.reason if role.use == "drop" else "extra")
        for index, role in enumerate(found)
    ]
    for node, index in zip(nodes, columns, strict=True):
        asked = found[index].use == "bin" and (index in chosen or options.bins)
        if node in saved.edges:
            roles[index] = Role("bin", "when the relations were fitted")
        else:
            roles[index] = Role("bin" if asked else "keep")
    _refuse_other_nodes(sheet, values, roles, options, saved)
    return columns, roles


def _in_order(sheet: Sheet, offered: list[int], found: Sequence[Role], nodes: int) -> list[int]:
    labelled = [index for index in offered if found[index].reason != "an identifier"]
    likely = [index for index in offered if found[index].use != "drop"]
    for columns in (likely, labelled, offered):
        if len(columns) == nodes:
            return columns
    count = f"the relations have {nodes} nodes, but the table has {len(likely)}"
    if len(likely) > nodes:
        raise InputError(f"{sheet.column_place(likely[nodes])}: {count}; drop the others")
    raise InputError(f"ends at {sheet.column_place(len(found) - 1)}: {count}")


def _refuse_other_nodes(
    sheet: Sheet,
    values: Sequence[Values],
    roles: Sequence[Role],
    options: TableOptions,
    saved: SavedRelations,
) -> None:
    """A further column of the same states means that the relations are of another system."""
    states = {identity(state, options.match_case) for state in saved.relations.states}
    excused = set(map(plain, saved.dropped))
    for index, role in enumerate(roles):
        name = sheet.names[index]
        if role.reason != "extra" or plain(name) in excused or values[index].is_continuous:
            continue
        if states.issuperset(values[index].states):
            raise InputError(
                f"{sheet.column_place(index)}: the relations have {len(saved.relations.nodes)} "
                f"nodes, and none called {quoted(name)}; drop it, or fit this table"
            )
