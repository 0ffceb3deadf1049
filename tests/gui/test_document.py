import os
import subprocess
import sys

import numpy as np
import pytest

from iconlab.model import SavedLab, preset, read_lab, recall, write_frames, write_lab

from .driving import caught_up, drag, drop, message, press, until

pytestmark = pytest.mark.usefixtures("unmeasured")


def test_everything_is_saved_and_goes_on_exactly(open_window, picks, tmp_path):
    first = open_window()
    first.lab.autoplays = False  # Or the stroke would begin a run, and the step would vary.
    drag(first.laboratory.canvas.left, (60, 10), (90, 80))
    first.laboratory.efe.change(grid=4, x=0.3)
    first.laboratory.phi.chosen.choose([5, 6, 9604])
    press(first, "S")
    press(first, "Ctrl+2")
    until(lambda: first.relations.document.relations)
    study = first.relations.document.study
    picks.append(tmp_path / "a.iconlab")
    press(first, "Ctrl+S")
    assert not first.isWindowModified() and first.file.recent() == [tmp_path / "a.iconlab"]

    second = open_window(tmp_path / "a.iconlab")
    assert second.lab.view.frame.step == 1 and not second.isWindowModified()
    for window in (first, second):
        window.lab.step()
        caught_up(window)
    assert np.array_equal(first.lab.view.frame.state, second.lab.view.frame.state)
    assert second.laboratory.efe.probes == first.laboratory.efe.probes
    assert second.laboratory.phi.chosen.neurons == (5, 6, 9604)
    reopened = second.relations.document.study
    assert np.array_equal(reopened.relations.node_weights, study.relations.node_weights)
    assert np.array_equal(reopened.split[1].codes, study.split[1].codes)


def test_unsaved_work_is_not_discarded_without_asking(window, answers, picks, tmp_path):
    drag(window.laboratory.canvas.left, (60, 10), (90, 80))
    drawing = window.lab.setup.image
    answers += ["Cancel", "Cancel", "Save", "Save"]
    press(window, "Ctrl+N")
    assert not window.close() and window.lab.setup.image is drawing
    picks += [tmp_path, tmp_path / "a.iconlab"]
    assert not window.close() and "cannot be written" in message(window)
    assert window.close()
    assert np.array_equal(read_lab(tmp_path / "a.iconlab").setup.image, drawing)


@pytest.mark.parametrize("damage", ["file", "part"])
def test_a_damaged_file_leaves_the_open_lab_alone(window, tmp_path, damage):
    path, before = tmp_path / "a.iconlab", window.lab.setup
    write_lab(path, SavedLab(preset("1a"), None, {"efe": {"grid": 5}, "relations": {"sheet": 3}}))
    if damage == "file":
        path.write_bytes(path.read_bytes()[:999])
    drop(window, path)
    assert "damaged" in message(window)
    assert window.lab.setup is before and window.laboratory.efe.probes.grid == 3


CRASH = """
import os
from PySide6.QtWidgets import QApplication
from iconlab.gui.places import data_folder
from iconlab.gui.window import Window
from tests.gui.driving import until
application, window = QApplication([]), Window()
window.lab.change_network("Reseed", seed=77)
until(lambda: list(data_folder("recovery").glob("*.iconlab")))
os._exit(9)
"""


def test_work_is_recovered_after_a_crash(open_window, answers, tmp_path):
    assert subprocess.run([sys.executable, "-c", CRASH], env=os.environ).returncode == 9
    answers.append("Recover it")
    window = open_window()
    assert window.lab.setup.description.seed == 77 and window.isWindowModified()
    assert open_window().lab.setup.description.seed == 1  # The first window's copy is not offered.


def test_dropping_an_export_restores_its_network(window, tmp_path):
    setup = preset("3", size=40, seed=5)
    frames = recall(setup.begin(), 2).frames
    drop(window, write_frames(tmp_path / "a.png", setup, frames), on=window.laboratory.canvas.left)
    window.lab.step()
    window.lab.step()
    caught_up(window)
    assert np.array_equal(window.lab.view.frame.state, frames[-1].state)


CLOSING = """
import sys
from PySide6.QtCore import QTimer
from iconlab.gui.window import Window
from iconlab.main import main
begin = Window.begin
def run_then_close(window, path):
    begin(window, path)
    window.laboratory.experiments.load("1b")
    window.lab.set_speed(None)
    window.lab.play()
    window.lab.viewed.connect(lambda: window.lab.view.frame.step > 50 and window.close())
Window.begin = run_then_close
sys.exit(main([]))
"""


def test_closing_in_mid_run_exits_cleanly(tmp_path):
    env = os.environ | {"ICONLAB_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", CLOSING], env=env, capture_output=True, text=True)
    assert done.returncode == 0 and "Traceback" not in done.stderr and "QThread" not in done.stderr


def test_an_experiment_is_never_saved_over_the_last_lab(window, picks, tmp_path):
    picks += [tmp_path / "mine.iconlab", tmp_path / "other.iconlab"]
    press(window, "Ctrl+S")
    window.laboratory.experiments.load("1a")
    press(window, "Ctrl+S")
    assert read_lab(tmp_path / "mine.iconlab").setup.image is not None
    assert read_lab(tmp_path / "other.iconlab").setup.image is None
