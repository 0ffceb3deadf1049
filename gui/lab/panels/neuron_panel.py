"""One neuron: its wires, its stored patterns, and why it fired."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ....model.arrays import BLACK, WHITE
from ....model.jobs import at_once
from ....model.network.drawing import Point
from ....model.network.inspection import Explanation, explain
from ...analysis import Analysis
from ...widgets.controls import button, column, label, row, stretched
from ...widgets.theme import MARK, WIRE
from ..canvas.layer import Layer
from ..canvas.layers import Layers
from ..canvas.tool import Tool
from ..document.lab import Lab
from ..document.simulation import View
from .panel import Panel, Watch
from .pattern_table import PatternTable

_MOST_LINES = 64  # More than this would hide the layer.


class _Select(Tool):
    hint = "Click a neuron to see its wires. Take a brush to draw again."

    def __init__(self, lab: Lab) -> None:
        self._lab = lab

    def press(self, layer: Layer, point: Point) -> None:
        if layer.shape == self._lab.setup.description.size:
            self._lab.select(layer.neuron_at(point))

    drag = press


class _EditWires(Tool):
    hint = "Click a neuron to add a wire from it, or to remove the wire that it has."

    def __init__(self, lab: Lab) -> None:
        self._lab = lab

    def press(self, layer: Layer, point: Point) -> None:
        neuron, source, network = self._lab.neuron, layer.neuron_at(point), self._lab.network
        if network and neuron is not None and source is not None:
            adding = source not in network.wires.of(neuron)
            text = "Add a wire" if adding else "Remove a wire"
            self._lab.rewire(text, lambda wiring: wiring.edited(neuron, source, adding))


class NeuronPanel(Panel):
    name, title = "neuron", "Neuron"

    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__(lab, layers)
        self.tool = _Select(lab)
        self.explanation: Explanation | None = None
        self.heading, self.reason = label(role="strong", wrap=True), label(wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reason.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.patterns = PatternTable()
        tip = "Add or remove a wire of the selected neuron"
        self.edit_wires = layers.tool_button(_EditWires(lab), "Edit wires", tip)
        self._undo_edits = button("Reset wires", "Drop every wire edited by hand", self._reset)
        buttons = row(
            layers.tool_button(self.tool, "Select", "Click a neuron on either layer (I)"),
            self.edit_wires,
            self._undo_edits,
            None,
        )
        box = column(buttons, self.heading, self.reason, self.patterns, margin=8)
        self.setLayout(stretched(box, 0, 0, 0, 1))
        self._explaining = Analysis(self)
        self._explaining.finished.connect(self._show)
        Watch(self, lab, [lab.viewed, lab.selected], self._explain, delay_ms=40)
        lab.selected.connect(self._forget)
        lab.described.connect(self._forget)
        layers.decorate(self, self._paint)
        self._forget()

    def _reset(self) -> None:
        self.lab.rewire("Reset the wires", lambda wiring: wiring.but(edits=()))

    def _forget(self) -> None:
        self._explaining.cancel()
        self.edit_wires.setEnabled(self.lab.neuron is not None)
        self._undo_edits.setEnabled(bool(self.lab.setup.description.wiring.edits))
        self.heading.setText("Click a neuron on either layer." if self.lab.neuron is None else "")
        self._show((None, ""))

    def _explain(self, view: View) -> None:
        if (neuron := self.lab.neuron) is not None:
            self._explaining.queue(lambda: at_once(lambda: _explained(view, neuron)))

    def _show(self, explained: tuple[Explanation | None, str]) -> None:
        self.explanation = explanation = explained[0]
        self.reason.setText(explained[1])
        self.patterns.show_explanation(explanation)
        if explanation and (neuron := self.lab.neuron) is not None:
            y, x = divmod(neuron, self.lab.setup.description.size[1])
            wires = len(explanation.sources)
            self.heading.setText(f"Neuron {neuron} (x {x}, y {y}), with {wires} wires")
        self.layers.changed.emit()

    def _paint(self, painter: QPainter, layer: Layer) -> None:
        neuron, description = self.lab.neuron, self.lab.setup.description
        if neuron is None or not (layer.is_dynamic or description.two_stage):
            return
        found = self.explanation
        sources = (found.sources if layer.is_dynamic else found.input_sources) if found else ()
        painter.setPen(QPen(QColor(WIRE), 1))
        for source in sources:
            if len(sources) <= _MOST_LINES:
                painter.drawLine(layer.centre_of(neuron), layer.centre_of(source))
            painter.fillRect(layer.rect_of(source, least=4).adjusted(0.5, 0.5, -0.5, -0.5), WIRE)
        layer.outline(painter, layer.rect_of(neuron, least=9), MARK)


def _explained(view: View, neuron: int) -> tuple[Explanation, str]:
    """The step that led to the frame on show or, at a start, the step that comes next."""
    frame, before = view.frame, view.frame.before
    if before is None:
        glances = view.network.description.glances(view.setup.control, view.moment.input_is_new)
        control = 0 if glances else view.setup.control
        found = explain(view.network, neuron, frame.state, view.setup.image, control)
        does = {BLACK: "turn black", WHITE: "turn white"}.get(found.answer, "toss a coin")
        return found, f"Next it will {does}: {found.reason}."
    found = explain(view.network, neuron, before, frame.image, frame.control)
    colour = "white" if frame.state.flat[neuron] else "black"
    did = (
        f"fired {colour}" if found.answer in (BLACK, WHITE) else f"tossed a coin, and got {colour}"
    )
    return found, f"At step {frame.step:,} it {did}: {found.reason}."
