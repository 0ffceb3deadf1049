"""Driving the real window with mouse and key events."""

import time

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from iconlab.gui.analysis import Analysis

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def pause(seconds=0.005):
    """Unlike QTest.qWait, this lets the workers have the interpreter."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.002)


def until(condition, seconds=150):
    """Long, because a first run compiles."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        pause()
    return found


def caught_up(window):
    until(lambda: window.lab.caught_up and window.lab.network)


def idle(window):
    caught_up(window)
    for _ in range(2):
        until(lambda: not any(each.busy for each in window.findChildren(Analysis)))
        pause(0.25)


def click(widget, position=None):
    assert widget.isVisible() and widget.isEnabled()
    if position is None:
        position = QPoint(8, widget.height() // 2)
    QTest.mouseClick(widget, LEFT, pos=position)


def press(window, keys):
    window.activateWindow()
    until(window.isActiveWindow)
    QTest.keySequence(window.focusWidget() or window, keys)


def type_into(control, text):
    control.activateWindow()
    until(control.isActiveWindow)
    control.setFocus()
    control.selectAll()
    QTest.keyClicks(control, str(text))
    QTest.keyClick(control, Qt.Key.Key_Tab)


def choose(box, text):
    box.setCurrentIndex(index := box.findText(text, Qt.MatchFlag.MatchContains))
    assert index >= 0
    box.activated.emit(index)


def drag(layer, *points):
    """Points are (x, y) in neurons."""
    first, *rest = (layer.position_of((x + 0.5, y + 0.5)).toPoint() for x, y in points)
    QTest.mousePress(layer, LEFT, pos=first)
    for position in rest:
        QTest.mouseMove(layer, position)
    QTest.mouseRelease(layer, LEFT, pos=rest[-1] if rest else first)


def position_of(view, x, y):
    """Where a point of a ChartView's chart lies in that widget."""
    plot = view.plot
    return plot.mapTo(view, plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y))))


def drop(window, *paths, on=None):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    at = on.mapTo(window, on.rect().center()) if on else QPoint(20, 60)
    for kind, position in ((QDragEnterEvent, at), (QDropEvent, QPointF(at))):
        event = kind(position, Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        QApplication.sendEvent(window, event)


def shown(window, kind):
    return until(lambda: next((d for d in window.findChildren(kind) if d.isVisible()), None))


def message(window):
    """The text of the message that is shown, which is then closed."""
    box = shown(window, QMessageBox)
    text = box.text()
    box.close()
    return text


def messages(window):
    return [box for box in window.findChildren(QMessageBox) if box.isVisible()]
