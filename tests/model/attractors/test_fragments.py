import numpy as np

from iconlab.model import Network, preset
from iconlab.model.attractors.fragments import fragment_count


def test_a_memory_is_one_fragment_and_a_collage_has_one_for_each_piece():
    network = Network(preset("2a").description)
    assert [fragment_count(network, face) for face in network.memories] == [1] * 4
    collage = network.memories[0].copy()
    collage[:49, 49:], collage[49:] = network.memories[1][:49, 49:], network.memories[2][49:]
    assert fragment_count(network, collage) in (3, 4)  # A seam can pass for a fourth memory.


def test_stripes_count_and_specks_do_not():
    network = Network(preset("2b-bw-5", size=40).description)
    stripes = np.tile(np.arange(40) // 10 % 2, (40, 1)).astype(np.uint8)
    stripes[20:22, 4:6] = 1
    assert fragment_count(network, stripes) == 4
