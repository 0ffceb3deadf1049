"""A study: a table with its relations and its hidden cells, as a lab file keeps them."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..jobs import Job, Progress, finish, stage
from ..relations.relation import Relations
from ..relations.sampling import Sampling
from ..relations.typical import TypicalData
from .photos import Photographs
from .relation_files import SavedRelations, relations_data, relations_from_data
from .tables.options import TableOptions
from .tables.sheet import Column, Sheet
from .tables.table import Table, iter_coded, table_of

Snapshot = dict[str, Any]

MOST_TEST_ROWS = 1000  # In which cells can be hidden.


@dataclass(frozen=True, eq=False)
class Study:
    """`sampling` is given if the rows came from photographs, and `photographs` while those are at
    hand. `hidden` is a mask over the rows of `quiz`."""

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

    @cached_property
    def split(self) -> tuple[TypicalData, TypicalData]:
        """Training rows and test rows. A single row is both."""
        data = self.data
        if data.groups is not None and np.ptp(data.groups) == 0:
            data = replace(data, groups=None)
        return data.split() if len(data) > 1 else (data, data)

    @property
    def quiz(self) -> TypicalData:
        """Test rows, evenly spaced if there are many."""
        test = self.split[1]
        return test.take(slice(None, None, -(-len(test) // MOST_TEST_ROWS)))

    def iter_with(self, saved: SavedRelations) -> Job[Self]:
        """The study under relations from elsewhere, with its table read as they need."""
        table = yield from stage(iter_coded(self.table.sheet, self.table.options, saved), 0, 1)
        table = replace(table, data=replace(table.data, groups=self.data.groups))
        yield Progress(1, 1, replace(self, table=table, relations=saved.relations, hidden=None))


def study_snapshot(study: Study, whole: bool = False) -> Snapshot:
    """Only the name of the table's file is kept: its folder may be private.

    With `whole`, as for a recovery copy, the columns that are not in use are kept too.
    """
    table, sheet = study.table, study.table.sheet
    columns = [
        {"label": each.label, "place": each.place, "texts": list(each.texts), "which": each.which}
        for each in sheet.columns
    ]
    kept = {key: getattr(sheet, key) for key in _SHEET_KEYS}
    return {
        "title": study.title,
        "sheet": kept | {"source": Path(sheet.source).name, "columns": columns},
        "options": dict(table.options),
        "groups": table.data.groups,
        "relations": study.relations and relations_data(table.saved(study.relations)),
        "sampling": study.sampling and dict(study.sampling),
        "hidden": study.hidden,
    }


_SHEET_KEYS = "rows", "headed", "transposed", "separator", "byte_order_mark", "notes"


def study_from(snapshot: Snapshot) -> Study:
    stored = snapshot["sheet"]
    sheet = Sheet(**stored | {"columns": [Column(**column) for column in stored["columns"]]})
    saved = relations_from_data(snapshot["relations"]) if snapshot["relations"] else None
    table = finish(iter_coded(sheet, TableOptions(**snapshot["options"]), saved))
    table = replace(table, data=replace(table.data, groups=snapshot["groups"]))
    sampling, hidden = snapshot["sampling"] and Sampling(**snapshot["sampling"]), snapshot["hidden"]
    study = Study(
        str(snapshot["title"]), table, saved.relations if saved else None, sampling, None, hidden
    )
    if hidden is not None and (hidden.shape, hidden.dtype) != (study.quiz.codes.shape, bool):
        raise InputError("the hidden cells do not fit the table")
    return study


def holds_unused_columns(snapshot: Snapshot) -> bool:
    """Whether a stored study has columns that are not nodes, which saving it again leaves out."""
    return bool(snapshot) and bool(study_from(snapshot).table.dropped)
