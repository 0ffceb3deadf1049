import os
import shutil
import stat
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from iconlab.commands import efe, phi, recall, reproduce
from iconlab.model import SavedLab, preset, write_lab

TABLE = "a,b,c\n" + "0,0,1\n1,1,0\n0,0,0\n1,1,1\n" * 3
RECALL = "recall", "--size", 12, "--steps", 1
PHI = "phi", "--preset", "figure-1"
FIT = "efe", "fit", "table.csv"
COMPLETE = "efe", "complete", "gaps.csv", "--relations", "relations.json"
WRITERS = [
    (RECALL, "out.png"),
    (RECALL, "out.gif"),
    (RECALL, "out.npz"),
    (PHI, "out.json"),
    (FIT, "out.json"),
    (COMPLETE, "out.csv"),
    (COMPLETE, "out.xlsx"),
    (("efe", "sample", "photos"), "out.csv"),
]


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch, iconlab, rng):
    monkeypatch.chdir(tmp_path)
    Path("table.csv").write_text(TABLE)
    Path("gaps.csv").write_text(TABLE + "1,,0\n")
    Path("photos").mkdir()
    Image.fromarray(rng.integers(0, 256, (40, 40), np.uint8)).save("photos/mine.png")
    iconlab(*FIT, "--out", "relations.json")


@pytest.fixture
def kept(refused, monkeypatch):
    """Run a command that must be refused before any work, with every file left as it was."""

    def contents():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    def run(*words):
        before = contents()
        with monkeypatch.context() as patch:
            for command in (efe, phi, recall, reproduce):
                follow = command.follow
                patch.setattr(command, "follow", lambda job, title, f=follow: f(idle(job), title))
            error = refused(*words)
        assert contents() == before
        return error

    def idle(job):
        for _ in job:
            pytest.fail("the work began before the destination was checked")
        yield

    return run


@pytest.mark.parametrize("force", [(), ("--force",)])
def test_an_input_is_never_replaced(iconlab, kept, force):
    iconlab(*RECALL, "--out", "in.png")
    iconlab(*PHI, "--out", "net.json")
    os.link("in.png", "alias.png")
    for words in (
        (*RECALL, "--input", "in.png", "--out", "in.png"),
        (*RECALL, "--start", "in.png", "--out", "./in.png"),
        (*RECALL, "--memories", "in.png", "--out", "alias.png"),
        ("phi", "net.json", "--out", "net.json"),
        (*FIT, "--out", "table.csv"),
        (*COMPLETE, "--out", "gaps.csv"),
    ):
        assert "was read" in kept(*words, *force)


@pytest.mark.parametrize(("command", "out"), WRITERS)
def test_not_even_force_replaces_a_lab_or_what_cannot_be_written(kept, command, out):
    write_lab("my.iconlab", SavedLab(preset("1a", size=12)))
    assert kept(*command, "--out", "my.iconlab", "--force")
    shutil.copy("my.iconlab", out)
    assert "is a lab" in kept(*command, "--out", out, "--force")
    Path(out).write_bytes(b"")
    Path(out).chmod(stat.S_IREAD)
    assert "read-only" in kept(*command, "--out", out, "--force")
    assert "cannot be written" in kept(*command, "--out", f"table.csv/{out}", "--force")


@pytest.mark.skipif(sys.platform == "win32", reason="it has no named pipes among its files")
@pytest.mark.parametrize(("command", "out"), WRITERS)
def test_only_a_regular_file_is_replaced(kept, command, out):
    os.mkfifo(out)
    assert "not a regular file" in kept(*command, "--out", out, "--force")
    assert Path(out).is_fifo()


@pytest.mark.parametrize(("command", "out"), WRITERS)
def test_a_command_can_be_run_again_over_its_own_file(iconlab, command, out):
    assert iconlab(*command, "--out", out) == iconlab(*command, "--out", out)


@pytest.mark.parametrize(
    ("command", "out", "theirs"),
    [
        (RECALL, "photos/mine.png", "photos/mine.png"),
        (RECALL, "photos/", "photos/step_0000.png"),
        (FIT, "notes.json", "notes.json"),
        (COMPLETE, "done.csv", "done.filled.csv"),
        (("reproduce", "4a", "--effort", 0.01), ".", "report.html"),
    ],
)
def test_the_users_own_file_is_replaced_only_by_force(iconlab, kept, command, out, theirs):
    own = Path("photos/mine.png").read_bytes() if theirs.endswith("png") else b"my own notes\n"
    Path(theirs).write_bytes(own)
    assert "--force" in kept(*command, "--out", out)
    iconlab(*command, "--out", out, "--force")
    assert Path(theirs).read_bytes() != own
    iconlab(*command, "--out", out)


def test_a_sweep_keeps_a_results_table_that_is_not_its_own(refused):
    Path("results.csv").write_text(TABLE)
    assert "--force" in refused("sweep", "ei", "--out", ".")
    assert Path("results.csv").read_text() == TABLE and not list(Path().glob("*sweep*"))
