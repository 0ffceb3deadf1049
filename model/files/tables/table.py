"""A sheet taken as typical data, with all that is needed to write it back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Array, Floats
from ...errors import InputError
from ...jobs import Job, Progress, finish, stage
from ...relations.relation import Relations
from ...relations.typical import MAX_NODES, MAX_STATES, MISSING, TypicalData
from ..disk import PathLike
from ..relation_files import SavedRelations
from .matching import match_columns, match_states
from .options import TableOptions
from .reading import iter_sheet
from .roles import Role, find_roles
from .sheet import Sheet, sheet_of
from .spelling import identity, is_number, listed, natural_order, number_text, quoted
from .values import Values, require_one_reading, values_of

USUAL_BINS = 4
PHOTOGRAPH = "photograph"  # The column that groups the rows, unless another is named.


@dataclass(frozen=True, eq=False)
class Table:
    """Node i of `data` is column `columns[i]` of `sheet`.

    Attributes
    ----------
    roles, values : one for each column of the sheet
    edges : for each binned node by name, the lowest value of every bin but the first
    notes : what was skipped, dropped, binned or merged, a sentence each
    """

    sheet: Sheet
    options: TableOptions
    data: TypicalData
    columns: Sequence[int]
    roles: Sequence[Role]
    values: Sequence[Values]
    edges: Mapping[str, Sequence[float]] = field(default_factory=dict)
    notes: Sequence[str] = ()

    @property
    def dropped(self) -> list[str]:
        return [name for i, name in enumerate(self.sheet.names) if i not in self.columns]

    @cached_property
    def fillings(self) -> list[list[str]]:
        """What is written in a gap, by node and state: the state as that column spells it, or
        for a bin, the middle one of the column's values in it."""
        return [self._fillings(node) for node in range(len(self.columns))]

    def saved(self, relations: Relations) -> SavedRelations:
        """Relations among this table's nodes, with what reads another table in the same way."""
        return SavedRelations(relations, self.edges, self.dropped, self.options.match_case)

    def _fillings(self, node: int) -> list[str]:
        values, codes = self.values[self.columns[node]], self.data.codes[:, node]
        edges, texts = self.edges.get(self.data.nodes[node]), []
        for code, state in enumerate(self.data.states):
            held = values.column.which[codes == code]
            if edges is not None and held.size:
                middle = np.argpartition(values.numbers[held], held.size // 2)[held.size // 2]
                texts.append(values.column.texts[held[middle]])
            elif held.size:
                texts.append(values.column.texts[int(np.bincount(held).argmax())])
            else:
                text = state if edges is None else number_text(edges[max(code - 1, 0)])
                comma = is_number(text) and any(c.decimal == "," for c in self.sheet.columns)
                texts.append(text.replace(".", ",") if comma else text)
        return texts


def read_table(
    path: PathLike, relations: Relations | SavedRelations | None = None, **options: Any
) -> Table:
    """Read CSV, TSV, xlsx, npy or mat: a row for each observation, a column for each node.

    Given `relations`, the result has their nodes, states and bins. See `TableOptions`.
    """
    return finish(iter_table(path, relations, TableOptions(**options)))


def iter_table(
    path: PathLike, relations: Relations | SavedRelations | None, options: TableOptions
) -> Job[Table]:
    """`read_table`, as a job."""
    sheet = yield from stage(iter_sheet(path, options), 0, 0.7)
    yield Progress(1, 1, (yield from stage(iter_coded(sheet, options, relations), 0.7, 1)))


def table_of(data: TypicalData, source: str = "") -> Table:
    """Typical data as a table of its own nodes and states."""
    sheet, nodes = sheet_of(data, source), range(len(data.nodes))
    options = TableOptions(keep=data.nodes, states=data.states, match_case=True)
    values = [values_of(sheet, node, options, set(data.states)) for node in nodes]
    return Table(sheet, options, data, nodes, [Role("keep")] * len(nodes), values)


def iter_coded(
    sheet: Sheet, options: TableOptions, relations: Relations | SavedRelations | None = None
) -> Job[Table]:
    """Choose a sheet's nodes and states, or take those of some relations."""
    saved = SavedRelations(relations) if isinstance(relations, Relations) else relations
    if saved and saved.match_case:
        options = options.but(match_case=True)
    known = options.states + tuple(saved.relations.states if saved else ())
    states, values = {identity(state, options.match_case) for state in known}, []
    try:
        for index in range(len(sheet.columns)):
            values.append(values_of(sheet, index, options, states))
            yield Progress(index, 2 * len(sheet.columns))
        yield from _iter_coded(sheet, values, options, saved)
    except InputError as error:
        raise InputError(f"{sheet.source}: {error}") from None


def _iter_coded(
    sheet: Sheet, values: list[Values], options: TableOptions, saved: SavedRelations | None
) -> Job[Table]:
    roles, notes = find_roles(sheet, values, options), list(sheet.notes)
    if saved:
        columns, roles = match_columns(sheet, values, roles, options, saved)
        nodes, states = saved.relations.nodes, saved.relations.states
        spelt = match_states(states, options)
    else:
        columns = [index for index, role in enumerate(roles) if role.use != "drop"]
        _require_nodes(sheet, columns, roles)
        nodes = [sheet.names[index] for index in columns]
        kept = {index: values[index] for index in columns if roles[index].use == "keep"}
        states = spelt = options.states or _find_states(sheet, kept, options, notes)
    code_of = _codes_by_identity(spelt, options)
    codes, edges = np.empty((len(nodes), len(sheet)), np.int16), {}
    for node, (name, index) in enumerate(zip(nodes, columns, strict=True)):
        require_one_reading(sheet, index, options)
        if roles[index].use == "keep":
            by_text = _state_codes(sheet, index, values[index], code_of, spelt)
        else:
            _require_bins(sheet, index, values[index], options, states)
            given = saved.edges.get(name) if saved else None
            edges[name] = given or _equal_bins(values[index], len(states)).tolist()
            by_text = np.searchsorted(edges[name], values[index].numbers, side="right")
            by_text[values[index].uses == 0] = MISSING
        codes[node] = by_text[values[index].column.which]
        yield Progress(len(nodes) + node, 2 * len(nodes))
    groups = None
    group = sheet.find(PHOTOGRAPH) if options.group is None else sheet.index(options.group)
    if group is not None and group not in columns:
        grouping = sheet.columns[group]
        groups = np.unique(grouping.texts, return_inverse=True)[1][grouping.which]
    data = TypicalData(codes.T, nodes, states, groups)
    notes += _role_notes(sheet, roles, states)
    yield Progress(1, 1, Table(sheet, options, data, columns, roles, values, edges, notes))


def _require_nodes(sheet: Sheet, columns: Sequence[int], roles: Sequence[Role]) -> None:
    if len(columns) > MAX_NODES:
        raise InputError(f"has {len(columns)} nodes, and the limit is {MAX_NODES}")
    if not columns:
        why = f"{sheet.column_place(0)} is {roles[0].reason or 'dropped'}"
        raise InputError(f"no column is left to be a node: {why}")


def _find_states(
    sheet: Sheet, kept: Mapping[int, Values], options: TableOptions, notes: list[str]
) -> Sequence[str]:
    if not kept:
        return [f"bin {number + 1}" for number in range(options.bins or USUAL_BINS)]
    ways: dict[str, Counter[str]] = {}
    for index, values in kept.items():
        for (state, text), uses in values.spellings().items():
            ways.setdefault(state, Counter())[text] += uses
        if len(ways) > MAX_STATES:
            raise InputError(
                f"{sheet.column_place(index)} takes the table past the limit of "
                f"{MAX_STATES} states; bin it or drop it"
            )
    if not ways:
        raise InputError("every cell of its nodes is empty")
    _check_rare_words(sheet, kept, {state: ways[state].total() for state in ways}, notes)
    names = []
    for state, texts in ways.items():
        commonest = min(texts, key=lambda text: (-texts[text], text.swapcase()))
        names.append(state if is_number(state) else commonest)
        if len(texts) > 1 and not is_number(state):
            notes.append(f"Read as one state: {listed(sorted(texts))}.")
    return natural_order(names)


def _check_rare_words(
    sheet: Sheet, kept: Mapping[int, Values], uses: Mapping[str, int], notes: list[str]
) -> None:
    """A word that stands alone is probably a slip; among numbers, surely."""
    cells = sum(uses.values())
    numbers = sum(count for state, count in uses.items() if is_number(state))
    for index, values in kept.items():
        for text, word in values.words.items():
            if uses[word] == 1 and numbers > 0.8 * cells:
                cause = "is a word among numbers; mend it, or name it as missing or as a state"
                raise sheet.fault(index, text, cause)
            if uses[word] == 1 and cells > 10 * len(uses):
                state = quoted(values.column.texts[text])
                notes.append(f"The state {state} occurs only at {sheet.first_place(index, text)}.")


def _codes_by_identity(states: Sequence[str], options: TableOptions) -> dict[str, int]:
    code_of: dict[str, int] = {}
    for code, state in enumerate(states):
        first = code_of.setdefault(identity(state, options.match_case), code)
        if first != code:
            raise InputError(f"the states {listed([states[first], state])} are one and the same")
    return code_of


def _state_codes(
    sheet: Sheet, index: int, values: Values, code_of: Mapping[str, int], states: Sequence[str]
) -> Array:
    by_text = np.full(len(values.uses), MISSING, np.int16)
    for text, state in values.states.items():
        if state not in code_of:
            advice = "; bin this column or drop it" if values.is_continuous else ""
            raise sheet.fault(index, text, f"is not one of the states {listed(states)}{advice}")
        by_text[text] = code_of[state]
    return by_text


def _require_bins(
    sheet: Sheet, index: int, values: Values, options: TableOptions, states: Sequence[str]
) -> None:
    for text in (*values.words, *np.flatnonzero(np.isinf(values.numbers)).tolist()):
        raise sheet.fault(index, text, "is not a number; mend it, or name it as missing")
    if options.bins not in (None, len(states)) or len(states) < 2:
        raise InputError(
            f"{sheet.column_place(index)} needs a bin for each state that the nodes share "
            f"({listed(states)}); bin every column, or leave the number of bins unset"
        )


def _equal_bins(values: Values, bins: int) -> Floats:
    """Edges that share the rows out as evenly as ties allow, with no bin empty if it can be so."""
    distinct = values.distinct_numbers
    if len(distinct) < 2:
        return np.full(bins - 1, distinct[0] if len(distinct) else 0.0)
    held = values.uses > 0
    counts = np.bincount(np.searchsorted(distinct, values.numbers[held]), values.uses[held])
    below, cuts = np.cumsum(counts)[:-1], [-1]
    for step in range(1, bins):
        nearest = int(np.abs(below - values.filled * step / bins).argmin())
        if len(distinct) >= bins:
            nearest = min(max(nearest, cuts[-1] + 1), len(below) - bins + step)
        cuts.append(nearest)
    return np.asarray(distinct[np.array(cuts[1:]) + 1])


def _role_notes(sheet: Sheet, roles: Sequence[Role], states: Sequence[str]) -> list[str]:
    named: dict[Role, list[str]] = {}
    for name, role in zip(sheet.names, roles, strict=True):
        if role.reason:
            named.setdefault(role, []).append(name)
    return [
        f"Cut into {len(states)} bins, as {role.reason}: {listed(names, 4)}."
        if role.use == "bin"
        else f"Not a node ({role.reason}): {listed(names, 4)}."
        for role, names in named.items()
    ]
