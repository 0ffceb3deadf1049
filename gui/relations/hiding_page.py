"""Hiding cells of the test rows, and seeing how well each method completes them."""

from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from ...model.arrays import Array
from ...model.files.labs.studies import Study
from ...model.float_entropy.charts import contest_chart
from ...model.float_entropy.completion.completing import Completion, complete
from ...model.float_entropy.completion.contest import (
    SHORT_NAMES,
    Contest,
    contest,
    hide_at_random,
    with_hidden,
)
from ...model.float_entropy.typical import MISSING
from ...model.plots.charts import palette_colour
from ..analysis import ProgressLine
from ..widgets.cells import CellTable
from ..widgets.chart_view import ChartView
from ..widgets.controls import button, spin
from ..widgets.labels import label
from ..widgets.layouts import column, grow, row
from .document import StudyDocument
from .page import Page

_RIGHT, _WRONG = palette_colour(4), palette_colour(5)
_KEY = "A hidden cell is blue if completed rightly, and else orange, with the truth after it."


class HidingPage(Page):
    name, title = "hiding", "Hide and complete"

    def __init__(self, document: StudyDocument) -> None:
        super().__init__(document, document.changed, document.hiding_changed)
        self.contest: Contest | None = None
        self._seeds = count(1)
        self.count = spin("Cells to hide", "In each test row", 1, 256, 4, suffix=" a row")
        tip = "Hide so many cells of each row"
        self.hide_some = button("Hide at random", tip, self._hide, "primary")
        show_all = button("Show all", "Hide no cell", lambda: self._set_hidden(None))
        self.rows = CellTable("Test rows", "Click a cell, or press Enter, to hide it or show it")
        self.rows.setSelectionMode(CellTable.SelectionMode.NoSelection)  # It would hide the tint.
        self.rows.picked.connect(self._toggle)
        tip = "Hidden cells completed rightly, with 95% intervals over the rows"
        self.chart, self.scores = ChartView("Completion", tip, document.made_with), label(wrap=True)
        self.chart.setFixedWidth(330)
        self._completing = self.analysis(self._show_rows, quiet=True)
        self._scoring = self.analysis(self._show_scores, partial(self.chart.show_chart, None))
        header = row(self.hide_some, self.count, show_all, grow(label(_KEY, "quiet", wrap=True)))
        body = row(grow(self.rows), column(grow(self.chart), self.scores), spacing=10)
        progress = ProgressLine("Completing", self._scoring)
        self.setLayout(column(header, progress, grow(body), margin=8))
        document.table_changed.connect(self.rows.clear)

    def forget(self) -> None:
        self.contest = None
        self.scores.clear()
        self.chart.show_chart(None)

    def refresh(self, study: Study) -> None:
        relations, rows, hidden = study.relations, study.test_sample, study.hidden
        self.count.setMaximum(len(rows.nodes))
        self._show_rows(None)
        if relations is None or hidden is None or not hidden.any():
            words = "Hide some cells to score the methods." if relations else "No relations yet"
            self.chart.show_chart(None, words)
            return
        self.chart.show_chart(None, "Training the rivals…")
        completing = partial(complete.job, relations, threads=1)
        self._completing.start(lambda: completing(with_hidden(rows, hidden)))
        self._scoring.start(lambda: contest.job(relations, study.split[0], rows, hidden))

    def _hide(self) -> None:
        if study := self.document.study:
            hidden = hide_at_random(study.test_sample, self.count.value(), next(self._seeds))
            self._set_hidden(hidden)

    def _toggle(self, row: int, node: int) -> None:
        if study := self.document.study:
            gaps = study.test_sample.gaps
            hidden = np.zeros_like(gaps) if study.hidden is None else study.hidden.copy()
            hidden[row, node] = not (hidden[row, node] or gaps[row, node])
            self._set_hidden(hidden)

    def _set_hidden(self, hidden: Array | None) -> None:
        if study := self.document.study:
            self.document.edit("Hide cells", replace(study, hidden=hidden))

    def _show_rows(self, completion: Completion | None) -> None:
        assert self.document.study
        rows, hidden = self.document.study.test_sample, self.document.study.hidden

        def cell(row: int, node: int) -> tuple[str, str]:
            if (code := rows.codes[row, node]) == MISSING:
                return "", "gray"
            if hidden is None or not hidden[row, node]:
                return rows.states[code], ""
            if completion is None:
                return "?", "gray"
            filled = completion.data.codes[row, node]
            text = rows.states[filled] + "*" * bool(completion.ambiguous[row, node])
            if filled == code:
                return f"{text} ✓", _RIGHT
            return f"{text} ({rows.states[code]})", _WRONG

        state = max(rows.states, key=len)
        self.rows.show_cells(len(rows), rows.nodes, cell, f"{state}* ({state})")

    def _show_scores(self, contest: Contest) -> None:
        self.contest = contest
        self.chart.show_chart(contest_chart(contest))
        lines = [
            f"{method} ({SHORT_NAMES[method]}): "
            f"{contest.mean(method):.2f} ± {contest.standard_error(method):.2f}"
            for method in contest.correct
        ]
        ending = f"± is a standard error. {contest.completion} A tied cell has a *."
        self.scores.setText("\n".join([*lines, "", ending]))
