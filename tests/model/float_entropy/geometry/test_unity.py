import numpy as np
import pytest

from iconlab.model import (
    Cut,
    InputError,
    Network,
    Probes,
    Region,
    TypicalData,
    preset,
    probe_unity,
    unity,
)


def two_groups(rng, groups):
    return rng.normal(size=(600, 2))[:, groups] + rng.normal(0, 0.4, (600, len(groups)))


def test_the_weakest_division_parts_independent_groups(rng):
    found = unity(two_groups(rng, [0, 1, 1, 0]))
    assert found.parts == [["node 1", "node 4"], ["node 2", "node 3"]]
    assert found.divisions == 7 and found.unity == pytest.approx(found.surrogate, abs=0.3)


def test_among_many_nodes_only_likely_divisions_are_tried_and_it_says_so(rng):
    found = unity(two_groups(rng, [0, 1] * 5) > 0)
    assert found.parts[0] == [f"node {number}" for number in (1, 3, 5, 7, 9)]
    assert "a weaker may exist" in str(found)


def test_parts_that_share_a_signal_are_above_their_surrogate(rng):
    found = unity(two_groups(rng, [0, 0, 0, 0, 1]), [[1, 2], ["Node 3", 4]])
    assert found.above_surrogates and found.unity > found.surrogate + 1


def test_two_copies_of_a_coin_have_the_unity_that_counting_gives(rng):
    """Alone, each has 2 states within its distance. Together, the 2 agreeing states of 4 are."""
    coin = rng.integers(0, 2, (300, 1))
    assert unity(TypicalData(np.hstack([coin, coin]))).unity == 1 + 1 - 1
    assert unity(np.array(["heads", "tails"])[np.hstack([coin, coin])]).unity == 1


@pytest.mark.parametrize(
    ("parts", "words"), [("1,2", "two parts"), ("1,2/2,3", "only one part"), ("1/x", "no node 'x'")]
)
def test_bad_parts_are_named(rng, parts, words):
    with pytest.raises(InputError, match=words):
        unity(two_groups(rng, [0, 0, 1]), parts)


def test_probes_are_bound_across_a_line_unless_it_is_cut():
    halves, probes = Cut(one=Region(right=0.5), other=Region(left=0.5)), Probes(grid=2, spacing=16)
    whole = preset("1a", size=32).description
    cut = whole.but(wiring=whole.wiring.but(cuts=(halves,)))
    bound = probe_unity(Network(whole), probes, halves, runs=256)
    parted = probe_unity(Network(cut), probes, runs=256)
    assert bound.parts == parted.parts == [["probe 1", "probe 3"], ["probe 2", "probe 4"]]
    assert bound.unity - bound.surrogate > 0.5 > abs(parted.unity - parted.surrogate)
