import numpy as np
import pytest

from iconlab.model.errors import InputError
from iconlab.model.integration.likelihoods import likelihoods
from iconlab.model.integration.phi2008 import block_costs, partitions
from iconlab.model.integration.phi2008.complexes import complexes
from iconlab.model.integration.phi2008.phi import phi
from iconlab.model.integration.phi2008.repertoires import (
    Unreachable,
    effective_information,
    repertoire,
)
from iconlab.model.jobs import finish
from tests.benchmarks import baselines
from tests.oracles import phi as oracle

from .small_networks import PUBLISHED, built, published, random_system

LEVELS = [None, (0, 1), (0, 0.5, 1)]  # Noisy, deterministic (rich in ties), and weightless.
MODES = pytest.mark.parametrize("all_partitions", [False, True])


def random_systems(sizes, seeds):
    for count in sizes:
        for seed in range(seeds):
            inputs = None if seed % 2 else min(count, 3)
            yield random_system([count, seed], count, inputs, LEVELS[seed % 3])


def assert_same_complexes(found, expected):
    assert {(c.nodes, c.main) for c in found} == {(tuple(s), main) for s, _, main in expected}
    values = {tuple(subset): value for subset, value, _ in expected}
    assert {c.nodes: c.phi for c in found} == pytest.approx(values, abs=1e-6)


@pytest.mark.parametrize(("nodes", "check"), published("ei"))
def test_published_ei(nodes, check):
    system = built(nodes), check["state"], check.get("subset")
    value = effective_information(*system, check.get("partition"))
    assert value == pytest.approx(check["expected"], abs=check["tolerance"])


@pytest.mark.parametrize(("nodes", "check"), published("phi"))
def test_published_phi(nodes, check):
    question = built(nodes), check["state"], check.get("subset"), check["search"] == "all"
    if check["expected"] == "undefined":
        with pytest.raises(Unreachable, match="no previous state"):
            phi(*question)
    else:
        assert phi(*question).phi == pytest.approx(check["expected"], abs=check["tolerance"])


@pytest.mark.parametrize(("nodes", "check"), published("complexes"))
def test_published_complexes(nodes, check):
    assert_same_complexes(complexes(built(nodes), check["state"]), check["expected"])


@MODES
def test_phi_and_its_partition_agree_with_the_oracle(all_partitions):
    systems = [*random_systems(range(1, 7), 18), *random_systems([7], 6)]
    for nodes, state in systems:
        system, everything = oracle.System(nodes, state), tuple(range(len(nodes)))
        found = phi(built(nodes), state, all_partitions=all_partitions)
        expected = system.phi(everything, None if all_partitions else 2)[0]
        assert found.phi == pytest.approx(expected, abs=1e-9)
        assert found.ei == pytest.approx(system.ei(everything), abs=1e-9)
        assert system.ei(everything, found.partition) == pytest.approx(expected, abs=1e-9)


@MODES
def test_complexes_agree_with_the_oracle(all_partitions):
    for nodes, state in [*random_systems([1, 2, 4, 5], 9), *random_systems([6, 7], 2)]:
        expected = oracle.System(nodes, state).complexes(None if all_partitions else 2)
        assert_same_complexes(complexes(built(nodes), state, None, all_partitions), expected)


def test_repertoire_and_ei_of_a_subset_agree_with_the_oracle():
    subset, partition = (0, 2, 3, 5), [(0, 5), (2,), (3,)]
    for nodes, state in random_systems([6], 9):
        system, expected = oracle.System(nodes, state), np.zeros((2,) * 4)
        for previous, chance in system.posterior(subset).items():
            expected[previous] = chance
        assert repertoire(built(nodes), state, subset) == pytest.approx(expected.ravel("F"))
        value = effective_information(built(nodes), state, subset, partition)
        assert value == pytest.approx(system.ei(subset, partition), abs=1e-9)


@pytest.mark.parametrize(("count", "inputs"), [(9, 9), (10, 5)])
def test_larger_networks_agree_with_the_baseline(count, inputs):
    nodes, state = random_system(count, count, inputs)
    assert phi(built(nodes), state).phi == pytest.approx(baselines.phi(nodes, state), abs=1e-9)


@MODES
def test_logarithms_taken_node_by_node_agree_with_the_oracle(monkeypatch, all_partitions):
    monkeypatch.setattr(block_costs, "_is_sparse", lambda size, inputs: True)
    monkeypatch.setattr(block_costs, "_CHUNK_NODES", 6)
    for nodes, state in [*random_systems([1, 3, 6], 6), *random_systems([7], 3)]:
        everything = tuple(range(len(nodes)))
        expected = oracle.System(nodes, state).phi(everything, None if all_partitions else 2)[0]
        found = phi(built(nodes), state, all_partitions=all_partitions)
        assert found.phi == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("levels", LEVELS)
def test_both_ways_of_taking_logarithms_give_every_block_one_cost(monkeypatch, levels):
    nodes, state = random_system(2, 12, 7, levels)
    factors = likelihoods(built(nodes), state, range(12))
    node_by_node = finish(block_costs.iter_block_costs(factors))
    monkeypatch.setattr(block_costs, "_WALK_OVERHEAD", 3**12)
    assert node_by_node == pytest.approx(finish(block_costs.iter_block_costs(factors)), abs=1e-10)


@MODES
def test_neither_chunks_nor_threads_change_phi(monkeypatch, all_partitions):
    nodes, state = random_system(3, 9, 4, (0, 0.5, 1))
    question = built(nodes), state, None, all_partitions
    at_once = phi(*question)
    monkeypatch.setattr(block_costs, "_CHUNK_NODES", 6)
    monkeypatch.setattr(partitions, "_CHUNK_SETS", 7)
    steps = list(phi.job(*question, threads=3))
    shares = [step.done / step.total for step in steps]
    assert len(steps) > 27 and shares == sorted(shares)
    assert steps[-1].result == phi(*question, threads=1)
    assert steps[-1].result.phi == pytest.approx(at_once.phi, abs=1e-11) != 0


def test_a_ring_of_copies_loses_one_bit_at_each_cut():
    ring = built([{"inputs": [(i + 1) % 16], "p_on": [0, 1]} for i in range(16)])
    found = phi(ring, [0, 1] * 8)
    assert (found.ei, found.phi) == pytest.approx((16, 2))
    assert list(map(len, found.partition)) == [8, 8]


def test_tiny_chances_do_not_make_a_state_unreachable():
    ring = built([{"inputs": [(i + 1) % 8], "p_on": [0, 1e-60]} for i in range(8)])
    assert phi(ring, [1] * 8).phi == pytest.approx(2)


@pytest.mark.parametrize("measure", [repertoire, effective_information, phi, complexes])
def test_an_unreachable_state_has_no_value(measure):
    with pytest.raises(Unreachable):
        measure(built(PUBLISHED["fig1_and_triple"]["nodes"]), [1, 1, 0])


@pytest.mark.parametrize(("measure", "limit"), [(phi, 22), (repertoire, 22), (complexes, 16)])
def test_too_many_nodes_are_refused(measure, limit):
    nodes, state = random_system(0, limit + 1, 2)
    with pytest.raises(InputError, match=f"limited to {limit} nodes"):
        measure(built(nodes), state)


def test_a_few_nodes_of_a_long_list_can_be_measured():
    pairs = built([{"inputs": [i ^ 1], "p_on": [0, 1]} for i in range(200)])
    assert phi(pairs, [0] * 200, [199, 198]).phi == pytest.approx(2)


@pytest.mark.parametrize("partition", [[[0], [1]], [[0, 1], [1, 2]], [[0, 1, 2], []]])
def test_a_partition_must_cover_the_system_once(partition):
    network = built(PUBLISHED["fig1_and_triple"]["nodes"])
    with pytest.raises(InputError):
        effective_information(network, [0, 0, 0], None, partition)
