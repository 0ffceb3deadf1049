"""Scenes that bench_window.py plays in the real application. Each prints its figures."""

import math
import sys
import time
from functools import partial
from importlib import import_module

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from iconlab.gui.application import launch
from iconlab.gui.window import Window
from iconlab.model import Memory, as_table
from iconlab.model.files.labs.studies import Study

SECONDS = 12


def start(window):
    up = time.process_time()
    ticks = [time.perf_counter()]
    while window.lab.view is None:
        yield
        ticks.append(time.perf_counter())
    print(up, time.process_time(), 1000 * np.diff(ticks).max())


def draw(window, size=98):
    lab, laboratory = window.lab, window.laboratory
    lab.change_network("Resize", size=size)
    for panel in (laboratory.phi, laboratory.neuron, laboratory.ei, laboratory.efe):
        panel.isVisible = lambda: True  # A panel works only while it is shown.
    laboratory.phi.chosen.choose(range(10))
    lab.select(5)
    laboratory.display.overlays.choose(laboratory.display.overlays.kinds[0])
    while lab.network is None:
        yield
    lab.set_speed(None)
    lab.play()
    layer, ticks = laboratory.canvas.left, [time.perf_counter()]
    QTest.mousePress(layer, Qt.MouseButton.LeftButton)
    while (seconds := ticks[-1] - ticks[0]) < SECONDS:
        point = (size * (0.5 + 0.45 * math.sin(rate * seconds)) for rate in (3, 4.1))
        QTest.mouseMove(layer, layer.position_of(tuple(point)).toPoint())
        yield
        ticks.append(time.perf_counter())
    pauses = 1000 * np.diff(ticks)
    print(pauses.max(), np.quantile(pauses, 0.99))


def large(window):
    return draw(window, 980)


def many(window):
    """With 256 memories, each panel is opened in turn."""
    laboratory, rng = window.laboratory, np.random.default_rng(0)
    blots = rng.integers(0, 2, (256, 14, 14)).repeat(7, axis=1).repeat(7, axis=2)
    memories = [Memory.of_layer(f"m{k}", pixels) for k, pixels in enumerate(blots)]
    laboratory.experiments.use_memories("Use", memories)
    window.lab.select(5)
    yield from touring(partial(laboratory.open, panel) for panel in laboratory.panels)


def table(window):
    """With 200,000 rows that have gaps, each page is opened in turn, and autosaves fall due."""
    relations, rng = window.relations, np.random.default_rng(0)
    values = rng.normal(size=(200_000, 9)).cumsum(axis=1)
    values[rng.random(values.shape) < 0.01] = np.nan
    relations.document.take(Study("Rows", as_table(values)))
    relations.wanted.emit()
    pages = relations.relations, relations.data, relations.hiding, relations.gaps
    yield from touring(partial(relations.open, page) for page in pages)


def touring(acts):
    """Stalls in the CPU time of the window's thread, which other programs do not lengthen."""
    import_module("pyqtgraph")  # The first chart's loading of it is paid once, at any size.
    yield
    ticks = [time.thread_time()]
    for act in acts:
        act()
        end = time.monotonic() + SECONDS / 4
        while time.monotonic() < end:
            yield
            ticks.append(time.thread_time())
    pauses = 1000 * np.diff(ticks)
    print(pauses.max(), np.quantile(pauses, 0.99))


def begin(window, path, begin=Window.begin):
    def tick():
        if next(steps, "over"):
            timer.stop()
            window.setWindowModified(False)
            window.close()

    begin(window, path)
    steps, timer = globals()[sys.argv[1]](window), QTimer(window, interval=8)
    timer.timeout.connect(tick)
    timer.start()


if __name__ == "__main__":
    Window.begin = begin
    launch(QApplication([]))
