"""A study: a table with its relations and its hidden cells, as a lab file keeps them."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from ...arrays import Array
from ...errors import InputError
from ...float_entropy.relation import Relations
from ...float_entropy.sampling import Sampling
from ...float_entropy.typical import TypicalData
from ...jobs import Job, Progress, finish, stage
from ..photos import Photographs
from ..relation_files import SavedRelations, relations_data, relations_from_data
from ..tables.options import TableOptions
from ..tables.roles import find_roles
from ..tables.sheet import Column, Sheet
from ..tables.table import Table, iter_coded, table_of
from ..tables.values import decimal_mark, values_of
from .saved_lab import Snapshot

STUDY_PART = "relations"  # Its name among a lab's parts.
MOST_TEST_ROWS = 1000  # In which cells can be hidden.
_SHEET_KEYS = "rows", "headed", "transposed", "separator", "empty_rows"


@dataclass(frozen=True, eq=False)
class Study:
    """`sampling` is given if the rows came from photographs, and `photographs` while those are at
    hand. `hidden` is a mask over the rows of `test_sample`."""

    title: str
    table: Table
    relations: Relations | None = None
    sampling: Sampling | None = None
    photographs: Photographs | None = None
    hidden: Array | None = None

    @classmethod
    def of_photographs(cls, title: str, found: Photographs) -> Self:
        return cls(title, table_of(found.data, title), None, found.sampling, found)

    @property
    def data(self) -> TypicalData:
        return self.table.data

    @property
    def grid(self) -> Array | None:
        """Where the nodes lie on a photograph, if they do."""
        places = self.sampling.positions() if self.sampling else None
        return places if places is not None and len(places) == len(self.data.nodes) else None

    @property
    def split(self) -> tuple[TypicalData, TypicalData]:
        """Training rows and test rows. A single row is both."""
        return _split(self.data)

    @property
    def test_sample(self) -> TypicalData:
        """Test rows, evenly spaced if there are many."""
        test = self.split[1]
        return test.take(slice(None, None, -(-len(test) // MOST_TEST_ROWS)))

    def iter_with(self, saved: SavedRelations) -> Job[Self]:
        """The study under relations from elsewhere, with its table read as they need."""
        table = yield from stage(
            iter_coded(self.table.sheet, self.table.options, saved.relations), 0, 1
        )
        table = replace(table, data=replace(table.data, groups=self.data.groups))
        yield Progress(1, 1, replace(self, table=table, relations=saved.relations, hidden=None))


@lru_cache(maxsize=1)  # Each edit makes a new study of the same rows.
def _split(data: TypicalData) -> tuple[TypicalData, TypicalData]:
    if data.groups is not None and np.ptp(data.groups) == 0:
        data = replace(data, groups=None)
    return data.split() if len(data) > 1 else (data, data)


def study_snapshot(study: Study, whole: bool = False) -> Snapshot:
    """Labs get shared, so only the nodes' columns are kept, and of the file only its name.

    With `whole`, as for a recovery copy, the columns that are not in use are kept too.
    """
    table, sheet = study.table, study.table.sheet
    used = range(len(sheet.columns)) if whole else sorted(table.columns)
    names = {
        use: [sheet.names[index] for index in used if table.roles[index].use == use]
        for use in ("keep", "bin")
    }
    columns = [_stored_column(sheet, index) for index in used]
    kept = {key: getattr(sheet, key) for key in _SHEET_KEYS}
    coding = table.data.coding if whole else replace(table.data.coding, dropped=())
    options = table.options
    if not whole:
        options = options.but(**names, drop=(), group=None)
    decimal = decimal_mark(sheet, used[0], table.options)
    return {
        "title": study.title,
        "sheet": kept | {"source": Path(sheet.source).name, "columns": columns, "decimal": decimal},
        "options": dict(options),
        "groups": table.data.groups,
        "relations": study.relations and relations_data(replace(study.relations, coding=coding)),
        "sampling": study.sampling and dict(study.sampling),
        "hidden": study.hidden,
    }


def _stored_column(sheet: Sheet, index: int) -> Snapshot:
    column = sheet.columns[index]
    name = column.label if sheet.headed else sheet.names[index]
    stored: Snapshot = {"label": name, "place": column.place}
    if not np.isnan(column.numbers).all():
        stored["numbers"] = column.numbers
    if any(column.texts) or "numbers" not in stored:
        # Not the texts of rows that were skipped.
        held, which = np.unique(column.which, return_inverse=True)
        stored |= {"texts": [column.texts[text] for text in held], "which": which.astype(np.int32)}
    return stored


def _column_from(stored: Snapshot) -> Column:
    if "numbers" not in stored:
        return Column.of_texts(**stored)
    return Column(**stored) if "texts" in stored else Column.of_numbers(**stored)


def study_from(snapshot: Snapshot) -> Study:
    stored = dict(snapshot["sheet"])
    stored["columns"] = list(map(_column_from, stored["columns"]))
    is_format_1 = stored.pop("byte_order_mark", None) is not None
    sheet, options = Sheet(**stored), TableOptions(**snapshot["options"] | {"as_is": True})
    relations = (
        relations_from_data(snapshot["relations"]).relations if snapshot["relations"] else None
    )
    if is_format_1 and not relations:
        options = _with_format_1_roles(sheet, options)
    table = finish(iter_coded(sheet, options, relations))
    table = replace(table, data=replace(table.data, groups=snapshot["groups"]))
    sampling, hidden = snapshot["sampling"] and Sampling(**snapshot["sampling"]), snapshot["hidden"]
    study = Study(str(snapshot["title"]), table, relations, sampling, None, hidden)
    if hidden is not None and (hidden.shape, hidden.dtype) != (study.test_sample.codes.shape, bool):
        raise InputError("the hidden cells do not fit the table")
    return study


def _with_format_1_roles(sheet: Sheet, options: TableOptions) -> TableOptions:
    """Format 1 leaves them unsaid, and took a column of few numbers as states unless most were
    measurements."""
    roles = find_roles(values_of(sheet, options), options)
    nodes = [each for each, role in roles.items() if role.use != "drop"]
    binned = [each for each in nodes if roles[each].use == "bin"]
    measured = [each for each in binned if each.is_continuous or not roles[each].reason]
    if 2 * len(measured) > len(nodes) or (options.bins and not options.bin):
        return options
    return options.but(keep=[each.name for each in nodes if each not in measured])


def holds_unused_columns(snapshot: Snapshot) -> bool:
    """Whether a stored study has columns that are not nodes, which saving it again leaves out."""
    return bool(snapshot) and bool(study_from(snapshot).table.dropped)
