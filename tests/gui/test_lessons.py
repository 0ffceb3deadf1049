import csv

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication

from iconlab.gui.lessons.notes import NoteDialog, note_document
from iconlab.gui.lessons.scenes import WindowScenes
from iconlab.gui.lessons.shipped import shipped_lessons
from iconlab.model import SavedLab, preset, read_lab, write_lab
from iconlab.model.files.labs.saved_lab import Scene

from .driving import caught_up, click, message, pause, press, shown, until


@pytest.fixture
def small(open_window, tmp_path):
    write_lab(tmp_path / "a.iconlab", SavedLab(preset("1a", size=16)))
    return open_window(tmp_path / "a.iconlab")


def add_scene(window, note):
    press(window, "Ctrl+L")
    dialog = shown(window, NoteDialog)
    dialog.text.setPlainText(note)
    dialog.accept()


def notes(window):
    return [scene.note for scene in window.lesson.scenes]


def test_scenes_are_written_reordered_undone_and_saved(small, open_window, tmp_path):
    add_scene(small, "**Random**")
    small.lab.change_network("Rewire", wiring="local:3")
    small.laboratory.open(small.laboratory.ei)
    add_scene(small, "Local")
    small.lesson.move(-1)
    small.lesson.delete()
    assert notes(small) == ["**Random**"] and small.lab.setup.description.wiring.random == 32
    press(small, "Ctrl+Z")
    assert notes(small) == ["Local", "**Random**"] and small.file.save()

    again = open_window(tmp_path / "a.iconlab")
    assert again.laboratory.sidebar.opened is again.laboratory.ei
    again.menus.presenting.trigger()
    press(again, "PgDown")
    assert again.lesson_bar.note.toPlainText() == "Random" and again.lesson_bar.isVisible()
    assert again.lab.setup.description.wiring.random == 32 and not again.laboratory.sidebar.opened
    assert again.file.path.name == "a.iconlab" and not again.isWindowModified()
    again.menus.presenting.trigger()


def test_a_network_that_is_in_no_scene_outlives_turning_the_page(small, answers, tmp_path):
    def seeds(lab):
        return [scene.lab.setup.description.seed for scene in lab.scenes]

    add_scene(small, "One")
    add_scene(small, "Two")
    for seed, answer in ((7, "Leave out"), (8, "Save as scenes")):
        small.lab.change_network("Reseed", seed=seed)
        small.lesson.go(0)
        assert seeds(small.file.saved_lab()) == [1, 1, seed]  # As kept against a crash.
        answers.append(answer)
        assert small.file.save()
    assert seeds(read_lab(tmp_path / "a.iconlab")) == [1, 1, 8]
    small.lesson.go(2)
    small.lesson.delete()
    assert small.file.save()  # With nothing to ask about.
    small.lab.change_network("Reseed", seed=9)
    for name in ("2a", "1b"):
        small.laboratory.experiments.load(name)
    assert seeds(small.file.saved_lab()) == [1, 1, 9]


@pytest.mark.usefixtures("unmeasured")
def test_the_results_headers_fit_the_type_of_presenting(small):
    small.results.restore({"trials": [{"A heading that is long": 1}]})
    small.results.open()
    small.menus.presenting.trigger()
    pause(0.05)
    header = small.results.table.horizontalHeader()
    widths = header.sectionSize(0), header.sectionSizeHint(0)
    small.menus.presenting.trigger()
    assert widths[0] >= widths[1]


def test_a_scene_holds_a_recipe_but_none_that_reads_files(small):
    lab = SavedLab(small.lab.setup)
    small.sweep.wanted.emit()
    small.sweep.form.repeats.setValue(3)
    add_scene(small, "Sweep")
    theirs = Scene("", lab, {"workspace": "sweep", "recipe": {"Memories": ["face.png"]}})
    small.lesson.resume((Scene("", lab), *small.lesson.scenes, theirs), 0)
    small.sweep.use_lab()
    press(small, "PgDown")
    assert small.sweep.isVisible() and small.sweep.form.recipe().repeats == 3
    press(small, "PgDown")
    assert "reads files" in message(small)


def test_a_shipped_lesson_opens_as_a_copy(window):
    window.file.open_copy(shipped_lessons()["Integration, Φ"])
    assert until(lambda: window.laboratory.phi.phi.report).integration.phi == pytest.approx(2)
    assert window.file.path is None and not window.isWindowModified()


def test_a_note_loads_no_picture(qapp, tmp_path):
    Image.new("L", (9, 9)).save(path := tmp_path / "own.png")
    note = f"😀![mine]({path})![]({path})\n\n| a |\n|---|\n| ![x][r] |\n\n"
    note += f'<img src="{path}">\n\n[r]: {path}'
    document = note_document(note)
    assert "<img" not in document.toHtml() and "[mine]" in document.toPlainText()


def test_trials_and_attractors_export_the_figures_on_screen(small, picks, tmp_path):
    ei, measured = small.laboratory.ei, []
    for wires in (4, 24):
        small.lab.change_network("Rewire", wiring=f"random:{wires}")
        small.results.remark.setText(f"={wires} wires")
        press(small, "Ctrl+T")
        until(lambda: len(small.results.trials) > len(measured))
        measured.append(ei.census.mean_ei)
    picks += [tmp_path / "results.csv", tmp_path / "attractors.csv"]
    small.results.export.click()
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["ei (bits)"]) for row in rows] == measured
    assert (rows[1]["Wiring"], rows[1]["Remark"]) == ("random:24", "'=24 wires")
    assert small.file.save()
    assert len(read_lab(tmp_path / "a.iconlab").parts["results"]["trials"]) == 2

    small.laboratory.open(ei)
    click(ei.export)
    rows = list(csv.DictReader((tmp_path / "attractors.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["share"]) for row in rows] == [each.share for each in ei.census.attractors]


def test_copy_takes_what_is_under_the_pointer(small):
    layer, ei = small.laboratory.canvas.dynamic, small.laboratory.ei
    small.laboratory.open(ei)
    caught_up(small)
    until(ei.atlas.count)
    for widget in (layer, ei.atlas):
        small.move(-widget.mapTo(small, QPoint()))  # The screen is smaller than the window.
        QCursor.setPos(widget.mapToGlobal(widget.rect().center()))
        press(small, "Ctrl+C")
        copied = QApplication.clipboard().mimeData()
        assert copied.hasImage() if widget is layer else copied.text().startswith("name\tkind")
    QApplication.clipboard().clear()


@pytest.mark.usefixtures("unmeasured")
def test_a_scene_outlives_a_change_of_titles(window, monkeypatch):
    overlays, relations = window.laboratory.display.overlays, window.relations
    scenes = WindowScenes(window.laboratory, relations, window.sweep, window.circuits)
    overlays.choose(overlays.kinds[0])
    assert scenes.scene("").shown["overlay"] == "tosses"
    relations.open_named("data")
    scene = scenes.scene("")
    relations.open(relations.overview)
    monkeypatch.setattr(relations.data, "title", "Rows")
    scenes.arrange(scene)
    assert relations.page is relations.data
