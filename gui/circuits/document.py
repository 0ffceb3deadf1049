"""The open diagram, its undoable edits, and what is selected in it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QWidget

from ...model.errors import InputError
from ...model.integration.circuit import Circuit, Kind, Wire
from ...model.integration.diagram import Diagram
from ..edits import Edit
from ..phi.shapes import Ends
from ..widgets.dialogs import show_error

Item = int | Ends  # A node or a wire.


class CircuitDocument(QObject):
    changed = Signal()  # Anything in the diagram.
    network_changed = Signal()  # Its mechanism or its state.
    system_changed = Signal()
    selected = Signal()
    edited = Signal()

    def __init__(self, owner: QWidget, undo_stack: QUndoStack, diagram: Diagram) -> None:
        super().__init__(owner)
        self._owner, self._undo_stack = owner, undo_stack
        self.diagram = diagram
        self.selection: Item | None = None

    @property
    def items(self) -> list[Item]:
        return [*range(len(self.diagram.circuit.units)), *self.wires]

    @property
    def wires(self) -> dict[Ends, Wire]:
        return {(wire.source, wire.target): wire for wire in self.diagram.circuit.wires}

    @property
    def can_rewire(self) -> bool:
        return self.diagram.tables is None

    def resume(self, diagram: Diagram) -> None:
        self._undo_stack.clear()
        self._show(diagram)
        self.select(None)

    def load(self, text: str, diagram: Diagram) -> None:
        self._edit(text, lambda _: diagram)
        self.select(None)

    def select(self, item: Item | None) -> None:
        self.selection = item
        self.selected.emit()

    def add(self, position: list[float] | None = None) -> None:
        """The new node is of the selected node's kind, or else of the last one's."""
        units = self.diagram.circuit.units
        like = self.selection if isinstance(self.selection, int) else -1
        kind: Kind = units[like].kind if units else "logistic"
        if self._edit("Add a node", lambda diagram: diagram.with_unit(position, kind=kind)):
            self.select(len(units))

    def change_node(self, text: str, node: int, gesture: object = None, **changes: Any) -> None:
        self._edit_circuit(text, lambda c: c.with_unit_changed(node, **changes), gesture)

    def flip(self, node: int) -> None:
        self._edit_circuit("Flip a node", lambda circuit: circuit.flipped(node))

    def step(self) -> None:
        self._edit("Step", Diagram.stepped)

    def join(self, ends: Ends) -> None:
        if ends in self.wires or self._edit_circuit("Draw a wire", lambda c: c.with_wire(*ends)):
            self.select(ends)

    def weigh(self, ends: Ends, weight: float, gesture: object = None) -> None:
        self._edit_circuit("Change a weight", lambda c: c.with_wire(*ends, weight), gesture)

    def delete(self) -> None:
        item = self.selection
        if isinstance(item, int):
            self._edit("Delete a node", lambda diagram: diagram.without_unit(item))
        elif item:
            self._edit_circuit("Delete a wire", lambda circuit: circuit.without_wire(*item))

    def choose_system(self, nodes: tuple[int, ...]) -> None:
        if nodes != self.diagram.system:
            self._edit("Choose the system", lambda diagram: diagram.with_system(nodes))

    def toggle_background(self, node: int) -> None:
        self.choose_system(tuple(sorted(set(self.diagram.system) ^ {node})))

    def _edit_circuit(
        self, text: str, change: Callable[[Circuit], Circuit], gesture: object = None
    ) -> bool:
        return self._edit(text, lambda diagram: diagram.edited(change(diagram.circuit)), gesture)

    def _edit(
        self, text: str, change: Callable[[Diagram], Diagram], gesture: object = None
    ) -> bool:
        try:
            new = change(self.diagram)
        except InputError as error:
            show_error(self._owner, error)
            self.selected.emit()  # The control that asked for it goes back.
            return False
        self._undo_stack.push(Edit(text, self._apply, self.diagram, new, gesture))
        return True

    def _apply(self, diagram: Diagram) -> None:
        self._show(diagram)
        self.edited.emit()

    def _show(self, diagram: Diagram) -> None:
        old, self.diagram = self.diagram, diagram
        is_renumbered = len(diagram.circuit.units) != len(old.circuit.units)
        if is_renumbered or self.selection not in self.items:
            self.selection = None
        if (old.mechanism, old.circuit.state) != (diagram.mechanism, diagram.circuit.state):
            self.network_changed.emit()
        elif old.system != diagram.system:
            self.system_changed.emit()
        self.changed.emit()
