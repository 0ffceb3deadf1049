"""Filling the table's own gaps, and exporting it."""

from functools import partial
from pathlib import Path

from ...model.files.labs.studies import Study
from ...model.files.tables.table import Table
from ...model.files.tables.writing import require_completed_path, write_completed
from ...model.float_entropy.completion.completing import Completion, complete
from ...model.float_entropy.relation import Relations
from ...model.jobs import Job, Progress, stage
from ...model.plots.charts import palette_colour
from ..analysis import BACKGROUND_THREADS, Analysis, ProgressLine
from ..widgets.cells import CellTable
from ..widgets.controls import button
from ..widgets.dialogs import save_path
from ..widgets.labels import label
from ..widgets.layouts import column, grow, row
from ..widgets.saving import write_in_background
from .document import StudyDocument
from .page import Page

_KINDS = "Workbook (*.xlsx);;CSV (*.csv);;TSV (*.tsv)"


class GapsPage(Page):
    name, title = "gaps", "Fill the gaps"

    def __init__(self, document: StudyDocument) -> None:
        super().__init__(document, document.changed)
        self.completion: Completion | None = None
        tip = "Save the table with its own labels, its gaps filled, and the filled cells marked"
        self.export = button("Export the completed table…", tip, self._export, "primary")
        self.summary = label(wrap=True)
        self.rows = CellTable("Completed table", "Filled cells are blue, and tied ones are amber")
        self._completing = self.analysis(self._show, self.summary.setText)
        self._writing = Analysis(self, self._show_written)
        header = row(self.export, grow(self.summary), spacing=10)
        lines = ProgressLine("Completing", self._completing), ProgressLine("Writing", self._writing)
        self.setLayout(column(header, *lines, grow(self.rows), margin=8))
        self.forget()

    def forget(self) -> None:
        self.completion = None
        self.export.setEnabled(False)
        self.summary.setText("No relations yet.")
        self.rows.clear()

    def refresh(self, study: Study) -> None:
        if not study.data.has_gaps:
            self.summary.setText("This table has no gaps. Open one with empty cells to fill them.")
        elif relations := study.relations:
            self.summary.setText("Completing…")
            self._completing.start(partial(_completed, study.table, relations))

    def _show(self, completed: tuple[Completion, list[list[str]]]) -> None:
        completion, fillings = completed
        assert self.document.study
        self.completion, table = completion, self.document.study.table
        node_of = {index: node for node, index in enumerate(table.columns)}

        def cell(row: int, index: int) -> tuple[str, str]:
            node, cells = node_of.get(index), table.sheet.columns[index]
            if node is None or not completion.filled[row, node]:
                return cells.text(row), ""
            tint = palette_colour(0 if completion.ambiguous[row, node] else 1)
            return fillings[node][completion.data.codes[row, node]], tint

        self.rows.show_cells(len(table.data), table.sheet.names, cell)
        text = f"{completion} Filled cells are blue, and tied ones are amber."
        if table.edges:
            text += (
                f" Only one of {len(table.data.states)} bins is chosen, and its median is written."
                " Hide and complete shows how often that is right."
            )
        self.summary.setText(text)
        self.export.setEnabled(True)

    def _export(self) -> None:
        study, completion, record = self.document.study, self.completion, self.document.made_with()
        assert study and completion
        name = f"{Path(study.table.sheet.source).stem} completed.xlsx"
        if path := save_path(self, "Export the completed table", name, _KINDS):
            write_in_background(
                self,
                self._writing,
                lambda force: require_completed_path(path, force, [study.table.sheet.source]),
                lambda force: write_completed.job(
                    path, study.table, completion, record, force=force
                ),
            )

    def _show_written(self, paths: list[Path]) -> None:
        names = " and ".join(path.name for path in paths)
        self.summary.setText(f"{self.completion or ''} Wrote {names}.")


def _completed(table: Table, relations: Relations) -> Job[tuple[Completion, list[list[str]]]]:
    """With the text for each state of each node, which takes a pass over the whole table."""
    found = yield from stage(complete.job(relations, table.data, threads=BACKGROUND_THREADS), 0, 1)
    yield Progress(1, 1, (found, table.fillings))
