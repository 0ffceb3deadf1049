"""The bar under the diagram: the settings of the selected node or wire, or how to begin."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QMenu, QStackedWidget, QWidget

from ...model.integration.circuit import LARGEST, Kind
from ..phi.shapes import Ends
from ..widgets.controls import Choice, button, check, menu_button, show_value, slider
from ..widgets.labels import label, menu_text, named, shrinkable
from ..widgets.layouts import as_widget, grow, row
from .document import CircuitDocument

_WORDS = {"logistic": "Logistic (σ)", "majority": "Majority", "coin": "Coin", "copy": "Copy"}
_LOGISTIC = "It is on with chance 1 / (1 + exp(−steepness × (bias + Σ weight × x))), x being ±1"
_HOW = (
    "Click a node to flip it, and drag it to move it. Drag from its rim to draw a wire.\n"
    "Double-click to add a node. Shift-click one to leave it out of the system."
)
_HOW_FOR_TABLES = (
    "This network came as a matrix, so it cannot be rewired.\nClick a node to flip it, and drag it "
    "to move it. Shift-click one to leave it out of the system."
)
_TICKS = 100  # Of the slider, to a weight of 1.


def _number(name: str, tip: str, low: float, changed: Callable[[float], object]) -> QDoubleSpinBox:
    made = QDoubleSpinBox(decimals=3, minimum=low, maximum=LARGEST)
    made.setKeyboardTracking(False)
    made.setSingleStep(0.1)
    made.setFixedWidth(made.fontMetrics().horizontalAdvance("−88.888") + 26)
    made.valueChanged.connect(changed)
    return named(made, name, tip)


class Inspector(QStackedWidget):
    def __init__(self, document: CircuitDocument) -> None:
        super().__init__()
        self._document = document
        self._how = label(role="quiet", wrap=True)
        self.node, self.wire = _NodeSettings(document), _WireSettings(document)
        for page in (self._how, self.node, self.wire):
            self.addWidget(page)
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        document.changed.connect(self._show)
        document.selected.connect(self._show)
        self._show()

    def _show(self) -> None:
        item, can_rewire = self._document.selection, self._document.can_rewire
        self._how.setText(_HOW if can_rewire else _HOW_FOR_TABLES)
        if isinstance(item, int):
            self.node.show_node(item)
            self.setCurrentWidget(self.node)
        elif item and can_rewire:
            self.wire.show_wire(item)
            self.setCurrentWidget(self.wire)
        else:
            self.setCurrentWidget(self._how)


class _NodeSettings(QWidget):
    def __init__(self, document: CircuitDocument) -> None:
        super().__init__()
        self._document, self._node = document, 0
        self.name = named(QLineEdit(maxLength=24), "Name", "The node's name")
        self.name.setFixedWidth(4 * self.fontMetrics().height())
        self.name.textEdited.connect(self._rename)
        tip = "A logistic unit weighs its wires. A gate counts how many of them are on."
        kinds = {kind: _WORDS.get(kind, kind.upper()) for kind in get_args(Kind)}
        self.kind = Choice("Kind", tip, kinds, partial(self._change, "kind"), letters=10)
        self.steepness = _number("Steepness", _LOGISTIC, 0, partial(self._change, "steepness"))
        self.bias = _number("Bias", _LOGISTIC, -LARGEST, partial(self._change, "bias"))
        self._logistic = as_widget(
            row(label("Steepness"), self.steepness, label("Bias"), self.bias)
        )
        tip = "A node outside the system is background for φₛ, and noise for Φ"
        self.inside = check("In the system", tip, lambda _: document.toggle_background(self._node))
        self.wire_to = menu_button("Wire to", "Draw a wire from this node", self._list_targets)
        self.delete = button("Delete", "Delete this node and its wires", document.delete)
        pieces = self.name, self.kind, self._logistic, None, self.inside, self.wire_to, self.delete
        self.setLayout(row(*pieces, spacing=8))

    def show_node(self, node: int) -> None:
        diagram = self._document.diagram
        self._node, unit = node, diagram.circuit.units[node]
        if self.name.text() != unit.name:
            self.name.setText(unit.name)
        self.kind.value = unit.kind
        show_value(self.steepness, unit.steepness)
        show_value(self.bias, unit.bias)
        self.inside.setChecked(node not in diagram.background)
        self._logistic.setVisible(diagram.is_weighted(node))
        for control in (self.kind, self.wire_to, self.delete):
            control.setVisible(self._document.can_rewire)

    def _change(self, setting: str, value: object) -> None:
        if self._document.selection == self._node:
            text, gesture = f"Change a node's {setting}", (setting, self._node)
            self._document.change_node(text, self._node, gesture, **{setting: value})

    def _rename(self, name: str) -> None:
        if name.strip():
            self._change("name", name)

    def _list_targets(self, menu: QMenu) -> None:
        for target, unit in enumerate(self._document.diagram.circuit.units):
            menu.addAction(menu_text(unit.name), partial(self._document.join, (self._node, target)))


class _WireSettings(QWidget):
    def __init__(self, document: CircuitDocument) -> None:
        super().__init__()
        self._document, self._ends = document, (0, 0)
        self._title = shrinkable(label(role="strong"))
        tip = "A negative weight inhibits. The wheel over a wire changes it too."
        self.weight = _number("Weight", tip, -LARGEST, self._weigh)
        self.slider = slider(
            "Weight slider", tip, -2 * _TICKS, 2 * _TICKS, 0, lambda n: self._weigh(n / _TICKS)
        )
        self._weighing = as_widget(row(label("Weight"), self.slider, self.weight, spacing=8))
        self._unweighted = label("A gate takes no account of weights.", "quiet")
        self.delete = button("Delete", "Delete this wire", document.delete)
        pieces = grow(self._title), grow(self._weighing, 3), grow(self._unweighted, 3), self.delete
        self.setLayout(row(*pieces, spacing=8))

    def show_wire(self, ends: Ends) -> None:
        diagram, weight = self._document.diagram, self._document.wires[ends].weight
        self._ends = ends
        self._title.setText(" → ".join(diagram.names_of([node]) for node in ends))
        show_value(self.weight, weight)
        show_value(self.slider, round(weight * _TICKS))
        self._weighing.setVisible(diagram.is_weighted(ends[1]))
        self._unweighted.setVisible(not diagram.is_weighted(ends[1]))

    def _weigh(self, weight: float) -> None:
        if self._document.selection == self._ends:
            self._document.weigh(self._ends, weight, gesture=("weight", self._ends))
