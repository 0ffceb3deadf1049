from zipfile import ZipFile

import pytest
from numpy.testing import assert_array_equal

from iconlab.model import (
    InputError,
    Network,
    NetworkComparison,
    SavedLab,
    compare,
    faces,
    preset,
    read_lab,
    write_lab,
)


@pytest.fixture
def setup():
    return preset("1a", size=32)


def test_with_no_change_no_pixel_ever_differs(setup):
    found = compare(setup)
    assert found.ended and not found.differences
    assert set(found.chart().marks[-1].y) == {100}


def test_a_runs_as_it_would_alone_and_so_does_b(setup):
    found = compare(setup, wiring="local:5", steps=4)
    for history, alone in ((found.a, setup), (found.b, preset("2a", size=32))):
        run = alone.begin()
        assert_array_equal(history.run.state, [run.step() for _ in range(4)][-1])
    assert_array_equal(found.differing, found.a.run.state != found.b.run.state)
    assert found.chart().marks[-1].y[-1] == pytest.approx(100 - 100 * found.differing.mean())


def test_another_seed_changes_the_wires_but_not_the_noise_or_the_coins():
    only_coins = Network(size=12)
    found = compare(only_coins, seed=2, steps=5)
    assert found.differences == ("Seed of the wires: 1 in A, 2 in B",)
    assert (found.b.run.network.wires.random != only_coins.wires.random).any()
    assert set(found.chart().marks[-1].y) == {100}


def test_a_fork_begins_at_any_step_of_a(setup):
    found, other = compare(setup, steps=6), Network(setup.description, rule="hebb")
    third = found.a.frames(3, 3)[0].state
    found.fork(other, step=3)
    assert found.steps == 3 and not found.differing.any()
    found.step()
    assert_array_equal(
        found.b.run.state, other.step(found.b.frames()[0].restored(found.b.run.moment)).pixels
    )
    assert found.differing.any()
    found.seek(0)
    assert_array_equal(found.b.run.state, third)
    assert [line.x[0] for line in found.chart().marks] == [0, 3, 3]


def test_a_cue_is_the_input_of_one_network_and_the_start_of_one_without():
    setup = preset("4b", size=32)
    found = compare(setup, two_stage=None, steps=0)
    drawn = setup.image != 2
    assert_array_equal(found.b.run.state[drawn], setup.image[drawn])
    assert not found.differing[~drawn].any()
    assert found.differences == ("Input layer: yes in A, no in B",)


def test_differences_in_words():
    setup = preset("binding-faces", size=16)
    found = compare(setup, cut_share=0.2, rule="hebb", memories=faces()[:3], steps=0)
    assert found.differences == (
        "Rule: weightless in A, hebb in B",
        "Cuts: one that passes 0% in A, one that passes 20% in B",
        "Memories only in A: obama",
    )
    with pytest.raises(InputError, match="one size"):
        compare(setup, size=20)


def test_a_saved_comparison_goes_on_and_holds_each_picture_once(setup, tmp_path):
    found = compare(setup, wiring="random:6", seed=5, steps=2)
    write_lab(path := tmp_path / "both.iconlab", SavedLab.of_comparison(found))
    with ZipFile(path) as archive:
        assert sum(name.endswith(".png") for name in archive.namelist()) == 4
    opened = read_lab(path).resume_comparison()
    for each in (found, opened):
        each.step()
    assert (opened.steps, opened.differences) == (3, found.differences)
    assert_array_equal(opened.a.run.state, found.a.run.state)
    assert_array_equal(opened.b.run.state, found.b.run.state)


def test_both_stay_at_one_step_when_an_input_cuts_only_ones_history_short():
    both = compare(preset("4b", size=16), Network("1a", size=16), steps=6)
    both.seek(2)
    both.set_input(both.a.run.network.memories[2])
    both.seek(5)
    assert both.a.frame.step == both.b.frame.step == 2


def test_winding_back_forgets_a_state_that_was_given_later():
    network = Network("1a", size=32)
    both = NetworkComparison(network.start(state=network.memories[1]), network)
    both.step()
    both.step()
    both.set_state(network.description.memories[2])
    both.seek(1)
    both.set_input(None)
    assert (both.a.run.moment.cue == network.memories[1]).all()
