"""Each rule by which a table is read, with the table that needs it."""

import numpy as np
import pandas as pd
import pytest

from iconlab.model import InputError, as_table, fit, read_table

RNG = np.random.default_rng(5)
SHARED = RNG.normal(size=(40, 1)) + RNG.normal(size=(40, 3))
MEASURED = pd.DataFrame(SHARED.round(3), columns=list("abc"))
CODES = MEASURED.apply(np.digitize, bins=[-0.7, 0.7])
WORDS = CODES.map(["low", "mid", "high"].__getitem__)
COUNTS = np.exp(MEASURED + 2).astype(int)
COUNTER = np.arange(40)


def rows(frame, **saving):
    return frame.to_csv(**{"header": False, "index": False} | saving)


@pytest.fixture
def read(tmp_path):
    def reading(text, **options):
        (tmp_path / "t.csv").write_text(text)
        return read_table(tmp_path / "t.csv", **options).data

    return reading


UNNAMED, NAMED = ("node 1", "node 2", "node 3"), tuple("abc")
FIRST_ROWS = {
    "no header, as told": (
        "a,b,c\n" + rows(WORDS),
        {"header_row": 0, "skip_rows": [1]},
        UNNAMED,
        40,
    ),
    "odd words, as told": ("a,b,c\n" + rows(WORDS), {"header_row": 0}, UNNAMED, 41),
    "numbers, as told": ("0,1,2\n" + rows(CODES), {"header_row": 0}, UNNAMED, 41),
    "names, as told": ("0,1,2\n" + rows(CODES), {"header_row": 1}, tuple("012"), 40),
    "a setting, as told": ("a,b,c\nx,y,z\n\n" + rows(WORDS), {"header_row": 1}, NAMED, 41),
    "narrow numbers above": ("0,1\nid,a,b,c\n" + rows(CODES, index=True), {}, NAMED, 40),
    "a narrow first row": ("a,b,\n1,2,\n\n" + rows(CODES), {}, ("a", "b"), 41),
    "gaps first": ("a,b,c\nNA,NA,NA\n" + rows(CODES), {}, NAMED, 41),
    "a dash first": ("a,b,c\n-,1,2\n" + rows(CODES), {}, NAMED, 41),
    "dashes as states": ("a,b,c\n-,-,-\n" + rows(CODES.map("-+-".__getitem__)), {}, NAMED, 41),
    "a word in a counter": ("id,a,b,c\nx,low,low,mid\n" + rows(WORDS, index=True), {}, NAMED, 41),
    "cells' numbers": ("17,3,42\n" + rows(CODES), {}, ("17", "3", "42"), 40),
    "the same, in time": ("t,17,3,22\n" + rows(CODES, index=True), {}, ("17", "3", "22"), 40),
    "a first count that is rare": (
        "s,1,2,900\n" + rows(COUNTS.rename("s{}".format), index=True),
        {"as_is": True},
        ("node 2", "node 3", "node 4"),
        41,
    ),
    "whole thousands": ("1;2;3\n" + rows(MEASURED + 5, sep=";", decimal=","), {}, tuple("123"), 40),
    "few words": ("low,low,mid\nmid,high,low\nhigh,mid,low\n", {}, UNNAMED, 3),
    "names often repeated": (("a,b,c\n" + rows(CODES[:2])) * 9, {}, NAMED, 18),
}


@pytest.mark.parametrize("way", FIRST_ROWS)
def test_first_rows_are_told_apart(way, read):
    text, options, nodes, count = FIRST_ROWS[way]
    data = read(text, **options)
    assert (data.nodes, len(data)) == (nodes, count)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("a,b,c\n" + rows(CODES), {"header_row": 500}, "row 500 cannot name"),
        (",0,1\n" + rows(CODES), {}, "could be data or the columns' names"),
        (",1,2,4\n" + rows(COUNTS, index=True), {}, "could be data or the columns' names"),
        ("900,800,700\n" + rows(COUNTS // 4), {}, "could be data or the columns' names"),
        ("a\tb\n" + rows(CODES, sep="\t"), {}, "row 2, column 3: the row has 3 cells"),
    ],
    ids=["far down", "a gap first", "uneven over an index", "rare counts", "a name too few"],
)
def test_first_rows_that_cannot_be_told_apart_are_named(text, options, words, read):
    with pytest.raises(InputError, match=words):
        read(text, **options)


NO_NODES = {
    "by its name": (CODES, "subject", COUNTER % 3),
    "all different": (WORDS.iloc[:, :1], "x", [f"s{k}" for k in COUNTER]),
    "a count with leaps": (CODES, "x", COUNTER**2),
    "a count down": (CODES, "x", -COUNTER),
    "even steps": (MEASURED, "x", COUNTER / 7),
    "an uneven clock": (MEASURED, "time", np.sqrt(COUNTER)),
    "words among numbers": (CODES, "x", ["m", "f"] * 20),
    "other words": (WORDS, "x", ["m", "f"] * 20),
}


@pytest.mark.parametrize("way", NO_NODES)
def test_a_column_that_is_no_node_is_set_aside(way):
    frame, name, column = NO_NODES[way]
    assert as_table(frame.assign(**{name: column})).dropped == [name]


NODES = {
    "rising measurements": MEASURED.assign(x=np.sqrt(COUNTER)),
    "counts that all differ": COUNTS.assign(x=COUNTER * 7 % 40),
    "a few rising counts": COUNTS[:6].assign(a=[1, 2, 4, 8, 9, 15]),
    "words of their own": WORDS.assign(b=WORDS.b + "er", c=WORDS.c + "est"),
    "words and a shared number": CODES.assign(x=["a", "b", "c", "0"] * 10),
}


@pytest.mark.parametrize("way", NODES)
def test_a_column_that_only_looks_like_no_node_is_one(way):
    assert as_table(NODES[way], as_is=True).dropped == []


BINNED = {
    "as told": (CODES, {"bins": 2}, "abc"),
    "most are measured": (MEASURED.assign(c=CODES.c), {}, "abc"),
    "counts, some past 16 values": (COUNTS.assign(a=COUNTER % 12, b=COUNTER % 11), {}, "abc"),
    "one measured among states": (CODES.assign(c=MEASURED.c), {}, "c"),
    "a dozen states": (COUNTS % 12, {}, ""),
    "many whole states": (COUNTS % 8 + [0, 8, 16], {}, ""),
    "words stay words": (WORDS.assign(c=MEASURED.c), {"bins": 3, "bin": ["c"]}, "c"),
    "words, though bins are asked": (WORDS, {"bins": 3}, ""),
}


@pytest.mark.parametrize("way", BINNED)
def test_only_measurements_are_binned(way):
    frame, options, binned = BINNED[way]
    assert "".join(as_table(frame, as_is=True, **options).edges) == binned


def test_a_further_column_is_refused_only_if_it_could_be_a_node():
    fitted, more = fit(CODES), CODES.assign(d=CODES.a)
    with pytest.raises(InputError, match="none called 'd'"):
        as_table(more, fitted)
    remembered = as_table(more, drop=["d"]).saved(fitted)
    for frame, relations in (
        (more, remembered),
        (CODES.assign(d=CODES.a + 5), fitted),
        (CODES.assign(id=CODES.a), fitted),
    ):
        assert as_table(frame, relations).data.nodes == NAMED


def test_measurements_are_binned_for_relations_of_states_only_if_told():
    fitted = fit(CODES)
    for options in ({"bin": NAMED}, {"bins": 3}):
        assert len(as_table(MEASURED, fitted, **options).edges) == 3
    with pytest.raises(InputError, match="not one of the states"):
        as_table(MEASURED, fitted)
    assert not as_table(CODES, fitted, keep=NAMED, bins=3).edges
