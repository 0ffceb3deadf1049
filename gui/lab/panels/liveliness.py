"""Liveliness of the whole layer: as an overlay, and over time."""

from PySide6.QtWidgets import QWidget

from ....model.integration.liveliness import Liveliness, layer_liveliness
from ....model.jobs import Job, Progress, stage
from ....model.network.network import Network
from ....model.network.runs.recording import Frame
from ....model.plots.charts import Chart, Line
from ...analysis import Analysis
from ...widgets.chart_view import ChartView
from ...widgets.controls import column
from ..canvas.layers import Layers
from ..canvas.overlays import Overlay, OverlayKind, graded
from ..document.lab import Lab
from ..document.simulation import View
from .panel import Watch


class LivelinessSection(QWidget):
    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__()
        tip = "A wire is lively if flipping it would change what its neuron does next"
        self.overlay = layers.add_overlay(OverlayKind("Liveliness", tip, _iter_overlay))
        self.chart = ChartView("Lively wires", tip, lab.made_with)
        self.chart.setMinimumHeight(130)
        self.setLayout(column(self.overlay, self.chart, spacing=4))
        self._shares: dict[Frame, float] = {}
        self._measuring = Analysis(self, quiet=True)
        self._measuring.finished.connect(self._show)
        self._measuring.failed.connect(lambda error: self.chart.show_chart(None, error))
        lab.described.connect(self._forget)
        Watch(self, lab, [lab.moved], self._measure, delay_ms=150)

    def _forget(self) -> None:
        self._measuring.cancel()
        self.chart.show_chart(None)

    def _measure(self, view: View) -> None:
        known = self._shares

        def shares() -> Job[dict[Frame, float]]:
            found = {}
            for frame in view.nearby:
                if frame in known:
                    found[frame] = known[frame]
                else:
                    found[frame] = (yield from stage(_iter_of(view.network, frame), 0, 1)).share
            yield Progress(1, 1, found)

        self._measuring.queue(shares)

    def _show(self, shares: dict[Frame, float]) -> None:
        self._shares = shares
        percents = [100 * share for share in shares.values()]
        line = Line("lively", [frame.step for frame in shares], percents, colour=3, points=True)
        self.chart.show_chart(
            Chart("Lively wires", [line], "step", "%", y_range=(0, max(1, *percents)))
        )


def _iter_of(network: Network, frame: Frame) -> Job[Liveliness]:
    return layer_liveliness.job(network, frame.state, frame.image, frame.control)


def _iter_overlay(view: View) -> Job[Overlay]:
    found = yield from stage(_iter_of(view.network, view.frame), 0, 1)
    incoming = found.incoming[: view.network.description.neurons].reshape(view.network.shape)
    clusters = found.cluster_sizes
    legend = f"Pink: lively wires in. {found.share:.1%} are lively, in {len(clusters):,} clusters"
    legend += f"; the liveliest has {clusters[0]:,} neurons" if len(clusters) else ""
    yield Progress(1, 1, graded(incoming / max(1, incoming.max()), legend))
