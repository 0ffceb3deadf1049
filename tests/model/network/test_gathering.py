import os
import subprocess
import sys

import numpy as np
import pytest

from iconlab.model.network.wires.gathering import read_wires, reader


@pytest.mark.parametrize("neurons", [1, 31, 1023, 1024, 1025, 9604, 32_767, 32_768])
@pytest.mark.parametrize("readers", [1, 33, 200])
def test_every_way_of_reading_wires_sees_the_same(neurons, readers, rng):
    state = rng.integers(0, 2, neurons, np.uint8)
    wires = rng.integers(0, neurons + 1, (readers, 48), np.uint16)
    expected = np.packbits(np.append(state, np.uint8(0))[wires], axis=1).view(">u2").T
    assert np.array_equal(reader(wires, neurons)(state), expected)
    assert np.array_equal(read_wires(state, wires), expected)


def test_a_processor_without_vectors_gets_the_same_census_and_efe(tmp_path):
    script = (
        "from iconlab.model import Network, census, preset;"
        "found = census(Network(preset('4b', size=20).description), 100, 'random');"
        "print(found.nearest, found.mean_ei, found.settling_times);"
        "from iconlab.model import TypicalData, mason2019, score;"
        "print(score(mason2019(), TypicalData([[0] * 8 + [k] for k in range(4)])).fe)"
    )
    plain = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    outputs = [
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | env)
        for env in ({}, plain)
    ]
    assert outputs[0] == outputs[1]
