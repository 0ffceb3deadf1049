"""A's ei and efe, measured as the panels measure B's."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal, SignalInstance

from ....model.attractors.census import Census
from ....model.jobs import Progress
from ....model.network.network import Network
from ....model.network.setup import Setup
from ....model.probes import Probed
from ...analysis import Analysis, MakeJob
from ...widgets.controls import tip_text
from ..document.lab import Lab
from ..document.simulation import View
from ..measures.efe_card import efe_figure, fe_chart
from ..measures.ei_card import ei_figure
from ..measures.measure_card import MeasureCard
from ..measures.step_ei import StepEi
from ..panels.efe_panel import EfePanel
from ..panels.ei_panel import EiPanel
from ..timeline import FE, Timeline

Found = TypeVar("Found")


class _Figure(QObject, Generic[Found]):
    """A's figure on a card. It outlasts changes to B."""

    changed = Signal()

    def __init__(
        self,
        lab: Lab,
        card: MeasureCard,
        settings_changed: SignalInstance,
        measuring: Callable[[Network, Setup], MakeJob],
        text: Callable[[Found], str],
    ) -> None:
        super().__init__(card)
        self._lab, self._card, self._make_job, self._text = lab, card, measuring, text
        self.found: Found | None = None
        self._measuring = Analysis(card, quiet=True)
        self._measuring.progress.connect(self._sharpen)
        self._measuring.finished.connect(self._show)
        self._measuring.failed.connect(lambda error: self._write("None", error))
        changes = [lab.pinned, lab.drawn, settings_changed]
        lab.watch(card, changes, self._measure, self._forget, delay_ms=400)

    def _forget(self) -> None:
        self._measuring.cancel()
        self.found = None
        self._card.show_sides(self._lab.pin is not None)
        self._card.pinned_figure.setEnabled(False)
        if self._lab.pin is None:
            self._card.pinned_figure.setText("…")
        self.changed.emit()

    def _measure(self, view: View) -> None:
        if view.pinned and (pin := self._lab.pin):
            self._measuring.start(self._make_job(view.pinned.network, pin.setup(self._lab.setup)))

    def _sharpen(self, progress: Progress[Any]) -> None:
        if progress.result and progress.result is not self.found:
            self._show(progress.result)

    def _show(self, found: Found) -> None:
        self.found = found
        self._write(self._text(found))
        self.changed.emit()

    def _write(self, text: str, why: str = "") -> None:
        self._card.pinned_figure.setText(text)
        self._card.pinned_figure.setToolTip(why and tip_text(why))
        self._card.pinned_figure.setEnabled(True)


class PinnedMeasures:
    """A's figures on the two cards, and its curves on the timeline."""

    def __init__(self, lab: Lab, ei: EiPanel, efe: EfePanel, timeline: Timeline) -> None:
        self._panel, self._timeline = efe, timeline
        self.ei: _Figure[Census] = _Figure(
            lab, ei.card, ei.settings_changed, ei.counting, lambda found: ei_figure(found)[0]
        )
        self.efe: _Figure[Probed] = _Figure(
            lab, efe.card, efe.settings_changed, efe.probing, efe_figure
        )
        self.steps = StepEi(lab, timeline, "A")
        self._scoring = Analysis(timeline, quiet=True)
        self._scoring.finished.connect(lambda bits: timeline.show_chart(FE, fe_chart(bits), "A"))
        self.efe.changed.connect(self._forget_fe)
        lab.watch(timeline, [lab.moved, self.efe.changed], self._score_run, delay_ms=150)

    def _forget_fe(self) -> None:
        self._scoring.cancel()
        self._timeline.show_chart(FE, None, "A")

    def _score_run(self, view: View) -> None:
        if (a := view.pinned) and (probed := self.efe.found):
            given = a.network, probed.relations, a.overview
            self._scoring.queue(partial(self._panel.probes.iter_fe, *given))
