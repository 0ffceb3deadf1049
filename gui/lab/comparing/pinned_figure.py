"""A's figure on a measure's card."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal, SignalInstance

from ....model.network.network import Network
from ....model.network.setup import Setup
from ...analysis import Analysis, MakeJob
from ...widgets.labels import tip_text
from ..document.lab import Lab
from ..document.simulation import RunView
from ..measures.measure_card import MeasureCard


class PinnedFigure(QObject):
    """A's figure on a card, measured as B's is. It outlasts changes to B."""

    changed = Signal(object)  # What was found, or None.

    def __init__(
        self,
        lab: Lab,
        card: MeasureCard,
        settings_changed: SignalInstance,
        measuring: Callable[[Network, Setup], MakeJob],
        text: Callable[[Any], str],
    ) -> None:
        super().__init__(card)
        self._lab, self._card, self._make_job, self._text = lab, card, measuring, text
        self.found: Any = None
        changes = [lab.pinned, lab.cue_changed, settings_changed]
        outdated = lab.watch(card, changes, self._measure, self._forget, delay_ms=400).outdated
        refused = partial(self._write, "None")
        self._measuring = Analysis(card, self._show, refused, sharpens=True, until=outdated)

    def _forget(self) -> None:
        self._card.show_sides(self._lab.pin is not None)
        self._card.pinned_figure.setEnabled(False)
        if self._lab.pin is None:
            self._card.pinned_figure.setText("…")
        self._show(None)

    def _measure(self, view: RunView) -> None:
        if view.pinned and (pin := self._lab.pin):
            self._measuring.start(self._make_job(view.pinned.network, pin.setup(self._lab.setup)))

    def _show(self, found: object) -> None:
        self.found = found
        if found:
            self._write(self._text(found))
        self.changed.emit(found)

    def _write(self, text: str, why: str = "") -> None:
        self._card.pinned_figure.setText(text)
        self._card.pinned_figure.setToolTip(why and tip_text(why))
        self._card.pinned_figure.setEnabled(True)
