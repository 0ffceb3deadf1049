"""The manual's pictures and the README's animation. Run by scripts/screenshots."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageQt
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from iconlab.gui.lessons.shipped import shipped_lessons
from iconlab.gui.window import Window
from iconlab.model.sweep.recipe import ready_recipes

from .driving import caught_up, click, drag, idle, until

PICTURES = Path(__file__).parents[2] / "docs" / "pictures"
STROKES = [  # Over Curie's hair, eyes, nose, mouth and jaw, as (x, y) in neurons.
    [(32, 3), (22, 9), (16, 19), (13, 32), (13, 46)],
    [(30, 50), (34, 48), (40, 48)],
    [(46, 47), (55, 48), (65, 51)],
    [(43, 67), (48, 68), (52, 65)],
    [(39, 76), (48, 76), (56, 76)],
    [(15, 61), (20, 71), (26, 81), (31, 90)],
    [(50, 91), (59, 88), (66, 84)],
    [(66, 3), (78, 12), (87, 23), (94, 37), (96, 50)],
]


def at_rest(window):
    until(lambda: window.lab.caught_up and not window.lab.playing)
    for _ in range(2):
        idle(window)
    return ImageQt.fromqpixmap(window.grab()).convert("RGB")


def palette_of(picture):
    return picture.quantize(255, Image.Quantize.MAXCOVERAGE, 2, dither=Image.Dither.NONE)


def sketching(window):
    """Yields each frame of the animation, and its milliseconds: the strokes, then the steps."""
    lab, canvas = window.lab, window.laboratory.canvas
    lab.autoplays = False
    canvas.left_toolbar.clear()
    lab.reset()
    yield at_rest(window), 600
    for stroke in STROKES:
        drag(canvas.left, *stroke)
        QApplication.sendEvent(canvas.left, QEvent(QEvent.Type.Leave))  # Hides the brush's ring.
        yield at_rest(window), 300
    while not lab.view.verdict:
        lab.step()
        yield at_rest(window), 3000 if lab.view.verdict else 450
    lab.autoplays = True


def write_animation(window):
    frames, durations = zip(*sketching(window), strict=True)
    palette = palette_of(frames[-1])  # One for all, so that a frame holds only what changed.
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    first.save(
        PICTURES / "recall.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


def pictures_of(window):
    """Sets the window up for each picture, and yields its name."""
    lab, laboratory, relations = window.lab, window.laboratory, window.relations

    def run(name, steps):
        laboratory.experiments.load(name)
        for _ in range(steps):
            lab.step()
        caught_up(window)

    run("sketch", 4)
    yield "lab"
    run("1a", 12)
    laboratory.open(laboratory.ei)
    yield "ei"
    laboratory.open(None)
    click(laboratory.wiring.compare)
    lab.change_network("Change the rule", rule="hebb")
    yield "compare"
    click(laboratory.wiring.compare)
    window.use_theme("Dark")
    run("2a", 12)
    yield "efe"
    window.use_theme("Light")
    run("mini-4x4", 3)
    until(lambda: laboratory.phi.phi.report)
    yield "phi"
    window.circuits.wanted.emit()
    yield "circuits"
    relations.wanted.emit()
    until(lambda: relations.document.relations)
    yield "relations"
    relations.open(relations.recordings)
    until(lambda: relations.recordings.found)
    yield "recordings"
    window.sweep.wanted.emit()
    window.sweep.use_recipe("", next(r for r in ready_recipes().values() if "ei" in r.measure))
    click(window.sweep.run)
    until(lambda: window.sweep.run.text() == "Done")
    window.sweep.view.folder.hide()  # It names this machine's temporary folder.
    yield "sweep"
    window.setWindowModified(False)  # Or opening the lesson would ask to save.
    window.file.open_copy(next(iter(shipped_lessons().values())))
    window.lesson.go(3)
    yield "lesson"


def main():
    QApplication([]).setStyle("Fusion")
    window = Window()
    window.showNormal()
    window.resize(1280, 720)
    window.begin()
    caught_up(window)
    write_animation(window)
    for name in pictures_of(window):
        palette_of(at_rest(window)).save(PICTURES / f"{name}.png", optimize=True)
    window.hide()
    window.stop()


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["ICONLAB_HOME"] = home
        main()
