"""Training, memory by memory. It shows a copy of the network, and changes nothing in the lab."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent

from ....model.network.inspection import Explanation
from ....model.network.overlays import Overlay
from ....model.network.teaching import Teaching, teaching
from ...analysis import Analysis
from ...widgets.controls import button
from ...widgets.labels import label
from ...widgets.layouts import column, row
from ...widgets.painter import Painter
from ..canvas.layer_display import LayerDisplay, TeachingFrame
from ..canvas.layer_grid import LayerGrid
from ..canvas.wires import paint_wires
from ..document.lab import Lab
from ..document.simulation import RunView
from .magnifier import Magnifier
from .neuron_panel import NeuronPicker
from .panel import Panel


class TrainingPanel(Panel):
    name, title = "training", "Training"
    icon, tip = "graduation-cap", "Watch the memories being taught, one by one"
    left = Signal()  # The user has turned to the run, which the layers should then show.

    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__(lab, display)
        self.tool = NeuronPicker(lab, display)
        self.count = 1
        self.taught: Teaching | None = None
        self.explanation: Explanation | None = None
        self.back = button("Back", "Unteach the last memory", lambda: self.teach(self.count - 1))
        tip = "Show the network its next memory"
        self.next = button("Teach the next", tip, lambda: self.teach(self.count + 1), "primary")
        self.magnifier, self.story = Magnifier(marks_mismatches=False), label(wrap=True)
        self.summary = label(role="quiet", wrap=True)
        pieces = row(self.back, self.next), self.story, self.magnifier, self.summary
        self.setLayout(column(*pieces, None, spacing=8, margin=10))
        self._watch = lab.watch(self, [lab.network_changed], self._train, self._forget)
        self._training = Analysis(self, self._show, until=self._watch.outdated)
        self._explaining = Analysis(self, self._show_neuron, until=self._watch.outdated)
        lab.selected.connect(self._explain)
        lab.switched.connect(lambda: self.teach(1))
        lab.cue_changed.connect(self._leave)
        lab.played.connect(self._leave)
        display.tool_changed.connect(self._leave_with_tool)
        display.decorate(self, self._paint)

    def teach(self, count: int) -> None:
        self.count = count
        self._watch.due = True
        self._watch.schedule()

    def hideEvent(self, event: QHideEvent) -> None:
        self._watch.outdate()
        super().hideEvent(event)

    @property
    def _neuron(self) -> int:
        return self.lab.setup.description.middle if self.lab.neuron is None else self.lab.neuron

    def _leave_with_tool(self) -> None:
        if self.display.tool is not self.tool:
            self._leave()

    def _leave(self) -> None:
        if self.display.teaching and self.isVisible():
            self.left.emit()

    def _forget(self) -> None:
        self.taught = self.explanation = None
        self.magnifier.show_explanation(None)
        self.display.show_teaching(None)

    def _train(self, view: RunView) -> None:
        description = view.network.description
        self.count = count = max(1, min(self.count, len(description.memories)))
        self.back.setEnabled(count > 1)
        self.next.setEnabled(count < len(description.memories))
        if description.memories:
            self.lab.play(False)
            self._training.start(lambda: teaching.job(description, count))
        else:
            self.story.setText("There is no memory to teach. Add one.")

    def _show(self, taught: Teaching) -> None:
        self.taught, description = taught, taught.network.description
        count, total = len(description.memories), len(self.lab.setup.description.memories)
        lost = int(taught.contradicted.sum())
        detail = f"Memory {count} of {total}: {lost:,} neurons meet a contradiction"
        legend = "Pink: contradictions. Point at a neuron to look inside."
        overlay = Overlay.marked(taught.contradicted, legend)
        headline = f"Teaching {description.names[-1]}"
        self.display.show_teaching(TeachingFrame(taught.memory, overlay, headline, detail))
        losses = f"{taught.losses:,} of {description.neurons:,}"
        summary = f"So far, {losses} neurons have lost a pattern."
        if description.rule != "weightless":
            summary = "Under this rule no pattern is lost: contradictory votes simply cancel."
        elif description.two_stage:
            summary += " With an input layer none can, as opposite answers have opposite inputs."
        elif not taught.losses:
            summary += " With fewer wires, more memories look alike to a neuron."
        self.summary.setText(summary)
        self._explain()

    def _explain(self) -> None:
        if taught := self.taught:
            neuron = self._neuron
            self._explaining.queue_call(lambda: (neuron, taught.explain(neuron)))

    def _show_neuron(self, explained: tuple[int, Explanation]) -> None:
        assert self.taught
        neuron, found = explained
        self.explanation, count = found, len(self.taught.network.memories)
        self.magnifier.show_explanation(found, count)
        own = "white" if self.taught.memory.flat[neuron] else "black"
        story = f"The marked neuron stores what its wires see, with its colour here: {own}."
        if self.taught.contradicted.flat[neuron]:
            story = f"It should now answer {own}, but has stored this very pattern with the other "
            story += "colour. Both are deleted."
        self.story.setText(story)
        self.display.changed.emit()

    def _paint(self, painter: Painter, layer: LayerGrid) -> None:
        paint_wires(painter, layer, self._neuron, self.explanation)
