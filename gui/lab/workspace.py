"""The Lab workspace: the layers, with their editors and the run under them and measures beside."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QApplication

from ...model.experiments.presets import preset
from ...model.files.exports.provenance import restored_from
from ...model.files.labs.saved_lab import Snapshot
from ...model.files.pictures import read_picture
from ..analysis import wait_for
from ..widgets.dialogs import PICTURES, local_paths, open_path, show_error
from ..widgets.layouts import as_widget, column, grow, row
from ..widgets.pixels import picture_of
from ..workspace import SavedPart, Workspace
from .canvas.brush import Brush
from .canvas.lab_canvas import LabCanvas
from .canvas.layer_display import LayerDisplay
from .canvas.layer_view import LayerView
from .canvas.placing import PlacingBar
from .card import ExperimentCard
from .document.lab import Lab
from .editors.export_dialog import ExportDialog
from .editors.memories import Memories
from .editors.wiring_bar import WiringBar
from .experiments import FIRST, Experiments
from .panels.efe_panel import EfePanel
from .panels.ei_panel import EiPanel
from .panels.neuron_panel import NeuronPanel
from .panels.panel import Panel
from .panels.phi_panel import PhiPanel
from .panels.sidebar import Sidebar
from .panels.training_panel import TrainingPanel
from .run_bar import RunBar
from .timeline import Timeline

_LOCAL_EXPERIMENT = "2a"
_SIDEBAR_SHARE, _PRESENTED_SHARE = 0.235, 0.165  # Of the width: what the layers can spare.
_NARROWEST_SIDEBAR, _WIDEST_SIDEBAR = 326, 400
_HEIGHT_FOR_ALL = 900  # On a lower screen, presenting keeps only the buttons of the run bar.


class LabWorkspace(Workspace):
    name, title = "lab", "Lab"

    def __init__(self) -> None:
        super().__init__()
        self.lab = lab = Lab(preset(FIRST), self.undo_stack)
        brush = Brush(lab)
        self.display = display = LayerDisplay(self, lab, brush)
        self.experiments = Experiments(lab)
        self.card, self.placing = ExperimentCard(lab, self.experiments), PlacingBar(lab, display)
        self.canvas = LabCanvas(lab, display, brush)
        self.memories = Memories(lab, display, self.experiments, self.canvas.left_toolbar)
        self.wiring, self.timeline = WiringBar(lab, display), Timeline(lab)
        self.run_bar = RunBar(lab, self.timeline)
        self.ei = EiPanel(lab, display, self.timeline)
        self.efe, self.neuron = EfePanel(lab, display, self.timeline), NeuronPanel(lab, display)
        self.phi, self.training = PhiPanel(lab, display), TrainingPanel(lab, display)
        self.panels: list[Panel] = [self.ei, self.neuron, self.phi, self.efe, self.training]
        self.sidebar = Sidebar(self.panels, {self.ei: self.ei.card, self.efe: self.efe.card})
        self._is_presenting = self._is_in_lesson = False
        self._lay_out()

        lab.failed.connect(partial(show_error, self))
        lab.replaced.connect(self.wanted)
        lab.replaced.connect(self.canvas.dynamic.setFocus)  # In a number, keys would be digits.
        display.changed.connect(lambda: self.status.emit(self.canvas.hint))
        display.tool_changed.connect(self._show_top)
        self.sidebar.changed.connect(self._share_room)
        self.memories.added.connect(self.card.offer_to_replace)
        self.experiments.miniature_loaded.connect(partial(self.open, self.phi))
        self.experiments.miniature_loaded.connect(self.phi.choose_all)
        self.training.left.connect(partial(self.open, None))
        self.efe.card.go_local.clicked.connect(self._go_local)
        self.canvas.left_toolbar.picture_wanted.connect(lambda: self._choose(self.canvas.left))
        self.canvas.dynamic_toolbar.picture_wanted.connect(
            lambda: self._choose(self.canvas.dynamic)
        )

    def _lay_out(self) -> None:
        self._top = as_widget(row(self.card, self.placing, margin=(4, 0, 0, 0)))
        self._editors = row(self.memories, grow(self.wiring))
        main = column(grow(self.canvas), self._editors, self.run_bar)
        below = row(grow(main), self.sidebar, spacing=8)
        self.setLayout(column(self._top, grow(below), spacing=2, margin=(8, 4, 8, 2)))

    @property
    def parts(self) -> list[SavedPart]:
        return [self, *self.panels]

    def snapshot(self) -> Snapshot:
        return {"experiment": self.experiments.preset and self.experiments.preset.name}

    def restore(self, snapshot: Snapshot) -> None:
        self.experiments.resume(snapshot.get("experiment") or "")
        self.wanted.emit()

    def open(self, panel: Panel | None) -> None:
        self.sidebar.open(panel)

    def present(self, presenting: bool) -> None:
        """Lesser tools give way to the layers. Their keys still work."""
        self._is_presenting = presenting
        self.wiring.present(presenting)
        for each in (self.canvas.dynamic_toolbar, self.sidebar.button_row):
            each.setVisible(not presenting)
        self._share_room()

    def follow_lesson(self, is_in_lesson: bool) -> None:
        """A scene's note takes the place of the experiment's card."""
        self._is_in_lesson = is_in_lesson
        self._show_top()

    def export_frames(self) -> None:
        ExportDialog(self, self.lab, self.display.overlays.kind).open()

    def drop(self, paths: list[Path], layer: LayerView | None = None) -> None:
        """An export restores its network. Other pictures go on the layer, or become memories."""
        if len(paths) > 1 or paths[0].is_dir():
            self.memories.add_files(paths)
        elif found := wait_for(self, lambda: restored_from(paths[0])):
            if found.setup:
                self.lab.load("Restore a network", found.setup)
            elif layer:
                self.place(paths[0], layer)
            else:
                self.memories.add_files(paths)
            if found.note:
                self.lab.noted.emit(found.note)

    def place(self, path: Path, layer: LayerView) -> None:
        if picture := wait_for(self, lambda: read_picture(path)):
            self.placing.begin(picture, layer)

    def paste(self) -> None:
        """Onto the dynamic layer if the mouse is over it, and otherwise onto the drawing."""
        layer = self.canvas.dynamic if self.canvas.dynamic.underMouse() else self.canvas.left
        data = QApplication.clipboard().mimeData()
        if data and (paths := local_paths(data)):
            self.place(paths[0], layer)
        elif (image := QApplication.clipboard().image()).isNull():
            show_error(self, "The clipboard holds no picture.")
        elif picture := wait_for(self, lambda: picture_of(image)):
            self.placing.begin(picture, layer)

    def cue(self, memory: int, layer: LayerView) -> None:
        toolbar = self.canvas.dynamic_toolbar if layer.is_dynamic else self.canvas.left_toolbar
        toolbar.cue(self.lab.setup.description.memories[memory])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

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

    def _show_top(self) -> None:
        self.card.setVisible(self.placing.isHidden())
        self._top.setVisible(not (self._is_in_lesson and self.placing.isHidden()))

    def _share_room(self) -> None:
        """On a small screen the layers come first."""
        width = max(_NARROWEST_SIDEBAR, _SIDEBAR_SHARE * self.width())
        if self._is_presenting:  # A panel in large type needs all the room that it can have.
            width = _WIDEST_SIDEBAR if self.sidebar.opened else _PRESENTED_SHARE * self.width()
        self.sidebar.setFixedWidth(min(_WIDEST_SIDEBAR, round(width)))
        self.wiring.picture.setHidden(self._is_presenting and self.sidebar.opened is not None)
        self._top.setFixedHeight(self.placing.sizeHint().height() + 2)
        is_cramped = self._is_presenting and self.height() < _HEIGHT_FOR_ALL
        if is_cramped != self.run_bar.isHidden() and self.isVisible():
            home = self._editors if is_cramped else self.run_bar.box
            home.insertWidget(0, self.run_bar.buttons)
            self.run_bar.setHidden(is_cramped)
        self.run_bar.setFixedHeight(min(max(78, self.height() // 5 - 55), 124))

    def _go_local(self) -> None:
        self.experiments.load(_LOCAL_EXPERIMENT)
        self.lab.autoplay()
