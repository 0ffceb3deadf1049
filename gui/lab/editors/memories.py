"""The strip of memories, and adding to it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QDrag, QResizeEvent, QShortcut
from PySide6.QtWidgets import QFrame, QListView, QListWidget, QListWidgetItem, QMenu

from ....model.arrays import Pixels
from ....model.files.memories import faces, read_memories
from ....model.network.memory import Memory, with_distinct_names
from ...analysis import wait_for
from ...widgets.dialogs import PICTURES, open_paths
from ...widgets.icons import IconButton
from ...widgets.labels import named, tip_text
from ...widgets.layouts import Card, row
from ...widgets.pixels import thumbnail
from ..canvas.layer_display import LayerDisplay
from ..canvas.layer_view import MEMORY_TYPE
from ..canvas.toolbars import Toolbar
from ..document.lab import Lab
from ..document.simulation import RunView
from ..experiments import Experiments
from .memory_dialog import MemoryDialog
from .memory_tile import LIKENESS, PICTURE, SIDE, TRACED, MemoryTile


class _Strip(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setDragEnabled(True)
        self.setUniformItemSizes(True)
        tip = "What the network is taught. Click one to trace it, or drag it to a layer as a cue."
        named(self, "Memories", tip)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QListWidget { background: transparent; }")
        self.setItemDelegate(MemoryTile(self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def sizeHint(self) -> QSize:
        tile = MemoryTile.size_for(self.fontMetrics())
        return QSize(tile.width() * max(1, self.count()) + 2, tile.height() + 6)

    def minimumSizeHint(self) -> QSize:
        return QSize(SIDE, self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.doItemsLayout()
        super().resizeEvent(event)

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag, data = QDrag(self), QMimeData()
        data.setData(MEMORY_TYPE, str(self.currentRow()).encode())
        drag.setMimeData(data)
        if picture := self.currentItem().data(PICTURE):
            drag.setPixmap(picture)
        drag.exec(Qt.DropAction.CopyAction)


class Memories(Card):
    added = Signal()

    def __init__(
        self, lab: Lab, display: LayerDisplay, experiments: Experiments, toolbar: Toolbar
    ) -> None:
        super().__init__()
        self._lab, self._display = lab, display
        self._experiments, self._toolbar = experiments, toolbar
        self.list = _Strip()
        self.list.itemClicked.connect(self.trace)
        self.list.itemDoubleClicked.connect(self.adjust)
        self.list.customContextMenuRequested.connect(self._offer)
        keys = {
            "Del": self.remove,
            "Backspace": self.remove,
            "F2": self.adjust,
            "Return": self.trace,
        }
        for key, act in keys.items():
            QShortcut(key, self.list, act).setContext(Qt.ShortcutContext.WidgetShortcut)
        tip = "Teach the network your own pictures, or adjust and remove these"
        add = IconButton("plus", "Add memories", tip).with_menu(self._list_sources)
        self.setLayout(row(self.list, add, spacing=0, margin=(5, 2, 4, 0)))
        self._listed: tuple[Memory, ...] | None = None
        lab.watch(self, [lab.network_changed], self._show_pictures, self._show_names)
        lab.watch(self, [lab.frame_changed, lab.network_changed], self._show_likeness, delay_ms=30)
        display.changed.connect(self._show_traced)
        self._show_names()

    def choose(self) -> None:
        if paths := open_paths(self, "Add memories", PICTURES):
            self.add_files(paths)

    def add_files(self, paths: Sequence[Path]) -> None:
        if memories := wait_for(self, lambda: read_memories(paths)):
            self.add(memories)

    def add(self, memories: Sequence[Memory]) -> None:
        every = with_distinct_names([*self._lab.setup.description.memories, *memories])
        if self._lab.change_network("Add a memory", memories=every):
            self.list.setCurrentRow(len(every) - 1)
            self.added.emit()

    def remove(self) -> None:
        chosen = {index.row() for index in self.list.selectedIndexes()}
        memories = self._lab.setup.description.memories
        kept = [memory for index, memory in enumerate(memories) if index not in chosen]
        self._lab.change_network("Remove a memory", memories=kept)

    def adjust(self, _item: object = None) -> None:
        if chosen := self.list.selectedIndexes():
            MemoryDialog(self, self._lab, chosen[0].row()).open()

    def trace(self, _item: object = None) -> None:
        """Show the chosen memory under the cue, or stop showing it."""
        if len(chosen := self.list.selectedItems()) == 1:
            name = chosen[0].text()
            self._display.trace(None if name == self._display.traced else name)
            self._experiments.clear_given_cue()

    def _offer(self, position: QPoint) -> None:
        if item := self.list.itemAt(position):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            memory = self._lab.setup.description.memories[self.list.row(item)]
            self._toolbar.list_parts(memory, menu.addMenu("Cue with"))
            self._list_changes(menu)
            menu.popup(self.list.mapToGlobal(position))

    def _list_changes(self, menu: QMenu) -> None:
        menu.addSeparator()
        for text, act in (("Adjust…\tF2", self.adjust), ("Remove\tDel", self.remove)):
            menu.addAction(text, act).setEnabled(bool(self.list.selectedIndexes()))

    def _list_sources(self, menu: QMenu) -> None:
        def add_layer(name: str, pixels: Pixels) -> None:
            if memory := wait_for(self, lambda: Memory.of_drawing(name, pixels)):
                self.add([memory])

        def use_faces() -> None:
            self._experiments.use_memories("Use the shipped faces", faces())

        menu.addAction("Add pictures…", self.choose)
        menu.addAction("Add the drawing", partial(add_layer, "drawing", self._lab.setup.drawing))
        if view := self._lab.view:
            menu.addAction("Add the dynamic layer", partial(add_layer, "state", view.frame.state))
        self._list_changes(menu)
        menu.addSeparator()
        menu.addAction("Use the shipped faces", use_faces)

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(index) for index in range(self.list.count())]

    def _show_names(self) -> None:
        memories = self._lab.setup.description.memories
        if memories != self._listed:
            self._listed = memories
            self.list.clear()
            for memory in memories:
                QListWidgetItem(memory.name, self.list).setToolTip(tip_text(memory.name))
            self.list.updateGeometry()
            self._show_traced()

    def _show_traced(self) -> None:
        for item in self._items():
            item.setData(TRACED, item.text() == self._display.traced)

    def _show_pictures(self, view: RunView) -> None:
        for item, pixels in zip(self._items(), view.network.memories, strict=True):
            item.setData(PICTURE, thumbnail(pixels, SIDE, self.devicePixelRatioF()))

    def _show_likeness(self, view: RunView) -> None:
        for item, error in zip(self._items(), view.frame.errors.tolist(), strict=True):
            item.setData(LIKENESS, 1 - error)
