import numpy as np
import pytest

from iconlab.model import InputError, Memory, Network, balance, census, net_ei, preset
from iconlab.model.attractors import grouping
from iconlab.model.attractors.closed_classes import TRANSIENT, closed_classes
from tests.model.network.networks import random_network, twin
from tests.oracles import weightless as oracle


def network_of(name, **changes):
    return Network(preset(name, **changes).description)


def test_symmetric_memories_give_two_bits(rng):
    picture = rng.integers(0, 2, (48, 48))
    memories = [Memory.of_layer(str(turns), np.rot90(picture, turns)) for turns in range(4)]
    assert census(network_of("1a", size=48, memories=memories), 4096).mean_ei >= 1.98


def test_the_shipped_faces_have_unequal_basins_until_they_are_balanced():
    description = preset("1a").description
    assert census(Network(description)).mean_ei == pytest.approx(1.76, abs=0.05)
    assert census(Network(balance(description).description, seed=99)).mean_ei >= 1.97


def test_the_fused_state_is_one_attractor():
    (attractor,) = census(network_of("1b"), 128).attractors
    assert (attractor.kind, attractor.fused, attractor.ei) == ("fused", ("collins", "curie"), 0)


def test_mosaics_give_a_lower_bound():
    found = census(network_of("2a"), 200)
    assert found.lower_bound
    assert found.mean_ei == pytest.approx(np.log2(200**2 / 22))


def test_the_bound_counts_only_the_runs_that_were_compared(monkeypatch):
    monkeypatch.setattr(grouping, "MAX_KEPT", 50)
    found = census(network_of("2a"), 200)
    assert (found.distinct, found.compared) == (50, 50)
    assert found.mean_ei == pytest.approx(np.log2(50**2 / 22))


def test_threads_change_nothing_and_a_replay_ends_in_its_attractor():
    network = network_of("1a", size=40)
    one, three = (census(network, 1500, threads=threads) for threads in (1, 3))
    assert [(a.runs, a.example.number) for a in one.attractors] == [
        (a.runs, a.example.number) for a in three.attractors
    ]
    for attractor in one.attractors:
        (run := attractor.replay().begin(network)).settle()
        assert [other for other in one.attractors if other.holds(run.state)] == [attractor]


def test_the_mean_settling_time_is_that_of_the_runs_taken_one_by_one():
    network = network_of("1a", size=40)
    found, times = census(network, 32), [network.start(number=k).settle().steps for k in range(32)]
    assert found.settling_times.tolist() == sorted(times)
    assert found.mean_settling_time == np.mean(times)


def test_inputs_from_the_memories_are_recalled_and_random_ones_are_not():
    network = network_of("4b")
    assert census(network, 256).memory_share == 1
    assert census(network, 32, "random").memory_share == 0


def test_bad_requests_are_refused():
    for runs in (0, -5):
        with pytest.raises(InputError, match="runs must be from 1"):
            census(network_of("1a", size=8), runs)
    with pytest.raises(InputError, match="no memories"):
        census(network_of("1a", memories=[]))


def transitions(network):
    """The oracle's whole Markov chain, with neuron n in bit n."""
    neurons, slow = network.description.neurons, twin(network)
    bits = np.arange(2**neurons)[:, None] >> np.arange(neurons) & 1
    chances = np.array([slow.chance_of_white(oracle.lines(state)) for state in bits])
    return np.where(bits, chances[:, None], 1 - chances[:, None]).prod(axis=2)


def exact_ei(network):
    """The attractors' shares, their entropy, and that net of the coins."""
    step = transitions(network)
    reach = (step > 0) | np.eye(len(step), dtype=bool)
    for _ in range(12):
        step, reach = step @ step, reach @ reach
    classes = np.unique(reach[(reach <= reach.T).all(axis=1)], axis=0)
    ends = step @ classes.T

    def entropy(shares):
        return -(shares * np.log2(np.maximum(shares, 1e-300))).sum(axis=-1)

    shares = ends.mean(axis=0)
    by_class = {
        np.flatnonzero(c).astype(np.uint16).tobytes(): s
        for c, s in zip(classes, shares, strict=True)
    }
    return by_class, entropy(shares), entropy(shares) - entropy(ends).mean()


def test_tiny_networks_agree_with_exact_enumeration():
    covered = {"share": [], "mean": [], "net": []}
    for seed in range(40):
        settings = {"two_stage": None, "radius": None, "wiring": "random:4", "count": 3}
        network = random_network(seed, (2, 4), **settings)
        shares, mean, net = exact_ei(network)
        found = census(network, 1000)
        for attractor in found.attractors:
            low, high = attractor.share_interval
            covered["share"].append(low <= shares[attractor.example.states] + 1e-9 <= high + 2e-9)
        low, high = found.mean_ei_interval
        covered["mean"].append(low - 1e-9 <= mean <= high)
        if not found.lower_bound:
            low, high = net_ei(found, 24).interval
            covered["net"].append(low - 1e-9 <= net <= high + 1e-9)
    for kind, hits in covered.items():
        assert len(hits) >= 35 and np.mean(hits) >= 0.85, kind


def test_a_layer_of_sixteen_coins_is_one_closed_class():
    whites, coins = np.zeros(2**16, np.int64), np.full(2**16, 2**16 - 1)
    labels = closed_classes(whites, coins, 16)
    assert labels.min() == labels.max() != TRANSIENT
