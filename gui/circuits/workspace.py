"""The Circuits workspace: the diagram and its inspector, with the two measures beside them."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu

from ...model.files.circuits import example_circuit, example_names
from ...model.files.diagrams import diagram_from, diagram_snapshot, read_diagram, write_diagram
from ...model.files.labs.saved_lab import Snapshot
from ...model.integration.circuit import Circuit
from ...model.integration.diagram import Diagram
from ...model.jobs import Job
from ..analysis import BACKGROUND_THREADS, wait_for
from ..phi.card import PhiCard
from ..phi.findings import PHI, PHI_S
from ..phi.marks import Marks
from ..phi.partition_picture import NodeLayout
from ..watch import Watch
from ..widgets.controls import button, menu_button, tabs
from ..widgets.dialogs import open_path, save_path, show_error
from ..widgets.labels import Elided, menu_text
from ..widgets.layouts import as_widget, column, grow, row
from ..widgets.saving import write_or_ask
from ..workspace import Workspace
from .canvas import Canvas
from .document import CircuitDocument
from .inspector import Inspector

_FIRST = "albantakis-1"
_OPENED = "Networks (*.json *.npz *.npy *.csv *.tsv *.txt);;All files (*)"
_SAVED = "A network, or PyPhi's matrices (*.json *.npz)"


class CircuitsWorkspace(Workspace):
    name, title = "circuits", "Circuits"

    def __init__(self) -> None:
        super().__init__()
        self.document = document = CircuitDocument(self, self.undo_stack, _example(_FIRST))
        self.canvas, self.inspector = Canvas(document), Inspector(document)
        self.phi_s, self.phi = self.cards = PhiCard(PHI_S, 9), PhiCard(PHI, 9)
        self._title, self._credit = Elided("title"), Elided("quiet")
        self.examples = menu_button("Examples", "The papers' own networks", self._list_examples)
        self.new = button("New", "Begin with no nodes", self._begin)
        self.open_button = button("Open…", "A circuit or a matrix. Or drop it here.", self._choose)
        self.save = button("Save…", "As a circuit (.json), or for PyPhi (.npz)", self._save)
        self.add = button("Add a node", "Or double-click where it should go", document.add)
        self.step = button("Step", "Go to the most likely next state", document.step)
        self.whole = button("Whole network", "Measure every node", self._choose_all, "flat")
        drawn = (f"{m.symbol} {what}" for m in (PHI_S, PHI) for what in ("complexes", "partition"))
        self.marked = tabs("Drawn", "What is drawn", drawn)
        self._system = Elided("strong")
        for card in self.cards:
            card.changed.connect(self._mark)
            card.picked.connect(document.choose_system)
            card.search_wanted.connect(partial(self._search, card))
            document.network_changed.connect(card.forget)
            document.system_changed.connect(partial(card.forget, with_complexes=False))
        self._lay_out()

        changes = [document.network_changed, document.system_changed]
        Watch(self, lambda: document.diagram, changes, self._measure)
        Watch(self, lambda: document.diagram, changes[:1], self._search_both)
        self.marked.currentChanged.connect(self._mark)
        document.changed.connect(self._show)
        document.edited.connect(self.edited)
        self._show()

    def _lay_out(self) -> None:
        heading = column(self._title, self._credit, spacing=0)
        top = row(grow(heading), self.examples, self.new, self.open_button, self.save)
        tools = row(self.marked, None, self.step, self.add)
        drawing = column(tools, grow(self.canvas), self.inspector, margin=10)
        cards = [as_widget(column(card, margin=10), card=True) for card in self.cards]
        system = row(grow(self._system), self.whole)
        self._side = side = as_widget(column(system, *map(grow, cards), spacing=8))
        self._system.setMinimumHeight(self.examples.sizeHint().height() + 8)
        main = column(top, grow(as_widget(drawing, card=True)), spacing=8)
        self.setLayout(row(grow(main), side, spacing=8, margin=8))
        self._share_room()

    def snapshot(self) -> Snapshot:
        return diagram_snapshot(self.document.diagram)

    def restore(self, snapshot: Snapshot) -> None:
        self.document.resume(_diagram_in(snapshot))

    def take(self, snapshot: Snapshot) -> None:
        """As `restore`, but Undo brings back what was open."""
        self.document.load("Go to a scene", _diagram_in(snapshot))

    def drop(self, paths: list[Path]) -> None:
        if len(paths) > 1:
            show_error(self, "Drop one network at a time.")
        elif diagram := wait_for(self, lambda: read_diagram(paths[0])):
            self.document.load("Open a network", diagram)

    def load_example(self, name: str) -> None:
        self.document.load("Open an example", _example(name))

    def showEvent(self, event: QShowEvent) -> None:
        self.canvas.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._share_room()

    def _share_room(self) -> None:
        self._side.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 48))

    def _list_examples(self, menu: QMenu) -> None:
        papers: set[str] = set()
        for name in example_names():
            circuit = example_circuit(name)
            paper, _, figure = circuit.credit.rpartition(", ")
            if paper not in papers:
                papers.add(paper)
                menu.addSeparator()
                menu.addAction(menu_text(paper.partition("),")[0] + ")")).setEnabled(False)
            text = menu_text(f"    {circuit.title}\t{figure}")
            menu.addAction(text, partial(self.load_example, name))

    def _begin(self) -> None:
        self.document.load("New circuit", Diagram(Circuit()))

    def _choose(self) -> None:
        if path := open_path(self, "Open a network", _OPENED):
            self.drop([path])

    def _save(self) -> None:
        if path := save_path(self, "Save the network", "network.json", _SAVED):
            write_or_ask(self, partial(write_diagram, path, self.document.diagram))

    def _choose_all(self) -> None:
        self.document.choose_system(tuple(range(len(self.document.diagram.circuit.units))))

    def _show(self) -> None:
        diagram = self.document.diagram
        circuit, count = diagram.circuit, len(diagram.circuit.units)
        self._title.setText(circuit.title or "Your circuit")
        self._credit.setText(circuit.credit)
        self._system.setText(f"System: {diagram.names_of(diagram.system) or 'no nodes'}")
        self.whole.setVisible(bool(diagram.background))
        self.add.setEnabled(self.document.can_rewire)
        for control in (self.step, self.save, *(card.search for card in self.cards)):
            control.setEnabled(count > 0)
        places = dict(enumerate(diagram.positions.tolist()))
        for card in self.cards:
            card.show_layout(NodeLayout(diagram.names_of, places, list(self.document.wires)))

    def _mark(self) -> None:
        measure, is_partition = divmod(self.marked.currentIndex(), 2)
        card, count = self.cards[measure], len(self.document.diagram.circuit.units)
        marks = Marks([each.nodes for each in card.listed if each.drawn])
        marks = card.finding.partition if is_partition else marks
        self.canvas.show_marks(marks if all(max(g) < count for g in marks.groups) else Marks())
        self.status.emit(
            "Each colour is a part of the minimum partition, and the pink wires are cut."
            if is_partition
            else f"Each colour is a {'main ' * (card is self.phi)}complex."
        )

    def _measure(self, diagram: Diagram) -> None:
        for card in self.cards:
            if diagram.system:
                card.measuring.start(partial(self._job, card, diagram, with_complexes=False))
            else:
                card.say("–", "The system has no nodes.")

    def _search_both(self, _diagram: Diagram) -> None:
        for card in self.cards:
            self._search(card)

    def _search(self, card: PhiCard) -> None:
        if (diagram := self.document.diagram).circuit.units:
            card.searching.start(partial(self._job, card, diagram, with_complexes=True))

    def _job(self, card: PhiCard, diagram: Diagram, with_complexes: bool) -> Job[Any]:
        """Complexes are sought in the whole network, whatever the system."""
        system = None if with_complexes else diagram.system
        question = diagram.network, diagram.circuit.state, system
        return card.measure.of_network(
            *question, with_complexes=with_complexes, threads=BACKGROUND_THREADS
        )


def _example(name: str) -> Diagram:
    return Diagram.of(example_circuit(name))


def _diagram_in(snapshot: Snapshot) -> Diagram:
    return diagram_from(snapshot) if snapshot else _example(_FIRST)
