"""Hundreds of random actions on the running window."""

import os
import random
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QDialog, QPushButton

from iconlab.gui import open_file
from iconlab.gui.analysis import Analysis
from iconlab.gui.lab.editors.export_dialog import ExportDialog
from iconlab.gui.widgets import dialogs
from iconlab.model import Probes, census, probe
from iconlab.model.experiments.presets import presets
from iconlab.model.files.photos import SCENES

from .driving import caught_up, drag, drop, messages, pause, until

SEEDS = int(os.environ.get("ICONLAB_RANDOM_SEEDS", 1))
SCENE = next(SCENES.glob("*.jpg"))
SETTINGS = {
    "random": (0, 3, 8, 32, 2000),
    "patch": (0, 1, 3, 7),
    "radius": (-1, -1, 0, 5),
    "size": (1, 2, 4, 9, 33, 60, 5000),
    "seed": (0, 5),
    "input layer": (0, 1),
    "noise_starts": (0, 2),
    "control_lines": (0, 32),
}


def actions_on(window, pick, folder):
    lab, laboratory = window.lab, window.laboratory
    layers = laboratory.canvas.left, laboratory.canvas.dynamic

    def draw():
        layer = pick(layers)
        rows, columns = layer.shape
        drag(layer, *((pick(range(columns)), pick(range(rows))) for _ in range(pick((1, 3)))))

    def change():
        key = pick(list(SETTINGS))
        laboratory.wiring.settings.change(key, pick(SETTINGS[key]))

    def push():
        buttons = window.centralWidget().findChildren(QPushButton)
        pick([b for b in buttons if b.isVisible() and b.isEnabled() and not b.menu()]).click()

    def remove():
        laboratory.memories.list.setCurrentRow(0)
        laboratory.memories.remove()

    def export():
        dialog = ExportDialog(window, lab)
        dialog.open()
        until(lambda: dialog.frames)
        dialog.accept()

    def reopen():
        if (folder / "untitled.iconlab").exists():
            window.file.open(folder / "untitled.iconlab")

    return [
        *[draw, change, push] * 5,
        *[window.undo_group.undo] * 2,
        window.undo_group.redo,
        remove,
        export,
        reopen,
        window.file.save,
        lab.play,
        lambda: lab.set_speed(pick((None, 50))),
        lambda: lab.seek(pick(range(20))),
        lambda: drop(window, SCENE, on=pick((None, *layers))),
        lambda: laboratory.open(pick(laboratory.panels)),
        lambda: laboratory.display.zoom_by(pick((0.1, 2))),
        lambda: laboratory.display.overlays.choose(
            pick([None, *laboratory.display.overlays.kinds])
        ),
        lambda: laboratory.display.trace(pick([None, *lab.setup.description.names])),
        lambda: laboratory.experiments.load(pick(list(presets()))),
        lambda: window.tabs.setCurrentIndex(pick((0, 0, 0, 1, 2))),
        lambda: window.relations.tabs.setCurrentIndex(pick(range(5))),
        lambda: window.tabs.setCurrentIndex(0),
    ]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_exception_hang_or_stale_panel(seed, window, tmp_path, monkeypatch):
    def chosen(dialog):
        is_saving = dialog.acceptMode() == dialog.AcceptMode.AcceptSave
        return [tmp_path / Path(dialog.selectedFiles()[0]).name] if is_saving else []

    pick = random.Random(seed).choice
    monkeypatch.setattr(dialogs, "_chosen", chosen)
    monkeypatch.setattr(open_file, "ask", lambda _parent, _question, *answers: answers[1])
    actions, lab, laboratory = actions_on(window, pick, tmp_path), window.lab, window.laboratory
    lab.play()
    for _ in range(300):
        pick(actions)()
        pause(pick((0.001, 0.001, 0.02, 0.06)))
        assert [box.detailedText() for box in messages(window) if box.detailedText()] == []
        for dialog in window.findChildren(QDialog):
            dialog.close()
        if found := laboratory.ei.census:
            assert found.network.description is lab.setup.description
        if lab.caught_up and lab.network:
            assert laboratory.canvas.dynamic.shape == lab.setup.description.size
        assert laboratory.memories.list.count() == len(lab.setup.description.memories)

    lab.repin("Stop comparing", None)  # Or the size could not change.
    laboratory.experiments.load("2a")
    lab.change_network("Resize", size=30)
    laboratory.efe.restore({})
    laboratory.ei.restore({})
    laboratory.open(laboratory.ei)
    caught_up(window)
    until(
        lambda: laboratory.ei.census and laboratory.ei.census.runs == 4096 and laboratory.efe.probed
    )
    until(lambda: len(laboratory.efe.probed.data) == 1024)
    assert laboratory.ei.census.mean_ei == census(lab.network).mean_ei
    assert np.array_equal(
        laboratory.efe.probed.relations.R, probe(lab.network, Probes()).relations.R
    )
    lab.play()
    assert window.close()
    assert not any(each.busy for each in window.findChildren(Analysis))
