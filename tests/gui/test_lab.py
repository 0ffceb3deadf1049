import re
import shutil

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QWidget

from iconlab.gui.lab.editors.export_dialog import ExportDialog
from iconlab.gui.lab.editors.memory_dialog import MemoryDialog
from iconlab.gui.lab.experiments import MENU
from iconlab.gui.widgets.pixels import layer_image
from iconlab.model import BLACK, UNDRAWN, WHITE, Network, preset
from iconlab.model.experiments.presets import presets
from iconlab.model.files.photos import SCENES
from iconlab.model.network.description import PARTS, TOP_QUADRANTS_CUT
from iconlab.model.pictures.picture import Picture

from .driving import (
    caught_up,
    choose,
    click,
    drag,
    drop,
    message,
    pause,
    press,
    shown,
    type_into,
    until,
)

pytestmark = pytest.mark.usefixtures("unmeasured")

SCENE = next(SCENES.glob("*.jpg"))


def settle(window):
    window.lab.set_speed(None)
    if not window.lab.playing:
        click(window.laboratory.run_bar.play)
    caught_up(window)
    return until(lambda: window.lab.view.verdict)


def test_one_press_of_play_completes_the_half_face(window):
    assert (window.lab.setup.image == UNDRAWN).mean() == 0.5
    assert settle(window).error == 0
    assert window.laboratory.canvas.verdict.headline.text().startswith("hopper, in ")
    until(lambda: not window.lab.playing)


def test_draw_toggle_recall_export_and_read_back(window, picks, tmp_path):
    lab, canvas = window.lab, window.laboratory.canvas
    face = lab.network.memories[3]
    lab.autoplays = False
    press(window, "X, [, [")
    for y in range(4, 98, 6):
        edges = np.flatnonzero(np.diff(np.r_[0, face[y] == BLACK, 0])).reshape(-1, 2)
        for first, stop in edges:
            drag(canvas.left, (first, y), (stop - 1, y))
    drawn = lab.setup.image != UNDRAWN
    assert np.array_equal(drawn[4::6], face[4::6] == BLACK)

    click(canvas.controls[0])
    press(window, "S")
    caught_up(window)
    assert (
        canvas.dynamic.pixels[drawn] == BLACK
    ).all() and "static" in canvas.verdict.detail.text()
    press(window, "C")
    assert settle(window).nearest == "obama"

    press(window, "Ctrl+E")
    dialog = shown(window, ExportDialog)
    until(lambda: dialog.frames)
    choose(dialog.layers, "dynamic")
    type_into(dialog.scale, 2)
    click(dialog.labels)
    picks.append(tmp_path / "run.gif")
    dialog.accept()
    until(lambda: "run.gif" in window.note.text())
    animation = Image.open(tmp_path / "run.gif")
    animation.seek(lab.view.last_step)
    assert np.array_equal(np.asarray(animation.convert("L"))[::2, ::2] > 0, face)


def test_strokes_on_either_layer_undo_as_one(window):
    canvas, window.lab.autoplays = window.laboratory.canvas, False
    for layer in (canvas.left, canvas.dynamic):
        before = layer.pixels
        press(window, "W")
        drag(layer, (5, 5), (50, 5), (50, 60))
        caught_up(window)
        after = layer.pixels
        assert (after[5, 5:51] == WHITE).all() and (after[5:61, 50] == WHITE).all()
        for keys, expected in (("Ctrl+Z", before), ("Ctrl+Y", after)):
            press(window, keys)
            caught_up(window)
            assert np.array_equal(layer.pixels, expected)


def test_drawing_by_keyboard(window):
    layer = window.laboratory.canvas.left
    layer.setFocus()
    for _ in range(10):
        QTest.keyClick(layer, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert (window.lab.setup.image[49, 50:59] == BLACK).all()


def test_memories_are_dropped_adjusted_and_removed(window):
    lab, memories = window.lab, window.laboratory.memories
    drop(window, SCENE)
    click(memories.list.viewport(), memories.list.visualItemRect(memories.list.item(4)).center())
    memories.adjust()
    dialog = shown(window, MemoryDialog)
    type_into(dialog.name, "<b>x</b>")
    click(dialog.automatic)
    dialog.white.setValue(80)
    dialog.accept()
    caught_up(window)
    assert memories.list.item(4).text() == "<b>x</b>"
    assert round(lab.network.memories[4].mean(), 2) == 0.8
    window.laboratory.canvas.left_toolbar.cue(lab.setup.description.memories[4], "whole")
    settle(window)
    assert "<b>x</b>" in window.laboratory.canvas.verdict.accessibleDescription()
    holding = [each for each in window.findChildren(QLabel) if "<b>x" in each.text()]
    assert {each.textFormat() for each in holding} == {Qt.TextFormat.PlainText}
    memories.list.setCurrentRow(0)
    memories.remove()
    assert lab.setup.description.names[0] == "curie"
    press(window, "Ctrl+Z")
    assert memories.list.count() == 5


def test_bad_files_and_settings_lose_nothing(window, tmp_path):
    before, spins = window.lab.setup, window.laboratory.wiring.settings.spins
    (tmp_path / "words.png").write_text("words")
    drop(window, SCENE, tmp_path / "words.png")
    assert "words.png: is not a picture" in message(window)
    spins["size"].setValue(5000)
    assert "2,048" in message(window)
    assert window.lab.setup is before and spins["size"].value() == 98


def test_a_picture_is_pasted_moved_and_cancelled(window):
    lab, layer, placing = window.lab, window.laboratory.canvas.left, window.laboratory.placing
    press(window, "X")
    QApplication.clipboard().setImage(layer_image(np.zeros((10, 10), np.uint8)))
    press(window, "Ctrl+V")
    placing.scale.setValue(20)
    drag(layer, (50, 50), (20, 70))
    until(lambda: np.argwhere(lab.setup.image == BLACK)[:1].tolist() == [[59, 9]])
    assert (lab.setup.image == BLACK).sum() == 400
    press(window, "Esc")
    assert (lab.setup.image == UNDRAWN).all() and placing.isHidden()


def test_a_picture_on_a_page_is_aligned_and_can_be_placed_otherwise(window):
    lab, laboratory = window.lab, window.laboratory
    press(window, "X")
    curie = lab.setup.description.memories[1]
    page = np.pad(curie.picture.tones, ((30, 500), (700, 90)), constant_values=255)
    laboratory.placing.begin(Picture(np.dstack([page, page | 255])), laboratory.canvas.left)
    until(lambda: np.mean(lab.setup.image == lab.setup.description.layer(curie)) > 0.9)
    assert laboratory.display.tool.hint.startswith("Aligned to curie")
    QTest.keyClick(laboratory.placing.place, Qt.Key.Key_End)
    until(lambda: (lab.setup.image[0] == UNDRAWN).all())
    assert laboratory.placing.scale.value() == 100


def test_cues_and_previews_have_the_networks_equal_ink(window):
    lab, laboratory = window.lab, window.laboratory
    lab.change_network("Equal ink", white_share=0.8)
    memory = lab.setup.description.memories[0]
    laboratory.canvas.left_toolbar.cue(memory, "top half")
    assert np.array_equal(lab.setup.image[:49], memory.pixels((98, 98), 0.8)[:49])
    dialog = MemoryDialog(window, lab, 0)
    until(lambda: "80% white" in [each.text() for each in dialog.findChildren(QLabel)])


def test_cuts_and_wires_are_edited_with_the_mouse(window):
    lab, laboratory = window.lab, window.laboratory
    layer = laboratory.canvas.dynamic
    lab.autoplays = False
    click(laboratory.wiring.cut)
    drag(layer, (0, 0), (97, 9))
    drag(layer, (0, 20), (97, 97))
    press(window, "I")
    drag(layer, (3, 2))
    press(window, "S")
    until(lambda: laboratory.neuron.explanation and "At step 1" in laboratory.neuron.reason.text())
    assert lab.neuron == 199 and laboratory.neuron.explanation.sources.max() < 20 * 98
    click(laboratory.neuron.edit_wires)
    for present in (True, False):
        drag(layer, (0, 90))
        caught_up(window)
        assert (90 * 98 in lab.network.wires.of(199)) == present


def test_scrubbing_back_and_going_on_repeats_the_run(window):
    window.laboratory.experiments.load("1b")
    settle(window)
    window.laboratory.timeline.setValue(3)
    press(window, "S")
    caught_up(window)
    run = window.lab.setup.begin(Network(window.lab.setup.description))
    expected = [run.step() for _ in range(4)][-1]
    assert np.array_equal(window.laboratory.canvas.dynamic.pixels, expected)


def test_every_overlay_is_drawn(window):
    display = window.laboratory.display
    window.lab.change_network("Resize", size=10)
    window.lab.step()
    caught_up(window)
    for kind in display.overlays.kinds:
        display.overlays.choose(kind)
        frame, overlay = until(lambda: display.overlays.shown)
        assert overlay.codes.shape == frame.shape
        assert window.status.text() == overlay.legend


def test_an_error_in_a_worker_is_shown_and_the_lab_goes_on(window):
    window.lab.submit(lambda recording: 1 / 0)
    assert "Your work is kept" in message(window)
    assert settle(window).nearest == "hopper"


def test_every_control_has_a_name_and_is_reached_by_tab(window):
    controls = [
        each
        for each in window.findChildren(QWidget)
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus or isinstance(each, QAbstractButton)
    ]
    ours = [c for c in controls if not c.objectName() and type(c).__name__ != "QToolButton"]
    ours = [c for c in ours if not c.parent().inherits("QTableView") and c.window() is window]
    assert len(ours) > 80
    assert [(c, c.parent()) for c in ours if not c.accessibleName()] == []
    assert [c for c in ours if not c.focusPolicy() & Qt.FocusPolicy.TabFocus] == []


def test_the_layers_fill_a_small_screen_and_grow_to_present(window):
    laboratory = window.laboratory
    layers = laboratory.canvas.left, laboratory.canvas.dynamic
    sentence = laboratory.ei.card.sentence
    assert window.minimumSizeHint().width() <= 1280 and window.minimumSizeHint().height() <= 680
    assert [layer.accessibleName() for layer in layers] == ["Input layer", "Dynamic layer"]
    assert [layer.area.width() for layer in layers] == [392, 392]
    usual = sentence.font().pointSizeF()
    press(window, "F11")
    assert window.isFullScreen() and sentence.font().pointSizeF() > 1.3 * usual
    window.showNormal()  # Off screen, the whole screen is another size.
    window.resize(1280, 720)
    until(lambda: [layer.area.width() for layer in layers] == [490, 490], seconds=5)
    kept = laboratory.card, laboratory.memories, laboratory.wiring, laboratory.efe.card, sentence
    assert all(each.isVisible() for each in kept)
    for panel in laboratory.panels:
        laboratory.open(panel)
        pause(0.02)
        assert panel.width() <= panel.parent().width(), f"{panel.title} is cut off"
    laboratory.open(None)
    press(window, "Esc")
    assert not window.isFullScreen() and sentence.font().pointSizeF() == usual
    press(window, "F1")
    assert shown(window, QDialog).windowTitle() == "Keys"


def test_the_memory_lists_keys_work_only_there(window):
    laboratory = window.laboratory
    laboratory.memories.list.setCurrentRow(1)
    laboratory.canvas.left.setFocus()
    press(window, "Del")
    assert len(window.lab.setup.description.memories) == 4
    laboratory.memories.list.setFocus()
    press(window, "Del")
    assert "curie" not in window.lab.setup.description.names


def test_a_change_of_wiring_replays_the_cue_and_takes_the_card_away(window):
    laboratory, lab = window.laboratory, window.lab
    laboratory.experiments.load("3")
    settle(window)
    slider = laboratory.wiring.sliders["random"]
    click(slider, QPoint(7 + (slider.width() - 14) * 6 // slider.maximum(), 8))
    assert lab.setup.description.wiring.random == 8 and laboratory.experiments.preset is None
    until(lambda: lab.network and lab.view.verdict)
    assert lab.view.first_step == 0 and lab.view.verdict == lab.setup.begin().settle()
    press(window, "Ctrl+Z")
    assert laboratory.experiments.preset.name == "3"
    laboratory.experiments.load("4b")
    for keys, name in (("Ctrl+Z", "3"), ("Ctrl+Y", "4b")):
        press(window, keys)
        assert laboratory.experiments.preset.name == name


def test_tracing_a_memory_gets_an_answer_with_nothing_pressed(window):
    lab, canvas, strip = window.lab, window.laboratory.canvas, window.laboratory.memories.list
    face = lab.network.memories[1]
    lab.set_speed(None)
    click(strip.viewport(), strip.visualItemRect(strip.item(1)).center())
    assert window.laboratory.display.traced == "curie" and (lab.setup.image == UNDRAWN).all()
    drag(canvas.left, (40, 40), (44, 40))
    until(lambda: "draw more" in canvas.verdict.accessibleDescription())
    press(window, "[, [")
    for y in range(4, 98, 6):
        for first, stop in np.flatnonzero(np.diff(np.r_[0, face[y] == BLACK, 0])).reshape(-1, 2):
            drag(canvas.left, (first, y), (stop - 1, y))
    until(lambda: canvas.verdict.headline.text().startswith("curie, in") and not lab.playing)


def test_a_zoomed_layer_is_drawn_on_where_it_is_pointed_at(window):
    layer = window.laboratory.canvas.left
    press(window, "X, Ctrl+=, Ctrl+=")
    assert layer.cell == 16
    QTest.mouseClick(
        layer, Qt.MouseButton.LeftButton, pos=layer.area.topLeft().toPoint() + QPoint(24, 24)
    )
    assert np.argwhere(window.lab.setup.image == BLACK).mean(axis=0).tolist() == [38, 38]
    press(window, "Ctrl+0")
    assert layer.whole == layer.area


def test_a_cut_is_moved_and_deleted_on_the_layer(window):
    lab, layer = window.lab, window.laboratory.canvas.dynamic
    window.laboratory.experiments.load("3")
    click(window.laboratory.wiring.cut)
    drag(layer, (70, 20), (70, 40), (90, 97))
    assert lab.setup.description.wiring.cuts[0].other == PARTS["bottom right"]
    drag(layer, (46, 2))
    assert lab.setup.description.wiring.cuts == ()
    press(window, "Ctrl+Z, Ctrl+Z")
    assert lab.setup.description.wiring.cuts == (TOP_QUADRANTS_CUT,)


def test_experiments_keep_the_users_memories(window):
    lab, laboratory = window.lab, window.laboratory
    drop(window, *sorted(SCENES.glob("*.jpg"))[:3])
    click(laboratory.card.replace)
    own = lab.setup.description.memories
    assert len(own) == 3 and not laboratory.card.replace.isVisible()
    assert np.array_equal(lab.setup.image[:, :49], lab.setup.description.layer(own[2])[:, :49])
    for name in ("1b", "figure-1", "2a"):  # The first two alter and replace them.
        laboratory.experiments.load(name)
    assert lab.setup.description.memories == own
    click(laboratory.card.shipped)
    assert lab.setup.description == preset("2a").description


def test_every_experiment_is_in_the_menu_and_described_by_its_card():
    groups = (entry.values() if isinstance(entry, dict) else [entry] for entry in MENU.values())
    assert sorted(name for group in groups for name in group) == sorted(presets())
    assert all(each.describes(each.setup().description) for each in presets().values())


def test_a_dropped_folder_becomes_memories(unmeasured, window, tmp_path):
    (folder := tmp_path / "mine").mkdir()
    shutil.copy(SCENE, folder / "field.jpg")
    drop(window, folder)
    assert window.lab.setup.description.names[4:] == ("field",)


def test_no_tooltip_holds_the_name_of_a_class(unmeasured, window):
    window.laboratory.export_frames()
    dialog = shown(window, ExportDialog)
    tips = " ".join(each.toolTip() for each in window.findChildren(QWidget))
    assert set(re.findall(r"\b(?:[A-Z][a-z]+){2,}\b", tips)) <= {"PyPhi"}
    dialog.close()
