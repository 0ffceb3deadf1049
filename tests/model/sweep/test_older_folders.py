"""The sample is a folder that iconlab 0.1.0 made from the recipe beside it."""

import csv
import shutil
from pathlib import Path

import pytest

from iconlab.model import InputError, preset, read_results, run_sweep, sweep_chart
from iconlab.model.sweep import plan
from iconlab.model.sweep.recipe import read_recipe

SAMPLE = Path(__file__).parent / "samples" / "format-1"
RECIPE = SAMPLE.with_suffix(".toml")


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(SAMPLE, tmp_path / "old"))


def cut_short(folder):
    journal = folder / "trials.bin"
    journal.write_bytes(journal.read_bytes()[:100])
    assert read_results(folder).done == 2


def assert_results_are_the_samples(folder, version):
    was, now = (
        list(csv.DictReader((each / "results.csv").read_text("utf-8-sig").splitlines()))
        for each in (SAMPLE, folder)
    )
    assert [{key: row[key] for key in was[0]} for row in now] == [
        row | {"version": version} for row in was
    ]


def test_a_finished_folder_opens_and_stays_its_versions(folder, iconlab):
    assert sweep_chart(read_results(folder).summary()).marks
    assert iconlab("sweep", folder)["resumed"] == 6
    assert_results_are_the_samples(folder, "0.1.0")
    assert (folder / "sweep.json").read_bytes() == (SAMPLE / "sweep.json").read_bytes()


@pytest.mark.parametrize("by_recipe", [False, True])
def test_it_resumes_with_the_network_that_it_stored(folder, iconlab, monkeypatch, by_recipe):
    monkeypatch.setattr(plan, "preset", lambda _name, **others: preset("4a", **others))
    cut_short(folder)
    assert iconlab("sweep", RECIPE if by_recipe else folder, "--out", folder)["resumed"] == 2
    first, second = read_results(folder).versions
    assert first == "0.1.0" != second
    assert_results_are_the_samples(folder, f"{first}+{second}")


@pytest.mark.parametrize("change", [{"runs": 33}, {"preset": "4a"}, {"pictures": "random"}])
def test_another_recipe_is_still_refused(folder, change):
    with pytest.raises(InputError, match="another recipe"):
        run_sweep(read_recipe(RECIPE).but(**change), folder)
