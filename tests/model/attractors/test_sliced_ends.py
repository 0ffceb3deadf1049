"""A run in a census is the same run as when it is stepped alone."""

from dataclasses import replace

import numpy as np
import pytest

from iconlab.model import Network, TwoStage, preset
from iconlab.model.attractors.bit_sliced import layout
from iconlab.model.attractors.bit_sliced.ends import sliced_ends
from iconlab.model.attractors.ends import KINDS, ends_alone
from iconlab.model.attractors.starts import Starts
from tests.model.network.networks import random_input, random_network


@pytest.fixture(autouse=True)
def slicing_pays(monkeypatch):
    """In layers this small, most runs would otherwise be stepped one by one."""
    monkeypatch.setattr(layout, "break_even", lambda *_: 2)


def outcome(batch):
    try:
        while True:
            next(batch)
    except StopIteration as stop:
        return stop.value


def assert_same_ends(starts, numbers):
    sliced = layout.SlicedNetwork(starts)
    outcome(sliced_ends(sliced, range(64, 70), False))  # It leaves layers to reuse.
    fast = outcome(sliced_ends(sliced, numbers, True))
    slow = outcome(ends_alone(starts, numbers, True))
    for name in ("kinds", "nearest", "errors", "steps", "frames"):
        assert np.array_equal(getattr(fast, name), getattr(slow, name)), name
    assert fast.flickering.keys() == slow.flickering.keys()
    for index, activity in slow.flickering.items():
        assert np.array_equal(fast.flickering[index], activity)
    return fast


@pytest.mark.parametrize("seed", range(40))
def test_any_network(seed):
    network, rng = random_network(seed), np.random.default_rng(seed)
    input = "memories"
    if network.description.two_stage:
        input = ["memories", "random", random_input(network, rng)][seed % 3]
    if network.input_wires and isinstance(input, str) and input == "random":
        input = rng.integers(0, 3, (2, *network.shape))
    start = rng.integers(0, 3, (3, *network.shape)) if seed % 4 == 0 else None
    starts = Starts.of(network, input, int(seed % 5 > 0), start)
    assert_same_ends(replace(starts, repeated=seed % 7 == 0), range(128, 128 + 70))


@pytest.mark.parametrize(
    "settings",
    [
        {"wiring": "random:300", "count": 5, "radius": 140, "two_stage": None},
        {"wiring": "random:62", "count": 5, "radius": 62, "two_stage": None},
        {"wiring": "random:64", "count": 3, "radius": 30, "two_stage": None},
        {"wiring": "local:17", "count": 70, "radius": None, "two_stage": None},
        {"two_stage": TwoStage(input_lines=260, control_lines=300, noise_starts=1)},
    ],
)
def test_wide_counts(settings):
    assert_same_ends(Starts.of(random_network(1, (17, 19), **settings)), range(40))


@pytest.mark.parametrize("seed", range(14))
def test_hebbs_rule(seed):
    wiring = {"wiring": "random:5+local:7"} if seed % 7 == 0 else {}
    network = random_network(seed, rule="hebb", radius=None, count=2 + seed % 4, **wiring)
    starts = Starts.of(network, control=int(seed % 5 > 0))
    assert layout.serves(starts)
    assert_same_ends(starts, range(64, 64 + 20))


def test_every_lane_of_a_batch_and_flicker():
    network = Network(preset("1b", size=24).description)
    ends = assert_same_ends(Starts.of(network), range(512, 1024))
    assert ends.flickering


def test_noise():
    network = Network(preset("1a", size=32, radius=2).description)
    assert KINDS[assert_same_ends(Starts.of(network), range(20)).kinds[0]] == "noise"


@pytest.mark.parametrize("seed", range(8))
def test_patches_as_running_sums(seed):
    wiring = ["local:7", "random:9+local:9", "local:25", "local:7"][seed % 4]
    network = random_network(seed, [(9, 14), (20, 6), (3, 30)][seed % 3], wiring=wiring, count=3)
    assert_same_ends(Starts.of(network), range(24))


@pytest.mark.parametrize("cue", [False, True])
def test_input_wires_with_a_glance(cue, rng):
    network = Network(preset("sketch", size=32).description)
    strokes = np.where(rng.random(network.shape) < 0.02, network.memories[1], 2)
    assert_same_ends(Starts.of(network, strokes if cue else "memories"), range(64))


def test_inputs_without_room_for_their_contenders_go_alone(monkeypatch):
    monkeypatch.setattr(layout, "CONTENDERS_BYTES", 1)
    assert_same_ends(Starts.of(Network(preset("sketch", size=32).description)), range(32))


@pytest.mark.parametrize("name", ["1a", "1b", "2a"])
@pytest.mark.parametrize("layers", [0, 5])
def test_a_history_that_outgrows_its_limit_changes_nothing(monkeypatch, name, layers):
    network = Network(preset(name, size=24).description)
    monkeypatch.setattr(layout, "HISTORY_BYTES", layers * layout.layer_bytes(network))
    assert_same_ends(Starts.of(network), range(20))
