import numpy as np
import pytest
from pytest import approx

from iconlab.model import InputError, Node, SmallNetwork, Unreachable, phi_s, phi_s_complexes
from iconlab.model.integration.iit4 import cheapest_cut, complexes, sides, system
from iconlab.model.integration.iit4.cuts import node_losses
from iconlab.model.integration.iit4.substrate import Substrate
from tests.oracles import iit4 as oracle

from .networks import CASES, KINDS, logistic, random_case, states


def named(*keys):
    return [pytest.param(c, id=c["name"]) for c in CASES if all(c.get(k) is not None for k in keys)]


def measured(case):
    return phi_s(SmallNetwork.from_matrix(case["tpm"]), case["state"], case["nodes"])


@pytest.mark.parametrize("case", named("phi_s"))
def test_phi_s_is_pyphis(case):
    assert measured(case).phi_s == approx(case["phi_s"], abs=1e-9)


@pytest.mark.parametrize("case", named("complexes"))
def test_complexes_are_pyphis(case):
    found = phi_s_complexes(SmallNetwork.from_matrix(case["tpm"]), case["state"]).complexes
    assert [[list(c.nodes), approx(c.phi_s, abs=1e-9)] for c in found] == case["complexes"]


@pytest.mark.parametrize("case", named("published"))
def test_the_published_figures_hold_to_their_last_digit(case):
    found = measured(case)
    ours = vars(found) | {"ii_c": found.cause.information, "ii_e": found.effect.information}
    unit = 1e-4 if case["name"].startswith("marshall") else 1e-2
    for name in case["published"].keys() - {"complexes"}:
        assert ours[name] == approx(case["published"][name], abs=unit)


def test_a_state_that_nothing_leads_to_has_no_phi_s():
    with pytest.raises(Unreachable):
        measured(next(case for case in CASES if case["phi_s"] is None))


@pytest.mark.parametrize("kind", KINDS)
def test_every_part_of_the_result_agrees_with_the_oracle(kind):
    for seed in range(12):
        tpm, state = random_case(kind, seed, 4 + seed % 2)
        nodes = sorted(np.random.default_rng(seed).permutation(len(state))[: 3 + seed % 4 // 2])
        found = phi_s(SmallNetwork.from_matrix(tpm), state, nodes)
        assert found.phi_s == approx(oracle.phi_s(tpm, state, nodes), abs=1e-9)
        assert found.phi_s == approx(min(found.phi_c, found.phi_e), abs=1e-9)

        severed = found.partition.connections
        cut = tuple(oracle.row_of([(i, j) in severed for i in nodes]) for j in nodes)
        assert cut in oracle.cuts(len(nodes))
        assert set(severed) == connections_of(found.partition)
        cause, effect = oracle.system_tables(tpm, state, tuple(nodes))
        now = oracle.row_of([state[j] for j in nodes])
        for table, tied, end, ours, value in [
            (cause, oracle.causes(cause, now), "before", found.cause, found.phi_c),
            (effect, oracle.effects(effect, now), "after", found.effect, found.phi_e),
        ]:
            [side] = [side for side in tied if getattr(side, end) == oracle.row_of(ours.state)]
            assert (ours.tied, ours.information) == (len(tied), approx(side.ii, abs=1e-9))
            assert value == approx(oracle.phi_across(table, side, cut), abs=1e-9)


@pytest.mark.parametrize("nodes", [(0, 1, 2), (5, 6, 7), (0, 3, 4, 7), tuple(range(8))])
def test_the_tables_of_a_system_with_a_large_background_are_the_oracles(nodes):
    tpm, state = random_case("sharp", 1, 8)
    substrate = Substrate(SmallNetwork.from_matrix(tpm), state, None)
    mask, present = sum(1 << node for node in nodes), np.take(state, nodes)
    rows = np.arange(1 << len(nodes)) ^ oracle.row_of(present.tolist())
    ours = substrate.cause_table(mask), substrate.effect_table(mask)
    for table, chances in zip(ours, oracle.system_tables(tpm, state, nodes), strict=True):
        assert np.allclose(table.T, chances[rows][:, range(len(nodes)), present])


def test_where_the_causes_and_the_effects_cheapest_cuts_tie_the_higher_phi_counts():
    tpm = [[1, 1, 1], [1, 0, 0], [0, 1, 0], [0, 0, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1], [0, 1, 0]]
    assert phi_s(tpm, [0, 0, 1]).phi_s == approx(oracle.phi_s(tpm, [0, 0, 1], range(3)))


def connections_of(partition):
    parts = list(zip(partition.parts, partition.directions, strict=True))
    return {
        (source, target)
        for sources, sending in parts
        for targets, receiving in parts
        if sources != targets and (sending != "inputs" or receiving != "outputs")
        for source in sources
        for target in targets
    }


@pytest.mark.parametrize("kind", KINDS)
def test_complexes_agree_with_the_oracle(kind):
    for seed in range(4):
        tpm, state = random_case(kind, seed, 3 + seed % 2)
        found = phi_s_complexes(SmallNetwork.from_matrix(tpm), state).complexes
        assert [(c.nodes, approx(c.phi_s, abs=1e-9)) for c in found] == oracle.complexes(tpm, state)


def test_the_search_finds_the_cheapest_of_all_cuts_of_six_nodes(rng, monkeypatch):
    monkeypatch.setattr(cheapest_cut, "_CHUNK_STEPS", 200)
    cuts, nodes = np.array(oracle.cuts(6)), np.arange(6)
    for trial in range(40):
        losses, price = node_losses(rng.random((6, 64)) ** (trial % 4 + 1), 0, 0), rng.random() / 4
        losses = np.abs(losses) if trial % 2 else losses
        losses = np.minimum(losses, 0.3) if trial % 3 else losses  # As gates saturate.
        costs = losses - price * np.bitwise_count(np.arange(64))[:, None]
        search, cheapest, threshold, sure = cheapest_cut.CutSearch(losses), 0, -1e-9, False
        while not sure:
            cut, sure = returned(search.cheaper(price, threshold, 2))
            cheapest = cheapest if cut is None else costs[cut, nodes].sum()
            threshold = cheapest - 1e-9
        assert cheapest == approx(min(costs[cuts, nodes].sum(axis=1).min(), 0))


def returned(generator):
    while True:
        try:
            next(generator)
        except StopIteration as stop:
            return stop.value


@pytest.mark.parametrize("kind", ["parity", "counting", "threshold"])
def test_leaving_out_alike_states_changes_nothing(kind, monkeypatch):
    cases = [random_case(kind, seed, 7) for seed in range(12)]
    quick = [phi_s(SmallNetwork.from_matrix(tpm), state).phi_s for tpm, state in cases]
    monkeypatch.setattr(sides, "one_of_each_orbit", lambda _, tied: tied)
    assert quick == approx([phi_s(SmallNetwork.from_matrix(t), s).phi_s for t, s in cases])


@pytest.mark.parametrize("rule", [lambda on: on % 2, lambda on: on == 5], ids=["parity", "five"])
def test_hundreds_of_tied_causes_take_few_searches(rule, monkeypatch):
    searched = []
    monkeypatch.setattr(sides, "node_losses", lambda *a: searched.append(a) or node_losses(*a))
    tpm = np.tile(rule(states(10).sum(axis=1))[:, None], 10)
    found = phi_s(SmallNetwork.from_matrix(tpm), [1] * 10)
    assert found.cause.tied > 250
    assert len(searched) <= 3


def test_tied_systems_that_overlap_drop_out_and_are_reported():
    case = next(case for case in CASES if case["name"] == "tied_complexes")
    found = phi_s_complexes(SmallNetwork.from_matrix(case["tpm"]), case["state"])
    assert [tied.nodes for tied in found.tied] == [(0, 1), (0, 2), (1, 2)]
    assert found.tied[0].phi_s > found.complexes[0].phi_s


def test_the_jobs_report_progress_that_never_falls():
    network = SmallNetwork.from_matrix(logistic(np.full((8, 8), 1 / 8)))
    for job in (system.phi_s.job, complexes.phi_s_complexes.job):
        shares = [progress.done / progress.total for progress in job(network, [1] * 8)]
        assert len(shares) > 3
        assert shares == sorted(shares)
        assert shares[-1] == 1


@pytest.mark.parametrize(("count", "nodes", "limit"), [(17, None, 16), (23, [0, 1], 22)])
def test_the_limits_are_refused(count, nodes, limit):
    ring = SmallNetwork([Node([(node + 1) % count], [0, 1]) for node in range(count)])
    with pytest.raises(InputError, match=f"limited to {limit} nodes"):
        phi_s(ring, [0] * count, nodes)
