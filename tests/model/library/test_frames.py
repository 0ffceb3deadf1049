"""DataFrames and arrays go in, and come out, as a researcher has them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import iconlab.model as m


@pytest.fixture
def measured(rng):
    values = rng.normal(size=(120, 1)) + rng.normal(size=(120, 4))
    return pd.DataFrame(values, np.arange(120)[::-1] * 2, list("abcd"))


@pytest.fixture
def codes(measured):
    return measured.apply(np.digitize, bins=[-1, 0, 1])


def test_a_rows_score_does_not_depend_on_the_rows_beside_it(measured, tmp_path):
    fitted = m.fit(measured)
    m.write_relations(path := tmp_path / "r.json", fitted)
    for relations in (fitted, fitted.relations, path, m.read_relations(path).relations):
        for rows in (measured[:2], m.as_table(measured[:2], bins=4), measured[:2].to_numpy()):
            assert_array_equal(m.score(relations, rows).fe, fitted.score.fe[:2])
    assert m.as_table(measured + 100, fitted).data.codes.min() == 3


def test_a_fit_says_which_columns_it_left_out(codes):
    fitted = m.fit(codes.rename(columns={"b": "id"}))
    assert "Not a node (an identifier): 'id'" in repr(fitted)


def test_results_line_up_with_the_frame_that_they_came_from(codes):
    fitted, gappy = m.fit(codes), codes.convert_dtypes()[5:]
    gappy.iloc[3, 1] = pd.NA
    filled = m.complete(fitted, gappy).to_pandas()
    pd.testing.assert_frame_equal(filled.drop(columns="b"), codes[5:].drop(columns="b"))
    assert m.score(fitted, codes[5:]).to_pandas().index.equals(gappy.index)
    _, test = m.as_table(codes).data.split()
    pd.testing.assert_frame_equal(test.to_pandas(), codes.loc[test.index])
    assert m.as_table([["01", "2"], ["a", "2"]], as_is=True).to_pandas().iloc[1, 0] == "a"


def test_a_frames_columns_name_the_nodes(codes, measured):
    assert m.TypicalData(codes).nodes == m.Recording(measured).nodes == tuple("abcd")
    assert m.fit(m.Recording(measured)).efe == m.fit(measured).efe
    with pytest.raises(m.InputError, match="another order"):
        m.score(m.fit(codes), m.TypicalData(codes[list("dcba")]))


@pytest.mark.parametrize("ordered", [True, False])
def test_categories_are_the_states(codes, ordered):
    kind = pd.CategoricalDtype(["NA", "EU", "AS", "AF"], ordered)
    data = m.as_table(codes.map(kind.categories.__getitem__).astype(kind)).data
    assert list(data.states) == (list if ordered else sorted)(kind.categories)
    assert_array_equal(data.codes, codes if ordered else 3 - codes)


@pytest.mark.parametrize("gap", [None, np.nan, m.MISSING])
def test_a_gap_may_be_written_in_any_way(gap):
    row = [3, 3, 3, 3, gap, 3, 3, 3, 3]
    completion = m.complete("mason2019", [row])
    assert completion.data.codes.tolist() == m.completions("mason2019", row).tolist() == [[3] * 9]
    assert m.score("mason2019", completion).exact


def test_minus_one_is_not_silently_a_state_among_codes(codes):
    with pytest.raises(m.InputError, match="a state or MISSING"):
        m.fit(codes - 1)
    assert m.fit(m.as_table(codes - 1)).relations.states == ("-1", "0", "1", "2")
    assert m.fit(np.sign(codes - 1)).relations.states == ("-1", "0", "1")


def test_an_option_that_an_error_names_is_explained_for_python(codes):
    with pytest.raises(m.InputError, match=r"(?s)--drop age.*as_table\(data, drop="):
        m.fit(codes.assign(age=np.arange(120) * 37 % 50 + 18))
