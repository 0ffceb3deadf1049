"""The EFE panel: the relations among a grid of probes, fitted live."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QPainter, QPen

from ....model.files.exports.provenance import Record
from ....model.files.labs.lab_file import Snapshot
from ....model.float_entropy import charts as drawings
from ....model.float_entropy.sampling import grid_positions
from ....model.float_entropy.score.histogram import Histogram, histogram
from ....model.jobs import Progress, rough_first
from ....model.network.drawing import Point
from ....model.network.network import Network
from ....model.network.runs.recording import Frame
from ....model.network.setup import Setup
from ....model.plots.charts import Chart
from ....model.probes import RUNS, Probed, Probes, probe
from ...analysis import BACKGROUND_THREADS, Analysis, MakeJob
from ...widgets.chart_view import ChartView
from ...widgets.controls import (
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
from ..measures.binding import UnitySection
from ..measures.efe_card import EfeCard, fe_chart, strongest_pairs
from ..timeline import FE, Timeline
from .panel import Panel

_READINGS = {"memory": "Best memory", "bit": "Output bit"}
_HISTOGRAM_SAMPLES = 400
_FIRST_RUNS = 256


class _Move(Tool):
    hint = "Click or drag to move the probes; scroll to space them. Esc takes the brush again."

    def __init__(self, panel: "EfePanel") -> None:
        self._panel = panel

    def press(self, layer: Layer, point: Point) -> None:
        x, y = (
            min(max(at / side, 0), 1) for at, side in zip(point, layer.shape[::-1], strict=True)
        )
        self._panel.change(x=x, y=y)

    drag = press

    def wheel(self, layer: Layer, notches: int) -> bool:
        self._panel.spacing.stepBy(notches)
        return True


class EfePanel(Panel):
    name, title = "efe", "EFE"
    settings_changed = Signal()

    def __init__(self, lab: Lab, layers: Layers, timeline: Timeline) -> None:
        super().__init__(lab, layers)
        self.card, self._timeline = EfeCard(), timeline
        self.probes = usual = Probes()
        self.probed: Probed | None = None
        self._lines: list[tuple[int, int]] = []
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
        self.unity = UnitySection(lab, lambda: self.probes)
        self.graph = self._chart("R", "The strongest relations between the probes")
        self.states = self._chart("U", "How related each pair of states is")
        self.histogram = self._chart("efe-histogram", "Held-out efe under random relations")

        self._fitting, self._sampling, self._scoring = (Analysis(self, True) for _ in range(3))
        self._fitting.progress.connect(self._sharpen)
        self._fitting.finished.connect(self._show)
        self._fitting.failed.connect(self._refused)
        self._sampling.finished.connect(self._show_histogram)
        self._scoring.finished.connect(self._show_fe)
        self.card.progress.follow(self._fitting)
        self.setLayout(
            column(
                row(self.grid, self.spacing, self.move_probes, spacing=4),
                row(self.reading, self.send, spacing=4),
                self.held_out,
                self.remarks,
                self.unity,
                row(self.graph, self.states),
                self.histogram,
                spacing=6,
                margin=10,
            )
        )
        changes = [lab.described, lab.drawn, self.settings_changed]
        lab.watch(self.card, changes, self._fit, self._forget, delay_ms=250)
        self._detail_watch = lab.watch(self, [], self._show_details)
        self._run_watch = lab.watch(timeline, [lab.moved], self._score_run, delay_ms=150)
        layers.decorate(self, self._paint)
        self._forget()

    def change(self, **settings: Any) -> None:
        self.probes = self.probes.but(**settings)
        self.settings_changed.emit()
        self.edited.emit()

    def snapshot(self) -> Snapshot:
        return dict(self.probes)

    def restore(self, snapshot: Snapshot) -> None:
        self.probes = Probes(**snapshot)
        show_value(self.grid, self.probes.grid)
        show_value(self.spacing, self.probes.spacing)
        self.reading.setCurrentIndex(list(_READINGS).index(self.probes.reading))
        self.settings_changed.emit()

    def _chart(self, name: str, tip: str) -> ChartView:
        made = ChartView(name, tip, self._made_with)
        made.setMinimumHeight(125)
        return made

    def _made_with(self, include_sources: bool) -> Record:
        return self.lab.made_with(include_sources, probes=dict(self.probes))

    def _forget(self) -> None:
        for analysis in (self._fitting, self._sampling, self._scoring):
            analysis.cancel()
        if self.probed:
            self._timeline.show_chart(FE, None)
        self.probed, self._lines = None, []
        for chart in (self.graph, self.states, self.histogram):
            if chart.chart:
                chart.show_chart(None)
        self.held_out.show_value(None)
        self.unity.forget()
        self.remarks.setText("Sampling…")
        self.send.setEnabled(False)
        self.card.outdate()
        self.card.graph.setEnabled(False)

    def _fit(self, view: View) -> None:
        self._fitting.start(self.probing(view.network, self.lab.setup))

    def probing(self, network: Network, setup: Setup) -> MakeJob:
        """A fit with the panel's settings."""
        given: dict[str, Any] = {
            "threads": BACKGROUND_THREADS,
            "control": setup.control,
            "cue": setup.drawing,
        }
        probing = partial(probe.job, network, self.probes, **given)
        return lambda: rough_first(probing(runs=_FIRST_RUNS, on_efe=False), probing(runs=RUNS))

    def _refused(self, error: str) -> None:
        self.remarks.setText(error[:1].upper() + error[1:] + ".")
        self.card.show_measure("No efe", "", self.remarks.text())
        self.card.graph.show_probed(None, self.probes.grid)
        self.card.go_local.show()

    def _sharpen(self, progress: Progress[Probed]) -> None:
        if progress.result and progress.result is not self.probed:
            self._show(progress.result)

    def _show(self, probed: Probed) -> None:
        self.probed, self._lines = probed, strongest_pairs(probed, self.probes.grid)
        self.card.show_probed(probed, self.probes.grid)
        self._detail_watch.outdate()
        self._run_watch.outdate()

    def _show_details(self, _view: View) -> None:
        if (probed := self.probed) is None:
            return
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
        self.remarks.setText(text)
        self.states.show_chart(Chart("U", drawings.state_map(probed.relations).marks))
        self.send.setEnabled(True)
        self.layers.changed.emit()
        samples = _HISTOGRAM_SAMPLES if probed.held_out.counted else _HISTOGRAM_SAMPLES // 8
        self._sampling.start(lambda: histogram.job(probed.test, samples, threads=1))

    def _show_histogram(self, found: Histogram) -> None:
        if probed := self.probed:
            marked = {"fit": probed.held_out.efe, "shuffled": probed.shuffled.efe}
            self.histogram.show_chart(drawings.histogram_chart(found, marked))

    def _score_run(self, view: View) -> None:
        if probed := self.probed:
            given = view.network, probed.relations, view.overview
            self._scoring.queue(partial(self.probes.iter_fe, *given))

    def _show_fe(self, bits: dict[Frame, float]) -> None:
        self._timeline.show_chart(FE, fe_chart(bits))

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
