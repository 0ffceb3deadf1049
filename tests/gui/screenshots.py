"""The manual's pictures. Run by scripts/screenshots."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageQt
from PySide6.QtWidgets import QApplication

from iconlab.gui.widgets import theme
from iconlab.gui.window import Window
from iconlab.model import preset, recall, write_frames
from iconlab.model.sweep.recipe import ready_recipes

from .driving import caught_up, click, idle, until

PICTURES = Path(__file__).parents[2] / "docs" / "pictures"


def pictures_of(window):
    lab, laboratory = window.lab, window.laboratory

    def run(name, steps):
        laboratory.load_experiment(name)
        for _ in range(steps):
            lab.step()
        caught_up(window)

    run("sketch", 4)
    yield "lab"
    run("1a", 12)
    laboratory.open(laboratory.ei)
    yield "ei"
    theme.apply("Dark")
    run("2a", 12)
    laboratory.open(None)
    yield "efe"
    theme.apply("Light")
    run("mini-4x4", 3)
    until(lambda: laboratory.phi.phi.report)
    yield "phi"
    window.circuits.wanted.emit()
    yield "circuits"
    window.relations.wanted.emit()
    until(lambda: window.relations.document.relations)
    yield "relations"
    window.sweep.wanted.emit()
    window.sweep.use_recipe("", next(r for r in ready_recipes().values() if "ei" in r.measure))
    click(window.sweep.run)
    until(lambda: window.sweep.run.text() == "Done")
    window.sweep.view.folder.hide()  # It names this machine's temporary folder.
    yield "sweep"


def main():
    PICTURES.mkdir(exist_ok=True)
    setup = preset("sketch")
    frames = recall(setup.begin(), 7).frames
    write_frames(
        PICTURES / "recall.gif", setup, frames, layers="both", scale=2, frames_per_second=2
    )
    QApplication([]).setStyle("Fusion")
    window = Window()
    window.showNormal()
    window.resize(1280, 720)
    window.begin()
    for name in pictures_of(window):
        for _ in range(2):
            idle(window)
        picture = ImageQt.fromqpixmap(window.grab()).convert("RGB")
        picture.quantize(256, Image.Quantize.MAXCOVERAGE, 2, dither=Image.Dither.NONE).save(
            PICTURES / f"{name}.png"
        )
    window.stop()


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["ICONLAB_HOME"] = home
        main()
