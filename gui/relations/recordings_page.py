"""Geometry from recordings: the layout that each method finds, beside the true positions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QGridLayout

from ...model.files.exports.provenance import Record, made_with
from ...model.files.labs.recording_sets import RecordingSet
from ...model.files.labs.saved_lab import Snapshot
from ...model.float_entropy.geometry.charts import geometry_charts, geometry_rows
from ...model.float_entropy.geometry.comparison import Comparison
from ...model.float_entropy.geometry.recovery import Geometry
from ...model.jobs import Job
from ...model.plots.charts import Chart
from ...model.recordings import compare_geometry, geometry
from ..analysis import BACKGROUND_THREADS, Analysis, ProgressLine
from ..edits import Edit
from ..watch import Watch
from ..widgets.cells import CellTable
from ..widgets.chart_view import ChartView
from ..widgets.controls import button
from ..widgets.labels import label
from ..widgets.layouts import as_widget, column, grow, row, scrolling
from ..widgets.saving import FigureDialog
from ..workspace import SavedPart
from .recordings_sidebar import RecordingsSidebar

Found = Geometry | Comparison
_ACROSS = 3
_SHORT_NAMES = "EFE", "Corr.", "Diff.", "Part."


class RecordingsPage(SavedPart):
    """`requested` is what the user chose, and `loaded` the last choice that could be read."""

    name, title = "recordings", "Recordings"

    def __init__(self, undo_stack: QUndoStack) -> None:
        super().__init__()
        self._undo_stack = undo_stack
        self.requested = self.loaded = RecordingSet.example()
        self.found: Found | None = None
        self.sidebar = RecordingsSidebar()
        self.headline, self.verdict = label(role="strong", wrap=True), label(wrap=True)
        self.charts: list[ChartView] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(12)
        self._pictures = as_widget(self._grid)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.table = CellTable("Geometry", "Each method's scores, with their 95% intervals")
        self.table.hide()
        self.as_table = button("As a table", "Show the figures and their intervals", self._flip)
        self.as_table.setCheckable(True)
        self.export = button("Export all…", "Save these charts as one figure", self._export)
        self._watch = Watch(self, lambda: self.requested, (), self._read, self._forget)
        analysis = partial(Analysis, self, refused=self._refused, until=self._watch.outdated)
        self._reading, self.fitting = analysis(self._fit), analysis(self._show, sharpens=True)
        progress = ProgressLine("Geometry", self._reading, self.fitting)
        header = row(grow(self.headline), self.as_table, self.export)
        results = grow(self._pictures), grow(self.table)
        body = column(header, self.verdict, progress, *results, margin=12)
        self.setLayout(row(scrolling(self.sidebar, width=17), body, spacing=0))

        self.sidebar.chosen.connect(self._choose)
        self._forget()

    def snapshot(self) -> Snapshot:
        return self.loaded.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        self.loaded = RecordingSet.from_snapshot(snapshot)
        self._apply(self.loaded)

    def take(self, snapshot: Snapshot) -> None:
        """As `restore`, but Undo brings back what was open."""
        if snapshot or not self.requested.is_example:
            self._choose(RecordingSet.from_snapshot(snapshot))

    def _choose(self, requested: RecordingSet) -> None:
        old = self.requested
        self._undo_stack.push(Edit("Change the recordings", self._apply_edit, old, requested))

    def _apply_edit(self, requested: RecordingSet) -> None:
        self._apply(requested)
        self.edited.emit()

    def _apply(self, requested: RecordingSet) -> None:
        self.requested = requested
        if len(requested.recordings) == len(requested.sources):
            self.loaded = requested
        self._watch.outdate()

    def _forget(self) -> None:
        self.sidebar.show_set(self.requested)
        self._clear("Finding which nodes are near each other…", "")

    def _read(self, requested: RecordingSet) -> None:
        self._reading.run(requested.read)

    def _fit(self, read: RecordingSet) -> None:
        before, self.loaded = self.loaded, read
        if (before.recordings, before.positions) != (read.recordings, read.positions):
            self.edited.emit()
        self.sidebar.show_set(self.requested, read)
        every = read.recordings
        job: Callable[..., Job[Any]] = (
            partial(compare_geometry.job, every)
            if len(every) > 1
            else partial(geometry.job, *every.values())
        )
        self.fitting.start(lambda: job(read.positions, threads=BACKGROUND_THREADS))

    def _refused(self, error: str) -> None:
        self._clear("This cannot be used as it is", error)

    def _clear(self, headline: str, verdict: str) -> None:
        self.found = None
        self.headline.setText(headline)
        self.verdict.setText(verdict)
        self.export.setEnabled(False)
        self.table.clear()
        for view in self.charts:
            view.hide()

    def _show(self, found: Found) -> None:
        if self.fitting.busy and _stage_of(found) == _stage_of(self.found):
            return
        self.found = found
        self.export.setEnabled(True)
        self.table.show_rows(geometry_rows(found))
        first = _conditions(found)[0]
        guide = "Lines join true neighbours, so short lines mean a good layout."
        self.headline.setText(
            "Where the nodes lie, judged from their activity alone. "
            + guide * bool(first.positions)
        )
        between = "\n" if isinstance(found, Comparison) else " "
        self.verdict.setText(
            between.join(found.verdicts + ["Still sharpening…"] * self.fitting.busy)
        )
        for index, chart in _placed(found).items():  # One at a time, or the window would stall.
            QTimer.singleShot(15 * index, self, partial(self._show_chart, found, index, chart))

    def _show_chart(self, found: Found, index: int, chart: Chart) -> None:
        if found is not self.found:
            return
        while len(self.charts) <= index:
            view = ChartView("Geometry", "A node keeps its colour in every chart", self._made_with)
            self._grid.addWidget(view, *divmod(len(self.charts), _ACROSS))
            view.hide()
            self.charts.append(view)
        self.charts[index].setAccessibleName(chart.title)
        self.charts[index].show_chart(chart)
        self.charts[index].show()

    def _flip(self) -> None:
        self._pictures.setVisible(not self.as_table.isChecked())
        self.table.setVisible(self.as_table.isChecked())

    def _made_with(self, include_sources: bool) -> Record:
        names = list(self.loaded.sources) if include_sources else None
        return made_with(data=names, seed=1, window=self.loaded.window)

    def _export(self) -> None:
        if self.found:
            FigureDialog(self, geometry_charts(self.found), self._made_with).open()


def _conditions(found: Found) -> list[Geometry]:
    return [found] if isinstance(found, Geometry) else list(found.conditions.values())


def _placed(found: Found) -> dict[int, Chart]:
    """By place in the grid. Of one recording, the rivals have the second row to themselves."""
    charts = geometry_charts(found)
    if isinstance(found, Comparison):
        return dict(enumerate(charts))
    rivals = slice(-1 - len(found.baselines), -1)
    last = replace(charts[-1], x_names=_SHORT_NAMES) if found.scores else charts[-1]
    top = [*charts[: rivals.start], last]
    return dict(enumerate(top)) | dict(enumerate(charts[rivals], _ACROSS))


def _stage_of(found: Found | None) -> object:
    """A job repeats its result as it goes, and only a new one is worth drawing."""
    return found and (_conditions(found), len(getattr(found, "tails", ())))
