import numpy as np
import pytest
from scipy.stats import entropy

from iconlab.model import UNDRAWN, Network, census, preset
from iconlab.model.attractors.cued import through_cue


@pytest.mark.parametrize("name", ["1a", "sketch"])
def test_a_whole_cue_gives_two_bits_and_a_blank_one_the_networks_own_basins(name):
    network = Network(preset(name, size=40).description)
    blank = np.full(network.shape, UNDRAWN, np.uint8)
    whole = census(network, 12, **through_cue(network, 0 * blank))
    assert (whole.mean_ei, whole.returned_share) == (2, 1)
    assert whole.cue_ei == (2 if name == "sketch" else None)
    unaided = census(network, 12, **through_cue(network, blank))
    assert (
        unaided.basins.tolist()
        == census(network, 12, blank if name == "sketch" else "memories").basins.tolist()
    )
    assert unaided.returned_share < 0.75


def test_the_ei_from_the_cue_is_the_mutual_information_of_single_runs():
    network = Network(preset("sketch", size=24).description)
    cue = np.full(network.shape, UNDRAWN, np.uint8)
    assert census(network, 512, **through_cue(network, cue)).cue_ei < 0.03
    cue[10, 8:10] = 0
    found = census(network, 512, **through_cue(network, cue))
    table = np.zeros((4, 5))
    for number in range(512):
        verdict = found.starts.setup(number).begin(network).settle()
        recalled = verdict.kind == "memory"
        table[number % 4, network.description.names.index(verdict.nearest) if recalled else 4] += 1
    assert np.array_equal(found.recalls, table)
    plain = entropy(table.sum(0), base=2) + 2 - entropy(table.ravel(), base=2)
    assert 0.1 < plain < 1.9 and found.cue_ei == pytest.approx(plain, abs=0.03)


def test_too_few_wires_bring_no_memory_back():
    setup = preset("1a", size=40, wiring="random:1")
    network, cue = Network(setup.description), setup.start.copy()
    cue[:20] = 0
    assert census(network, 8, **through_cue(network, cue)).returned_share == 0


def test_no_run_is_said_to_return_unless_memories_are_shown_in_turn():
    for network in ("mini-4x4", "mini-two-layer"):
        assert census(network, 8).returned_share is None
