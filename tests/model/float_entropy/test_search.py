"""A fit searches on efe itself, exact or estimated, and says how."""

from itertools import combinations

import numpy as np
import pytest

from iconlab.model import TypicalData, efe, fit
from iconlab.model.float_entropy.fit.fitting import iter_relations, iter_search
from iconlab.model.jobs import finish
from tests.oracles import float_entropy as oracle

from .systems import random_data, smooth_data, with_gaps


def sparse_counts(rng, nodes):
    heading, preferred = rng.uniform(0, 7, (400, 1)), rng.uniform(0, 7, nodes)
    rates = rng.lognormal(0, 1, nodes) * np.exp(2 * np.cos(heading - preferred) - 1)
    return TypicalData(np.minimum(rng.poisson(rates), 3))


def test_a_small_fit_is_polished_until_no_single_entry_lowers_exact_efe(rng):
    data = smooth_data(rng, 40, 2, 2, 3)
    start, found = finish(iter_relations(data, on_efe=False)), fit(data).relations
    rows, tables = data.codes.tolist(), (found.R.tolist(), found.U.tolist())
    least = oracle.efe(*tables, rows)
    assert least < oracle.efe(start.R, start.U, rows)
    for table in tables:
        for a, b in combinations(range(len(table)), 2):
            old = table[a][b]
            for value in (max(old - 1, 0), min(old + 1, found.scale), old):
                table[a][b] = table[b][a] = value
                assert oracle.efe(*tables, rows) >= least - 1e-9


def test_beyond_counting_the_search_lowers_efe_and_repeats(rng):
    data = sparse_counts(rng, 14)
    found = fit(data)
    assert found.efe < efe(finish(iter_relations(data, on_efe=False)), data) - 0.3
    assert found.method == "pseudo-likelihood, then 300 steps down the slope of estimated efe"
    assert np.array_equal(finish(iter_relations(data)).R, found.relations.R)


@pytest.mark.parametrize(
    ("nodes", "gaps", "metric", "words"),
    [(4, 0, 1, "exact efe"), (4, 0.5, 1, "most rows have gaps"), (20, 0, np.inf, "too much work")],
)
def test_a_fit_says_which_method_gave_it(rng, nodes, gaps, metric, words):
    data = with_gaps(rng, random_data(rng, 60, nodes, 4), gaps)
    assert words in finish(iter_search(data, metric=metric)).method
