"""Finding the nodes and states of some relations in a table."""

from collections.abc import Sequence

from ...errors import InputError
from ...relations.typical import MAX_NODES, names
from ..relation_files import SavedRelations
from .options import TableOptions
from .roles import Role, chosen_roles
from .sheet import Sheet
from .spelling import identity, listed, plain, quoted
from .values import Values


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


def match_states(states: Sequence[str], options: TableOptions) -> Sequence[str]:
    """The table's spelling of each state. Other names, if given, stand for them in order."""
    given, own = ({identity(state) for state in side} for side in (options.states, states))
    if given <= own:
        return states
    if len(options.states) != len(states):
        raise InputError(
            f"{len(options.states)} states were given, but the relations have "
            f"{len(states)}: {listed(states)}"
        )
    return options.states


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
        if states.issuperset(values[index].states.values()):
            raise InputError(
                f"{sheet.column_place(index)}: the relations have {len(saved.relations.nodes)} "
                f"nodes, and none called {quoted(name)}; drop it, or fit this table"
            )
