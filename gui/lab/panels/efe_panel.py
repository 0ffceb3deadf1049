"""The EFE panel: the relations among a grid of probes, fitted live."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal

from ....model.files.exports.provenance import Record
from ....model.files.labs.saved_lab import Snapshot
from ....model.float_entropy import charts as drawings
from ....model.float_entropy.sampling import grid_positions
from ....model.float_entropy.score.histogram import Histogram, histogram
from ....model.jobs import rough_first
from ....model.network.network import Network
from ....model.network.setup import Setup
from ....model.pictures.placing import Point
from ....model.plots.charts import Chart
from ....model.probes import RUNS, Probed, Probes, probe
from ...analysis import BACKGROUND_THREADS, Analysis, MakeJob
from ...widgets.chart_view import ChartView
from ...widgets.controls import Choice, Reading, button, show_value, spin
from ...widgets.labels import label, sentence
from ...widgets.layouts import column, row
from ...widgets.painter import Painter
from ...widgets.theme import MARK, WIRE
from ..canvas.layer_display import LayerDisplay
from ..canvas.layer_grid import LayerGrid
from ..canvas.tool import Tool
from ..comparing.pinned_figure import PinnedFigure
from ..document.lab import Lab
from ..document.simulation import RunView
from ..measures.binding import UnitySection
from ..measures.efe_card import EfeCard, efe_figure
from ..measures.fe_curve import FeCurve
from ..timeline import Timeline
from .panel import Panel

_READINGS = {"memory": "Best memory", "bit": "Output bit"}
_HISTOGRAM_SAMPLES = 400
_FIRST_RUNS = 256


class _Move(Tool):
    hint = "Click or drag to move the probes; scroll to space them. Esc takes the brush again."

    def __init__(self, panel: "EfePanel") -> None:
        self._panel = panel

    def press(self, layer: LayerGrid, point: Point) -> None:
        x, y = np.clip(np.divide(point, layer.shape[::-1]), 0, 1).tolist()
        self._panel.change(x=x, y=y)

    drag = press

    def wheel(self, layer: LayerGrid, notches: int) -> bool:
        self._panel.spacing.stepBy(notches)
        return True


class EfePanel(Panel):
    name, title = "efe", "EFE"
    settings_changed = Signal()

    def __init__(self, lab: Lab, display: LayerDisplay, timeline: Timeline) -> None:
        super().__init__(lab, display)
        self.card, self._fe = EfeCard(), FeCurve(lab, timeline, "B")
        self.probes = Probes()
        self.probed: Probed | None = None
        self._lines: list[tuple[int, int]] = []
        tip = "Probes along a side of the grid"
        self.grid = spin("Grid", tip, 2, 10, 2, lambda n: self.change(grid=n), " a side")
        tip = "Neurons between probes. Keep their patches from overlapping."
        self.spacing = spin("Spacing", tip, 1, 999, 1, lambda n: self.change(spacing=n), " apart")
        tip = "A probe's state. With one memory or more than eight, it is always the output bit."
        self.reading = Choice("Reading", tip, _READINGS, lambda key: self.change(reading=key))
        self.move_probes = display.tool_button(_Move(self), "Move", "Drag the probes on a layer")
        self.send = button("To Relations", "Study these samples in Relations", self._send)
        self.held_out = Reading("Held-out efe", "Of samples that the fit did not see")
        self.remarks = label(role="quiet", wrap=True)
        self.unity = UnitySection(lab, lambda: self.probes)
        chart = partial(ChartView, made_with=self._made_with, least_height=125)
        self.graph = chart("R", "The strongest relations between the probes")
        self.states = chart("U", "How related each pair of states is")
        self.histogram = chart("efe-histogram", "Held-out efe under random relations")
        settings = row(self.grid, self.spacing, self.move_probes, spacing=4)
        words = row(self.reading, self.send, spacing=4), self.held_out, self.remarks, self.unity
        charts = row(self.graph, self.states), self.histogram
        self.setLayout(column(settings, *words, *charts, margin=10))

        changes = [lab.network_changed, lab.cue_changed, self.settings_changed]
        outdated = lab.watch(self.card, changes, self._fit, self._forget, delay_ms=250).outdated
        self._fitting = Analysis(self, self._show, self._refused, sharpens=True, until=outdated)
        self._sampling = Analysis(self, self._show_histogram, quiet=True, until=outdated)
        self.card.progress.follow(self._fitting)
        self._detail_watch = lab.watch(self, [], self._show_details)
        self.pinned = PinnedFigure(lab, self.card, self.settings_changed, self._probing, efe_figure)
        pinned_fe = FeCurve(lab, timeline, "A")
        self.pinned.changed.connect(lambda probed: pinned_fe.follow(self.probes, probed))
        display.decorate(self, self._paint)
        self.restore({})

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
        self.reading.value = self.probes.reading
        self.settings_changed.emit()

    def _made_with(self, include_sources: bool) -> Record:
        return self.lab.made_with(include_sources, probes=dict(self.probes))

    def _forget(self) -> None:
        self._fe.follow(self.probes, None)
        self.probed, self._lines = None, []
        for chart in (self.graph, self.states, self.histogram):
            chart.show_chart(None)
        self.held_out.show_value(None)
        self.unity.forget()
        self.remarks.setText("Sampling…")
        self.send.setEnabled(False)
        self.card.outdate()
        self.card.graph.setEnabled(False)

    def _fit(self, view: RunView) -> None:
        self._fitting.start(self._probing(view.network, self.lab.setup))

    def _probing(self, network: Network, setup: Setup) -> MakeJob:
        """A fit with the panel's settings."""
        given: dict[str, Any] = {"control": setup.control, "cue": setup.drawing}
        probing = partial(probe.job, network, self.probes, threads=BACKGROUND_THREADS, **given)
        return lambda: rough_first(probing(runs=_FIRST_RUNS, on_efe=False), probing(runs=RUNS))

    def _refused(self, error: str) -> None:
        self.remarks.setText(sentence(error))
        self.card.show_measure("No efe", "", self.remarks.text())
        self.card.graph.show_probed(None)
        self.card.go_local.show()

    def _show(self, probed: Probed) -> None:
        self.probed, self._lines = probed, probed.strongest_pairs
        self.card.show_probed(probed)
        self._detail_watch.outdate()
        self._fe.follow(self.probes, probed)

    def _show_details(self, _view: RunView) -> None:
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
        self.display.changed.emit()
        samples = _HISTOGRAM_SAMPLES if probed.held_out.counted else _HISTOGRAM_SAMPLES // 8
        self._sampling.start(lambda: histogram.job(probed.test, samples, threads=1))

    def _show_histogram(self, found: Histogram) -> None:
        if probed := self.probed:
            marked = {"fit": probed.held_out.efe, "shuffled": probed.shuffled.efe}
            self.histogram.show_chart(drawings.histogram_chart(found, marked))

    def _send(self) -> None:
        if self.probed:
            self.lab.data_sent.emit(self.probed.data)

    def _paint(self, painter: Painter, layer: LayerGrid) -> None:
        if not layer.is_dynamic or min(layer.shape) < self.probes.grid:
            return
        neurons = self.probes.neurons(layer.shape)
        for colour, width in (("black", 3), (WIRE, 1.5)):
            painter.use(colour, width)
            for a, b in self._lines:
                painter.drawLine(layer.centre_of(neurons[a]), layer.centre_of(neurons[b]))
        painter.use("white", fill=MARK)
        for neuron in neurons:
            painter.dot(layer.centre_of(neuron), 3)
