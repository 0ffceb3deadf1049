"""A sweep's results so far, as a plot whose points open in the Lab."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...model.files.exports.provenance import Record, made_with
from ...model.sweep.plots import Plot, mean_text, sweep_plot, views
from ...model.sweep.results import Results, Summary
from ..analysis import Analysis
from ..widgets.chart_view import ChartView
from ..widgets.controls import Choice, button, check
from ..widgets.labels import label, shrinkable
from ..widgets.layouts import column, grow, row
from ..widgets.saving import save_rows

_GAPS = "A point is missing where there was nothing to measure, as when no run settled."


class ResultsView(QWidget):
    chosen = Signal(object, int, str)  # A plan, one of its points, and its mean in words.

    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self.summary: Summary | None = None
        self.plot: Plot | None = None
        self.quantity = Choice("Plot", "The measure to plot", {}, self._draw, letters=22)
        tip = "Or a line for each value of the second setting"
        self.heat_map = check("Heat map", tip, self._draw)
        self.heat_map.setChecked(True)
        self.save = button("Save the rows…", "A row for each point and repeat, as CSV", self._save)
        tip = "Means over the repeats, with 95% intervals. A hollow point is a lower bound."
        self.chart = ChartView("Results", tip, self._made_with, pickable=True)
        self.chart.picked.connect(self._pick)
        self.gaps, self.folder = label(_GAPS, "quiet"), shrinkable(label(role="quiet"))
        how = label("Click a point to open its network in the Lab.", "quiet")
        header = row(self.quantity, self.heat_map, how, None, self.save)
        self.setLayout(column(header, grow(self.chart), self.gaps, self.folder, margin=8))
        self._reading = Analysis(self, self._show)
        self.show_results(None)

    def show_results(self, results: Results | None) -> None:
        """Call it again as the results grow."""
        if results is None or self.results is None or results.folder != self.results.folder:
            self._reading.cancel()
            self._show(None)
        self.results = results
        self.folder.setText(f"Kept in {results.folder}" if results else "")
        if results:
            self._reading.queue_call(results.summary)

    def _show(self, summary: Summary | None) -> None:
        self.summary, offered = summary, views(summary) if summary else {}
        if list(offered) != self.quantity.values:
            names = {key: " and ".join(q.name for q in each) for key, each in offered.items()}
            self.quantity.offer(names)
        self.quantity.setEnabled(summary is not None)
        self.save.setEnabled(bool(summary and summary.done))
        self.heat_map.setVisible(bool(summary and len(summary.plan.recipe.vary) > 1))
        self._draw()

    def _draw(self, _setting: object = None) -> None:
        old, self.plot = self.plot, None
        self.gaps.hide()
        if self.summary and self.summary.done:
            key = self.quantity.value
            if self.summary.done == self.summary.plan.recipe.trials:
                means = self.summary.means[views(self.summary)[key][0].key]
                self.gaps.setVisible(not means.count.all())
            heat_map = len(self.summary.plan.recipe.vary) > 1 and self.heat_map.isChecked()
            self.plot = sweep_plot(self.summary, key, heat_map)
        if not (old and self.plot and np.array_equal(old.points, self.plot.points)):
            self.chart.unpick()
        words = "Waiting for the first result…" if self.summary else "Press Run to sweep."
        self.chart.show_chart(self.plot.chart if self.plot else None, words)

    def _made_with(self, include_sources: bool) -> Record:
        assert self.summary
        sweep = self.summary.plan.record()
        if not include_sources:
            del sweep["settings"]["layers"]  # The memories, by name.
        return made_with(sweep=sweep, trials_done=self.summary.done)

    def _pick(self, x: float, y: float) -> None:
        if self.plot and self.summary:
            nearest = np.nanargmin(np.hypot(*(self.plot.positions - (x, y)).T))
            point = int(self.plot.points[nearest])
            quantity = views(self.summary)[self.quantity.value][0]
            self.chosen.emit(self.summary.plan, point, mean_text(self.summary, quantity, point))

    def _save(self) -> None:
        if results := self.results:
            save_rows(self, "Save the rows", "results", results.rows(), results.folder.glob("*"))
