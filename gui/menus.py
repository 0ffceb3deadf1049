"""The menu bar. Every common action is here, with its key."""

import sys
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QUndoGroup
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from ..model.arrays import BLACK, UNDRAWN, WHITE
from ..model.experiments.lesson_sources import shipped_lessons
from . import help_pages
from .document import Document
from .lab.canvas.layer import Zoom
from .lab.canvas.rails import ZOOM_STEP
from .lab.comparing import pinning
from .lab.workspace import LabWorkspace
from .lessons.bar import LessonBar
from .lessons.results import ResultsTable
from .places import preferences
from .widgets import theme
from .widgets.controls import action, menu_text, refilled, switch
from .widgets.copying import copy_pointed
from .workspace import Workspace

_COPIED_MS = 3000


def _key(usual: str, mac: str) -> str:
    """For a key that macOS keeps for itself. Qt's Ctrl is its ⌘."""
    return mac if sys.platform == "darwin" else usual


class Menus(QObject):
    presented = Signal(bool)

    def __init__(
        self,
        window: QMainWindow,
        document: Document,
        laboratory: LabWorkspace,
        workspaces: Sequence[Workspace],
        undo_group: QUndoGroup,
    ) -> None:
        super().__init__(window)
        self._window, self._document, self._laboratory = window, document, laboratory
        self._workspaces, self._undo_group = workspaces, undo_group
        self._lab_only: list[QAction] = []
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._run(bar.addMenu("&Run"))
        self._experiments(bar.addMenu("E&xperiments"))
        self._lessons = bar.addMenu("&Lessons")
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))

    def enable_lab(self, enabled: bool) -> None:
        for each in self._lab_only:
            each.setEnabled(enabled)

    def add_lessons(self, bar: LessonBar, results: ResultsTable) -> None:
        menu, make = self._lessons, partial(action, self._window)
        for title, path in shipped_lessons().items():
            menu.addAction(title, partial(self._document.open_copy, path))
        self._add(menu, *bar.turning)
        self._add(menu, bar.add, *bar.editing)
        adding = make("Add this &trial to the results", results.add, "Ctrl+T")
        results.addAction(adding)
        self._add(menu, adding, make("&Results…", results.open, "Ctrl+Shift+T"))

    def _add(self, menu: QMenu, *actions: QAction, lab_only: bool = False) -> None:
        """A group of actions, under a line."""
        menu.addSeparator()
        menu.addActions(actions)
        self._window.addActions(actions)  # So that their keys work while the menus are hidden.
        self._lab_only += actions if lab_only else ()

    def _file(self, menu: QMenu) -> None:
        window, document = self._window, self._document
        make = partial(action, window)

        def list_recent(recent: QMenu) -> None:
            for path in document.recent():
                recent.addAction(menu_text(str(path)), partial(document.open, path))
            if recent.isEmpty():
                recent.addAction("No recent labs").setEnabled(False)

        self._add(
            menu,
            make("&New lab", document.new, "Ctrl+N"),
            make("&Open…", document.choose, "Ctrl+O"),
        )
        refilled(menu.addMenu("Open &recent"), list_recent)
        self._add(
            menu,
            make("&Save", document.save, "Ctrl+S"),
            make("Save &as…", document.save_as, "Ctrl+Shift+S"),
        )
        self._add(
            menu,
            make(
                "Add &memories…",
                self._laboratory.memories.choose,
                _key("Ctrl+M", mac="Ctrl+Shift+M"),
            ),
            make("&Export frames…", self._laboratory.export_frames, "Ctrl+E"),
            lab_only=True,
        )
        self._add(menu, make("&Quit", window.close, "Ctrl+Q"))

    def _edit(self, menu: QMenu) -> None:
        window, laboratory = self._window, self._laboratory
        make, tools = partial(action, window), laboratory.stage.left_rail
        undo = self._undo_group.createUndoAction(window, "&Undo")
        redo = self._undo_group.createRedoAction(window, "&Redo")
        undo.setObjectName("Undo")  # For the list of keys, as their texts change.
        redo.setObjectName("Redo")
        undo.setShortcut(QKeySequence("Ctrl+Z"))
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self._add(menu, undo, redo)
        self._add(menu, make("C&opy the picture or table under the pointer", self._copy, "Ctrl+C"))
        self._add(
            menu,
            make("&Paste a picture", laboratory.paste, "Ctrl+V"),
            make("&Clear the drawing", tools.clear, "X"),
            lab_only=True,
        )
        self._add(
            menu,
            make("&Black brush", lambda: tools.take_brush(BLACK), "B"),
            make("&White brush", lambda: tools.take_brush(WHITE), "W"),
            make("&Eraser", lambda: tools.take_brush(UNDRAWN), "E"),
            make("S&maller brush", tools.brush_size.stepDown, "["),
            make("&Larger brush", tools.brush_size.stepUp, "]"),
            make("Magn&ify a neuron", partial(laboratory.open, laboratory.neuron), "I"),
            lab_only=True,
        )

    def _copy(self) -> None:
        self._window.statusBar().showMessage(copy_pointed(self._window), _COPIED_MS)

    def _run(self, menu: QMenu) -> None:
        lab, make = self._laboratory.lab, partial(action, self._window)
        change_speed = self._laboratory.transport.change_speed
        self._add(
            menu,
            make("&Play or pause", lab.play_or_pause, "Space"),
            make("&Step", lab.step, "S", "."),
            make("Step &back", lab.step_back, "Shift+S", ","),
            make("&Reset", lab.reset, "R"),
            make("Reset with &new noise", lambda: lab.reset(new_noise=True), "N"),
            make("&Faster", partial(change_speed, 1), "+", "="),
            make("Slo&wer", partial(change_speed, -1), "-"),
            lab_only=True,
        )
        self._add(
            menu,
            make("Co&mpare, or stop comparing", partial(pinning.toggle, lab), "P"),
            make("For&k B from A at this step", partial(pinning.fork_here, lab), "Shift+P"),
            lab_only=True,
        )
        toggle = make("&Copy or recall (C)", lambda: lab.set_control(1 - lab.setup.control), "C")
        answers = switch(self._window, "&Answer each change", partial(setattr, lab, "answers"))
        answers.setChecked(lab.answers)
        self._add(menu, toggle, answers, lab_only=True)

    def _experiments(self, menu: QMenu) -> None:
        self._laboratory.experiments.fill(menu)

    def _view(self, menu: QMenu) -> None:
        window, laboratory = self._window, self._laboratory
        layers, toggle = laboratory.layers, laboratory.sidebar.toggle
        self._add(
            menu,
            *(
                action(window, each.title, each.wanted.emit, f"Ctrl+{number}")
                for number, each in enumerate(self._workspaces, 1)
            ),
        )
        self._add(
            menu,
            *(
                action(window, f"{each.title} panel", partial(toggle, each), f"{number}")
                for number, each in enumerate(laboratory.panels, 1)
            ),
            lab_only=True,
        )
        self._add(
            menu,
            action(window, "Zoom &in", partial(layers.zoom_by, ZOOM_STEP), "Ctrl++", "Ctrl+="),
            action(window, "Zoom &out", partial(layers.zoom_by, 1 / ZOOM_STEP), "Ctrl+-"),
            action(window, "&Fit the layers", partial(layers.set_zoom, Zoom()), "Ctrl+0"),
            lab_only=True,
        )

        def present(presenting: bool) -> None:
            self.presenting.setChecked(presenting)
            self.presented.emit(presenting)

        self.presenting = switch(
            window, "&Presentation mode", present, _key("F11", mac="Ctrl+Shift+F")
        )

        def escape() -> None:
            if laboratory.placing.isVisible():
                laboratory.placing.cancel()
            elif layers.tool is not layers.usual_tool:
                layers.use(None)
                laboratory.open(None)
            elif self.presenting.isChecked():
                present(False)

        window.addAction(action(window, "Escape", escape, "Esc"))
        self._add(menu, self.presenting)

        themes, one_of = menu.addMenu("&Theme"), QActionGroup(window)
        for name in theme.CHOICES:
            choose = one_of.addAction(switch(window, name, partial(self._choose_theme, name)))
            choose.setChecked(name == preferences().value("theme", theme.CHOICES[0]))
            themes.addAction(choose)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._apply_theme()

    def _choose_theme(self, name: str, _chosen: bool) -> None:
        preferences().setValue("theme", name)
        theme.apply(name)

    def _apply_theme(self) -> None:
        theme.apply(str(preferences().value("theme", theme.CHOICES[0])))

    def _help(self, menu: QMenu) -> None:
        window = self._window
        self._add(
            menu,
            action(window, "&Keys", lambda: help_pages.show_keys(window), "F1"),
            action(window, "&Glossary", lambda: help_pages.show_glossary(window)),
            action(window, "&About iconlab", lambda: help_pages.show_about(window)),
        )
