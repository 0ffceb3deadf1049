import csv
import re

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

from iconlab.model import (
    MISSING,
    InputError,
    complete,
    fit,
    mason2019,
    read_relations,
    read_table,
    write_completed,
    write_relations,
)

NAMES = ["Fz", "Cz", "Pz"]


@pytest.fixture
def rows(rng):
    values = np.round(rng.normal(size=(60, 1)) + 0.3 * rng.normal(size=(60, 3)), 3).tolist()
    values[5][1] = values[9][0] = ""
    return [["subject", *NAMES], *([f"s{k}", *row] for k, row in enumerate(values))]


def text_of(rows, separator=",", cell=str):
    return "\n".join(separator.join(map(cell, row)) for row in rows) + "\n"


SAVED = {
    "semicolons": lambda rows: text_of(rows, ";", lambda cell: str(cell).replace(".", ",")),
    "accounting": lambda rows: re.sub(r"-([\d.]+)", r"(\1)", text_of(rows)),
    "tabs": lambda rows: text_of(rows, "\t"),
    "byte order mark": lambda rows: "\ufeff" + text_of(rows),
    "title": lambda rows: "Recording of 3 May,,,\n\n" + text_of(rows),
    "empty rows": lambda rows: text_of(rows).replace("\n", "\n,,,\n\n", 7),
    "spaces": lambda rows: text_of(rows, " , "),
    "windows": lambda rows: text_of(rows).replace("\n", "\r\n"),
}


def table_in(folder, text, name="table.csv", **options):
    (folder / name).write_bytes(text.encode())
    return read_table(folder / name, **options)


@pytest.mark.parametrize("way", [*SAVED, "xlsx"])
def test_a_spreadsheets_table_is_the_same_as_a_clean_one(way, rows, tmp_path):
    clean = table_in(tmp_path, text_of(rows), "clean.csv").data
    if way == "xlsx":
        book = openpyxl.Workbook()
        for row in [["A title"], [], *rows]:
            book.active.append([None if cell == "" else cell for cell in row])
        book.save(tmp_path / "table.xlsx")
        data = read_table(tmp_path / "table.xlsx").data
    else:
        data = table_in(tmp_path, SAVED[way](rows)).data
    assert (list(data.nodes), data.codes[5, 1], len(data.states)) == (NAMES, MISSING, 4)
    assert np.array_equal(data.codes, clean.codes)


def test_matrices_and_transposed_tables(tmp_path, rng):
    codes = rng.integers(0, 3, (40, 5))
    np.save(tmp_path / "a.npy", codes)
    savemat(tmp_path / "a.mat", {"x": codes.T})
    assert np.array_equal(read_table(tmp_path / "a.npy").data.codes, codes)
    assert np.array_equal(read_table(tmp_path / "a.mat", transposed=True).data.codes, codes)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("a,b,c\n0,1,0\n1,0\n0,0,1\n", {}, "row 3"),
        ("a,b\nx,y\ny,z\n", {"states": ["x", "y"]}, r"row 3, column.*b.*'z' is not one of"),
        ("a,b\n0,1\n1,0\n", {"relations": mason2019()}, "9"),
        ("", {}, "empty"),
        (text_of([range(300), [0] * 300, [1] * 300]), {}, "256"),
    ],
    ids=["ragged", "unknown state", "other relations", "empty", "too wide"],
)
def test_faults_are_named(text, options, words, tmp_path):
    with pytest.raises(InputError, match=rf"table\.csv: .*{words}"):
        table_in(tmp_path, text, **options)


def test_a_completed_table_keeps_all_else_and_marks_what_was_filled(rows, tmp_path):
    table = table_in(tmp_path, text_of(rows))
    write_relations(tmp_path / "r.json", table.saved(fit(table.data).relations))
    saved = read_relations(tmp_path / "r.json")
    table = read_table(tmp_path / "table.csv", saved)
    completion = complete(saved.relations, table.data)
    out, listing = write_completed(tmp_path / "out.csv", table, completion)
    written = np.array(list(csv.reader(out.read_text().splitlines())))
    assert np.argwhere(written != np.array(rows)).tolist() == [[6, 2], [10, 1]]
    assert [line.split(",")[:3] for line in listing.read_text().splitlines()[1:]] == [
        ["7", "3", "Cz"],
        ["11", "2", "Fz"],
    ]
    assert np.array_equal(read_table(out, saved).data.codes, completion.data.codes)
    with pytest.raises(InputError, match="was read"):
        write_completed(tmp_path / "table.csv", table, completion)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_text_stays_text_in_a_spreadsheet(suffix, tmp_path):
    table = table_in(tmp_path, "=A1,b\n" + "=1+1,=1+1\n<b>x</b>,<b>x</b>\n" * 5 + "=1+1,\n")
    out = tmp_path / f"out{suffix}"
    write_completed(out, table, complete(fit(table.data).relations, table.data))
    if suffix == ".xlsx":
        cells = [cell for sheet in openpyxl.load_workbook(out) for row in sheet for cell in row]
        assert "f" not in {cell.data_type for cell in cells}
    else:
        assert out.read_text().splitlines()[-1] == "'=1+1,'=1+1"
    again = read_table(out).data
    assert (again.nodes[0], set(again.states)) == ("=A1", {"=1+1", "<b>x</b>"})
