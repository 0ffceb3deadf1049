"""The window: four workspaces, the menus over them, and the status bar under them."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFont, QUndoGroup
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QTabBar

from ..model.files.labs.lab_file import SUFFIX
from .analysis import Analysis
from .circuits.workspace import CircuitsWorkspace
from .lab.canvas.layer_view import MEMORY_TYPE, LayerView
from .lab.workspace import LabWorkspace
from .lessons.bar import LessonBar
from .lessons.lesson import Lesson
from .lessons.scenes import WindowScenes
from .menus import Menus
from .open_file import OpenFile
from .places import preferences
from .relations.workspace import RelationsWorkspace
from .results.table import ResultsTable
from .sweep.workspace import SweepWorkspace
from .widgets import theme
from .widgets.controls import list_options
from .widgets.dialogs import local_paths
from .widgets.labels import label, named, shrinkable
from .widgets.layouts import as_widget, column, grow
from .workspace import Workspace

_PRESENTATION_TYPE = 1.35
_NOTE_MS = 10_000
_WANTED = QSize(1440, 860)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.laboratory = LabWorkspace()
        self.lab = self.laboratory.lab
        self.relations, self.sweep = RelationsWorkspace(self.lab), SweepWorkspace(self.lab)
        self.circuits = CircuitsWorkspace()
        self.workspaces = [self.laboratory, self.relations, self.sweep, self.circuits]
        self.undo_group = QUndoGroup(self)
        self.tabs = named(QTabBar(drawBase=False), "Workspace", "Ctrl+1 to Ctrl+4")
        self._pages = QStackedWidget()
        self._usual_font = QApplication.font()
        self.status, self.note = shrinkable(label()), label(role="quiet")
        self._statuses = [""] * len(self.workspaces)
        for index, workspace in enumerate(self.workspaces):
            self._add(index, workspace)
        window_scenes = WindowScenes(self.laboratory, self.relations, self.sweep, self.circuits)
        self.lesson = Lesson(self, window_scenes)
        self.lesson.changed.connect(lambda: self.laboratory.follow_lesson(bool(self.lesson.scenes)))
        self.lesson_bar, self.results = LessonBar(self.lesson), ResultsTable(self, self.laboratory)
        self.setCentralWidget(as_widget(column(self.lesson_bar, grow(self._pages), spacing=0)))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().addPermanentWidget(self.note)
        fading = QTimer(self, singleShot=True, interval=_NOTE_MS)
        fading.timeout.connect(self.note.clear)
        self.lab.noted.connect(self.note.setText)
        self.lab.noted.connect(lambda _: fading.start())

        parts = [part for workspace in self.workspaces for part in workspace.parts]
        self.file = OpenFile(self, self.lab, self.lesson, [*parts, self.results])
        self._add_menus()
        self.menuBar().setCornerWidget(self.tabs)
        if self.menuBar().isNativeMenuBar():  # Which has no corner.
            self.statusBar().addPermanentWidget(self.tabs)
        self.tabs.currentChanged.connect(self._show_workspace)
        self._show_workspace(0)
        # Last, because under a style sheet a widget is styled again for each parent that it gains.
        self._apply_theme()
        room = self.screen().availableSize()
        self.resize(room.boundedTo(_WANTED))
        if room.height() < _WANTED.height() + 40:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.laboratory.canvas.dynamic.setFocus()

    def begin(self, path: Path | None = None) -> None:
        """Call this once the window is up: it starts the work, and may ask a question."""
        self.lab.start()
        self.laboratory.display.changed.emit()
        if path:
            self.file.open(path)
        self.file.offer_recovery()

    def _add_menus(self) -> None:
        self.menus = menus = Menus(self, self.file, self.laboratory)
        menu = self.menuBar().addMenu
        menus.add_file(menu("&File"))
        menus.add_edit(menu("&Edit"), self.undo_group)
        menus.add_run(menu("&Run"))
        self.laboratory.experiments.fill(menu("E&xperiments"))
        menus.add_lessons(menu("&Lessons"), self.lesson_bar, self.results)
        menus.add_view(view := menu("&View"), self.workspaces)
        themes = {name: name for name in theme.CHOICES}
        list_options(view.addMenu("&Theme"), themes, _preferred_theme(), self.use_theme)
        menus.add_help(menu("&Help"))
        menus.presenting.toggled.connect(self.present)

    def use_theme(self, choice: str) -> None:
        preferences().setValue("theme", choice)
        self._apply_theme()

    def _apply_theme(self) -> None:
        QApplication.setPalette(theme.palette(_preferred_theme()))
        self.setStyleSheet(theme.style_sheet())

    def present(self, presenting: bool) -> None:
        """The whole screen, in large type."""
        font = QFont(self._usual_font)
        font.setPointSizeF(font.pointSizeF() * (_PRESENTATION_TYPE if presenting else 1))
        QApplication.setFont(font)
        self.setStyleSheet(theme.style_sheet())
        self.laboratory.present(presenting)
        self.menuBar().setVisible(not presenting)
        self.statusBar().setVisible(not presenting)
        full, state = Qt.WindowState.WindowFullScreen, self.windowState()
        self.setWindowState(state | full if presenting else state & ~full)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()) or event.mimeData().hasFormat(MEMORY_TYPE):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        paths = local_paths(event.mimeData())
        layer = self.childAt(event.position().toPoint())
        if labs := [path for path in paths if path.suffix.lower() == SUFFIX]:
            self.file.open(labs[0])
        elif paths and isinstance(layer, LayerView):
            self.laboratory.drop(paths, layer)
        elif paths:
            self.workspaces[self.tabs.currentIndex()].drop(paths)
        elif isinstance(layer, LayerView) and event.source():
            self.laboratory.cue(int(event.mimeData().data(MEMORY_TYPE).toStdString()), layer)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.file.may_discard():
            event.ignore()
            return
        self.hide()
        self.stop()

    def stop(self) -> None:
        """End every thread."""
        self.lab.stop()
        analyses = self.findChildren(Analysis)
        for analysis in analyses:
            analysis.cancel()
        for analysis in analyses:
            analysis.stop()
        self.file.close()

    def _add(self, index: int, workspace: Workspace) -> None:
        def show_status(text: str) -> None:
            self._statuses[index] = text
            self.status.setText(self._statuses[self.tabs.currentIndex()])

        self.tabs.addTab(workspace.title)
        self._pages.addWidget(workspace)
        self.undo_group.addStack(workspace.undo_stack)
        workspace.status.connect(show_status)
        workspace.wanted.connect(lambda: self.tabs.setCurrentIndex(index))

    def _show_workspace(self, index: int) -> None:
        workspace = self.workspaces[index]
        self._pages.setCurrentIndex(index)
        self.undo_group.setActiveStack(workspace.undo_stack)
        self.status.setText(self._statuses[index])
        self.note.setVisible(workspace is self.laboratory)
        self.menus.enable_lab(workspace is self.laboratory)


def _preferred_theme() -> str:
    return str(preferences().value("theme", theme.CHOICES[0]))
