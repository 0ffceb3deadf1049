import math
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from iconlab.model.float_entropy.completion import completing as completion
from iconlab.model.float_entropy.completion.completing import complete, completions
from iconlab.model.float_entropy.distances import distances
from iconlab.model.float_entropy.typical import MISSING
from tests.oracles import float_entropy as oracle

from .systems import (
    constant_relations,
    literal_distance,
    random_data,
    random_relations,
    smooth_data,
    with_gaps,
)


@pytest.mark.parametrize(
    ("nodes", "states", "scale"), [(1, 2, 2), (4, 5, 3), (6, 3, 2), (7, 2, 256)]
)
def test_completions_and_their_ties_agree_with_the_oracle(rng, nodes, states, scale):
    relations = random_relations(rng, nodes, states, scale, symmetric=nodes % 2 == 0)
    data = with_gaps(rng, random_data(rng, 25, nodes, states), 0.4)
    found = complete(relations, data)
    for index, row in enumerate(data.codes.tolist()):
        cells = [None if cell == MISSING else cell for cell in row]
        best = np.array(oracle.completions(relations.R.tolist(), relations.U.tolist(), cells))
        assert_array_equal(completions(relations, row), best)
        assert_array_equal(found.data.codes[index], best[0])
        assert_array_equal(found.ambiguous[index], (best != best[0]).any(axis=0))
        assert found.ties[index] == len(best)


@pytest.mark.parametrize("metric", [2, math.inf])
def test_other_metrics_complete_to_their_own_least_distance(rng, metric):
    relations = random_relations(rng, 5, 3, 8, metric, symmetric=False)
    data = with_gaps(rng, random_data(rng, 20, 5, 3), 0.4)
    for row, ties in zip(data.codes.tolist(), complete(relations, data).ties, strict=True):
        options = product(*[range(3) if cell == MISSING else [cell] for cell in row])
        spectrum = [literal_distance(relations, option) for option in options]
        assert ties == spectrum.count(min(spectrum))


def test_the_search_nearly_always_finds_the_best_completion(rng, monkeypatch):
    relations = random_relations(rng, 14, 4)
    data = with_gaps(rng, random_data(rng, 60, 14, 4), 0.4)
    best = distances(relations, complete(relations, data).data.codes)
    monkeypatch.setattr(completion, "BLOCK_STATES", 1)
    assert (distances(relations, complete(relations, data).data.codes) == best).mean() > 0.9


def test_too_many_gaps_are_searched_and_it_says_so(rng):
    data = with_gaps(rng, smooth_data(rng, 10, 6, 6), 0.6)
    found = complete(constant_relations(36), data)
    assert found.searched.all()
    assert "searched: 10" in str(found)
    assert not found.data.has_gaps
    assert_array_equal(found.data.codes[~data.gaps], data.codes[~data.gaps])
