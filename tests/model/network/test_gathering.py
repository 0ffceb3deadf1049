import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from iconlab.model import Network
from iconlab.model.kernels.compiling import has_feature
from iconlab.model.kernels.lanes import load, spread, store
from iconlab.model.network.wires import feedback, routing
from iconlab.model.network.wires.following import ListedWires
from iconlab.model.network.wires.gathering import Gathering, reader
from iconlab.model.network.wires.patches import Patches
from iconlab.model.threads import ThreadPool


@pytest.mark.parametrize("neurons", [1, 31, 512, 1025, 9604, 16_384, 16_385])
@pytest.mark.parametrize(("readers", "slots"), [(1, 16), (33, 144), (200, 48)])
def test_every_way_of_reading_wires_sees_the_same(neurons, readers, slots, rng):
    state = rng.integers(0, 2, neurons, np.uint8)
    wires = rng.integers(0, neurons + 1, (readers, slots), np.uint16)
    wires[: readers // 2] //= 256  # They crowd into a few pages.
    wires[-1, 5:] = neurons
    for read in reader(wires, neurons), Gathering(wires):
        assert np.array_equal(np.sort(read.wires), np.sort(wires))
        expected = np.packbits(np.append(state, np.uint8(0))[read.wires], axis=1).view(">u2").T
        assert np.array_equal(read(state), expected)


@pytest.mark.skipif(not has_feature("avx2"), reason="only AVX2 shuffles wires")
def test_a_processor_without_avx512_picks_the_same_bits(rng, monkeypatch):
    monkeypatch.setattr(routing, "has_feature", lambda name: False)
    pick = numba.njit(lambda t, p: store(p, 0, routing._shift_in(t, 0, load(p, 0), spread(0))))
    table, picks = rng.integers(0, 256, 16, np.uint8), rng.integers(0, 128, 64, np.uint8)
    expected = table[picks & 15] >> (picks >> 4) << 7
    pick(table, picks)
    assert np.array_equal(picks, expected)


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


@pytest.mark.parametrize(("neurons", "readers"), [(1, 1), (63, 200), (1000, 33), (70_000, 500)])
def test_following_changes_sees_the_same_as_reading_afresh(neurons, readers, rng):
    wires = rng.integers(0, neurons + 1, (readers, 48), np.uint32)
    listed, state = ListedWires(wires, neurons), rng.integers(0, 2, neurons, np.uint8)
    follow = listed.follower()
    for share in rng.choice([0, 0.01, 0.1, 1], 60):
        state ^= rng.random(neurons) < share
        assert np.array_equal(follow(state), Gathering(listed.read.wires)(state))


def test_threads_that_share_a_network_do_not_disturb_each_other():
    network = Network("1a", size=32)

    def frames(number):
        run = network.start(number=number)
        return [run.step() for _ in range(12)]

    with ThreadPool(4) as pool:
        together = list(pool.map(frames, range(64)))
    assert np.array_equal(together, [frames(number) for number in range(64)])


@pytest.mark.parametrize("shape", [(3, 5), (40, 32), (33, 70), (9, 129)])
@pytest.mark.parametrize("side", [1, 3, 11, 25, 31])
def test_a_patch_counts_its_mismatches(shape, side, rng):
    exemplars, state = (
        rng.integers(0, 2, (3, *shape), np.uint8),
        rng.integers(0, 2, shape, np.uint8),
    )
    exemplars[2] = 1 - state
    padded = np.pad(exemplars[1:] != state, [(0, 0), *[(side // 2, side // 2)] * 2])
    expected = sliding_window_view(padded, (side, side), axis=(1, 2)).sum(axis=(3, 4))
    found = Patches(exemplars.reshape(3, -1), shape, side).distances(state.ravel(), 1, 3)
    assert np.array_equal(found[:, : state.size], expected.reshape(2, -1))


@pytest.mark.parametrize(("shape", "side"), [((9, 5), 3), ((40, 33), 11), ((50, 129), 31)])
def test_following_changes_gives_the_same_patches_as_summing_afresh(shape, side, rng):
    exemplars = rng.integers(0, 2, (3, shape[0] * shape[1]), np.uint8)
    patches, state = Patches(exemplars, shape, side), exemplars[0].copy()
    follow = patches.follower()
    for changes in rng.choice([0, 1, 4, 30, 1000], 80):
        state[rng.integers(0, state.size, changes)] ^= 1
        found = follow(state), patches.distances(state, 0, 3)
        assert np.array_equal(*(each[:, : state.size] for each in found))


def test_patches_summed_a_few_exemplars_at_a_time_give_the_same_answers(monkeypatch):
    whole = Network("4b", size=12, wiring="random:4+local:3")
    monkeypatch.setattr(feedback, "_BOXES_AT_ONCE", 4 * 144)
    assert np.array_equal(Network(whole.description).start().step(), whole.start().step())
