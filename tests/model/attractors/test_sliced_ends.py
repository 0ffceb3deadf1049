"""A run in a census is the same run as when it is stepped alone."""

from dataclasses import replace

import numpy as np
import pytest

from iconlab.model import Network, TwoStage, preset
from iconlab.model.attractors.bit_sliced import ends as module
from iconlab.model.attractors.bit_sliced.runs import SlicedNetwork, serves
from iconlab.model.attractors.ends import KINDS, ends_alone
from iconlab.model.attractors.starts import Starts
from tests.model.network.networks import random_input, random_network


def outcome(batch):
    try:
        while True:
            next(batch)
    except StopIteration as stop:
        return stop.value


def assert_same_ends(starts, numbers):
    sliced = SlicedNetwork(starts.network)
    outcome(module.sliced_ends(sliced, starts, range(64, 70), False))  # It leaves layers to reuse.
    fast = outcome(module.sliced_ends(sliced, starts, numbers, True))
    slow = outcome(ends_alone(starts, numbers, True))
    for name in ("kinds", "nearest", "errors", "steps", "frames"):
        assert np.array_equal(getattr(fast, name), getattr(slow, name)), name
    assert fast.flickering.keys() == slow.flickering.keys()
    for index, portrait in slow.flickering.items():
        assert np.array_equal(fast.flickering[index], portrait)
    return fast


@pytest.mark.parametrize("seed", range(40))
def test_any_network(seed):
    network, rng = random_network(seed), np.random.default_rng(seed)
    if not serves(network):
        two_stage = network.description.two_stage.but(input_wires=0)
        network = Network(network.description, two_stage=two_stage)
    input = "memories"
    if network.description.two_stage:
        input = ["memories", "random", random_input(network, rng)][seed % 3]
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


def test_every_lane_of_a_batch_and_flicker():
    network = Network(preset("1b", size=24).description)
    ends = assert_same_ends(Starts.of(network), range(512, 1024))
    assert ends.flickering


def test_noise():
    network = Network(preset("1a", size=32, radius=2).description)
    assert KINDS[assert_same_ends(Starts.of(network), range(20)).kinds[0]] == "noise"


def test_a_history_that_outgrows_its_limit_changes_nothing(monkeypatch):
    monkeypatch.setattr(module, "HISTORY_BYTES", 100_000)
    assert_same_ends(Starts.of(Network(preset("1a", size=24).description)), range(20))
