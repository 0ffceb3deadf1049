"""Separators, headers and numbers, as people write them."""

import numpy as np
import pytest

from iconlab.model import InputError, complete, fit, read_table, write_completed
from iconlab.model.files.tables.cells import number, plain_numbers

CODES = np.random.default_rng(3).integers(0, 3, (30, 3))


def read(folder, text, name="t.csv", **options):
    (folder / name).write_bytes(text.encode())
    return read_table(folder / name, **options)


def lines(layout="{},{},{}", states="012"):
    return "".join(
        layout.format(*(states[c] for c in row), k=k) + "\n" for k, row in enumerate(CODES)
    )


HALVES, WORDS = ["0,5", "1", "1,5"], ["low", "mid", "high"]
NAMED = {
    "a title with other separators": "Study 3, day 2; room 5\na;b;c\n" + lines("{};{};{}", HALVES),
    "a line for Excel": "sep=|\na|b|c\n" + lines("{}|{}|{}"),
    "semicolons in every note": "a,b,c,note\n" + lines("{},{},{},x;y"),
    "quoted notes": "a\tb\tc\tnote\n" + lines('{}\t{}\t{}\t"it\'s; ""so"",\nyes"'),
    "quoted decimal commas": "a,b,c\n" + lines('"{}","{}","{}"', HALVES),
    "aligned by spaces": "   a   b   c\n" + lines("{:>4}{:>4}{:>4}", ["-1", "0", "10"]),
    "groups and units": "left,,right\na,b,c\nmV,mV,s\n" + lines(),
    "dashes for units": "a,b,c\n-,-,-\n" + lines(),
    "settings as wide": "by,me,myself\n\na,b,c\n" + lines(),
    "a narrow block of settings": "x,y\n-5,5\nid,a,b,c\n" + lines("s{k},{},{},{}"),
    "words under a repeated header": "a,b,c\na,b,c\n" + lines(states=WORDS),
    "R's row names": '"a" "b" "c"\n' + lines('"{k}" {} {} {}'),
    "row names and a last space": " a b c \n" + lines("{k} {} {} {} "),
    "several totals": "id,a,b,c\n" + lines("s{k},{},{},{}") + "Total,30,31,32\nMean:,1\n",
}


@pytest.mark.parametrize("way", NAMED)
def test_the_names_and_the_data_are_found(way, tmp_path):
    data = read(tmp_path, NAMED[way]).data
    assert data.nodes == ("a", "b", "c") and np.array_equal(data.codes, CODES)


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("# A remark\n" + lines(), "node 1"),
        (lines(states=WORDS), "node 1"),
        (",0,1,2\n" + lines("{k},{},{},{}"), "0"),
        ("time,3,7,12\n" + lines("{k},{},{},{}"), "3"),
        ("400,410,420\n" + lines(), "400"),
        ("0,1,2\n" + lines(states=WORDS), "0"),
    ],
    ids=["remark", "words", "pandas", "numbered cells", "wavelengths", "numbers over words"],
)
def test_a_first_row_is_names_only_if_it_is_unlike_the_data(text, nodes, tmp_path):
    data = read(tmp_path, text).data
    assert data.nodes[0] == nodes and np.array_equal(data.codes, CODES)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0,1,2\n" + lines(), "row 1 .* could be data or the columns' names.*--header-row 0"),
        ('a,b\n"1,234",5\n999,6\n', "row 2, column 1 .* 1234 or 1.234.*--decimal"),
        ("a;b;c\n0;1;0\n1;0\n0;0;1\n", "row 3, column 3 .* has 2 cells"),
        ('a,b\n0,1\n"x,1\n0,1\n', "row 3: a quotation mark"),
        ("a,b,c\n" + lines() + "0,inf,1\n", "row 32, column 2 .*'inf' is not a number"),
        ("a,b,c\n" + lines() + "0,1.5,1\n", "row 32, column 2 .*'1.5' is unlike the rest"),
        ("a,b,c\n", "no row of data"),
        ("0,1\n" + lines("{},{}"), "row 1 .* could be data or the columns' names"),
        ("by,me\nrate,250\n\n" + lines("{},{}"), "row 2 .* or a setting.*--skip-rows 1 2"),
        ("a b c note\n" + lines("{} {} {} x;y"), "in several ways; give --separator"),
        ("a,b,c,\n" + lines("s{k},{},{},{},"), "row 2, column 5: the row has 5 cells"),
    ],
    ids=lambda text: text[:12],
)
def test_what_cannot_be_settled_is_named(text, words, tmp_path):
    with pytest.raises(InputError, match=words):
        read(tmp_path, text)


def test_a_separator_that_is_given_is_used_for_writing_too(tmp_path):
    table = read(
        tmp_path, "a b c note\n" + lines("{} {} {} x;y") + "0 NA 1 z;z\n", separator="space"
    )
    out, _ = write_completed(tmp_path / "out.csv", table, complete(fit(table), table))
    assert table.data.nodes == ("a", "b", "c") and out.read_text().split()[-1].endswith("z;z")


def test_rows_that_only_look_like_totals_or_names_are_data(tmp_path):
    assert len(read(tmp_path, "a,b\n" + "poor,good\naverage,poor\n" * 6).data) == 12
    assert len(read(tmp_path, "on,on\noff,off\n" * 6).data) == 12
    assert read(tmp_path, "node 1\n0\n1\n").data.nodes == ("node 1",)
    assert read(tmp_path, "a,b\n1_2,12\n12,1_2\n", as_is=True).data.states == ("12", "1_2")


@pytest.mark.parametrize(
    ("text", "value"),
    {"1.234,5": 1234.5, "1\u00a0234,5": 1234.5, "(1,234.5)": -1234.5, "5-": -5, "−5": -5}.items(),
)
def test_a_spreadsheets_numbers_are_read_under_either_mark(text, value):
    assert number(text, ".") == number(text, ",") == value


@pytest.mark.parametrize("mark", ".,")
def test_numbers_read_together_are_those_read_one_by_one(mark, rng):
    texts = ["".join(rng.choice(list("0123456789.,-+e_%"), rng.integers(6))) for _ in range(3000)]
    together = plain_numbers(texts, mark)
    plain = ~np.isnan(together)
    assert 500 < plain.sum() < 2500
    assert together[plain].tolist() == [number(text, mark) for text in np.array(texts)[plain]]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".npy", ".mat"])
def test_a_transposed_table_of_words_is_completed_as_it_lay(suffix, tmp_path):
    cells = np.array(WORDS, object)[CODES.T]
    cells[1, 4] = ""
    text = "A title\n" + "".join(",".join(row) + "\n" for row in cells)
    table = read(tmp_path, text, transposed=True)
    completion = complete(fit(table), table)
    out, *_ = write_completed(tmp_path / f"out{suffix}", table, completion)
    again = read_table(out, transposed=True).data
    assert again.states == tuple(WORDS) and np.array_equal(again.codes, completion.data.codes)


@pytest.mark.parametrize("states", [WORDS, ["0,125", "1,875", "-2,625"]])
def test_two_numbered_columns_are_named_and_not_data(tmp_path, states):
    data = read(tmp_path, "0;1\n" + "".join(lines("{};{}", states).splitlines(True)[:6])).data
    assert (len(data), data.nodes) == (6, ("0", "1"))
