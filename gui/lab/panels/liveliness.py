"""Liveliness of the whole layer: as an overlay, and over time."""

from functools import partial

from PySide6.QtWidgets import QWidget

from ....model.integration.liveliness import frame_liveliness, lively_percent
from ....model.jobs import Job, Progress, stage
from ....model.network.overlays import Overlay
from ....model.network.runs.history import Frame
from ....model.network.runs.series import over_frames, series_chart
from ...analysis import Analysis
from ...widgets.chart_view import ChartView
from ...widgets.layouts import column
from ..canvas.layer_display import LayerDisplay
from ..canvas.overlays import OverlayKind
from ..document.lab import Lab
from ..document.simulation import RunView


class LivelinessSection(QWidget):
    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__()
        tip = "A wire is lively if flipping it would change what its neuron does next"
        self.overlay = display.overlays.add(
            OverlayKind("liveliness", "Liveliness", tip, _iter_overlay)
        )
        self.chart = ChartView("Lively wires", tip, lab.made_with, least_height=130)
        self.setLayout(column(self.overlay, self.chart, spacing=4))
        self._percents: dict[Frame, float] = {}
        clear = partial(self.chart.show_chart, None)
        self._measuring = Analysis(self, self._show, clear, until=lab.network_changed)
        lab.network_changed.connect(clear)
        lab.watch(self, [lab.frame_changed], self._measure, delay_ms=150)

    def _measure(self, view: RunView) -> None:
        measure, known = partial(lively_percent, view.network), self._percents
        self._measuring.queue(lambda: over_frames(view.nearby, measure, known))

    def _show(self, percents: dict[Frame, float]) -> None:
        self._percents = percents
        self.chart.show_chart(series_chart("Lively wires", "%", percents, colour=3))


def _iter_overlay(view: RunView) -> Job[Overlay]:
    found = yield from stage(frame_liveliness(view.network, view.frame), 0, 1)
    incoming = found.incoming[: view.network.description.neurons].reshape(view.network.shape)
    clusters = found.cluster_sizes
    legend = f"Pink: lively wires in. {found.share:.1%} are lively, in {len(clusters):,} clusters"
    legend += f"; the liveliest has {clusters[0]:,} neurons" if len(clusters) else ""
    yield Progress(1, 1, Overlay.graded(incoming / max(1, incoming.max()), legend))
