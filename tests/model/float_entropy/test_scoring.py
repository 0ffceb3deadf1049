import math
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from iconlab.model.errors import InputError
from iconlab.model.float_entropy.relation import Relations, mason2019
from iconlab.model.float_entropy.score import counting
from iconlab.model.float_entropy.score.scoring import score
from iconlab.model.float_entropy.typical import MISSING, TypicalData
from tests.oracles import float_entropy as oracle

from .systems import (
    constant_fe,
    constant_relations,
    literal_distance,
    random_data,
    random_relations,
    smooth_data,
    with_gaps,
)


def counts(relations, data, **options):
    return np.rint(2 ** score(relations, data, **options).fe).astype(int).tolist()


def test_table_3_gives_the_known_counts():
    known = {
        "022012101": 36_666,
        "000000000": 4,
        "000000001": 108,
        "111111222": 20,
        "030303030": 245_380,
    }
    data = TypicalData([list(map(int, state)) for state in known])
    assert counts(mason2019(), data) == list(known.values())
    assert score(mason2019(), data).exact


def test_the_printed_decimals_of_table_3_become_its_64ths():
    table = mason2019()
    printed = Relations.from_weights(table.node_weights.round(5), table.state_weights.round(5))
    assert printed.scale == 64
    assert (printed.R.tolist(), printed.U.tolist()) == (oracle.TABLE3_R, oracle.TABLE3_U)


@pytest.mark.parametrize("nodes", range(1, 8))
@pytest.mark.parametrize("states", range(2, 6))
def test_counts_agree_with_the_oracle(rng, nodes, states):
    kinds = [(256, True), (3, False), (4096, False), (4, True)]
    for scale, symmetric in kinds if states**nodes < 5000 else [kinds[(nodes + states) % 4]]:
        relations = random_relations(rng, nodes, states, scale, symmetric=symmetric)
        data = random_data(rng, 12, nodes, states)
        expected = oracle.counts(relations.R.tolist(), relations.U.tolist(), data.codes.tolist())
        assert counts(relations, data) == expected


@pytest.mark.parametrize("metric", [2, 3, math.inf])
@pytest.mark.parametrize("scale", [4, 256])
def test_other_metrics_agree_with_their_definition(rng, metric, scale):
    relations = random_relations(rng, 5, 3, scale, metric, symmetric=False)
    data = random_data(rng, 20, 5, 3)
    spectrum = [literal_distance(relations, state) for state in product(range(3), repeat=5)]
    own = [literal_distance(relations, row) for row in data.codes]
    assert counts(relations, data) == [sum(d <= mine for d in spectrum) for mine in own]


@pytest.mark.parametrize(("nodes", "states"), [(15, 2), (10, 3), (8, 4), (7, 5), (4, 17), (2, 256)])
@pytest.mark.parametrize(("scale", "symmetric"), [(3, True), (256, False), (4096, True)])
@pytest.mark.parametrize("farthest", [0, 0.3, 0.7])
def test_rows_that_are_all_near_are_counted_exactly(
    rng, monkeypatch, nodes, states, scale, symmetric, farthest
):
    """Then most states are filtered out, and never reach the histogram."""
    relations = random_relations(rng, nodes, states, scale, symmetric=symmetric)
    every = np.indices((states,) * nodes).reshape(nodes, -1).T
    spectrum = np.abs(relations.R - relations.U[every[:, :, None], every[:, None]]).sum(axis=(1, 2))
    rows = np.argsort(spectrum)[(farthest * len(every) * 0.7 ** np.arange(30)).astype(int)]
    expected = np.searchsorted(np.sort(spectrum), spectrum[rows], "right").tolist()
    data = TypicalData(every[rows], states=range(states))
    assert counts(relations, data) == expected
    monkeypatch.setattr(counting, "TALLY_STATES", len(every) // states)
    assert counts(relations, data) == expected


@pytest.mark.parametrize("metric", [1, math.inf])
def test_chunks_and_threads_change_nothing(rng, monkeypatch, metric):
    relations, data = random_relations(rng, 9, 3, metric=metric), random_data(rng, 30, 9, 3)
    whole = counts(relations, data)
    monkeypatch.setattr(counting, "TALLY_STATES", 800)
    monkeypatch.setattr(counting, "BLOCK_STATES", 100)
    assert counts(relations, data, threads=1) == counts(relations, data, threads=3) == whole


def test_constant_relations_give_every_state_the_most_entropy(rng):
    flat = Relations(np.ones((6, 6)), np.ones((3, 3)), 1)
    assert score(flat, random_data(rng, 5, 6, 3)).efe == pytest.approx(6 * math.log2(3))


def test_fourteen_nodes_are_counted_exactly(rng):
    relations, data = constant_relations(14), smooth_data(rng, 20, 2, 7)
    found = score(relations, data)
    assert found.exact
    assert_allclose(found.fe, constant_fe(relations, data.codes))


@pytest.mark.parametrize("side", [5, 10])
def test_the_estimate_is_within_half_a_bit_of_the_exact_value(rng, side):
    relations, data = constant_relations(side**2), smooth_data(rng, 50, side, side)
    found = score(relations, data)
    assert not found.exact
    assert 0 < found.error < 0.5
    assert found.efe == pytest.approx(constant_fe(relations, data.codes).mean(), abs=0.5)


@pytest.mark.parametrize("metric", [1, 2, math.inf])
def test_the_estimate_agrees_with_counting_under_any_metric(rng, metric):
    relations, data = random_relations(rng, 9, 4, 32, metric, False), smooth_data(rng, 50, 3, 3)
    estimate = score(relations, data, exact=False, threads=1)
    assert estimate.efe == pytest.approx(score(relations, data).efe, abs=0.2)
    assert_array_equal(estimate.fe, score(relations, data, exact=False, threads=2).fe)


def test_gaps_make_the_score_a_lower_bound_and_it_says_so(rng):
    data = smooth_data(rng, 60, 3, 3)
    gapped = score(mason2019(), with_gaps(rng, data, 0.2))
    assert (gapped.fe <= score(mason2019(), data).fe).all()
    assert not gapped.exact
    assert "lower bound" in str(gapped)


def test_a_bound_says_how_many_rows_were_completed(rng):
    data = random_data(rng, 2, 9, 4).with_codes(np.array([[0] * 9, [0] * 6 + [MISSING] * 3]))
    found = score(mason2019(), data)
    assert found.rows_with_gaps == 1 and "1 of 2 rows" in str(found)


def test_what_cannot_be_scored_is_refused(rng):
    with pytest.raises(InputError, match="9 nodes, but the data has 4"):
        score(mason2019(), random_data(rng, 3, 4, 4))
    with pytest.raises(InputError, match=r"4\^40 system states"):
        score(constant_relations(40), random_data(rng, 3, 40, 4), exact=True)
    with pytest.raises(InputError, match="R, row 1, column 2"):
        Relations.from_weights([[1, 1.5], [0, 1]], np.eye(2))
