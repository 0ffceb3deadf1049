"""However a table is saved, it is read as it was meant, or an error names an option."""

import csv
import io

import numpy as np
import pytest

from iconlab.model import InputError, read_table

TITLES = (
    [["My recording"], []],
    [["Study 3, day 2; room 5"]],
    [["Author", "Me"], ["Rate", "250"], []],
    [["# Exported: 2021-11-13"], ["# Source: x"]],
)
LABELS = "s{}", "{}", "{:04}", "2024-03-01 10:{0:02}:00"
NOTES = ["", 'it\'s "ok", no; yes', "fine"], ["a;b", "c;d"]


def cells_of(rng, shape):
    values = rng.normal(size=(shape[0], 1)) + 0.7 * rng.normal(size=shape)
    codes = np.digitize(values, [-0.8, 0, 0.8])
    kinds = (
        np.char.mod("%.3f", values),
        codes.astype(str),
        rng.poisson(2 * np.exp(values)).astype(str),
        np.array(["low", "mid", "high", "very high"])[codes],
        np.array(["FALSE", "TRUE"])[codes // 2],
    )
    return kinds[rng.integers(len(kinds))].tolist()


def saved_with_habits(rng):
    """A file's bytes, and the shape and names of the table in it."""

    def one_of(*choices):
        return choices[rng.integers(len(choices))]

    def sometimes(chance=0.3):
        return rng.random() < chance

    height, width = shape = one_of(6, 15, 40, 150), one_of(2, 3, 4, 9)
    rows, separator = cells_of(rng, shape), one_of(*",,;\t| ")
    if separator in ";\t" and sometimes():
        rows = [[cell.replace(".", ",") for cell in row] for row in rows]
    for row in rows[::4] if height > 6 and separator != " " and sometimes() else ():
        row[rng.integers(width)] = one_of("", "NA", "#N/A")
    name = one_of(None, "ch{}".format, "Größe {}, left".format, str, lambda k: str(400 + 10 * k))
    names = name and tuple(map(name, range(width)))
    header = [list(names)] if names else []
    if height > 6 and sometimes():
        label = one_of(*LABELS)
        rows = [[label.format(k + 1), *row] for k, row in enumerate(rows)]
        header = [[one_of("id", "", "name"), *row] for row in header]
    if names and height > 15 and sometimes(0.15):
        notes = one_of(*NOTES)
        rows, header = [[*row, one_of(*notes)] for row in rows], [[*header[0], "notes"]]
    length = len(rows[0])
    titles = one_of(*TITLES) if sometimes() else []
    if sometimes(0.5):
        titles = [row + [""] * (length - len(row)) for row in titles]
    if sometimes(0.1):
        rows.insert(-2, [""] * length)
    tail, text = [""] * sometimes(0.1), io.StringIO()
    quoting = csv.QUOTE_ALL if sometimes(0.15) else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(
        row + tail for row in titles + header + rows
    )
    return text.getvalue().encode(one_of("utf-8", "utf-8-sig", "cp1252", "utf-16")), shape, names


def outcome(seed, folder):
    content, shape, names = saved_with_habits(np.random.default_rng(seed))
    (path := folder / f"{seed}.csv").write_bytes(content)
    try:
        data = read_table(path).data
    except InputError as error:
        return "asks" if "--" in str(error) else "refused"
    return "right" if data.codes.shape == shape and names in (None, data.nodes) else "misread"


@pytest.mark.parametrize("first", [0, 300])
def test_no_table_is_misread_and_few_need_an_option(first, tmp_path):
    outcomes = {seed: outcome(seed, tmp_path) for seed in range(first, first + 300)}
    assert {seed: end for seed, end in outcomes.items() if end not in ("right", "asks")} == {}
    assert list(outcomes.values()).count("right") > 270
