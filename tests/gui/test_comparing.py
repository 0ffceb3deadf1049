import numpy as np
from numpy.testing import assert_array_equal
from PIL import Image

from iconlab.gui.lab.editors.export_dialog import ExportDialog
from iconlab.gui.lessons.scenes import WindowScenes
from iconlab.gui.places import data_folder
from iconlab.model import binding, compare, preset, read_lab
from iconlab.model.files.labs.recovery_copies import copies_in, read_copy
from iconlab.model.files.labs.saved_lab import Scene
from iconlab.model.network.description import TwoStage

from .driving import caught_up, click, drag, message, press, shown, until


def load(window, name, **changes):
    """Small, and stepped by hand."""
    window.lab.autoplays = False
    window.lab.load("Load", preset(name, **{"size": 24, **changes}))
    caught_up(window)
    return window.lab


def step(window, steps):
    for _ in range(steps):
        window.lab.step()
    caught_up(window)


def assert_shows(window, both):
    caught_up(window)
    canvas = window.laboratory.canvas
    assert_array_equal(canvas.pinned.pixels, both.a.run.state)
    assert_array_equal(canvas.dynamic.pixels, both.b.run.state)


def test_a_comparison_shows_what_python_computes_and_is_undone(window):
    lab, laboratory = load(window, "1a"), window.laboratory
    setup, bar = lab.setup, laboratory.canvas.comparing
    click(laboratory.wiring.compare)
    lab.change_network("Rewire", wiring="local:5", seed=7)
    step(window, 3)
    both = compare(setup, wiring="local:5", seed=7, steps=3)
    assert_shows(window, both)
    until(lambda: bar.share.text().startswith(f"{both.differing.mean():.1%}"))
    assert bar.accessibleDescription() == "\n".join(both.differences)
    click(bar.mark)
    until(lambda: laboratory.display.overlays.shown)
    assert_array_equal(laboratory.display.overlays.shown[1].codes, both.differing)
    a, b = until(lambda: laboratory.ei.pinned.found), until(lambda: laboratory.ei.census)
    assert (a.network.description, b.network.description.seed) == (setup.description, 7)
    until(lambda: laboratory.efe.pinned.found)
    assert laboratory.efe.card.pinned_figure.text().endswith("bits")

    lab.change_network("Resize", size=30)
    assert "must have one size" in message(window)
    lab.undo_stack.undo()
    lab.undo_stack.undo()
    assert lab.pin is None and not laboratory.wiring.compare.isChecked()
    assert laboratory.canvas.pinned.isHidden() and laboratory.display.overlays.kind is None


def test_a_fork_is_saved_recovered_and_exported(window, picks, tmp_path):
    lab = load(window, "2a")
    step(window, 2)
    run = lab.saved().resume()
    press(window, "P")
    lab.change_network("Change the rule", rule="hebb")
    step(window, 1)
    lab.reset()
    step(window, 2)
    both = compare(run, rule="hebb", steps=2)
    assert_shows(window, both)

    picks += [tmp_path / "both.gif", path := tmp_path / "both.iconlab"]
    window.laboratory.export_frames()
    dialog = shown(window, ExportDialog)
    until(lambda: dialog.frames)
    scale = dialog.scale.value()  # The dialog is deleted once it has written.
    dialog.accept()
    until((tmp_path / "both.gif").exists)
    with Image.open(tmp_path / "both.gif") as animation:
        assert animation.n_frames == 3 and animation.width > 3 * 24 * scale

    window.file.recovery.keep()
    until(lambda: not window.file.recovery.writing.busy)
    (copy,) = copies_in(data_folder("recovery"))
    assert_shows(window, read_copy(copy).resume_comparison())
    assert window.file.save()
    assert_shows(window, read_lab(path).resume_comparison())
    window.file.new()
    assert lab.pin is None
    window.file.open(path)
    step(window, 1)
    both.step()
    assert_shows(window, both)
    lab.reset()
    assert_shows(window, compare(run, rule="hebb", steps=0))


def test_scenes_bring_their_own_comparison_or_none(window):
    lab = load(window, "1a")
    alone = Scene("", lab.saved())
    press(window, "P")
    load(window, "2a")
    step(window, 2)
    window.lesson.resume((alone, WindowScenes(*window.workspaces).scene("")), 0)
    window.lesson.go(0)
    assert lab.pin is None
    window.lesson.go(1)
    assert_shows(window, compare(preset("1a", size=24), wiring="local:5", steps=2))
    load(window, "1a", size=16)
    assert lab.pin is None


def test_one_cue_is_the_input_of_a_and_the_start_of_b(window):
    lab = load(window, "1a", two_stage=TwoStage(noise_starts=1))
    press(window, "P")
    lab.change_network("Remove the input layer", two_stage=None)
    press(window, "Shift+P")
    caught_up(window)
    drag(window.laboratory.canvas.left, (3, 3), (20, 20))
    caught_up(window)
    drawn = lab.setup.drawing == 0
    assert drawn.any() and not lab.view.frame.state[drawn].any()
    assert_array_equal(lab.view.pinned.moment.image, lab.setup.drawing)


def test_the_magnifier_shows_the_votes_of_the_chosen_rule(window):
    lab, laboratory = load(window, "1a"), window.laboratory
    laboratory.wiring.rule.choices["hebb"].click()
    laboratory.open(laboratory.neuron)
    lab.select(100)
    found = until(lambda: laboratory.neuron.explanation)
    colours = np.where(found.outputs, 1, -1)
    assert_array_equal(found.votes, (32 - 2 * found.distances) * colours)
    assert (np.sign(found.votes[found.winning]) == np.sign(found.votes.sum())).all()
    laboratory.wiring.rule.choices["dense"].click()
    laboratory.wiring.rule.beta.triggerAction(
        laboratory.wiring.rule.beta.SliderAction.SliderToMaximum
    )
    assert lab.setup.description.rule == "dense:10"


def test_opening_a_cut_binds_its_sides(window):
    lab, laboratory = load(window, "binding", size=32), window.laboratory
    laboratory.ei.restore({"runs": 512})
    laboratory.open(laboratory.ei)
    shut = until(lambda: laboratory.ei.binding.found)
    assert shut.mismatched and str(shut.whole) == str(binding(laboratory.ei.census).whole)
    assert any(" | " in each.name for each in until(lambda: laboratory.ei.atlas.attractors))
    slider = laboratory.wiring.sliders["cut_share"]
    slider.setValue(slider.maximum())
    assert lab.setup.description.wiring.cuts[0].share == 1
    opened = until(lambda: laboratory.ei.binding.found)
    assert opened.mutual_information > 1 > shut.mutual_information
    laboratory.efe.change(grid=2)
    laboratory.open(laboratory.efe)
    assert until(lambda: laboratory.efe.unity.found).above_surrogates
    lab.rewire("Delete the cut", lambda wiring: wiring.but(cuts=()))
    assert slider.isHidden() and laboratory.efe.unity.isHidden()
