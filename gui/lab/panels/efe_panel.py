"""The EFE panel: the relations among a grid of probes, fitted live."""

from functools import partial
from typing import Any

from PySide6.QtGui import QColor, QPainter, QPen

from ....model.files.exports.provenance import Record
from ....model.files.labs.lab_file import Snapshot
from ....model.float_entropy import charts as drawings
from ....model.float_entropy.sampling import grid_positions
from ....model.float_entropy.score.histogram import Histogram, histogram
from ....model.jobs import Job, Progress, stage
from ....model.network.drawing import Point
from ....model.plots.charts import Chart, Line
from ....model.probes import Probed, Probes, probe
from ...analysis import BACKGROUND_THREADS, Analysis
from ...widgets.chart_view import ChartView
from ...widgets.controls import (
    ProgressLine,
    Reading,
    button,
    choice,
    column,
    label,
    row,
    show_value,
    spin,
)
from ...widgets.theme import MARK, WIRE
from ..canvas.layer import Layer
from ..canvas.layers import Layers
from ..canvas.tool import Tool
from ..document.lab import Lab
from ..document.simulation import View
from .panel import Panel, Watch

_READINGS = {"memory": "Best memory", "bit": "Output bit"}
_HISTOGRAM_SAMPLES = 400


class _Move(Tool):
    hint = "Click or drag to move the probes; scroll to space them. Take a brush to draw again."

    def __init__(self, panel: "EfePanel") -> None:
        self._panel = panel

    def press(self, layer: Layer, point: Point) -> None:
        x, y = (
            min(max(at / side, 0), 1) for at, side in zip(point, layer.shape[::-1], strict=True)
        )
        self._panel.change(x=x, y=y)

    drag = press

    def wheel(self, layer: Layer, notches: int) -> None:
        self._panel.spacing.stepBy(notches)


class EfePanel(Panel):
    name, title = "efe", "EFE"

    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__(lab, layers)
        self.probes = usual = Probes()
        self.probed: Probed | None = None
        self._lines: drawings.Edges = []  # The most related pairs: as many as are neighbours.
        tip = "Probes along a side of the grid"
        self.grid = spin("Grid", tip, 2, 10, usual.grid, lambda n: self.change(grid=n), " a side")
        tip = "Neurons between probes. Keep their patches from overlapping."
        self.spacing = spin(
            "Spacing", tip, 1, 999, usual.spacing, lambda n: self.change(spacing=n), " apart"
        )
        tip = "A probe's state. With one memory or more than eight, it is always the output bit."
        self.reading = choice(
            "Reading", tip, _READINGS.values(), lambda k: self.change(reading=list(_READINGS)[k])
        )
        self.move_probes = layers.tool_button(_Move(self), "Move", "Drag the probes on a layer")
        self.send = button("To Relations", "Study these samples in Relations", self._send)
        self.held_out = Reading("Held-out efe", "Of samples that the fit did not see")
        self.remarks = label(role="quiet", wrap=True)
        tip = "Give each neuron a 5×5 patch, in place of its random wires"
        self.go_local = button(
            "Try local wiring", tip, partial(lab.describe, "Change the wiring", wiring="local:5")
        )
        self.graph = self._chart("R", "The strongest relations between the probes")
        self.states = self._chart("U", "How related each pair of states is")
        self.histogram = self._chart("efe-histogram", "Held-out efe under random relations")
        self.fe = self._chart("fe of the run", "Under the fitted relations")

        self._fitting, self._sampling, self._scoring = (Analysis(self, True) for _ in range(3))
        self._fitting.finished.connect(self._show)
        self._fitting.failed.connect(self.remarks.setText)
        self._sampling.finished.connect(self._show_histogram)
        self._scoring.finished.connect(self.fe.show_chart)
        self.setLayout(
            column(
                row(self.grid, self.spacing, self.move_probes, spacing=4),
                row(self.reading, self.send, spacing=4),
                ProgressLine("Sampling").follow(self._fitting),
                self.held_out,
                self.remarks,
                self.go_local,
                row(self.graph, self.states),
                self.histogram,
                self.fe,
                spacing=4,
                margin=8,
            )
        )
        self._watch = Watch(self, lab, [lab.described, lab.controlled], self._fit, self._forget, 80)
        self._run_watch = Watch(self, lab, [lab.moved], self._score_run, delay_ms=310)
        layers.decorate(self, self._paint)
        self._forget()

    def change(self, **settings: Any) -> None:
        self.probes = self.probes.but(**settings)
        self._watch.outdate()
        self.edited.emit()

    def snapshot(self) -> Snapshot:
        return dict(self.probes)

    def restore(self, snapshot: Snapshot) -> None:
        self.probes = Probes(**snapshot)
        show_value(self.grid, self.probes.grid)
        show_value(self.spacing, self.probes.spacing)
        self.reading.setCurrentIndex(list(_READINGS).index(self.probes.reading))
        self._watch.outdate()

    def _chart(self, name: str, tip: str) -> ChartView:
        made = ChartView(name, tip, self._made_with)
        made.setMinimumHeight(125)
        return made

    def _made_with(self, include_sources: bool) -> Record:
        return self.lab.made_with(include_sources, probes=dict(self.probes))

    def _forget(self) -> None:
        for analysis in (self._fitting, self._sampling, self._scoring):
            analysis.cancel()
        self.probed, self._lines = None, []
        for chart in (self.graph, self.states, self.histogram, self.fe):
            chart.show_chart(None)
        self.held_out.show_value(None)
        self.remarks.setText("Sampling…")
        self.go_local.hide()
        self.send.setEnabled(False)
        self.layers.changed.emit()

    def _fit(self, view: View) -> None:
        probes, control = self.probes, self.lab.setup.control
        self._fitting.start(
            lambda: probe.job(view.network, probes, threads=BACKGROUND_THREADS, control=control)
        )

    def _show(self, probed: Probed) -> None:
        self.probed = probed
        self.held_out.show_value(probed.held_out)
        text = f"Shuffled control: {probed.shuffled}. "
        text += f"{probed.distinct:,} different states in {len(probed.data):,} runs"
        if probed.hardly_varies:
            text += ": almost nothing varies, so efe is low and R has no geometry to find."
            self.graph.show_chart(None, "No structure")
        else:
            text += f". Neighbour AUC {probed.neighbour_auc:.2f} (1 is the grid, 0.5 is chance)."
            marks = drawings.node_graph(probed.relations, grid_positions(self.probes.grid)).marks
            self.graph.show_chart(Chart("R", marks))
            pairs, _ = drawings.strongest(probed.relations.node_weights)
            self._lines = pairs[: 2 * self.probes.grid * (self.probes.grid - 1)]
        self.remarks.setText(text)
        self.go_local.setVisible(
            probed.hardly_varies and not self.lab.setup.description.wiring.patch
        )
        self.states.show_chart(Chart("U", drawings.state_map(probed.relations).marks))
        self.send.setEnabled(True)
        self.layers.changed.emit()
        samples = _HISTOGRAM_SAMPLES if probed.held_out.counted else _HISTOGRAM_SAMPLES // 8
        self._sampling.start(lambda: histogram.job(probed.test, samples, threads=1))
        self._run_watch.outdate()

    def _show_histogram(self, found: Histogram) -> None:
        if probed := self.probed:
            marked = {"fit": probed.held_out.efe, "shuffled": probed.shuffled.efe}
            self.histogram.show_chart(drawings.histogram_chart(found, marked))

    def _score_run(self, view: View) -> None:
        probed, probes = self.probed, self.probes

        def chart() -> Job[Chart]:
            assert probed
            states = (frame.state for frame in view.overview)
            fe = yield from stage(probes.iter_fe(view.network, probed.relations, states), 0, 1)
            line = Line("fe", [frame.step for frame in view.overview], fe, points=len(fe) == 1)
            title = "fe of the run"
            yield Progress(1, 1, Chart(title, [line], "step", "bits", y_range=(0, max(1, *fe))))

        if probed:
            self._scoring.queue(chart)

    def _send(self) -> None:
        if self.probed:
            self.lab.data_sent.emit(self.probed.data)

    def _paint(self, painter: QPainter, layer: Layer) -> None:
        if not layer.is_dynamic or min(layer.shape) < self.probes.grid:
            return
        neurons = self.probes.neurons(layer.shape)
        for colour, width in (("black", 3), (WIRE, 1.5)):
            painter.setPen(QPen(QColor(colour), width))
            for a, b in self._lines:
                painter.drawLine(layer.centre_of(neurons[a]), layer.centre_of(neurons[b]))
        painter.setPen(QPen(QColor("white"), 1))
        painter.setBrush(QColor(MARK))
        for neuron in neurons:
            painter.drawEllipse(layer.centre_of(neuron), 3, 3)
