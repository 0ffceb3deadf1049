"""The list of memories, and adding to it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap, QShortcut
from PySide6.QtWidgets import QFrame, QListView, QListWidget, QListWidgetItem, QMenu, QWidget

from ....model.arrays import Pixels
from ....model.files.pictures import read_memories
from ....model.network.memory import Memory, with_distinct_names
from ....model.plots.charts import colour
from ...analysis import wait_for
from ...widgets.controls import button, column, described, label, menu_button, row, tip_text
from ...widgets.dialogs import PICTURES, open_paths
from ...widgets.pixels import framed
from ..document.lab import Lab
from ..document.simulation import View
from ..panels.panel import Watch
from .memory_dialog import MemoryDialog

_SIDE = 55


class Memories(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        tip = "The pictures that the network is taught. Drop more here; double-click to adjust one."
        self.list = described(QListWidget(), "Memories", tip)
        self.list.setViewMode(QListView.ViewMode.IconMode)
        self.list.setMovement(QListView.Movement.Static)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setProperty("role", "card")
        self.list.setIconSize(QSize(_SIDE, _SIDE))
        self.list.setGridSize(QSize(_SIDE + 9, _SIDE + self.fontMetrics().height() + 9))
        self.list.setMinimumHeight(self.list.gridSize().height() + 8)
        self.list.itemDoubleClicked.connect(self.adjust)
        self.list.itemSelectionChanged.connect(self._enable)
        # A Mac's delete key is Backspace.
        for keys, act in ((("Del", "Backspace"), self.remove), (("F2", "Return"), self.adjust)):
            for key in keys:
                QShortcut(key, self.list, act).setContext(Qt.ShortcutContext.WidgetShortcut)
        self._buttons = (
            menu_button("Add", "Teach the network another picture", self._list_sources),
            button("Adjust…", "Rename, crop or threshold the chosen memory (F2)", self.adjust),
            button("Remove", "Forget the chosen memories (Del)", self.remove),
        )
        buttons = row(*self._buttons, spacing=4)
        self.setLayout(column(label("MEMORIES", "heading"), self.list, buttons, spacing=4))
        self._listed: tuple[Memory, ...] | None = None
        Watch(self, lab, [lab.described], self._show_pictures, self._show_names)
        self._show_names()

    def choose(self) -> None:
        if paths := open_paths(self, "Add memories", PICTURES):
            self.add_files(paths)

    def add_files(self, paths: Sequence[Path]) -> None:
        if memories := wait_for(self, lambda: read_memories(paths)):
            self.add(memories)

    def add(self, memories: Sequence[Memory]) -> None:
        every = with_distinct_names([*self._lab.setup.description.memories, *memories])
        if self._lab.describe("Add a memory", memories=every):
            self.list.setCurrentRow(len(every) - 1)

    def remove(self) -> None:
        chosen = {index.row() for index in self.list.selectedIndexes()}
        memories = self._lab.setup.description.memories
        kept = [memory for index, memory in enumerate(memories) if index not in chosen]
        self._lab.describe("Remove a memory", memories=kept)

    def adjust(self, _item: object = None) -> None:
        if chosen := self.list.selectedIndexes():
            MemoryDialog(self, self._lab, chosen[0].row()).open()

    def _list_sources(self, menu: QMenu) -> None:
        def add_layer(name: str, pixels: Pixels) -> None:
            if memory := wait_for(self, lambda: Memory.of_drawing(name, pixels)):
                self.add([memory])

        menu.addAction("Pictures…", self.choose)
        menu.addAction("The drawing", lambda: add_layer("drawing", self._lab.setup.drawing))
        if view := self._lab.view:
            menu.addAction("The dynamic layer", lambda: add_layer("state", view.frame.state))

    def _show_names(self) -> None:
        memories = self._lab.setup.description.memories
        if memories != self._listed:
            self._listed = memories
            self.list.clear()
            waiting = QPixmap(_SIDE, _SIDE)
            waiting.fill(QColor(0, 0, 0, 0))
            for memory in memories:
                item = QListWidgetItem(QIcon(waiting), memory.name, self.list)
                item.setToolTip(tip_text(memory.name))
        self._enable()

    def _show_pictures(self, view: View) -> None:
        for index, pixels in enumerate(view.network.memories):
            icon = QIcon(picture := framed(pixels, _SIDE, colour(index), self.devicePixelRatioF()))
            icon.addPixmap(picture, QIcon.Mode.Selected)
            self.list.item(index).setIcon(icon)

    def _enable(self) -> None:
        for each in self._buttons[1:]:
            each.setEnabled(bool(self.list.selectedIndexes()))
