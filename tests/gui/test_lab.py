import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QWidget

from iconlab.gui.lab.editors.export_dialog import ExportDialog
from iconlab.gui.lab.editors.memory_dialog import MemoryDialog
from iconlab.gui.widgets.pixels import layer_image
from iconlab.model import BLACK, UNDRAWN, WHITE, Network
from iconlab.model.files.photos import SCENES
from iconlab.model.pictures.picture import Picture

from .driving import caught_up, choose, click, drag, drop, message, press, shown, type_into, until

SCENE = next(SCENES.glob("*.jpg"))


def settle(window):
    window.lab.set_speed(None)
    if not window.lab.playing:
        click(window.laboratory.transport.play)
    caught_up(window)
    return until(lambda: window.lab.view.verdict)


def test_one_press_of_play_completes_the_half_face(window):
    assert (window.lab.setup.image == UNDRAWN).mean() == 0.5
    assert settle(window).error == 0
    assert window.status.text().startswith("Settled on hopper")


def test_draw_toggle_recall_export_and_read_back(window, picks, tmp_path):
    lab, stage = window.lab, window.laboratory.stage
    face = lab.network.memories[3]
    press(window, "X")
    type_into(window.laboratory.toolbar.brush_size, 1)
    for y in range(4, 98, 6):
        edges = np.flatnonzero(np.diff(np.r_[0, face[y] == BLACK, 0])).reshape(-1, 2)
        for first, stop in edges:
            drag(stage.left, (first, y), (stop - 1, y))
    drawn = lab.setup.image != UNDRAWN
    assert np.array_equal(drawn[4::6], face[4::6] == BLACK)

    click(stage.controls[0])
    press(window, "S")
    caught_up(window)
    assert (stage.dynamic.pixels[drawn] == BLACK).all() and "static" in stage.hint.text()
    press(window, "C")
    assert settle(window).nearest == "obama"

    press(window, "Ctrl+E")
    dialog = shown(window, ExportDialog)
    until(lambda: dialog.frames)
    choose(dialog.layers, "dynamic")
    type_into(dialog.scale, 2)
    picks.append(tmp_path / "run.gif")
    dialog.accept()
    until(lambda: "run.gif" in window.note.text())
    animation = Image.open(tmp_path / "run.gif")
    animation.seek(lab.view.last_step)
    assert np.array_equal(np.asarray(animation.convert("L"))[::2, ::2] > 0, face)


def test_strokes_on_either_layer_undo_as_one(window):
    stage = window.laboratory.stage
    for layer in (stage.left, stage.dynamic):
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
    layer = window.laboratory.stage.left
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
    window.laboratory.stage.left_buttons.seed(lab.setup.description.memories[4], "whole")
    settle(window)
    assert "<b>x</b>" in window.status.text()
    holding = [each for each in window.findChildren(QLabel) if "<b>x" in each.text()]
    assert {each.textFormat() for each in holding} == {Qt.TextFormat.PlainText}
    memories.list.setCurrentRow(0)
    memories.remove()
    assert lab.setup.description.names[0] == "curie"
    press(window, "Ctrl+Z")
    assert memories.list.count() == 5


def test_bad_files_and_settings_lose_nothing(window, tmp_path):
    before, spins = window.lab.setup, window.laboratory.connectivity.spins
    (tmp_path / "words.png").write_text("words")
    drop(window, SCENE, tmp_path / "words.png")
    assert "words.png: is not a picture" in message(window)
    type_into(spins["size"], 5000)
    assert "2,048" in message(window)
    assert window.lab.setup is before and spins["size"].value() == 98


def test_a_picture_is_pasted_moved_and_cancelled(window):
    lab, layer, placing = window.lab, window.laboratory.stage.left, window.laboratory.placing
    press(window, "X")
    QApplication.clipboard().setImage(layer_image(np.zeros((10, 10), np.uint8)))
    press(window, "Ctrl+V")
    placing.scale.setValue(20)
    drag(layer, (50, 50), (20, 70))
    until(lambda: np.argwhere(lab.setup.image == BLACK)[:1].tolist() == [[59, 9]])
    assert (lab.setup.image == BLACK).sum() == 400
    QTest.keyClick(layer, Qt.Key.Key_Escape)
    assert (lab.setup.image == UNDRAWN).all() and placing.isHidden()


def test_a_picture_on_a_page_is_aligned_and_can_be_placed_otherwise(window):
    lab, laboratory = window.lab, window.laboratory
    press(window, "X")
    curie = lab.setup.description.memories[1]
    page = np.pad(curie.picture.tones, ((30, 500), (700, 90)), constant_values=255)
    laboratory.placing.begin(Picture(np.dstack([page, page | 255])), laboratory.stage.left)
    until(lambda: np.mean(lab.setup.image == lab.setup.description.layer(curie)) > 0.9)
    assert laboratory.layers.tool.hint.startswith("Aligned to curie")
    QTest.keyClick(laboratory.placing.place, Qt.Key.Key_End)
    until(lambda: (lab.setup.image[0] == UNDRAWN).all())
    assert laboratory.placing.scale.value() == 100


def test_seeds_and_previews_have_the_networks_equal_ink(window):
    lab, laboratory = window.lab, window.laboratory
    lab.describe("Equal ink", white_share=0.8)
    memory = lab.setup.description.memories[0]
    laboratory.stage.left_buttons.seed(memory, "top half")
    assert np.array_equal(lab.setup.image[:49], memory.pixels((98, 98), 0.8)[:49])
    dialog = MemoryDialog(window, lab, 0)
    until(lambda: "80% white" in [each.text() for each in dialog.findChildren(QLabel)])


def test_cuts_and_wires_are_edited_with_the_mouse(window):
    lab, laboratory = window.lab, window.laboratory
    layer = laboratory.stage.dynamic
    click(laboratory.connectivity.cuts.draw)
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
    window.laboratory.load_experiment("1b")
    settle(window)
    press(window, "Space")
    window.laboratory.transport.history.setValue(3)
    press(window, "S")
    caught_up(window)
    run = window.lab.setup.begin(Network(window.lab.setup.description))
    expected = [run.step() for _ in range(4)][-1]
    assert np.array_equal(window.laboratory.stage.dynamic.pixels, expected)


def test_every_overlay_is_drawn(window):
    layers = window.laboratory.layers
    press(window, "S")
    for kind in layers.overlay_kinds:
        choose(window.laboratory.toolbar.overlay, kind.name)
        frame, overlay = until(lambda: layers.overlaid)
        assert overlay.image.size().toTuple() == frame.shape
        assert window.laboratory.stage.hint.text() == overlay.legend


def test_an_error_in_a_worker_is_shown_and_the_lab_goes_on(window):
    window.lab.act(lambda recording: 1 / 0)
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


def test_it_fits_a_small_screen_and_presents_in_large_type(window):
    assert window.minimumSizeHint().width() <= 1280 and window.minimumSizeHint().height() <= 680
    usual = window.status.font().pointSizeF()
    press(window, "F11")
    assert window.isFullScreen() and window.status.font().pointSizeF() > 1.3 * usual
    press(window, "Esc")
    assert not window.isFullScreen() and window.status.font().pointSizeF() == usual
    press(window, "F1")
    assert shown(window, QDialog).windowTitle() == "Keys"


def test_the_memory_lists_keys_work_only_there(window):
    laboratory = window.laboratory
    laboratory.memories.list.setCurrentRow(1)
    laboratory.stage.left.setFocus()
    press(window, "Del")
    wires = laboratory.connectivity.spins["random"]
    wires.setFocus()
    wires.selectAll()
    press(window, "8, Return")
    description = window.lab.setup.description
    assert (len(description.memories), description.wiring.random) == (4, 8)
    laboratory.memories.list.setFocus()
    press(window, "Del")
    assert "curie" not in window.lab.setup.description.names


def test_undo_works_from_a_number_and_brings_back_the_card(window):
    laboratory, lab = window.laboratory, window.lab
    laboratory.load_experiment("1a")
    wires = laboratory.connectivity.spins["random"]
    wires.setFocus()
    wires.selectAll()
    press(window, "8, Return")
    for keys, random in (("Ctrl+Z", 32), ("Ctrl+Y", 8)):
        press(window, keys)
        assert lab.setup.description.wiring.random == wires.value() == random
    laboratory.load_experiment("4b")
    press(window, "4")
    assert laboratory.efe.isVisible() and wires.text() == "16"
    for keys, name in (("Ctrl+Z", "1a"), ("Ctrl+Y", "4b")):
        press(window, keys)
        assert laboratory.card.preset.name == name
