"""The menu bar. Every common action is here, with its key."""

import sys
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence, QUndoGroup
from PySide6.QtWidgets import QMainWindow, QMenu

from ..model.arrays import BLACK, UNDRAWN, WHITE
from . import help_pages
from .lab.canvas.layer_grid import Zoom
from .lab.canvas.toolbars import ZOOM_STEP
from .lab.comparing import pinning
from .lab.workspace import LabWorkspace
from .lessons.bar import LessonBar
from .lessons.shipped import shipped_lessons
from .open_file import OpenFile
from .results.table import ResultsTable
from .widgets.controls import action, refilled
from .widgets.copying import copy_pointed
from .widgets.labels import menu_text
from .workspace import Workspace

_COPIED_MS = 3000

Entry = tuple[str, Callable[[], object], *tuple[str, ...]]  # Its text, what it does, and its keys.


def _key(usual: str, mac: str) -> str:
    """For a key that macOS keeps for itself. Qt's Ctrl is its ⌘."""
    return mac if sys.platform == "darwin" else usual


class Menus(QObject):
    def __init__(self, window: QMainWindow, file: OpenFile, laboratory: LabWorkspace) -> None:
        super().__init__(window)
        self._window, self._file, self._laboratory = window, file, laboratory
        self._lab_only: list[QAction] = []

    def enable_lab(self, enabled: bool) -> None:
        for each in self._lab_only:
            each.setEnabled(enabled)

    def _add(self, menu: QMenu, *entries: QAction | Entry, lab_only: bool = False) -> None:
        """A group of actions, under a line."""
        actions = [e if isinstance(e, QAction) else action(self._window, *e) for e in entries]
        menu.addSeparator()
        menu.addActions(actions)
        self._window.addActions(actions)  # So that their keys work while the menus are hidden.
        self._lab_only += actions if lab_only else ()

    def add_file(self, menu: QMenu) -> None:
        file, laboratory = self._file, self._laboratory

        def list_recent(recent: QMenu) -> None:
            for path in file.recent():
                recent.addAction(menu_text(str(path)), partial(file.open, path))
            if recent.isEmpty():
                recent.addAction("No recent labs").setEnabled(False)

        self._add(menu, ("&New lab", file.new, "Ctrl+N"), ("&Open…", file.choose, "Ctrl+O"))
        refilled(menu.addMenu("Open &recent"), list_recent)
        self._add(
            menu,
            ("&Save", file.save, "Ctrl+S"),
            ("Save &as…", file.save_as, "Ctrl+Shift+S"),
        )
        self._add(
            menu,
            ("Add &memories…", laboratory.memories.choose, _key("Ctrl+M", mac="Ctrl+Shift+M")),
            ("&Export frames…", laboratory.export_frames, "Ctrl+E"),
            lab_only=True,
        )
        self._add(menu, ("&Quit", self._window.close, "Ctrl+Q"))

    def add_edit(self, menu: QMenu, undo_group: QUndoGroup) -> None:
        laboratory, tools = self._laboratory, self._laboratory.canvas.left_toolbar
        undo = undo_group.createUndoAction(self, "&Undo")
        redo = undo_group.createRedoAction(self, "&Redo")
        undo.setObjectName("Undo")  # For the list of keys, as their texts change.
        redo.setObjectName("Redo")
        undo.setShortcut(QKeySequence("Ctrl+Z"))
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self._add(menu, undo, redo)
        self._add(menu, ("C&opy the picture or table under the pointer", self._copy, "Ctrl+C"))
        self._add(
            menu,
            ("&Paste a picture", laboratory.paste, "Ctrl+V"),
            ("&Clear the drawing", tools.clear, "X"),
            lab_only=True,
        )
        self._add(
            menu,
            ("&Black brush", partial(tools.take_brush, BLACK), "B"),
            ("&White brush", partial(tools.take_brush, WHITE), "W"),
            ("&Eraser", partial(tools.take_brush, UNDRAWN), "E"),
            ("S&maller brush", tools.brush_size.stepDown, "["),
            ("&Larger brush", tools.brush_size.stepUp, "]"),
            ("Magn&ify a neuron", partial(laboratory.open, laboratory.neuron), "I"),
            lab_only=True,
        )

    def add_run(self, menu: QMenu) -> None:
        lab, change_speed = self._laboratory.lab, self._laboratory.run_bar.change_speed
        self._add(
            menu,
            ("&Play or pause", lab.play_or_pause, "Space"),
            ("&Step", lab.step, "S", "."),
            ("Step &back", lab.step_back, "Shift+S", ","),
            ("&Reset", lab.reset, "R"),
            ("Reset with &new noise", partial(lab.reset, new_noise=True), "N"),
            ("&Faster", partial(change_speed, 1), "+", "="),
            ("Slo&wer", partial(change_speed, -1), "-"),
            lab_only=True,
        )
        self._add(
            menu,
            ("Co&mpare, or stop comparing", partial(pinning.toggle, lab), "P"),
            ("For&k B from A at this step", partial(pinning.fork_here, lab), "Shift+P"),
            lab_only=True,
        )
        control = "&Copy or recall (C)", lambda: lab.set_control(1 - lab.setup.control), "C"
        autoplay = QAction("Play &after each change", self, checkable=True, checked=lab.autoplays)
        autoplay.triggered.connect(partial(setattr, lab, "autoplays"))
        self._add(menu, control, autoplay, lab_only=True)

    def add_lessons(self, menu: QMenu, bar: LessonBar, results: ResultsTable) -> None:
        for title, path in shipped_lessons().items():
            menu.addAction(title, partial(self._file.open_copy, path))
        self._add(menu, *bar.turning)
        self._add(menu, bar.add, *bar.editing)
        adding = action(results, "Add this &trial to the results", results.add, "Ctrl+T")
        results.addAction(adding)
        self._add(menu, adding, ("&Results…", results.open, "Ctrl+Shift+T"))

    def add_view(self, menu: QMenu, workspaces: Sequence[Workspace]) -> None:
        display, toggle = self._laboratory.display, self._laboratory.sidebar.toggle
        spaces, panels = enumerate(workspaces, 1), enumerate(self._laboratory.panels, 1)
        self._add(menu, *((each.title, each.wanted.emit, f"Ctrl+{n}") for n, each in spaces))
        opening = ((f"{each.title} panel", partial(toggle, each), str(n)) for n, each in panels)
        self._add(menu, *opening, lab_only=True)
        self._add(
            menu,
            ("Zoom &in", partial(display.zoom_by, ZOOM_STEP), "Ctrl++", "Ctrl+="),
            ("Zoom &out", partial(display.zoom_by, 1 / ZOOM_STEP), "Ctrl+-"),
            ("&Fit the layers", partial(display.set_zoom, Zoom()), "Ctrl+0"),
            lab_only=True,
        )
        self.presenting = QAction("&Presentation mode", self, checkable=True)
        self.presenting.setShortcut(_key("F11", mac="Ctrl+Shift+F"))
        self._add(menu, self.presenting)
        self._window.addAction(action(self._window, "Escape", self._escape, "Esc"))

    def add_help(self, menu: QMenu) -> None:
        self._add(
            menu,
            ("&Keys", partial(help_pages.show_keys, self._window), "F1"),
            ("&Glossary", partial(help_pages.show_glossary, self._window)),
            ("&About iconlab", partial(help_pages.show_about, self._window)),
        )

    def _copy(self) -> None:
        self._window.statusBar().showMessage(copy_pointed(self._window), _COPIED_MS)

    def _escape(self) -> None:
        laboratory, display = self._laboratory, self._laboratory.display
        if laboratory.placing.isVisible():
            laboratory.placing.cancel()
        elif display.tool is not display.usual_tool:
            display.use(None)
            laboratory.open(None)
        else:
            self.presenting.setChecked(False)
