"""The fe of each step of the run, on the timeline."""

from PySide6.QtCore import QObject

from ....model.network.runs.history import Frame
from ....model.network.runs.series import series_chart
from ....model.probes import Probed, Probes
from ...analysis import Analysis
from ..document.lab import Lab
from ..document.simulation import RunView, Side
from ..timeline import FE, Timeline


class FeCurve(QObject):
    """One side's fe on the timeline, under the relations that were fitted to its probes."""

    def __init__(self, lab: Lab, timeline: Timeline, side: Side) -> None:
        super().__init__(timeline)
        self._timeline, self._side = timeline, side
        self._fitted: tuple[Probes, Probed] | None = None
        self._scoring = Analysis(timeline, self._show, quiet=True)
        self._watch = lab.watch(timeline, [lab.frame_changed], self._score, delay_ms=150)

    def follow(self, probes: Probes, probed: Probed | None) -> None:
        self._fitted = (probes, probed) if probed else None
        self._watch.outdate()
        if probed is None:
            self._scoring.cancel()
            self._timeline.show_chart(FE, None, self._side)

    def _score(self, both: RunView) -> None:
        if self._fitted and (view := both.side(self._side)):
            probes, probed = self._fitted
            self._scoring.queue(
                lambda: probes.iter_fe(view.network, probed.relations, view.overview)
            )

    def _show(self, bits: dict[Frame, float]) -> None:
        chart = series_chart("fe of the run", "bits", bits, colour=5)
        self._timeline.show_chart(FE, chart, self._side)
