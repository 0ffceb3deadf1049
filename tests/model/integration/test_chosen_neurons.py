import numpy as np
import pytest

from iconlab.model.errors import InputError
from iconlab.model.experiments.presets import preset
from iconlab.model.integration import outside_noise
from iconlab.model.integration.choosing import available_neurons, grown
from iconlab.model.integration.chosen_neurons import chosen_neurons
from iconlab.model.integration.phi2008.phi import phi
from iconlab.model.jobs import finish
from iconlab.model.network.description import TwoStage
from iconlab.model.network.network import Network
from tests.oracles import phi as oracle

from .small_networks import LAYERS, literal_nodes, random_layer


@pytest.mark.parametrize("control", [0, 1])
@pytest.mark.parametrize("layer", LAYERS)
def test_chosen_neurons_agree_with_both_oracles(rng, layer, control):
    network, image = random_layer(2, **layer)
    nodes = literal_nodes(network, image, control)
    state = network.start(image, control).step()
    bits = state.ravel().tolist() + ([] if image is None else image.ravel().tolist())
    system, available = (
        oracle.System(nodes, bits),
        np.flatnonzero(available_neurons(network, image)),
    )
    for size in (1, 2, 3, 4, 5, 5):
        subset = tuple(sorted(rng.choice(available, size, replace=False).tolist()))
        chosen = chosen_neurons(network, subset, image, control)
        found = phi(chosen, chosen.state(state, image))
        assert chosen.exact and found.nodes == subset
        assert found.ei == pytest.approx(system.ei(subset), abs=1e-9)
        assert found.phi == pytest.approx(system.phi(subset)[0], abs=1e-9)
        wires = [source in subset for neuron in subset for source in nodes[neuron]["inputs"]]
        assert (chosen.wires, chosen.wires_inside) == (len(wires), sum(wires))


def test_intervals_from_sampled_noise_cover_the_exact_value(monkeypatch):
    questions = []
    for seed in range(20):
        network, _ = random_layer(seed, (8, 8), "local:5", memories=4)
        questions.append((network, (27, 28, 35, 36), network.start().step()))
    exact = [chosen_neurons(network, neurons) for network, neurons, _ in questions]
    monkeypatch.setattr(outside_noise, "_MOST_VECTORS", 1)
    covered = 0
    for truth, (network, neurons, state) in zip(exact, questions, strict=True):
        sampled = chosen_neurons(network, neurons)
        assert truth.exact and not sampled.exact
        found = phi(sampled, sampled.state(state))
        [(low, high)] = finish(sampled.iter_intervals(sampled.state(state), [found.partition]))
        assert low - 1e-9 <= found.phi <= high + 1e-9 < low + 0.02
        covered += low - 1e-9 <= phi(truth, truth.state(state)).phi <= high + 1e-9
    assert covered >= 16


@pytest.mark.parametrize(
    ("name", "exact"), [("1a", True), ("2a", True), ("4a", True), ("sketch", False)]
)
def test_full_size_presets_are_exact_unless_exemplars_and_wires_are_both_many(name, exact):
    run = preset(name).begin()
    neurons = grown(run.network, [4850], 4, run.image)
    chosen = chosen_neurons(run.network, neurons, run.image)
    assert chosen.exact == exact
    run.step()  # It may be a glance, whose C is not the one that is held here.
    assert phi(chosen, chosen.state(run.step(), run.image)).ei > 0


def test_a_network_with_no_memories_only_tosses_coins():
    chosen = chosen_neurons(Network(size=2, wiring="random:2"), [0, 1, 2])
    assert (chosen.matrix() == 0.5).all()


@pytest.mark.parametrize(
    ("neurons", "message"),
    [
        ([], "no neurons"),
        ([0, 50], "no neuron 50: they are 0 to 49"),
        ([-1], "no neuron -1"),
        ([3, 3], "more than once"),
        ([31], "row 1, column 1, which is undrawn"),
        (range(23), "limited to 22 nodes"),
    ],
)
def test_a_bad_choice_is_named(neurons, message):
    network, _ = random_layer(0, (5, 5), "random:3", two_stage=TwoStage())
    with pytest.raises(InputError, match=message):
        chosen_neurons(network, neurons)


def test_growing_follows_the_wires():
    network, _ = random_layer(0, (20, 20), "random:4")
    neurons = grown(network, [210], 10)
    assert len(set(neurons)) == 10 and neurons[0] == 210
    for count in range(1, 10):
        assert any(neurons[count] in network.wires.of(earlier) for earlier in neurons[:count])


def test_growing_under_local_wiring_makes_a_compact_patch():
    network, _ = random_layer(0, (20, 20), "local:5")
    assert chosen_neurons(network, grown(network, [210], 9)).wires_inside == 81


def test_growing_stops_where_the_wires_end():
    network, _ = random_layer(0, (2, 2), "random:0", two_stage=TwoStage())
    assert grown(network, [5], 8, np.zeros((2, 2), np.uint8)) == (5, 1)
