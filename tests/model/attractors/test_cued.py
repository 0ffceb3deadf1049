import numpy as np
import pytest

from iconlab.model import UNDRAWN, Network, census, preset
from iconlab.model.attractors.cued import through_cue


@pytest.mark.parametrize("name", ["1a", "sketch"])
def test_a_whole_cue_gives_two_bits_and_a_blank_one_the_networks_own_basins(name):
    network = Network(preset(name, size=40).description)
    blank = np.full(network.shape, UNDRAWN, np.uint8)
    whole = census(network, 12, **through_cue(network, 0 * blank))
    assert (whole.mean_ei, whole.returned) == (2, 12)
    unaided = census(network, 12, **through_cue(network, blank))
    assert (
        unaided.basins.tolist()
        == census(network, 12, blank if name == "sketch" else "memories").basins.tolist()
    )
    assert unaided.returned < 9


def test_too_few_wires_bring_no_memory_back():
    setup = preset("1a", size=40, wiring="random:1")
    network, cue = Network(setup.description), setup.start.copy()
    cue[:20] = 0
    assert census(network, 8, **through_cue(network, cue)).returned == 0
