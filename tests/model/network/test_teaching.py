import numpy as np
import pytest

from iconlab.model import Network, preset
from iconlab.model.errors import InputError
from iconlab.model.network.teaching import teaching


def test_a_contradiction_is_one_pattern_taught_in_both_colours():
    description = preset("1b", size=16, wiring="random:3").description
    whole = Network(description)
    layers = whole.memories.reshape(4, -1)
    for count in range(1, 5):
        *earlier, last = layers[:count]
        expected = [
            any((old[wires] == last[wires]).all() and old[n] != last[n] for old in earlier)
            for n, wires in enumerate(map(whole.wires.of, range(256)))
        ]
        assert teaching(description, count).contradicted.ravel().tolist() == expected
    assert np.any(expected)
    with pytest.raises(InputError, match="from 1 to 4"):
        teaching(description, 5)
