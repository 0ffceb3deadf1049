"""One neuron: its wires, its stored patterns, and why it fired."""

from PySide6.QtCore import Qt

from ....model.arrays import BLACK, WHITE
from ....model.network.inspection import Explanation, explain
from ....model.pictures.placing import Point
from ...analysis import Analysis
from ...widgets.controls import button
from ...widgets.labels import label
from ...widgets.layouts import column, grow, row
from ...widgets.painter import Painter
from ..canvas.layer_display import LayerDisplay
from ..canvas.layer_grid import LayerGrid
from ..canvas.tool import Tool
from ..canvas.wires import paint_wires
from ..document.lab import Lab
from ..document.simulation import RunView
from .magnifier import Magnifier
from .panel import Panel
from .pattern_table import PatternTable


class NeuronPicker(Tool):
    """The neuron under the mouse is selected, until a click pins it."""

    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        self._lab, self._display = lab, display
        self._pin(False)

    def hover(self, layer: LayerGrid, point: Point) -> None:
        if not self._is_pinned:
            self.drag(layer, point)

    def press(self, layer: LayerGrid, point: Point) -> None:
        self._pin(not self._is_pinned or layer.neuron_at(point) != self._lab.neuron)
        self.drag(layer, point)
        self._display.changed.emit()

    def drag(self, layer: LayerGrid, point: Point) -> None:
        neuron, lab = layer.neuron_at(point), self._lab
        if layer.shape == lab.setup.description.size and neuron not in (None, lab.neuron):
            lab.select(neuron)

    def _pin(self, pinned: bool) -> None:
        self._is_pinned = pinned
        how = "Click it again to let go." if pinned else "Point at a neuron, and click to pin it."
        self.hint = f"{how} Esc takes the brush again."


class _EditWires(Tool):
    hint = "Click a neuron to add a wire from it, or to remove the wire that it has."

    def __init__(self, lab: Lab) -> None:
        self._lab = lab

    def press(self, layer: LayerGrid, point: Point) -> None:
        neuron, source, network = self._lab.neuron, layer.neuron_at(point), self._lab.network
        if network and neuron is not None and source is not None:
            adding = source not in network.wires.of(neuron)
            text = "Add a wire" if adding else "Remove a wire"
            self._lab.rewire(text, lambda wiring: wiring.edited(neuron, source, adding))


class NeuronPanel(Panel):
    name, title = "neuron", "Neuron"
    icon, tip = "search", "The magnifier: what one neuron sees, and why it answers as it does (I)"

    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__(lab, display)
        self.tool = NeuronPicker(lab, display)
        self.explanation: Explanation | None = None
        self.heading, self.reason = label(role="strong", wrap=True), label(wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reason.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.magnifier, self.patterns = Magnifier(), PatternTable()
        self.patterns.setMinimumHeight(150)
        tip = "Add or remove a wire of the selected neuron"
        self.edit_wires = display.tool_button(_EditWires(lab), "Edit wires", tip)
        self._undo_edits = button("Reset wires", "Drop every wire edited by hand", self._reset)
        pointing = display.tool_button(self.tool, "Point", "Point at a neuron on either layer (I)")
        buttons = row(pointing, self.edit_wires, self._undo_edits, None)
        pieces = self.heading, self.reason, self.magnifier, buttons, grow(self.patterns)
        self.setLayout(column(*pieces, margin=10))
        self._explaining = Analysis(self, self._show, until=lab.network_changed)
        lab.watch(self, [lab.viewed, lab.selected], self._explain, delay_ms=40)
        lab.selected.connect(self._enable)
        lab.network_changed.connect(self._forget)
        display.decorate(self, self._paint)
        self._forget()

    def _reset(self) -> None:
        self.lab.rewire("Reset the wires", lambda wiring: wiring.but(edits=()))

    def _forget(self) -> None:
        self._enable()
        self._show((None, ""))

    def _enable(self) -> None:
        self.edit_wires.setEnabled(self.lab.neuron is not None)
        self._undo_edits.setEnabled(bool(self.lab.setup.description.wiring.edits))
        if self.lab.neuron is None:
            self.heading.setText("Point at a neuron on either layer.")

    def _explain(self, view: RunView) -> None:
        if (neuron := self.lab.neuron) is not None:
            self._explaining.queue_call(lambda: _explained(view, neuron))

    def _show(self, explained: tuple[Explanation | None, str]) -> None:
        self.explanation = explanation = explained[0]
        self.reason.setText(explained[1])
        self.patterns.show_explanation(explanation)
        self.magnifier.show_explanation(explanation, len(self.lab.setup.description.memories))
        if explanation and (neuron := self.lab.neuron) is not None:
            y, x = divmod(neuron, self.lab.setup.description.size[1])
            wires = len(explanation.sources)
            self.heading.setText(f"Neuron {neuron} (x {x}, y {y}), with {wires} wires")
        self.display.changed.emit()

    def _paint(self, painter: Painter, layer: LayerGrid) -> None:
        if self.lab.neuron is not None:
            paint_wires(painter, layer, self.lab.neuron, self.explanation)


def _explained(view: RunView, neuron: int) -> tuple[Explanation, str]:
    """The step that led to the current frame or, at a start, the step that comes next."""
    frame, before = view.frame, view.frame.before
    if before is None:
        control = view.network.next_control(view.moment)
        found = explain(view.network, neuron, frame.state, view.setup.image, control)
        does = {BLACK: "turn black", WHITE: "turn white"}.get(found.answer, "toss a coin")
        return found, f"Next it will {does}: {found.reason}."
    found = explain(view.network, neuron, before, frame.image, frame.control)
    colour = "white" if frame.state.flat[neuron] else "black"
    did = "fired" if found.answer in (BLACK, WHITE) else "tossed a coin, and got"
    return found, f"At step {frame.step:,} it {did} {colour}: {found.reason}."
