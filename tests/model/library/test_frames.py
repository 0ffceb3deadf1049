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


@pytest.mark.parametrize("gap", [None, np.nan])
def test_a_gap_may_be_written_in_any_way(gap):
    row = [3, 3, 3, 3, gap, 3, 3, 3, 3]
    completion = m.complete("mason2019", [row])
    assert completion.data.codes.tolist() == m.completions("mason2019", row).tolist() == [[3] * 9]
    assert m.score("mason2019", completion).exact


def test_minus_one_is_not_silently_a_state_among_codes(codes):
    with pytest.raises(m.InputError, match="a state or MISSING"):
        m.fit(codes - 1)
    with pytest.raises(m.InputError, match="'-1' is not one of the states"):
        m.score(m.fit(codes), codes - 1)
    assert m.fit(m.as_table(codes - 1)).relations.states == ("-1", "0", "1", "2")
    assert m.fit(np.sign(codes - 1)).relations.states == ("-1", "0", "1")


def test_an_option_that_an_error_names_is_explained_for_python(codes):
    with pytest.raises(m.InputError, match=r"(?s)--drop age.*as_table\(data, drop="):
        m.fit(codes.assign(age=np.arange(120) * 37 % 50 + 18))


@pytest.mark.parametrize("way", ["a state short", "reordered", "measured"])
@pytest.mark.parametrize("given", [pd.DataFrame, m.as_table])
def test_a_completed_table_is_written_as_its_relations_read_it(
    way, given, codes, measured, tmp_path
):
    fitted = m.fit(measured if way == "measured" else codes)
    frames = {
        "a state short": codes.clip(1),
        "reordered": codes[list("dcba")],
        "measured": measured + 1,
    }
    gappy = frames[way].astype(float)
    gappy.iloc[::7, 0] = np.nan
    completion = m.complete(fitted, gappy)
    out, _ = m.write_completed(tmp_path / "out.csv", given(gappy), completion)
    assert_array_equal(m.read_table(out, fitted).data.codes, completion.data.codes)
    assert np.allclose(pd.read_csv(out).iloc[:, 1:], gappy.iloc[:, 1:])
    with pytest.raises(m.InputError, match="is not of this table"):
        m.write_completed(tmp_path / "other.csv", gappy[::-1], completion)


def test_a_fit_reads_again_whatever_it_was_fitted_to(codes, measured, tmp_path):
    genotypes = codes.clip(1).map([None, "AA", "Aa", "aa"].__getitem__).astype("category")
    assert m.efe(m.fit(genotypes), genotypes) == m.fit(genotypes).efe
    more = codes.assign(e=codes.a)
    assert m.efe(m.fit(m.as_table(more, drop=["e"])), more) == m.fit(codes).efe
    fitted = m.fit(measured)
    assert m.efe(fitted, m.as_table(measured).to_pandas()) == fitted.efe
    (codes > 1).to_csv(path := tmp_path / "truths.csv", index=False)
    assert m.efe(m.fit(path), codes > 1) == m.efe(m.fit(codes > 1), path) == m.fit(path).efe
    counted = pd.DataFrame(codes.to_numpy())
    assert m.efe(m.fit(counted), counted[[3, 0, 1, 2]]) == m.fit(codes).efe


def test_categories_never_stand_for_other_states(codes):
    with pytest.raises(m.InputError, match="'4' is not one of the states"):
        m.efe(m.fit(codes), m.as_table((codes + 1).astype("category")))


def test_several_conditions_read_a_frame_as_their_relations_do(measured):
    fitted = m.fit(measured)
    fe = m.MultiRelational(measured, []).fe([fitted], measured + 1.5)
    assert fe.mean() == pytest.approx(m.efe(fitted, measured + 1.5))


def test_a_contest_hides_the_columns_that_were_meant(codes):
    test = codes[list("dcba")]
    first = np.zeros(test.shape, bool)
    first[:, 0] = True
    assert m.contest(m.fit(codes), codes, test, first).hidden.any(axis=0).tolist() == [0, 0, 0, 1]
