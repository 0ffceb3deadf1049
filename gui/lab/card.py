"""The row over the layers: an experiment's title, what to do, and what the paper found."""

from functools import partial

from PySide6.QtWidgets import QWidget

from ...model.files.memories import faces, is_shipped_face
from ..widgets.controls import button
from ..widgets.icons import IconButton
from ..widgets.labels import Elided, label
from ..widgets.layouts import as_widget, column, grow, row
from .document.lab import Lab
from .experiments import Experiments

_OWN = "A network of your own. Undo goes back, and the Experiments menu has the paper's."
_OFFER = "Your pictures have joined the shipped faces."


class ExperimentCard(QWidget):
    def __init__(self, lab: Lab, experiments: Experiments) -> None:
        super().__init__(accessibleName="Experiment card")
        self._lab, self._experiments = lab, experiments
        self._is_offering = False
        self.title, self.text = label(role="title"), Elided()
        self._do, self._paper, self._measured = (label(wrap=True) for _ in range(3))
        findings = column(
            *(label("Try this", "heading"), self._do),
            *(label("The paper found", "heading"), self._paper),
            *(label("With the shipped memories, we measure", "heading"), self._measured),
            margin=14,
        )
        (page := as_widget(findings)).setFixedWidth(420)
        tip = "What the paper found, and what we measure"
        self._findings = IconButton("book-open", "Findings", tip, role="flat").with_popover(page)
        tip = "Run this experiment on the four shipped faces. Undo brings your memories back."
        self.shipped = button("Use the shipped faces", tip, self._use_shipped, "flat")
        tip = "Remove the shipped faces from the memories"
        self.replace = button("Keep only mine", tip, self._keep_own, "primary")
        declining = partial(self.offer_to_replace, False)
        self._decline = button("Keep both", "Leave the memories as they are", declining)
        buttons = self.replace, self._decline, self.shipped, self._findings
        self.setLayout(row(self.title, grow(self.text), *buttons, spacing=12))
        experiments.changed.connect(self._show)
        self._show()

    def offer_to_replace(self, is_offering: bool = True) -> None:
        self._is_offering = is_offering
        self._show()

    def _keep_own(self) -> None:
        memories = self._lab.setup.description.memories
        own = [memory for memory in memories if not is_shipped_face(memory)]
        self._experiments.use_memories("Remove the shipped faces", own)

    def _use_shipped(self) -> None:
        self._experiments.use_memories("Use the shipped faces", faces())

    def _show(self) -> None:
        preset = self._experiments.preset
        shipped = set(map(is_shipped_face, self._lab.setup.description.memories))
        self._is_offering &= shipped == {True, False}
        self.title.setText(preset.title if preset else "Your own network")
        self.text.setText(_OFFER if self._is_offering else preset.notes.do if preset else _OWN)
        self.replace.setVisible(self._is_offering)
        self._decline.setVisible(self._is_offering)
        takes_faces = preset is not None and preset.memories == "faces"
        self.shipped.setVisible(takes_faces and False in shipped and not self._is_offering)
        self._findings.setVisible(preset is not None)
        if preset:
            self._do.setText(preset.notes.do)
            self._paper.setText(preset.notes.paper)
            self._measured.setText(preset.notes.measured)
