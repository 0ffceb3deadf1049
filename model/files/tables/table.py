"""A sheet taken as typical data, with all that is needed to write it back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...arguments import Like, checked
from ...arrays import Array
from ...errors import InputError, naming
from ...float_entropy.relation import Relations
from ...float_entropy.typical import MAX_NODES, BinEdges, Coding, TypicalData
from ...jobs import Job, Progress, job, stage
from ...result import Result
from ..disk import PathLike
from ..relation_files import SavedRelations
from .cells import identity, listed, number_text
from .events import refuse_events
from .options import TableOptions
from .outliers import require_like_cells, require_like_columns
from .reading import iter_sheet
from .roles import Role, Roles, chosen_roles, find_roles, match_nodes, role_notes
from .sheet import Column, Sheet
from .states import (
    USUAL_BINS,
    bin_codes,
    bin_names,
    codes_by_identity,
    equal_bins,
    find_states,
    state_codes,
)
from .values import Values, values_of

PHOTOGRAPH = "photograph"  # The column that groups the rows, unless another is named.


@dataclass(frozen=True, eq=False)
class Table(Result):
    """Node i of `data` is column `columns[i]` of `sheet`.

    Attributes
    ----------
    roles : one for each column of the sheet
    edges : for each binned node by name, the lowest value of every bin but the first
    notes : what was skipped, dropped, binned or merged, a sentence each

    Examples
    --------
    >>> from iconlab.model import as_table
    >>> as_table([["low", "high"], ["high", None]]).data
    <TypicalData: 2 rows, 2 nodes, 2 states, 1 gaps>
    """

    sheet: Sheet
    options: TableOptions
    data: TypicalData
    columns: Sequence[int]
    roles: Sequence[Role]

    def __repr__(self) -> str:
        return f"<Table {self.sheet.source}: {self.data}>"

    @property
    def edges(self) -> BinEdges:
        return self.data.coding.edges

    @property
    def notes(self) -> Sequence[str]:
        return self.data.notes

    @property
    def dropped(self) -> list[str]:
        return list(self.data.coding.dropped)

    @cached_property
    def fillings(self) -> list[list[str]]:
        """What is written in a gap, by node and state: the state as that column spells it, or
        for a bin, the middle one of the column's values in it."""
        values = values_of(self.sheet, self.options)
        return [self._fillings(node, values[index]) for node, index in enumerate(self.columns)]

    @checked
    def saved(self, relations: Like[Relations]) -> SavedRelations:
        """Relations among this table's nodes, with what reads another table in the same way."""
        return SavedRelations(replace(relations, coding=self.data.coding))

    def _fillings(self, node: int, values: Values) -> list[str]:
        edges, texts = self.edges.get(self.data.nodes[node]), []
        order = values.column.which if edges is None else values.numbers
        for code, state in enumerate(self.data.states):
            if (rows := np.flatnonzero(self.data.codes[:, node] == code)).size:
                middle = np.argpartition(order[rows], rows.size // 2)[rows.size // 2]
                texts.append(values.column.text(rows[middle]))
            else:
                texts.append(state if edges is None else number_text(edges[max(code - 1, 0)]))
        return texts


@job
def read_table(
    path: PathLike, relations: Like[Relations] | None = None, **options: Any
) -> Job[Table]:
    """Read CSV, TSV, xlsx, npy or mat: a row for each observation, a column for each node.

    Given `relations`, the result has their nodes, states and bins. See `TableOptions`.

    Examples
    --------
    >>> from iconlab.model import TypicalData, read_table, write_table
    >>> write_table("rows.csv", TypicalData([[0, 1], [1, 1], [1, 0]], nodes=["a", "b"]))
    >>> read_table("rows.csv").data.nodes
    ('a', 'b')
    """
    chosen = TableOptions(**options)
    sheet = yield from stage(iter_sheet(path, chosen), 0, 0.7)
    yield Progress(1, 1, (yield from stage(iter_coded(sheet, chosen, relations), 0.7, 1)))


def table_of(data: TypicalData, source: str = "") -> Table:
    """Typical data as a table of its own nodes and states."""
    columns = [
        Column.of_texts(name, node + 1, ("", *data.states), data.codes[:, node] + 1)
        for node, name in enumerate(data.nodes)
    ]
    sheet = Sheet(source, columns, np.arange(len(data)) + 2, row_labels=data.index)
    options = TableOptions(keep=data.nodes, states=data.states, match_case=True)
    return Table(sheet, options, data, range(len(columns)), [Role("keep")] * len(columns))


def iter_coded(
    sheet: Sheet, options: TableOptions, relations: Relations | None = None
) -> Job[Table]:
    """Choose a sheet's nodes and states, or take those of some relations."""
    if relations.coding.match_case if relations else sheet.categories:
        options = options.but(match_case=True)
    fitted_edges = relations.coding.edges if relations else {}
    with naming(sheet.source):
        known = (*options.states, *(relations.states if relations else sheet.categories))
        columns = values_of(sheet, options, known)
        roles, notes = _checked_roles(columns, options, relations), list(sheet.notes)
        nodes = [each for each, role in roles.items() if role.use != "drop"]
        if relations:
            names, states = relations.nodes, relations.states
            spelt = _spelt_states(states, options)
        else:
            names, states = [each.name for each in nodes], options.states or sheet.categories
            if not states and (kept := [each for each in nodes if roles[each].use == "keep"]):
                states = find_states(kept, notes)
            states = spelt = states or bin_names(options.bins or USUAL_BINS)
        code_of = codes_by_identity(spelt, options.match_case)
        codes, edges = np.empty((len(nodes), len(sheet)), np.int16), {}
        for node, (name, column) in enumerate(zip(names, nodes, strict=True)):
            if roles[column].use == "keep":
                codes[node] = state_codes(column, code_of, spelt)
            else:
                _require_bins(column, options, states)
                edges[name] = fitted_edges.get(name) or equal_bins(column, len(states))
                codes[node] = bin_codes(column, edges[name])
            yield Progress(node, len(nodes))
        indices = [each.index for each in nodes]
        roles = {each: roles[each] for each in columns}
        notes += role_notes(roles, len(states))
        dropped = [each.name for each in columns if each not in nodes]
        groups = _groups(sheet, indices, options)
        coding = Coding(edges, dropped, options.match_case)
        data = TypicalData(codes.T, names, states, groups, coding, notes, sheet.row_labels)
    yield Progress(1, 1, Table(sheet, options, data, indices, [*roles.values()]))


def _checked_roles(
    columns: Sequence[Values], options: TableOptions, relations: Relations | None
) -> Roles:
    """With the nodes in their order. What the options or the relations settle is not doubted."""
    if not (options.as_is or options.keep or options.bin):
        refuse_events(columns)
    roles, chosen = find_roles(columns, options), chosen_roles(columns, options)
    roles = match_nodes(roles, options, relations) if relations else roles
    nodes = [each for each, role in roles.items() if role.use != "drop"]
    if len(nodes) > MAX_NODES:
        raise InputError(f"has {len(nodes)} nodes, and the limit is {MAX_NODES}")
    if not nodes:
        why = f"{columns[0].place()} is {roles[columns[0]].reason or 'dropped'}"
        raise InputError(f"no column is left to be a node: {why}")
    for each in nodes:
        each.require_readable(as_numbers=roles[each].use == "bin")
    if not options.as_is:
        are_settled = relations or options.states or columns[0].sheet.categories
        unassigned = [] if are_settled else [each for each in nodes if each not in chosen]
        require_like_columns(unassigned if options.bin or not options.bins else [])
        binned = [each for each in nodes if roles[each].use == "bin"]
        require_like_cells([each for each in unassigned if each not in binned], binned)
    return roles


def _spelt_states(states: Sequence[str], options: TableOptions) -> Sequence[str]:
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


def _require_bins(column: Values, options: TableOptions, states: Sequence[str]) -> None:
    if options.bins not in (None, len(states)) or len(states) < 2:
        raise InputError(
            f"{column.place()} needs a bin for each state that the nodes share "
            f"({listed(states)}); bin every column, or leave the number of bins unset"
        )


def _groups(sheet: Sheet, nodes: Sequence[int], options: TableOptions) -> Array | None:
    index = sheet.find(PHOTOGRAPH) if options.group is None else sheet.index(options.group)
    if index is None or index in nodes:
        return None
    texts = list(map(sheet.columns[index].text, range(len(sheet))))
    return np.unique(np.array(texts, object), return_inverse=True)[1]
