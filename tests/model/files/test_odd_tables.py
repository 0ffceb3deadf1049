"""What is unlike all the rest of a table is named, and honest tables are not refused."""

import numpy as np
import pandas as pd
import pytest

from iconlab.model import InputError, as_table

ROWS = 120


def nodes(rng, kind):
    values = rng.normal(size=(ROWS, 1)) + rng.normal(size=(ROWS, 4))
    values = np.digitize(values, [-1, 0, 1]) if kind == "states" else values.round(3)
    return pd.DataFrame(values, columns=list("ABCD"))


@pytest.mark.parametrize("kind", ["states", "measurements"])
@pytest.mark.parametrize(
    "column",
    [
        np.arange(ROWS) // 15 + 1,
        np.arange(ROWS) // 60 + 1,
        np.arange(ROWS) % 10,
        np.arange(ROWS) * 37 % 50 + 18,
    ],
    ids=["eight sessions", "two sessions", "a clock that restarts", "ages"],
)
def test_an_odd_column_is_named(kind, column, rng):
    clean = nodes(rng, kind)
    frame = clean.assign(extra=column)
    with pytest.raises(InputError, match=r"column 5 \('extra'\).*--drop extra"):
        as_table(frame)
    assert np.array_equal(as_table(frame, drop=["extra"]).data.codes, as_table(clean).data.codes)
    assert len(as_table(frame, as_is=True).data.nodes) == 5


@pytest.mark.parametrize("kind", ["states", "measurements"])
@pytest.mark.parametrize("summary", ["sum", "mean"])
def test_an_unlabelled_summary_is_named(kind, summary, rng):
    frame = nodes(rng, kind).astype(float)
    frame.loc[ROWS] = frame.agg(summary).round(2)
    with pytest.raises(InputError, match=r"row 121.*--skip-rows 121"):
        as_table(frame)
    assert len(as_table(frame, skip_rows=[121]).data) == ROWS


@pytest.mark.parametrize("kind", ["states", "measurements"])
@pytest.mark.parametrize(("code", "cells"), [(-999, 1), (99, 9), (-999, 40), ("lost", 3)])
def test_a_code_for_a_gap_is_named(kind, code, cells, rng):
    frame = nodes(rng, kind).astype(object)
    frame.loc[rng.permutation(ROWS)[:cells], "B"] = code
    with pytest.raises(InputError, match=rf"'B'.*'{code}'.*--missing"):
        as_table(frame)
    data = as_table(frame, missing=[code]).data
    assert (data.gaps.sum(), len(data.states)) == (cells, 4)


HONEST = {
    "spikes": lambda rng: rng.poisson(rng.uniform(0.1, 4, 20) * rng.gamma(0.5, 2, (500, 20))),
    "heavy tails": lambda rng: rng.standard_cauchy((500, 8)).round(3),
    "many units": lambda rng: rng.normal(5, size=(200, 5)) * [1, 10, 1e3, 1e-3, 1],
    "mostly zero": lambda rng: rng.normal(3, size=(100, 4)) * (rng.random((100, 4)) < 0.1),
    "rare events": lambda rng: rng.random((300, 12)) < 0.01,
    "ratings": lambda rng: rng.binomial(4, rng.uniform(0.25, 0.75, 6), (60, 6)) + 1,
    "sorted": lambda rng: np.unique(rng.integers(0, 3, (200, 5)), axis=0),
}


@pytest.mark.parametrize("kind", HONEST)
def test_honest_tables_are_read(kind):
    for seed in range(20):
        values = HONEST[kind](np.random.default_rng(seed))
        data = as_table(values).data
        assert data.codes.shape == values.shape and len(data.states) <= 5
