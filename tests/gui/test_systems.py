"""What Macs and laptops need of the window."""

from types import SimpleNamespace

from PySide6.QtCore import QPoint, QPointF, Qt, QThread
from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtWidgets import QApplication

from iconlab.gui import menus
from iconlab.model.threads import STACK_BYTES

from .driving import PLAIN, press


def test_qts_threads_have_the_stack_to_compile(window):
    assert {thread.stackSize() for thread in window.findChildren(QThread)} == {STACK_BYTES}


def test_a_trackpads_small_movements_add_up(window, monkeypatch):
    layer, heard = window.laboratory.canvas.left, []
    monkeypatch.setattr(type(layer._display.tool), "wheel", lambda *given: heard.append(given[-1]))
    for angle in [8] * 30 + [-120]:
        where = QPointF(20, 20), QPointF(20, 20), QPoint(), QPoint(0, angle)
        how = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.ScrollUpdate, False
        QApplication.sendEvent(layer, QWheelEvent(*where, *how))
    assert heard == [1, 1, -1]


def test_a_mac_keeps_its_own_keys(open_window, monkeypatch):
    monkeypatch.setattr(menus, "sys", SimpleNamespace(platform="darwin"))
    window = open_window()
    keys = [key.toString() for each in window.findChildren(QAction) for key in each.shortcuts()]
    assert len(keys) == len(set(keys)) and not {"Ctrl+M", "Ctrl+H", "F11"} & set(keys)
    memories = window.laboratory.memories.list
    memories.setCurrentRow(1)
    memories.setFocus()
    press(window, "Backspace")
    assert "curie" not in window.lab.setup.description.names
    press(window, "Ctrl+Shift+F")
    assert window.isFullScreen()
