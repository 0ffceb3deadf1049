"""The ei panel: a live census of the network's attractors."""

from functools import partial
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListView

from ....model.arrays import UNDRAWN
from ....model.attractors.attractor import Attractor
from ....model.attractors.balance import Balance, balance
from ....model.attractors.census import RUNS, Census, census
from ....model.attractors.cued import census_settings, uncued_input
from ....model.attractors.net_ei import net_ei
from ....model.files.labs.saved_lab import Snapshot
from ....model.jobs import Job, rough_first
from ....model.network.network import Network
from ....model.network.setup import Setup
from ....model.wording import abridged
from ...analysis import BACKGROUND_THREADS, Analysis, MakeJob, job_button
from ...widgets.controls import Choice, Reading, button
from ...widgets.copying import export_table
from ...widgets.dialogs import show_error
from ...widgets.labels import label, sentence
from ...widgets.layouts import column, grow, row
from ..canvas.layer_display import LayerDisplay
from ..comparing.pinned_figure import PinnedFigure
from ..document.lab import Lab
from ..document.simulation import RunView
from ..measures.binding import BindingSection
from ..measures.ei_card import Outcomes, ei_figure, ei_sentence
from ..measures.measure_card import MeasureCard
from ..measures.step_ei import StepEi
from ..timeline import Timeline
from .atlas import Atlas
from .one_step import OneStepSection
from .panel import Panel

_INPUTS = {"cue": "Through the cue", "memories": "Whole memories", "random": "Random input"}
_RUNS = (512, RUNS, 32_768, 262_144)
_FIRST_RUNS = 64
_MOST_LISTED = 24
_NO_NET = "unknown: ends do not repeat"


class EiPanel(Panel):
    name, title = "ei", "ei"
    settings_changed = Signal()

    def __init__(self, lab: Lab, display: LayerDisplay, timeline: Timeline) -> None:
        super().__init__(lab, display)
        self.census: Census | None = None
        self.outcomes = Outcomes()
        self.card = MeasureCard("ei", "Effective information", self.outcomes)
        tip = "What each run is shown: by default each memory, wherever you have drawn. "
        tip += "The paper's 2 bits assume that all memories are as likely."
        self.input = Choice("Shown", tip, _INPUTS)
        tip = "Runs in the census; more give narrower intervals"
        self.runs = Choice("Runs", tip, {runs: f"{runs:,} runs" for runs in _RUNS})
        changes = [lab.network_changed, lab.cue_changed, self.settings_changed]
        self._watch = lab.watch(self.card, changes, self._count, self._forget, delay_ms=250)
        self._balancing = Analysis(self, self._balanced, until=self._watch.outdated)
        tip = "Adjust the memories' thresholds until their basins are equal. It can be undone."
        self.balance = job_button(self._balancing, "Balance memories", tip, self._balance)
        self.atlas, self.remarks = Atlas(), label(role="quiet", wrap=True)
        tip = "Save every attractor's share and ei as CSV"
        self.export = button("Export…", tip, partial(export_table, self.atlas))
        self.export.setAccessibleName("Export the attractors")
        self.atlas.chosen.connect(self._replay)
        tip = "The entropy of the attractors' shares. It assumes that the start decides the end."
        self.mean = Reading("Mean ei of an attractor, as the paper counts it", tip)
        tip = "Tied neurons toss coins. This is what the end tells of the start, and not of them."
        self.net = Reading("The same, less what broken ties decided", tip)
        self.one_step = OneStepSection(display, StepEi(lab, timeline, "B"))
        self.binding = BindingSection(lab)
        top, bottom = row(grow(self.input, 5), grow(self.runs, 3)), row(self.balance, self.export)
        words = self.remarks, self.mean, self.net, self.one_step
        self.setLayout(column(top, self.binding, grow(self.atlas), *words, bottom, margin=10))
        self._connect(timeline)
        self.restore({})

    def _connect(self, timeline: Timeline) -> None:
        lab, card, show_net = self.lab, self.card, self.net.show_value
        sharpening = partial(Analysis, self, sharpens=True, until=self._watch.outdated)
        self._counting = sharpening(self._show, self._refused)
        self._netting = sharpening(show_net, lambda _: show_net(_NO_NET))
        card.progress.follow(self._counting, self._balancing)
        for setting in (self.input, self.runs):
            setting.activated.connect(self.settings_changed)
        grey_out, clear = partial(self.outcomes.setEnabled, False), self.outcomes.show_census
        changes = [lab.network_changed, lab.cue_changed]
        cue = lab.watch(card, changes, self._follow, grey_out, delay_ms=100)
        self._following = Analysis(self, self._followed, lambda _: clear(None), until=cue.outdated)
        self._list_watch = lab.watch(self, [], self._list, delay_ms=100)
        self._net_watch = lab.watch(self, [], self._net)
        lab.watch(self, [lab.viewed], lambda view: self.atlas.mark(view.frame.state), delay_ms=100)
        self.pinned = PinnedFigure(
            lab, card, self.settings_changed, self._census_job, lambda found: ei_figure(found)[0]
        )
        StepEi(lab, timeline, "A")

    def snapshot(self) -> Snapshot:
        return {"input": self.input.value, "runs": self.runs.value}

    def restore(self, snapshot: Snapshot) -> None:
        self.input.value, self.runs.value = snapshot.get("input", "cue"), snapshot.get("runs", RUNS)
        self.settings_changed.emit()

    def _forget(self) -> None:
        self.census = self.atlas.census = None
        has_input = self.lab.setup.image is not None
        self.input.setItemText(1, _INPUTS["memories"] if has_input else "Nothing: from noise")
        self.input.setItemText(2, _INPUTS["random"] if has_input else "Nothing: from noise")
        cast(QListView, self.input.view()).setRowHidden(2, not has_input)
        self.atlas.show_attractors(())
        self.binding.forget()
        self.remarks.setText("Counting…")
        self.mean.show_value(None)
        self.net.show_value(None)
        self.card.outdate()

    def _count(self, view: RunView) -> None:
        self._counting.start(self._census_job(view.network, self.lab.setup))

    def _census_job(self, network: Network, setup: Setup) -> MakeJob:
        """A census with the panel's settings."""
        runs, shown = self.runs.value, self.input.value

        def counting() -> Job[Census]:
            settings = census_settings(network, setup, shown)
            count = partial(census.job, network, threads=BACKGROUND_THREADS, **settings)
            return rough_first(count(runs=_FIRST_RUNS), count(runs=runs))

        return counting

    def _net(self, _view: RunView) -> None:
        if (found := self.census) and not self._counting.busy:
            self.binding.measure(found)
            self._netting.start(lambda: net_ei.job(found, threads=BACKGROUND_THREADS))

    def _refused(self, error: str) -> None:
        self.remarks.setText(sentence(error))
        self.card.show_measure("No ei", "", self.remarks.text())

    def _show(self, census: Census) -> None:
        if self.census and census.runs < self.census.runs:
            return  # The long census has not yet caught up with the rough one.
        self.census = self.atlas.census = census
        meaning = ei_sentence(census, self.lab.setup, self.input.value == "cue")
        self.card.show_measure(*ei_figure(census), meaning)
        self._list_watch.outdate()
        self._net_watch.outdate()

    def _list(self, view: RunView) -> None:
        if (census := self.census) is None:
            return
        self.atlas.show_attractors(census.commonest(_MOST_LISTED))
        self.atlas.mark(view.frame.state)
        remarks = [f"{census.runs:,} runs"]
        remarks += [f"{census.unsettled:,} unsettled"] * bool(census.unsettled)
        remarks += [f"{census.distinct:,} different ends kept"] * (census.distinct > _MOST_LISTED)
        text = f"{', '.join(remarks)}. "
        text += f"The memories alone, in equal shares, would give {census.maximum_ei:.2f} bits."
        if missed := census.never_reached:
            text += f" Never reached: {abridged(missed, 6)}."
        self.remarks.setText(text)
        self.mean.show_value(census.mean_ei_text)

    def _replay(self, attractor: Attractor) -> None:
        self.lab.replay("Replay a run", attractor.replay())

    def _follow(self, view: RunView) -> None:
        setup = self.lab.setup
        given = setup.image, setup.control, setup.start
        self._following.start(lambda: census.job(view.network, _FIRST_RUNS, *given, threads=1))

    def _followed(self, found: Census) -> None:
        """A weak cue can take long to win, and until then the layer seems to disagree."""
        steps, setup = found.mean_settling_time or 0, self.lab.setup
        is_blank = (setup.drawing == UNDRAWN).all() and (setup.start == UNDRAWN).all()
        caption = f"in {steps:.1f} steps, " * (steps > 0)
        caption += "noise leads to" if is_blank else "this cue leads to"
        self.outcomes.show_census(found, caption.capitalize())

    def _balance(self) -> None:
        description = self.lab.setup.description
        conditions = uncued_input(self.lab.setup, self.input.value), self.lab.setup.control
        self._balancing.start(
            lambda: balance.job(description, *conditions, threads=BACKGROUND_THREADS)
        )

    def _balanced(self, balance: Balance) -> None:
        if balance.obstacle:
            show_error(self, f"Nothing was changed: {balance.obstacle}.")
        else:
            self.lab.change_network("Balance the memories", memories=balance.description.memories)
