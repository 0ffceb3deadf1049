import shutil

import pytest

from iconlab.model import Memory, faces, reproduce
from iconlab.model.files.photos import SCENES


def verdicts(claims, name):
    return [claim["holds"] for claim in claims if claim["experiment"] == name]


def test_aleksander_and_gamez(iconlab, tmp_path):
    names = "1a", "1b", "2a", "2b", "3", "4a", "4b", "phi"
    claims = iconlab("reproduce", *names, "--out", tmp_path, "--effort", 0.1)["claims"]
    assert verdicts(claims, "1a")[:3] == [True, False, False]
    assert verdicts(claims, "1b") == [True, False]
    assert verdicts(claims, "2a") == [True] * 3
    assert verdicts(claims, "4b") == [True, False, True]
    page = (tmp_path / "report.html").read_text()
    assert all(f"Figure {number}:" in page for number in (4, 5, 6, 7, 8, 11, 12))
    assert page.count("Does not hold") == sum(not claim["holds"] for claim in claims)


def test_mason_on_other_photographs(iconlab, tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for path in sorted(SCENES.glob("*.jpg"))[::2]:
        shutil.copy(path, folder)
    names = "mason", "network", "tuples", "algorithm-1"
    found = iconlab("reproduce", *names, "--out", tmp_path, "--photos", folder, "--effort", 0.05)
    assert verdicts(found["claims"], "mason")[0] and verdicts(found["claims"], "algorithm-1") == [
        False
    ]
    page = (tmp_path / "report.html").read_text()
    assert all(f"Figure {number}" in page for number in range(1, 9)) and "41 photographs" in page
    assert "image/png" not in page  # They are the user's photographs, and were not asked for.


@pytest.mark.parametrize("count", [1, 2])
def test_other_memories_and_their_names_stay_text(count, tmp_path):
    memories = [faces()[0].but(name="<b>x</b>"), Memory.of_layer("=1+1", [[0, 1], [1, 0]])][:count]
    names = "1a", "1b", "2a", "3", "4a", "4b"
    report = reproduce(tmp_path, names, memories=memories, effort=0.01, include_sources=True)
    page = report.path.read_text()
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>" not in page


def test_mistakes_are_refused_before_any_work(refused, tmp_path):
    assert "no experiment '5'" in refused("reproduce", "5", "--out", tmp_path)
    assert "absent" in refused("reproduce", "--out", tmp_path, "--photos", tmp_path / "absent")
