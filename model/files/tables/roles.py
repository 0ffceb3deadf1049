"""Which columns are nodes, and which of those must be binned."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...errors import InputError
from ...float_entropy.relation import Relations
from ...float_entropy.typical import MAX_NODES, names
from .cells import identity, listed, plain, quoted
from .options import TableOptions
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


Roles = dict[Values, Role]


def chosen_roles(columns: Sequence[Values], options: TableOptions) -> Roles:
    """The roles that the options give."""
    dropped = options.drop + (() if options.group is None else (options.group,))
    lists: dict[Use, Sequence[str]] = {"keep": options.keep, "bin": options.bin, "drop": dropped}
    roles: Roles = {}
    for use, given in lists.items():
        for column in (columns[columns[0].sheet.index(name)] for name in given):
            if roles.setdefault(column, Role(use)).use != use:
                raise InputError(f"{column.place()}: cannot both {roles[column].use} and {use} it")
    return roles


def find_roles(columns: Sequence[Values], options: TableOptions) -> Roles:
    """For each column in order. One that cannot be a node is set aside."""
    roles = {each: Role("drop", why) for each in columns if (why := _why_no_node(each))}
    roles |= chosen_roles(columns, options)
    live = [each for each in columns if each not in roles or roles[each].use != "drop"]
    roles = _unrelated_columns(live) | roles
    unassigned = [each for each in live if each not in roles]
    nodes = len(unassigned) + len(options.keep) + len(options.bin)
    all_binned = 2 * len(options.bin) > nodes if options.bin else bool(options.bins)
    all_binned = all_binned or _are_measured([each for each in unassigned if each.is_numeric])
    for each in unassigned:
        binned = each.is_numeric and (all_binned or each.is_continuous)
        roles[each] = Role("bin", "measurements") if binned else Role("keep")
    return {each: roles[each] for each in columns}


def role_notes(roles: Roles, bins: int = 0) -> list[str]:
    named: dict[Role, list[str]] = {}
    for column, role in roles.items():
        if role.reason:
            named.setdefault(role, []).append(column.name)
    return [
        f"Cut into {bins} bins, as {role.reason}: {listed(columns, 4)}."
        if role.use == "bin"
        else f"Not a node ({role.reason}): {listed(columns, 4)}."
        for role, columns in named.items()
    ]


def _are_measured(numeric: Sequence[Values]) -> bool:
    """Among measurements, a channel that happens to take few values is a measurement too."""
    few = [each for each in numeric if not each.is_continuous]
    states = len({state for each in few for state in each.states})
    is_mixed = len(few) < len(numeric) and 2 * states > MOST_NUMBERS_AS_STATES
    is_sparse = states > MOST_NUMBERS_AS_STATES and any(each.is_fractional for each in few)
    return 2 * len(few) < len(numeric) or is_mixed or is_sparse


def _why_no_node(column: Values) -> str:
    name = plain(column.column.label)
    if not column.filled:
        return "empty"
    if column.sheet.headed and not name:
        return "unnamed"
    all_differ = len(column.words) > max(MOST_NUMBERS_AS_STATES, column.filled / 2)
    is_label = _IDENTIFIER.fullmatch(name) or all_differ or _counts_rows(column, name)
    return "an identifier" if is_label else ""


def _counts_rows(column: Values, name: str) -> bool:
    """Whether it only ever rises or only falls, as a count or a clock does."""
    if column.variety < len(column.ordered):
        return False
    steps = np.diff(column.numbers[np.isfinite(column.numbers)])
    if len(steps) < (11 if column.index else 4) or not (steps.min() > 0 or steps.max() < 0):
        return False
    whole = len(steps) >= 11 and (steps == steps.round()).all()
    return bool(whole or np.allclose(steps, steps[0], rtol=0.05) or _CLOCK.match(name))


def _unrelated_columns(columns: Sequence[Values]) -> Roles:
    """Columns that share no state with the kind of column that is commonest."""
    numeric = 2 * sum(each.is_numeric for each in columns) > len(columns)
    states = {each: set() if each.is_continuous else each.states for each in columns}
    usual = [each for each in columns if each.is_numeric == numeric]
    holders = Counter(state for each in usual for state in states[each])
    role = Role("drop", "words among numbers" if numeric else "numbers among words")
    odd = {each: role for each in columns if each not in usual and not states[each] & {*holders}}
    lone = [each for each in usual if all(holders[state] == 1 for state in states[each])]
    if not numeric and 2 * len(lone) < len(usual):
        odd |= dict.fromkeys(lone, Role("drop", "no state in common with the others"))
    return odd


def match_nodes(found: Roles, options: TableOptions, relations: Relations) -> Roles:
    """The column of each of the relations' nodes, and then the other columns."""
    nodes, coding, roles = relations.nodes, relations.coding, Roles()
    for node, column in zip(nodes, _columns_of(nodes, found), strict=True):
        asked = found[column] == Role("bin") or (found[column].use == "bin" and options.bins)
        fitted = Role("bin", "when the relations were fitted")
        names_bins = column.words and not column.variety
        is_cut = node in coding.edges and not names_bins
        roles[column] = fitted if is_cut else Role("bin" if asked else "keep")
    states = {identity(state, options.match_case) for state in relations.states}
    for column, role in found.items():
        if column in roles or role.use == "drop":
            roles.setdefault(column, role)
            continue
        roles[column] = Role("drop", "extra")
        # A further column of the same states means that the relations are of another system.
        is_excused = plain(column.name) in map(plain, coding.dropped) or column.is_continuous
        if not is_excused and column.states <= states:
            raise InputError(
                f"{column.place()}: the relations have {len(nodes)} nodes, and none called "
                f"{quoted(column.name)}; drop it, or fit this table"
            )
    return roles


def _columns_of(nodes: Sequence[str], found: Roles) -> list[Values]:
    """By name, or in order if either side has no names."""
    offered = {each.index: each for each, role in found.items() if role != Role("drop")}
    last = list(found)[-1]
    if last.sheet.headed:
        indices = list(map(last.sheet.find, nodes))
        pairs = zip(nodes, indices, strict=True)
        if not (absent := [n for n, i in pairs if i not in offered or indices.count(i) > 1]):
            return [offered[index] for index in indices if index is not None]
        if nodes != names("node", (), len(nodes), MAX_NODES):
            raise InputError(f"has no column for the relations' node {listed(absent, 4)}")
    likely = [each for each in offered.values() if found[each].use != "drop"]
    unlabelled = [each for each in offered.values() if found[each].reason != "an identifier"]
    for columns in (likely, unlabelled, list(offered.values())):
        if len(columns) == len(nodes):
            return columns
    count = f"the relations have {len(nodes)} nodes, but the table has {len(likely)}"
    if len(likely) > len(nodes):
        raise InputError(f"{likely[len(nodes)].place()}: {count}; drop the others")
    raise InputError(f"ends at {last.place()}: {count}")
