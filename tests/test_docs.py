"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from iconlab.main import main
from iconlab.resources import RESOURCES

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}


def examples(page):
    text = PAGES[page].read_text(encoding="utf-8")
    return re.findall(r"^```(python|sh|toml|json)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def users_folder(tmp_path, monkeypatch, rng):
    """The files that the examples name."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(RESOURCES / "faces" / "curie.png", "face.png")
    shutil.copy(RESOURCES / "faces" / "obama.png", "other.png")
    Path("photos").mkdir()
    for path in sorted((RESOURCES / "scenes").glob("*.jpg"))[:20]:
        shutil.copy(path, "photos")
    values = rng.normal(size=(100, 6)).cumsum(axis=1)
    values[::9, 2] = np.nan
    np.savetxt("channels.csv", values, "%.2f", ",", header="a,b,c,d,e,f", comments="")


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)])
def test_the_examples_run(page, users_folder, capsys):
    names = {}
    for language, text in examples(page):
        if language == "python":
            exec(text, names)
            for promised in re.findall(r"^print\(.*\)  # (.*)", text, re.MULTILINE):
                assert promised in capsys.readouterr().out
        elif language == "sh":
            for line in text.splitlines():
                assert main(shlex.split(line)[1:]) == 0, line
        elif language == "json":
            Path("network.json").write_text(text)
            assert main(["phi", "network.json"]) == 0
        else:
            Path("recipe.toml").write_text(text)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    text = PAGES[page].read_text(encoding="utf-8")
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = PAGES[page].parent / (name or page)
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), anchor
