"""The Lab workspace: editors on the left, the layers in the middle, and panels on the right."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QSplitter

from ...model.experiments.presets import Preset, preset, presets
from ...model.files.exports.provenance import restored_from
from ...model.files.labs.lab_file import Snapshot
from ...model.files.pictures import read_picture
from ...model.network.description import Description
from ..analysis import wait_for
from ..widgets.controls import column, holding, row, scrolling, stretched
from ..widgets.dialogs import PICTURES, complain, local_paths, open_path
from ..widgets.pixels import picture_of
from ..workspace import Part, Workspace
from .canvas.brush import Brush
from .canvas.layer_view import LayerView
from .canvas.layers import Layers
from .canvas.placing import PlacingBar
from .canvas.stage import Stage
from .canvas.toolbar import Toolbar
from .card import Card
from .document.lab import Lab
from .editors.connectivity import Connectivity
from .editors.export_dialog import ExportDialog
from .editors.memories import Memories
from .filmstrip import Filmstrip
from .panels.efe_panel import EfePanel
from .panels.ei_panel import EiPanel
from .panels.likeness import Likeness
from .panels.neuron_panel import NeuronPanel
from .panels.panel import Panel
from .panels.panel_tabs import PanelTabs
from .panels.phi_panel import PhiPanel
from .transport import Transport

_FIRST_PRESET = "sketch"
_WIDTHS = [232, 724, 322, 322]  # The editors, the layers, the panels, and EFE beside them.
_PRESENTED_PANELS_WIDTH = 365
_LEAST_BELOW = 110


class LabWorkspace(Workspace):
    name, title = "lab", "Lab"

    def __init__(self) -> None:
        super().__init__()
        self.lab = lab = Lab(preset(_FIRST_PRESET), self.undo_stack)
        brush = Brush(lab)
        self.layers = layers = Layers(self, lab, brush)
        self.memories, self.connectivity = Memories(lab), Connectivity(lab, layers)
        self.toolbar, self.placing = Toolbar(lab, layers, brush), PlacingBar(lab, layers)
        self.stage, self.transport = Stage(lab, layers, self.toolbar), Transport(lab)
        self.card, self.likeness = Card(), Likeness(lab)
        self.ei, self.neuron = EiPanel(lab, layers), NeuronPanel(lab, layers)
        self.phi, self.efe = PhiPanel(lab, layers), EfePanel(lab, layers)
        self.panels: list[Panel] = [self.ei, self.neuron, self.phi, self.efe]
        self._tabs, self._beside = PanelTabs(self.panels), PanelTabs([])
        self._lay_out()

        # Undo can bring back an earlier experiment, and its card comes with it.
        self._cards: dict[Description, Preset | None] = {
            lab.setup.description: presets()[_FIRST_PRESET]
        }
        lab.failed.connect(partial(complain, self))
        lab.replaced.connect(self.wanted)
        lab.replaced.connect(self._leave_network)
        for signal in (lab.changed, lab.viewed, lab.paced):
            signal.connect(self._show_status)
        lab.described.connect(self._show_card)
        layers.tool_changed.connect(lambda: self.toolbar.setVisible(self.placing.isHidden()))
        self.stage.left_buttons.picture_wanted.connect(lambda: self._choose(self.stage.left))
        self.stage.dynamic_buttons.picture_wanted.connect(lambda: self._choose(self.stage.dynamic))
        self._show_card()

    def _lay_out(self) -> None:
        editors = stretched(column(self.memories, self.connectivity, spacing=12, margin=8), 1)
        self._editors = scrolling(holding(editors))
        self._below = holding(stretched(row(self.card, self.likeness, spacing=8), 1, 1))
        self._below.setFixedHeight(_LEAST_BELOW)
        filmstrip = Filmstrip(self.lab)
        middle = column(
            self.toolbar,
            self.placing,
            self.stage,
            self.transport,
            filmstrip,
            self._below,
            spacing=4,
        )
        middle.setContentsMargins(6, 6, 6, 4)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for piece in (self._editors, holding(middle)):
            self._splitter.addWidget(piece)
        self._splitter.addWidget(self._tabs)
        self._splitter.addWidget(self._beside)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes(_WIDTHS)
        self._beside.hide()
        self.setLayout(row(self._splitter))

    @property
    def parts(self) -> list[Part]:
        return [self, *self.panels]

    def snapshot(self) -> Snapshot:
        return {"experiment": self.card.preset and self.card.preset.name}

    def restore(self, snapshot: Snapshot) -> None:
        self.card.show_preset(presets().get(snapshot.get("experiment") or ""))
        self.wanted.emit()

    def load_experiment(self, name: str) -> None:
        chosen = presets()[name]
        setup = chosen.setup()
        self.lab.load("Load an experiment", setup)
        self._cards[setup.description] = chosen
        self._show_card()
        for panel in self.panels:
            if panel.name == chosen.panel:
                self.open(panel)
                panel.experiment_loaded()

    def open(self, panel: Panel) -> None:
        for tabs in (self._tabs, self._beside):
            tabs.open(panel)

    def select_neuron(self) -> None:
        self.open(self.neuron)
        self.layers.use(self.neuron.tool)

    def show_efe_beside(self, beside: bool) -> None:
        source, target = (self._tabs, self._beside) if beside else (self._beside, self._tabs)
        source.hand_over(self.efe, target)
        self._beside.setVisible(beside)

    def present(self, presenting: bool) -> None:
        self._editors.setVisible(not presenting)
        self._below.setVisible(not presenting)
        self._tabs.setMinimumWidth(_PRESENTED_PANELS_WIDTH if presenting else 0)
        self._splitter.setSizes(_WIDTHS)

    def export_frames(self) -> None:
        ExportDialog(self, self.lab).open()

    def drop(self, paths: list[Path], layer: LayerView | None = None) -> None:
        """An export restores its network. Other pictures go on the layer, or become memories."""
        found = wait_for(self, lambda: [restored_from(path) for path in paths[:1]])
        if found and found[0].setup and len(paths) == 1:
            self.lab.load("Restore a network", found[0].setup)
        elif found and layer and len(paths) == 1:
            self.place(paths[0], layer)
        elif found:
            self.memories.add_files(paths)
        if found and found[0].note and len(paths) == 1:
            self.lab.noted.emit(found[0].note)

    def place(self, path: Path, layer: LayerView) -> None:
        if picture := wait_for(self, lambda: read_picture(path)):
            self.placing.begin(picture, layer)

    def paste(self) -> None:
        """Onto the dynamic layer if the mouse is over it, and otherwise onto the drawing."""
        layer = self.stage.dynamic if self.stage.dynamic.underMouse() else self.stage.left
        data = QApplication.clipboard().mimeData()
        if data and (paths := local_paths(data)):
            self.place(paths[0], layer)
        elif (image := QApplication.clipboard().image()).isNull():
            complain(self, "The clipboard holds no picture.")
        elif picture := wait_for(self, lambda: picture_of(image)):
            self.placing.begin(picture, layer)

    def stop(self) -> None:
        self.lab.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a small screen the layers come first."""
        self._below.setFixedHeight(min(max(_LEAST_BELOW, (self.height() - 320) * 2 // 5), 260))

    def event(self, event: QEvent) -> bool:
        """Space is Play, except that it still presses a button which Tab has reached."""
        is_key = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        on_button = is_key and isinstance(self.focusWidget(), QAbstractButton)
        if on_button and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def _choose(self, layer: LayerView) -> None:
        if path := open_path(self, "Place a picture", PICTURES):
            self.place(path, layer)

    def _leave_network(self) -> None:
        self._cards[self.lab.setup.description] = self.card.preset
        self.card.show_preset(None)
        self.stage.dynamic.setFocus()  # From a number, where the panels' keys would be digits.

    def _show_card(self) -> None:
        self.card.show_preset(self._cards.get(self.lab.setup.description, self.card.preset))

    def _show_status(self) -> None:
        view = self.lab.view
        if view is None or self.lab.network is None:
            text = "Training…"
        elif view.verdict:
            text = str(view.verdict)
            text += ". It goes on if you draw." if self.lab.playing and view.at_rest else ""
        else:
            text = f"{'Running' if self.lab.playing else 'Paused'} at step {view.frame.step:,}"
            if len(errors := view.frame.errors):
                nearest = view.network.description.names[errors.argmin()]
                text += f" (nearest {nearest}, {errors.min():.1%} off)"
        self.status.emit(text)
