import json

import numpy as np
import pytest
from PIL import Image

from iconlab.model import Memory, faces, reproduce
from iconlab.resources import RESOURCES


def test_the_report_gives_each_claim_its_verdict_and_control(iconlab, tmp_path):
    claims = iconlab("reproduce", "1b", "4a", "--out", tmp_path, "--effort", 0.01)["claims"]
    assert [claim["holds"] for claim in claims] == [True, False, True, True]
    assert [claim["control"]["holds"] for claim in claims] == [False] * 4
    assert json.loads((tmp_path / "claims.json").read_text())["claims"] == claims
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("Does not hold") == 1 and page.count("Rejected.") == 4
    assert "forced to 80% white" in page and "Figure 5:" in page


def test_one_memory_cannot_decide_a_switch(iconlab, tmp_path):
    face = sorted((RESOURCES / "faces").glob("curie.*"))[0]
    claims = iconlab("reproduce", "4a", "--out", tmp_path, "--memories", face)["claims"]
    assert claims[1]["holds"] is None
    assert "Undecided" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_photographs_of_noise_confirm_nothing(iconlab, tmp_path, rng):
    """Mid-greys are commonest in them, which alone gives a tail and a low efe."""
    (folder := tmp_path / "photos").mkdir()
    for index in range(12):
        pixels = rng.normal(128, 30, (100, 500)).clip(0, 255).astype(np.uint8)
        Image.fromarray(pixels).save(folder / f"{index}.png")
    found = iconlab("reproduce", "mason", "--out", tmp_path, "--photos", folder, "--effort", 0.01)
    assert [claim["holds"] for claim in found["claims"]] == [False] * 6
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "12 photographs" in page
    assert "image/png" not in page  # They are the user's photographs, and were not asked for.


@pytest.mark.parametrize("count", [1, 2])
def test_other_memories_and_their_names_stay_text(count, tmp_path):
    memories = [faces()[0].but(name="<b>x</b>"), Memory.of_layer("=1+1", [[0, 1], [1, 0]])][:count]
    names = "1b", "2a", "3", "4a", "4b"
    report = reproduce(tmp_path, names, memories=memories, effort=0.01, include_sources=True)
    page = report.path.read_text()
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>" not in page


def test_mistakes_are_refused_before_any_work(refused, tmp_path):
    assert "no experiment '5'" in refused("reproduce", "5", "--out", tmp_path)
    assert "absent" in refused("reproduce", "--out", tmp_path, "--photos", tmp_path / "absent")
