import numpy as np
import pytest
from numpy.testing import assert_array_equal

from iconlab.model import (
    UNDRAWN,
    Description,
    InputError,
    Network,
    Probes,
    SavedLab,
    census,
    net_ei,
    part,
    preset,
    probe,
    read_lab,
    write_lab,
)
from iconlab.model.network.coins import COIN
from iconlab.model.network.voting import Dense

from .networks import random_memories

VOTING = ["hebb", "dense:0.5"]


def all_to_all(rng, count, side=20):
    memories = random_memories(rng, count, (side, side))
    return Network(size=side, wiring=f"random:{side**2 - 1}", memories=memories, rule="hebb")


@pytest.mark.parametrize("count", [4, 16, 31])
def test_hebbs_rule_wired_all_to_all_is_hopfields_network(count, rng):
    network = all_to_all(rng, count, 9)
    spins = 2 * network.memories.reshape(count, -1).astype(int) - 1
    weights = spins.T @ spins - count * np.eye(81, dtype=int)
    for state in rng.integers(0, 2, (20, 81), np.uint8):
        field = weights @ (2 * state.astype(int) - 1)
        assert_array_equal(network.answers(state), np.where(field == 0, COIN, field > 0))


def test_hebbs_rule_fails_near_hopfields_capacity(rng):
    def held(load):
        network = all_to_all(rng, round(load * 900), 30)
        ends = [network.start(state=memory).settle() for memory in network.memories[:30]]
        return np.mean(
            [(end.kind, end.nearest) == ("memory", f"m{k}") for k, end in enumerate(ends)]
        )

    assert held(0.11) > 0.95
    assert held(0.14) > 0.6
    assert held(0.2) < 0.3


@pytest.mark.parametrize("beta", [0.001, 0.5, 40, 1e6])
def test_a_dense_tie_is_exact_and_the_faintest_vote_breaks_it(beta, rng):
    cancelling = rng.integers(0, 30, 20)
    for extra, expected in (([], COIN), ([(1000, 0)], 0), ([(1000, 1), (1001, 0)], 1)):
        exemplars = [(d, colour) for d in cancelling for colour in (0, 1)] + extra
        distances, outputs = rng.permutation(exemplars).T
        answers = Dense(beta=beta).answers(distances[:, None], outputs.astype(np.uint8), (1,), 0)
        assert answers.tolist() == [expected]


@pytest.mark.parametrize("rule", VOTING)
@pytest.mark.parametrize("name", ["sketch", "4b"])
def test_two_layers_copy_and_recall(name, rule, rng):
    network = Network(preset(name, rule=rule, size=64).description)
    drawing = rng.integers(0, 3, network.shape)
    drawn = drawing != UNDRAWN
    assert_array_equal(network.start(drawing, control=0).step()[drawn], drawing[drawn])
    for memory, layer in zip(network.description.names, network.memories, strict=True):
        cue = part(layer, "left half" if name == "sketch" else "whole")
        verdict = network.start(cue).settle()
        assert (verdict.kind, verdict.nearest) == ("memory", memory)


def test_a_census_names_inverted_memories_and_mixtures(rng):
    network = all_to_all(rng, 3, 12)
    spins = dict(zip(network.description.names, 2 * network.memories.astype(int) - 1, strict=True))
    found = census(network, 150).attractors
    assert {each.kind for each in found} == {"memory", "inverted", "mixture"}
    for each in found:
        formula = each.name.replace("inverted", "-").replace("−", "-")
        assert_array_equal(each.state, eval(formula, spins) > 0)
    inverse = network.start(state=1 - network.memories[1]).settle()
    assert str(inverse).startswith("Settled on inverted m1")


@pytest.mark.parametrize("rule", VOTING)
def test_net_ei_and_probes_take_any_rule(rule, rng):
    memories = random_memories(rng, 3, (8, 8))
    network = Network(size=8, wiring="random:41", memories=memories, rule=rule)
    counted = census(network, 300)
    assert 1 < net_ei(counted, 2).ei <= counted.mean_ei
    probed = probe(network, Probes(grid=2, spacing=3), runs=90)
    assert probed.held_out.efe < probed.shuffled.efe


def test_a_lab_keeps_the_rule_and_the_cuts_share(tmp_path):
    setup = preset("binding", size=24, rule="dense:0.25", cut_share=0.3)
    run = setup.begin()
    run.step()
    write_lab(tmp_path / "a.iconlab", SavedLab(setup, run.moment))
    assert_array_equal(read_lab(tmp_path / "a.iconlab").resume().step(), run.step())


def test_a_rule_is_spelled_one_way():
    assert Description(rule=" Dense: 2.00").rule == "dense:2"
    for rule in (
        "dense",
        "dense:0",
        "dense:-1",
        "dense:nan",
        "dense:inf",
        "hebb:1",
        "hopfield",
        "",
    ):
        with pytest.raises(InputError, match="rule: should be weightless, hebb or dense:BETA"):
            Description(rule=rule)
