import numpy as np
import pytest
from numpy.testing import assert_array_equal

from iconlab.model.experiments.presets import preset
from iconlab.model.integration import liveliness as module
from iconlab.model.integration.liveliness import layer_liveliness, liveliness
from iconlab.model.network.network import Network
from tests.oracles import phi as oracle

from .small_networks import LAYERS, built, literal_nodes, published, random_layer, random_system


def assert_as_the_oracle(found, nodes, state):
    targets = [target for _, target in oracle.lively_links(nodes, state)]
    assert_array_equal(found.incoming, np.bincount(targets, minlength=len(nodes)))
    assert found.links == sum(len(set(node["inputs"])) for node in nodes)
    clusters = [
        (np.flatnonzero(found.cluster_of == number).tolist(), pytest.approx(value))
        for number, value in enumerate(found.cluster_liveliness)
    ]
    assert found.cluster_sizes.tolist() == [len(members) for members, _ in clusters]
    assert sorted(clusters) == oracle.lively_clusters(nodes, state)


@pytest.mark.parametrize(("nodes", "check"), published("lively_connections"))
def test_published_lively_links(nodes, check):
    assert liveliness(built(nodes), check["state"]).lively_links == check["expected"]


@pytest.mark.parametrize(("nodes", "check"), published("cluster_liveliness"))
def test_published_clusters(nodes, check):
    found = liveliness(built(nodes), check["state"])
    assert found.cluster_liveliness.tolist() == check["expected"]


def test_small_networks_agree_with_the_oracle():
    for seed in range(40):
        nodes, state = random_system(seed, 1 + seed % 12, levels=(0, 0, 0.5, 1))
        assert_as_the_oracle(liveliness(built(nodes), state), nodes, state)


@pytest.mark.parametrize("control", [0, 1])
@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_agrees_with_the_oracle(monkeypatch, rng, layer, control):
    monkeypatch.setattr(module, "_CHUNK_WIRES", 40)
    network, image = random_layer(1, **layer)
    nodes = literal_nodes(network, image, control)
    for state in [*rng.integers(0, 2, (10, *network.shape)), *network.memories]:
        bits = state.ravel().tolist() + ([] if image is None else (image.ravel() % 2).tolist())
        assert_as_the_oracle(layer_liveliness(network, state, image, control), nodes, bits)


def test_noise_is_lively_and_a_stored_face_is_almost_still():
    network = Network(preset("1a").description)
    assert 0.04 < layer_liveliness(network, network.start().state).share < 0.3
    assert layer_liveliness(network, network.memories[0]).share < 1e-4
