import pytest
from PIL import Image

from iconlab.gui.lab.editors.export_dialog import ExportDialog
from iconlab.gui.places import made_folder
from iconlab.model import Crop, Memory, SavedLab, faces, preset, read_lab, write_lab
from iconlab.model.files.disk import digest_of
from iconlab.model.files.labs.recovery_copies import Origin, write_copy

from .driving import caught_up, choose, click, drag, message, press, shown, until

pytestmark = pytest.mark.usefixtures("unmeasured")


@pytest.fixture
def lab_file(tmp_path):
    setup = preset("4b", size=20)
    own = Memory(name="my aunt", picture=faces()[0].picture)
    setup = setup.with_description(setup.description.but(memories=[own]))
    write_lab(path := tmp_path / "mine.iconlab", SavedLab(setup))
    return path


def seed_in(path):
    return read_lab(path).setup.description.seed


def test_a_second_window_asks_before_it_undoes_the_firsts_save(
    open_window, lab_file, answers, picks
):
    first, second = open_window(lab_file), open_window(lab_file)
    first.lab.change_network("Reseed", seed=2)
    second.lab.change_network("Reseed", seed=3)
    press(first, "Ctrl+S")
    answers += ["Cancel", "Save as…"]
    press(second, "Ctrl+S")
    assert seed_in(lab_file) == 2 and second.isWindowModified()
    picks.append(other := lab_file.with_name("other.iconlab"))
    press(second, "Ctrl+S")
    assert (seed_in(lab_file), seed_in(other), answers) == (2, 3, [])


def test_saving_over_a_lab_that_holds_more_asks_first(open_window, lab_file, answers):
    window, before = open_window(lab_file), lab_file.read_bytes()
    (memory,) = window.lab.setup.description.memories
    window.lab.change_network("Crop", memories=[memory.but(crop=Crop(zoom=2))])
    answers += ["Keep it", "Replace it"]
    press(window, "Ctrl+S")
    assert lab_file.read_bytes() == before and window.isWindowModified()
    for _ in range(2):
        press(window, "Ctrl+S")
    assert len(lab_file.read_bytes()) < len(before) / 2 and not answers


def test_recovery_is_offered_when_the_lab_is_opened_by_name(open_window, lab_file, answers):
    unsaved = SavedLab(preset("4b", size=20, seed=77))
    origin = Origin(lab_file.resolve(), digest_of(lab_file))
    write_copy(copy := made_folder("recovery") / "crashed.iconlab", unsaved, origin)
    answers.append("Recover it")
    window = open_window(lab_file)
    assert window.isWindowModified() and seed_in(lab_file) == 1 and copy.exists()
    press(window, "Ctrl+S")
    assert seed_in(lab_file) == 77
    until(lambda: not copy.exists())


def test_what_a_killed_first_autosave_left_is_cleared(open_window):
    folder = made_folder("recovery")
    write_copy(copy := folder / "crashed.iconlab", SavedLab(preset("1a", size=12)))
    copy.rename(folder / ".crashed.iconlab.0123abcd.part")
    open_window()
    assert not list(folder.iterdir())


def test_undoing_an_experiment_brings_back_the_labs_file(open_window, lab_file):
    window = open_window(lab_file)
    window.laboratory.experiments.load("mini-3x4")
    assert window.file.path is None
    for keys, name in (("Ctrl+Z", "mine"), ("Ctrl+Y", "Untitled"), ("Ctrl+Z", "mine")):
        press(window, keys)
        assert window.windowTitle().startswith(name)
    window.lab.change_network("Reseed", seed=5)
    press(window, "Ctrl+S")
    assert seed_in(lab_file) == 5


def test_a_tool_out_of_sight_rewires_nothing(open_window, lab_file):
    window = open_window(lab_file)
    laboratory, wiring = window.laboratory, window.lab.setup.description.wiring
    press(window, "I")
    drag(laboratory.canvas.dynamic, (3, 2))
    click(laboratory.neuron.edit_wires)
    click(laboratory.ei.card.details)
    assert not laboratory.neuron.isVisible()
    drag(laboratory.canvas.dynamic, (9, 9))
    caught_up(window)
    assert window.lab.setup.description.wiring == wiring
    assert not laboratory.neuron.edit_wires.isChecked()


def test_an_export_neither_replaces_a_picture_nor_names_one_unasked(
    open_window, lab_file, picks, tmp_path
):
    window, photo = open_window(lab_file), tmp_path / "photo.png"
    Image.new("L", (3, 3)).save(photo)
    for asked in (False, True):
        press(window, "Ctrl+E")
        dialog = shown(window, ExportDialog)
        until(lambda dialog=dialog: dialog.frames)
        choose(dialog.kind, "One frame")
        if asked:
            click(dialog.include_sources)
        picks += [photo, out := tmp_path / f"{asked}.png"]
        dialog.accept()
        assert "not written by iconlab" in message(window) and Image.open(photo).size == (3, 3)
        dialog.accept()
        until(lambda out=out: out.name in window.note.text())
        assert ("my aunt" in Image.open(out).info["iconlab"]) == asked
