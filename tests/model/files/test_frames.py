import json
import sys

import numpy as np
import pytest
from PIL import Image, ImageColor

from iconlab.model import InputError, compare, preset, recall, write_comparison, write_frames
from iconlab.model.files.exports.frames import iter_runs
from iconlab.model.files.exports.rendering import ShownRun
from iconlab.model.jobs import finish
from iconlab.model.plots.charts import palette_colour


def run_of(name, steps=3, **changes):
    setup = preset(name, size=25, **changes)
    return setup, recall(setup.begin(), steps).frames


def pictures_in(path):
    gif = Image.open(path)
    return [gif.seek(k) or np.asarray(gif.convert("RGB")) for k in range(gif.n_frames)]


def test_one_picture_of_a_run_shows_where_it_ended(tmp_path):
    setup, frames = run_of("1a")
    picture = np.asarray(Image.open(write_frames(tmp_path / "a.png", setup, frames))) > 0
    assert np.array_equal(picture, frames[-1].state) and (picture != frames[0].state).any()


def test_the_gap_between_layers_is_unlike_every_pixel(tmp_path):
    picture = np.asarray(Image.open(write_frames(tmp_path / "a.png", *run_of("4b"), layers="both")))
    assert not set(picture[:, 25]) & set(np.delete(picture, 25, axis=1).ravel())


def test_a_gif_shows_the_cuts_and_the_overlay_of_each_step(tmp_path):
    setup, frames = run_of("3")
    path = write_frames(tmp_path / "a.gif", setup, frames, show_cuts=True, overlay="tosses")
    assert frames[1].tossed[14:].any()
    for frame, picture in zip(frames, pictures_in(path), strict=True):
        assert tuple(picture[0, 0]) == ImageColor.getrgb(palette_colour(5))
        assert np.array_equal(np.ptp(picture[14:], axis=2) > 0, frame.tossed[14:])


def test_labels_tell_apart_the_steps_of_a_layer_at_rest(tmp_path):
    setup, frames = run_of("4b", 30)
    assert np.array_equal(frames[-1].state, frames[-2].state)
    one, other = pictures_in(write_frames(tmp_path / "a.gif", setup, frames[-2:], labels=True))
    assert one.shape == other.shape and min(one.shape[:2]) > 400 and (one != other).any()


def test_an_mp4_holds_every_step_and_rests_on_the_last(tmp_path):
    av = pytest.importorskip("av")
    setup, frames = run_of("1a")
    for _ in range(2):  # What iconlab wrote, it may replace.
        path = write_frames(tmp_path / "a.mp4", setup, frames, scale=5, rest=1)
    with av.open(path) as video:
        assert json.loads(video.metadata["comment"])["settings"]["scale"] == 5
        assert video.duration == 2 * av.time_base
        seen = [each.to_ndarray(format="gray")[2:125:5, 2:125:5] > 127 for each in video.decode()]
    assert np.array_equal(seen, [frame.state for frame in [*frames, *[frames[-1]] * 4]])


def test_without_its_library_an_mp4_is_refused_with_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(InputError, match=r"iconlab\[video\]"):
        write_frames(tmp_path / "a.mp4", *run_of("1a"))
    assert not list(tmp_path.iterdir())


def test_runs_stand_side_by_side_and_the_shorter_holds_its_last_frame(tmp_path):
    a, b = ShownRun(*run_of("1a", 2), "A"), ShownRun(*run_of("2a", 4), "B")
    pictures = pictures_in(finish(iter_runs(tmp_path / "a.gif", [a, b])))
    assert len(pictures) == 5
    assert np.array_equal(pictures[-1][:, :25, 0] > 0, a.frames[-1].state)
    assert np.array_equal(pictures[-1][:, 26:, 0] > 0, b.frames[-1].state)


def test_a_comparison_exports_both_of_its_layers(tmp_path):
    both = compare(preset("1a", size=25), wiring="local:5", steps=3)
    arrays = np.load(write_comparison(tmp_path / "a.npz", both))
    assert np.array_equal(arrays["dynamic_A"][-1] != arrays["dynamic_B"][-1], both.differing)
    pictures = pictures_in(write_comparison(tmp_path / "a.gif", both))
    assert len(pictures) == 4 and pictures[0].shape[1] > 800
