import itertools

import numpy as np
import pytest

from iconlab.model import UNDRAWN, InputError, Memory, Network, TwoStage, Wiring, preset
from iconlab.model.jobs import finish
from iconlab.model.network.coins import COIN
from iconlab.model.network.description import TOP_QUADRANTS_CUT
from iconlab.model.one_step.annealing import Annealer
from iconlab.model.one_step.ei import OneStep, one_step_ei
from iconlab.model.one_step.likelihood import iter_likelihood
from iconlab.model.one_step.predecessors import iter_sweeps
from iconlab.model.one_step.surprise import expectation

KINDS = {
    "random": {"wiring": "random:4"},
    "local": {"wiring": "local:3"},
    "no wires": {"wiring": "random:0"},
    "deletions": {"wiring": "random:2", "count": 5},
    "many exemplars": {"wiring": "random:7", "count": 19},
    "many deletions": {"wiring": "random:3", "count": 12},
    "many exemplars and radius": {"wiring": "random:7", "count": 11, "radius": 2},
    "radius": {"wiring": "random:5", "radius": 1},
    "cut and edited": {
        "wiring": Wiring(random=1, patch=3, cuts=[TOP_QUADRANTS_CUT]).edited(0, 8, True)
    },
    "Hebb": {"wiring": "local:3", "rule": "hebb", "count": 4},
    "dense": {"wiring": "random:5", "rule": "dense:0.5", "count": 10},
    "Hebb, two layers": {
        "wiring": "random:4",
        "rule": "hebb",
        "two_stage": TwoStage(input_wires=3),
    },
    "dense, two layers": {
        "wiring": "random:4",
        "rule": "dense:1",
        "two_stage": TwoStage(noise_starts=2),
        "radius": 3,
    },
    "input layer": {
        "wiring": "random:5",
        "two_stage": TwoStage(input_lines=1, control_lines=2, noise_starts=3),
    },
    "input wires": {
        "wiring": "random:5",
        "two_stage": TwoStage(input_lines=1, control_lines=0, noise_starts=1, input_wires=4),
    },
    "input layer and radius": {
        "wiring": "random:5",
        "radius": 2,
        "two_stage": TwoStage(input_lines=2, control_lines=5, noise_starts=2),
    },
}


def miniature(seed, size, count=3, **settings):
    rng = np.random.default_rng(seed)
    memories = [Memory.of_layer(str(n), rng.integers(0, 2, size)) for n in range(count)]
    network = Network(size=size, memories=memories, seed=seed, **settings)
    if network.description.two_stage is None:
        return network, None, 1
    return network, rng.integers(0, 3, size).astype(np.uint8), seed % 2


def every_state(neurons):
    return np.array(list(itertools.product((0, 1), repeat=neurons)), np.uint8)


def white_chances(network, image, control):
    states = every_state(network.description.neurons)
    answers = np.array([network.answers(state, image, control) for state in states])
    return np.where(answers == COIN, 0.5, answers)


def equation_1(chances, state):
    """The relative entropy of the a posteriori repertoire to the uniform one, literally."""
    likelihood = np.where(state.ravel() == 1, chances, 1 - chances).prod(axis=1)
    if not likelihood.any():
        return None
    posterior = likelihood[likelihood > 0] / likelihood.sum()
    return float(posterior @ np.log2(posterior * len(chances)))


def last_two_states(network, image, control, steps, number=0):
    run = network.start(image, control, number=number)
    for _ in range(steps):
        previous = run.state
        run.step()
    return previous, run.state


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_exact_ei_is_equation_1(kind, seed, rng):
    network, image, control = miniature(seed, (3, 3), **KINDS[kind])
    chances = white_chances(network, image, control)
    reached = [last_two_states(network, image, control, 1, number)[1] for number in range(6)]
    for state in [*reached, *rng.integers(0, 2, (12, 3, 3))]:
        found, expected = one_step_ei(network, state, image, control), equation_1(chances, state)
        if expected is None:
            assert found == OneStep("unreachable")
        else:
            assert (found.kind, found.ei) == ("exact", pytest.approx(expected, abs=1e-9))
            chance = np.where(state.ravel() == 1, chances, 1 - chances).prod(axis=1).mean()
            assert found.coins == pytest.approx(-np.log2(chance) - expected, abs=1e-9)


@pytest.mark.parametrize("kind", KINDS)
def test_exact_surprise_is_each_neurons_own_chance(kind):
    network, image, control = miniature(3, (3, 3), **KINDS[kind])
    white = white_chances(network, image, control).mean(axis=0).reshape(3, 3)
    state = last_two_states(network, image, control, 1)[1]
    surprise = expectation(network, image, control).surprise(state)
    assert surprise == pytest.approx(-np.log2(np.where(state == 1, white, 1 - white)))


def test_brackets_cover_the_exact_value_and_are_narrow():
    covered, errors = [], []
    for seed, kind, steps in itertools.product(range(4), KINDS, (1, 6)):
        network, image, control = miniature(seed, (4, 4), **KINDS[kind])
        previous, state = last_two_states(network, image, control, steps)
        exact = one_step_ei(network, state, image, control).ei
        found = one_step_ei(
            network, state, image, control, previous, sampled=True, effort=0.05, seed=seed
        )
        covered.append(found.low - 1e-9 <= exact <= found.high + 1e-9)
        errors.append(abs(found.ei - exact))
    assert np.mean(covered) >= 0.88
    assert np.median(errors) < 0.1


def likelihood_of(network, state, image, control):
    return finish(iter_likelihood(network, state.ravel(), image, control))


@pytest.mark.parametrize("kind", KINDS)
def test_each_chain_counts_what_the_network_itself_answers(kind, rng):
    network, image, control = miniature(1, (9, 11), **KINDS[kind])
    state = last_two_states(network, image, control, 1)[1].ravel()
    origins, scores = rng.integers(0, 2, (4, 99), np.uint8), rng.normal(size=(4, 4))
    tables = likelihood_of(network, state, image, control)
    ends, tallies = finish(iter_sweeps(tables, origins, scores, np.uint64(1)))
    for origin, end, tally in zip(origins, ends, tallies[:, -1], strict=True):
        answers = network.answers(end, image, control)
        counted = answers == state, answers == 1 - state, answers == COIN, end != origin
        assert tally.tolist() == np.sum(counted, axis=1).tolist()


@pytest.mark.parametrize(("wires", "paired"), [(64, True), (120, False)])
def test_exemplars_are_paired_only_while_their_distances_fit_in_bytes(wires, paired, rng):
    stages = TwoStage(input_lines=40, input_wires=60)
    network, image, _ = miniature(1, (12, 12), 9, wiring=f"random:{wires}", two_stage=stages)
    state = last_two_states(network, image, 1, 1)[1].ravel()
    tables = likelihood_of(network, state, image.ravel(), 1)
    assert (tables.unit > 1) == paired
    origins = 1 - network.memories[:4].reshape(4, -1)  # As far from an exemplar as can be.
    _, tallies = finish(iter_sweeps(tables, origins, np.zeros((1, 4)), np.uint64(1)))
    agreeing = [np.sum(network.answers(origin, image, 1) == state) for origin in origins]
    assert tallies[:, 0, 0].tolist() == agreeing


def test_a_held_predecessor_gives_the_exact_value_though_some_pixels_never_move():
    network, image, control = miniature(2, (4, 4), count=2, wiring="random:6")
    previous, state = last_two_states(network, image, control, 1)
    tables = likelihood_of(network, state, image, control)
    assert 0 < len(tables.informative) < 12
    annealer = Annealer(tables, previous.ravel(), 1)
    annealer._sweeps_to_arrive = np.inf
    [(ei, *_)] = finish(annealer.iter_bracket(64, 200))
    assert ei == pytest.approx(one_step_ei(network, state).ei, abs=0.3)


@pytest.mark.parametrize(("name", "steps"), [("1a", 1), ("1a", 20), ("2a", 2)])
def test_a_rough_bracket_holds_the_sharp_one(name, steps):
    network = Network(preset(name, size=32).description)
    previous, state = last_two_states(network, None, 1, steps)
    rough, sharp = (one_step_ei(network, state, previous=previous, effort=e) for e in (0.01, 0.2))
    assert rough.low < sharp.ei < rough.high


def test_a_large_bracket_holds_a_value_known_in_closed_form():
    """Each neuron reads only itself, so it copies where the two memories differ: 1 bit each."""
    one, other = np.random.default_rng(0).integers(0, 2, (2, 24, 24))
    memories = [Memory.of_layer("one", one), Memory.of_layer("other", other)]
    found = one_step_ei(Network(size=24, wiring="local:1", memories=memories), one, effort=0.3)
    assert found.kind == "bracket"
    assert found.low <= np.count_nonzero(one != other) <= found.high < 1.1 * found.low


def test_the_previous_state_brackets_a_state_whose_predecessors_are_rare():
    network = Network(preset("1a", size=32).description)
    previous, state = last_two_states(network, None, 1, 1)
    assert one_step_ei(network, state, effort=0.02) == OneStep("unfound")
    found = one_step_ei(network, state, previous=previous, effort=0.02)
    assert 0 < found.low < found.high < 32 * 32


def test_noise_is_proved_unreachable_at_full_size():
    network = Network(preset("1a").description)
    found = one_step_ei(network, network.start().state)
    assert (found.kind, found.ei) == ("unreachable", None)
    assert "undefined" in str(found)


def test_a_bracket_narrows_and_repeats():
    network = Network(preset("1a", size=32).description)
    results = [step.result for step in one_step_ei.job(network, network.memories[0], effort=0.25)]
    first, last = next(filter(None, results)), results[-1]
    assert last.high - last.low < (first.high - first.low) / 2
    assert last == one_step_ei(network, network.memories[0], effort=0.25)


def test_coins_alone_carry_no_information():
    for size in (3, 8):
        network = Network(size=size, wiring="random:4")
        found = one_step_ei(network, network.start().state, effort=0.02)
        assert (found.high, found.coins) == pytest.approx((0, size**2), abs=1e-6)


def test_sampled_surprise_is_one_bit_where_two_memories_differ():
    one, other = np.random.default_rng(0).integers(0, 2, (2, 12, 12))
    memories = [Memory.of_layer("one", one), Memory.of_layer("other", other)]
    expected = expectation(Network(size=12, wiring="random:16", memories=memories))
    assert expected.surprise(one) == pytest.approx(1.0 * (one != other), abs=0.2)
    assert expected.surprise(1 - one)[one == other] == pytest.approx(np.log2(2 * 1024))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"state": np.zeros((2, 2))}, "shape"),
        ({"state": np.full((3, 3), UNDRAWN)}, "undrawn"),
        ({"image": np.zeros((3, 3))}, "no input layer"),
        ({"control": 2}, "0 or 1"),
        ({"effort": 0}, "effort"),
        ({"effort": float("nan")}, "effort"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_arguments_are_refused(arguments, cause):
    network = miniature(1, (3, 3), wiring="random:4")[0]
    with pytest.raises(InputError, match=cause):
        one_step_ei(network, **{"state": np.zeros((3, 3))} | arguments)
