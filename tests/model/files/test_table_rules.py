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
        ("2,7,1\n" + rows(CODES), {}, "could be data or the columns' names"),
        ("a\tb\n779\t5\n1.224\t6\n", {}, "could be 1.224 or 1224"),
        ("a,b\nAA,Aa\naa,AA\nAa,aa\n", {}, "only state; give --match-case"),
        ("a\tb\n" + rows(CODES, sep="\t"), {}, "row 2, column 3: the row has 3 cells"),
    ],
    ids=lambda given: str(given)[:12],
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


def test_a_column_that_is_dropped_or_ambiguous_cannot_stand_for_a_node():
    with pytest.raises(InputError, match="no column for the relations' node 'b'"):
        as_table(CODES, fit(CODES), drop=["b"])
    with pytest.raises(InputError, match="no column for the relations' node 'a', 'A'"):
        as_table(CODES, fit(CODES.rename(columns={"b": "A"})))


RARE = (COUNTER == 7).astype(int)
HONEST = {
    "a short table": CODES[:8].assign(c=CODES.c + 50),
    "a rising measurement": MEASURED.assign(x=np.sqrt(COUNTER)),
    "fractions among counts": COUNTS.assign(x=MEASURED.a),
    "whole numbers among halves": (COUNTS % 8 / 2).assign(c=CODES.c),
    "a last row at the mean": pd.DataFrame([[0, 2], [1, 1], [2, 0], [1, 1]] * 5),
    "rare halves": pd.DataFrame({"a": RARE / 2, "b": RARE[::-1] / 2}),
    "all in blocks": pd.DataFrame(dict.fromkeys("abc", COUNTER // 20)),
}


@pytest.mark.parametrize("way", HONEST)
def test_what_is_only_a_little_unlike_the_rest_is_data(way):
    assert as_table(HONEST[way]).data.codes.shape == HONEST[way].shape


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (COUNTS.assign(b=np.where(COUNTER % 20, COUNTS.b, -999)), "--missing -999"),
        (MEASURED.assign(x=CODES.a), "--bin x"),
        (CODES.assign(x=MEASURED.a), "--bin x"),
    ],
    ids=["a code among counts", "states among measurements", "the reverse"],
)
def test_what_is_far_unlike_the_rest_is_named_with_its_option(frame, words):
    with pytest.raises(InputError, match=words):
        as_table(frame)


def test_few_rows_are_measurements_if_they_are_fractions_that_do_not_repeat():
    assert len(as_table(MEASURED[:5]).edges) == 3
    assert not as_table([[k, k * 3 % 7] for k in (2, 0, 4, 1, 6, 3)]).edges


SHAPES = {
    "measurements and a label": (rows(MEASURED.assign(x=WORDS.a)), {}, (40, 3)),
    "a few whole numbers": ("9,8\n1,3\n2,5\n", {}, (3, 2)),
    "a gap first": ("NA,0.5,0.25\n" + rows(MEASURED), {}, (41, 3)),
    "words that all differ": ("low,mid,high\nmid,high,low\nhigh,mid,low\n", {}, (3, 3)),
    "a name that is a state": ("a,low,c\n" + rows(WORDS), {}, (40, 3)),
    "numbers among words": ("0,0,0\n" + rows(CODES.map("0xy".__getitem__)), {}, (41, 3)),
    "numbered names that recur": ("0,1,2\n0,1,2\n" + rows(CODES[:2]), {"header_row": 1}, (3, 3)),
    "a title, transposed": ("Title\n" + rows(CODES.T), {"transposed": True}, (40, 3)),
    "gaps, transposed": ("1,,,\n0,1,0,1\n1,0,0,1\n", {"transposed": True}, (4, 3)),
    "a state that names a summary": ("a,b,c\n" + rows(WORDS) + "median,low,low\n", {}, (41, 3)),
    "NumPy's header": ("# a b c\n" + rows(MEASURED, sep=" "), {}, (40, 3)),
    "a short row": ("a,b,c,\n" + rows(CODES), {}, (40, 3)),
    "spaces in long notes": (rows(CODES.assign(x=["a b c d e", "a b c d e f"] * 20)), {}, (40, 3)),
}


@pytest.mark.parametrize("way", SHAPES)
def test_every_row_and_node_is_read(way, read):
    text, options, shape = SHAPES[way]
    assert read(text, **options).codes.shape == shape


def test_a_word_in_a_first_row_of_measurements_is_named(read):
    with pytest.raises(InputError, match="'lost'"):
        read("lost,0.5,0.25\n" + rows(MEASURED))


def test_a_decimal_mark_that_is_given_or_shown_settles_thousands(read):
    text = "a;b\n1.234;5\n999;6\n"
    with pytest.raises(InputError, match="--decimal"):
        read(text)
    assert read(text, decimal=".").states[0] == "1.234"
    assert read(text, decimal=",").states[-1] == read(text + "0,5;6\n").states[-1] == "1234"
    assert read("a;b\n1.234;1.500\n1.500;1.234\n").codes.tolist() == [[0, 1], [1, 0]]


def test_an_encoding_is_noted_only_where_it_was_guessed(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("ю,я\n0,1\n1,0\n".encode("cp1251"))
    assert "Windows-1252" in read_table(path).notes[0]
    told = read_table(path, encoding="cp1251")
    assert told.data.nodes == ("ю", "я") and not told.notes
    assert not read_table(path, encoding="cp1252").notes
