"""A 95% interval holds the truth about 95% of the time."""

import numpy as np
import pytest
from scipy import stats

from iconlab.model.statistics import entropy_interval, jackknifed_entropy, share_interval

SHARES = {"equal": np.full(30, 1 / 30), "uneven": np.arange(1, 31) / 465}


def seen(counts):
    return counts[counts > 0].tolist()


@pytest.mark.parametrize("shares", SHARES.values(), ids=SHARES)
def test_an_entropys_interval_allows_for_observed_shares_erring_low(shares, rng):
    samples, truth = rng.multinomial(300, shares, 400), stats.entropy(shares, base=2)
    low, high = np.transpose([entropy_interval(seen(counts)) for counts in samples])
    assert np.mean((low <= truth) & (truth <= high)) > 0.92
    assert np.mean(high - low) < 0.25


def test_the_jackknife_takes_the_bias_out_of_a_few_observations(rng):
    samples = rng.multinomial(16, [0.25] * 4, 1000)
    assert stats.entropy(samples, base=2, axis=1).mean() < 1.9
    unbiased = np.mean([jackknifed_entropy(seen(counts)) for counts in samples])
    assert unbiased == pytest.approx(2, abs=0.03)


@pytest.mark.parametrize("count", [0, 1, 17, 40])
def test_a_shares_interval_is_wilsons(count):
    expected = stats.binomtest(count, 40).proportion_ci(method="wilson")
    assert share_interval(count, 40) == pytest.approx(tuple(expected), abs=1e-7)
