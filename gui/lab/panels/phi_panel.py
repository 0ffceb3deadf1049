"""The Φ panel: both measures of chosen neurons, their complexes, and their course over the run."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ....model.files.labs.saved_lab import Snapshot
from ....model.integration.chosen_over_run import BothMeasures, ChosenOverRun, both_measures_chart
from ....model.integration.diagram import ring
from ....model.integration.held_neurons import HELD
from ....model.integration.iit4.substrate import MAX_SYSTEM_NODES
from ....model.integration.small_network import MAX_COMPLEX_NODES
from ....model.network.runs.history import Frame
from ....model.network.runs.series import over_frames
from ....model.wording import counted, duration_text
from ...analysis import BACKGROUND_THREADS, Analysis
from ...phi.card import PhiCard
from ...phi.findings import PHI, PHI_S
from ...phi.partition_picture import NodeLayout
from ...widgets.chart_view import ChartView
from ...widgets.controls import check, tabs
from ...widgets.labels import label
from ...widgets.layouts import column, row
from ..canvas.chosen_set import ChosenSet
from ..canvas.layer_display import LayerDisplay
from ..document.lab import Lab
from ..document.simulation import RunView
from .liveliness import LivelinessSection
from .panel import Panel
from .phi_maps import PhiMaps

_HOW = "Pick neurons on a layer, or press Grow a few times."
_LISTED_LINES = 4


class PhiPanel(Panel):
    name, title = "phi", "Integration, Φ"
    icon, tip = "network", "The integrated information of some neurons, and their complexes"

    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__(lab, display)
        self.chosen = ChosenSet(lab, display)
        self.tool = self.chosen.tool
        self._subject: ChosenOverRun | None = None
        self._values: dict[Frame, BothMeasures] = {}
        self._wants_all = False
        self.summary = label(wrap=True)
        self.phi_s = PhiCard(PHI_S, 4, f"{HELD}.", _LISTED_LINES)
        self.phi = PhiCard(PHI, 4, "Wires from outside the set are noise.", _LISTED_LINES)
        self.cards = self.phi_s, self.phi
        tip = "Whose minimum partition colours the neurons on the layer"
        self.marked = tabs("Partition shown", tip, (f"{m.symbol} partition" for m in (PHI_S, PHI)))
        tip = "For Φ, search every partition, and not only those into two blocks. It is slower."
        self.all_partitions = check("All partitions", tip, lambda _: self.chosen.changed.emit())
        tip = "Both measures of the chosen neurons at each step. A gap is an undefined value."
        self.chart = ChartView("φₛ and Φ over the run", tip, lab.made_with, least_height=150)
        self.maps, self.liveliness = PhiMaps(display), LivelinessSection(lab, display)
        for card in self.cards:
            card.changed.connect(self._colour)
            card.picked.connect(lambda nodes: self.chosen.show_blocks([nodes]))
            card.search_wanted.connect(partial(self._search, card))
        for signal in (self.marked.currentChanged, self.marked.tabBarClicked):
            signal.connect(self._colour)
        self.phi.measuring.finished.connect(self._describe)
        refused = partial(self.chart.show_chart, None)
        self._plotting = Analysis(self, self._plot, refused, sharpens=True)
        pieces = self.chosen, self.summary, row(self.marked, None), *self.cards, self.all_partitions
        self.setLayout(column(*pieces, self.chart, self.maps, self.liveliness, None, margin=8))

        changes = [lab.network_changed, self.chosen.changed]
        for signal in changes:
            signal.connect(self._forget)
        self.chosen.changed.connect(self._note_edit)
        lab.switched.connect(self._leave_experiment)
        changes.append(lab.frame_changed)
        self._watch = lab.watch(self, changes, self._measure, self._outdate, delay_ms=30)
        self._forget()

    def snapshot(self) -> Snapshot:
        neurons, size = self.chosen.neurons, self.chosen.layer_size
        return {"neurons": neurons, "size": size, "all_partitions": self.all_partitions.isChecked()}

    def restore(self, snapshot: Snapshot) -> None:
        rows, columns = map(int, snapshot.get("size", self.chosen.layer_size))
        self.all_partitions.setChecked(bool(snapshot.get("all_partitions")))
        self.chosen.restore(map(int, snapshot.get("neurons", ())), (rows, columns))
        self.chosen.changed.emit()

    def choose_all(self) -> None:
        """As soon as the network is trained."""
        self._wants_all = True
        self._watch.outdate()

    def _leave_experiment(self) -> None:
        self._wants_all = False

    def _note_edit(self) -> None:
        if self.chosen.neurons and not self._wants_all:
            self.edited.emit()

    def _outdate(self) -> None:
        for card in self.cards:
            card.forget()

    def _forget(self) -> None:
        """Another set, or another network."""
        self._plotting.cancel()
        self._subject, self._values = None, {}
        self.chart.show_chart(None)
        neurons = self.chosen.neurons
        self.summary.setText(_counted(neurons) if neurons else _HOW)
        for widget in (*self.cards, self.marked, self.all_partitions, self.chart):
            widget.setVisible(bool(neurons))
        for card in self.cards:
            card.forget()
            card.show_layout(NodeLayout(_counted, {}, ()))
            card.search.setEnabled(len(neurons) <= MAX_COMPLEX_NODES)
        self.phi.offer(f"Up to {MAX_COMPLEX_NODES} neurons" * (len(neurons) > MAX_COMPLEX_NODES))

    def _measure(self, view: RunView) -> None:
        if self._wants_all:
            self.chosen.choose_all()
            self._wants_all = False
        if not (neurons := self.chosen.neurons):
            return
        self._subject = subject = self._subject or ChosenOverRun(
            view.network, neurons, self.all_partitions.isChecked(), BACKGROUND_THREADS
        )
        self.phi.measuring.start(partial(subject.iter_phi, view.frame))
        if len(neurons) <= MAX_SYSTEM_NODES:
            self.phi_s.measuring.start(partial(subject.iter_phi_s, view.frame))
        else:
            self.phi_s.say("too many", f"It is limited to {MAX_SYSTEM_NODES} neurons.")
        frames = [view.frame, *view.overview]
        self._plotting.queue(lambda: over_frames(frames, subject.iter_both, self._values))

    def _search(self, card: PhiCard) -> None:
        self.lab.play(False)
        if (subject := self._subject) and (view := self.lab.view):
            card.searching.start(
                lambda: card.measure.of_frame(subject, view.frame, with_complexes=True)
            )

    def _describe(self) -> None:
        subject, view = self._subject, self.lab.view
        if not (subject and (small := subject.noisy) and view):
            return
        neurons, count = small.labels, len(small)
        inside = f"{small.share_inside:.0%} of wires inside"
        self.summary.setText(f"{_counted(neurons)} at step {view.frame.step:,}; {inside}")
        wires = [(neurons[s], neurons[t]) for s, t in np.argwhere(small.connections()).tolist()]
        places = dict(zip(neurons, ring(count).tolist(), strict=True))
        for card in self.cards:
            card.show_layout(NodeLayout(_counted, places, wires))
        if count <= MAX_COMPLEX_NODES:
            self.phi.offer(duration_text(subject.complexes_seconds()))

    def _colour(self) -> None:
        self.chosen.show_blocks(self.cards[self.marked.currentIndex()].finding.partition.groups)

    def _plot(self, values: dict[Frame, BothMeasures]) -> None:
        self._values = values
        self.chart.show_chart(both_measures_chart(values))


def _counted(neurons: Sequence[int]) -> str:
    return counted(len(neurons), "neuron")
