from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from iconlab.model import InputError, Memory, Network, binding, census, preset, reproduce
from iconlab.model.attractors import grouping
from iconlab.model.statistics import mutual_information_interval


def cut_network(share, size=48, **changes):
    return Network(preset("binding", size=size, cut_share=share, **changes).description)


def entropy(items):
    shares = np.array(list(Counter(items).values())) / len(items)
    return -(shares * np.log2(shares)).sum()


def test_the_figures_are_those_of_runs_taken_one_by_one():
    network, pairs = cut_network(0.05), []
    for number in range(128):
        run = network.start(number=number)
        run.settle()
        wrong = network.memories != run.state
        pairs.append(
            tuple(int(half.sum(axis=(1, 2)).argmin()) for half in np.split(wrong, 2, axis=2))
        )
    found, (left, right) = binding(census(network, 128)), zip(*pairs, strict=True)
    assert [side.ei for side in found.sides] == pytest.approx([entropy(left), entropy(right)])
    assert found.whole.ei == pytest.approx(entropy(pairs))
    assert found.mutual_information == pytest.approx(
        entropy(left) + entropy(right) - entropy(pairs)
    )
    names = network.description.names
    mismatched = Counter((names[a], names[b]) for a, b in pairs if a != b)
    assert {pair.sides: pair.runs for pair in found.mismatched} == mismatched != {}
    named = {each.name for each in found.census.attractors if each.kind == "mismatched"}
    assert named == {pair.name for pair in found.mismatched}
    assert found.chart().marks[0].values.sum() == pytest.approx(100)


def test_a_cut_passes_its_share_and_at_one_is_no_cut():
    for share in (0, 0.2, 1):
        crossing = binding(census(cut_network(share), 1)).crossing
        assert crossing == pytest.approx(share / (1 + share), abs=0.01)
    assert_array_equal(cut_network(1).wires.table(), Network(size=48).wires.table())


def test_memories_that_share_a_side_both_match():
    red_cube, green_ball = cut_network(0).memories[:2]
    layers = red_cube, green_ball, np.hstack([red_cube[:, :24], green_ball[:, 24:]])
    memories = [Memory.of_layer(name, layer) for name, layer in zip("abc", layers, strict=True)]
    found = binding(census(cut_network(0, memories=memories), 256))
    assert len(found.pairs) == 4 and [pair.sides for pair in found.mismatched] == [("b", "a")]


def test_ends_that_never_repeat_give_bounds_and_no_mutual_information():
    found = binding(census(cut_network(0, wiring="local:3"), 32))
    assert found.whole.lower_bound and found.mutual_information is None
    assert "unknown" in str(found)


@pytest.mark.parametrize("matched", [0, 0.3, 0.9, 0.995, 1])
def test_the_interval_covers_the_mutual_information(matched, rng):
    joint = matched * np.eye(4) / 4 + (1 - matched) / 16
    truth, hits = 4 + (joint * np.log2(np.maximum(joint, 1e-300))).sum(), []
    for counts in rng.multinomial(400, joint.ravel(), 200):
        seen = {divmod(cell, 4): int(count) for cell, count in enumerate(counts) if count}
        low, high = mutual_information_interval(seen)
        hits.append(low - 1e-9 <= truth <= high + 1e-9 < low + 0.4)
    assert np.mean(hits) > 0.9


def test_the_command_gives_both_sides(iconlab, refused):
    shut, opened = (
        iconlab("ei", "--preset", "binding", "--size", 48, "--runs", 256, "--cut-share", share)[
            "binding"
        ]
        for share in (0, 0.6)
    )
    assert shut["mutual_information_interval"][0] < 0.02 and opened["mutual_information"] > 1
    assert shut["whole"]["ei"] > opened["whole"]["ei"] and opened["matched_share"] == 1
    assert "no cut" in refused("ei", "--preset", "1a", "--cut-share", 0.5)
    with pytest.raises(InputError, match="no cut"):
        binding(census(Network(preset("1a", size=8).description), 1))


def test_red_recalls_cube_and_every_control_is_rejected(tmp_path):
    ((_, findings),) = reproduce(tmp_path, ["binding"], effort=0.25).sections
    assert [claim.on_control.holds for claim in findings.claims] == [False] * 4
    assert findings.claims[0].holds and findings.claims[1].holds


def test_shares_still_cover_every_run_once_the_kept_ends_are_full(monkeypatch):
    network = cut_network(0, size=32)
    whole = census(network, 512)
    monkeypatch.setattr(grouping, "MAX_KEPT", 1)
    capped = census(network, 512)
    assert capped.compared < capped.settled and capped.distinct < whole.distinct
    assert sum(capped.shares_by_name.values()) == pytest.approx(1)
    for name in network.description.names:
        assert capped.shares_by_name.get(name) == whole.shares_by_name.get(name)
    found = binding(capped)
    assert found.matched_share + found.mismatched_share == pytest.approx(1)
    assert found.matched_interval == binding(census(network, capped.compared)).matched_interval


def test_runs_that_never_settle_can_still_be_plotted():
    found = binding(census(cut_network(0, size=16, wiring="random:0"), 8))
    assert not found.pairs and found.plot().axes
