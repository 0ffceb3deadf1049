import numpy as np
import pytest
from PIL import Image

from iconlab.model import Network, SavedLab, faces, part, preset, write_lab
from iconlab.model.files.exports.provenance import restored_from
from iconlab.model.pictures.picture import Picture


def test_a_part_is_recalled_and_written(iconlab, tmp_path):
    face = Network(preset("sketch").description).memories[3]
    Image.fromarray(Picture.of_layer(part(face, "top half")).channels).save(tmp_path / "cue.png")
    found = iconlab("recall", "--input", tmp_path / "cue.png", "--out", tmp_path / "last.png")
    assert (found["nearest"], found["error"], found["settled"]) == ("obama", 0, True)
    assert np.array_equal(np.asarray(Image.open(tmp_path / "last.png")) > 0, face)
    assert np.array_equal(restored_from(tmp_path / "last.png").setup.image, part(face, "top half"))


def test_a_memorys_own_file_is_placed_as_asked(iconlab, tmp_path):
    paths = [tmp_path / f"{face.name}.pgm" for face in faces()]
    for face, path in zip(faces(), paths, strict=True):
        Image.fromarray(face.picture.tones).resize((92, 150)).save(path)
    words = "recall", "--memories", *paths, "--input", paths[2], "--control", 0, "--steps", 2
    assert iconlab(*words)["error"] == iconlab(*words, "--place", "fill")["error"] == 0
    assert iconlab(*words, "--place", "whole")["error"] > 0.2


def test_every_export_holds_every_step(iconlab, tmp_path):
    for name in ("run.gif", "run.npz", "frames/"):
        assert iconlab("recall", "--steps", 9, "--out", f"{tmp_path}/{name}")["steps"] == 9
    states = np.load(tmp_path / "run.npz")["dynamic"]
    animation, stills = Image.open(tmp_path / "run.gif"), sorted((tmp_path / "frames").iterdir())
    assert len(states) == animation.n_frames == len(stills) == 10
    for step, state in enumerate(states):
        animation.seek(step)
        for picture in (animation, Image.open(stills[step])):
            assert np.array_equal(np.asarray(picture.convert("L")) > 0, state)


def test_every_command_with_a_network_takes_a_file(iconlab, tmp_path):
    write_lab(tmp_path / "a.iconlab", SavedLab(preset("2a", size=20, seed=5)))
    for words in (["recall"], ["ei", "--runs", 40], ["phi", "--nodes", "21,22,41"]):
        named = iconlab(*words, "--preset", "2a", "--size", 20, "--seed", 5)
        assert iconlab(*words, "--file", tmp_path / "a.iconlab") == named


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--input", "absent.png"], "absent.png: cannot be read"),
        (["--preset", "9z"], "no preset '9z'"),
        (["--steps", "-1"], "steps"),
        (["--out", "run.avi"], ".gif"),
        (["--preset", "1a", "--control", "0"], "no input layer"),
    ],
)
def test_bad_input_gets_one_line(refused, words, cause):
    assert cause in refused("recall", *words)


def test_the_json_says_when_a_recall_is_a_guess(iconlab, tmp_path, rng):
    Image.fromarray(rng.random((98, 98)) < 0.7).save(tmp_path / "noise.png")
    assert iconlab("recall", "--input", tmp_path / "noise.png")["guess"] == "none"
    assert iconlab("recall")["guess"] is None


def test_another_runs_frames_are_found_before_the_run(iconlab, refused, tmp_path, monkeypatch):
    words = "recall", "--preset", "mini-4x4", "--out", f"{tmp_path}/"
    for _ in range(2):
        iconlab(*words, "--steps", 3)
    monkeypatch.delattr(Network, "iter_train")
    assert "another run, such as step_0003.png" in refused(*words, "--steps", 2)
    (tmp_path / "step_0003.png").rename(tmp_path / "step_0900.png")
    assert "another run, such as step_0900.png" in refused(*words)
