"""However a sweep is run, its results are the same, byte for byte."""

import csv
import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import numba
import pandas
import pytest

from iconlab.model import InputError, Network, Recipe, census, read_results, run_sweep, sweep_chart
from iconlab.model.files.photos import SCENES
from iconlab.model.jobs import Progress, finish
from iconlab.model.sweep import timing, workers
from iconlab.model.sweep.plan import Plan
from iconlab.model.sweep.recipe import ready_recipes

RECIPE = Recipe(preset="1a", size=40, seed=3, repeats=12, runs=256, vary={"nf": [6, 8, 16, 32]})
RECIPE_TEXT = """
preset = "1a"
size = 40
seed = 3
repeats = 12
runs = 256
vary.nf = [6, 8, 16, 32]
"""


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = run_sweep(RECIPE, tmp_path_factory.mktemp("one"), threads=1).folder
    return (folder / "results.csv").read_bytes()


def rows_of(results):
    return list(csv.DictReader((results.folder / "results.csv").read_text().splitlines()))


def wait_until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_two_threads(expected, tmp_path):
    results = run_sweep(RECIPE, tmp_path, threads=2)
    assert (tmp_path / "results.csv").read_bytes() == expected
    alone = census(Network(results.plan.trial(3, 11).description), 256)
    assert float(rows_of(results)[-1]["ei"]) == pytest.approx(alone.mean_ei, abs=1e-5)
    usual, seldom_settled = sweep_chart(results.summary()).marks
    assert (list(usual.x), list(seldom_settled.x)) == ([8, 16, 32], [6])


def test_a_killed_sweep_resumes_and_repeats_nothing(expected, tmp_path, monkeypatch):
    (tmp_path / "recipe.toml").write_text(RECIPE_TEXT)
    folder = tmp_path / "out"
    command = [sys.executable, "-m", "iconlab.main", "sweep", tmp_path / "recipe.toml"]
    with subprocess.Popen([*command, "--out", folder, "--threads", "1"]) as process:
        wait_until(lambda: (folder / "sweep.json").exists() and read_results(folder).done >= 3)
        process.kill()
    done, measured, measure = read_results(folder).done, [], workers.iter_measure
    monkeypatch.setattr(workers, "iter_measure", lambda *a: measured.append(a) or measure(*a))
    run_sweep(RECIPE, folder)
    assert 0 < len(measured) == RECIPE.trials - done
    assert (folder / "results.csv").read_bytes() == expected


def test_another_recipes_folder_is_refused(tmp_path):
    run_sweep(RECIPE.but(repeats=1, runs=16), tmp_path)
    with pytest.raises(InputError, match="runs"):
        run_sweep(RECIPE.but(repeats=1, runs=17), tmp_path)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, each in a folder of its own."""
    from distributed import Client

    def start(name, *words):
        (tmp_path / name).mkdir()
        command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen(command, cwd=tmp_path / name, stderr=subprocess.DEVNULL)
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        contact = tmp_path / "scheduler.json"
        start("scheduler", "scheduler", "--port", "0", "--scheduler-file", contact)
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        processes = [start(n, "worker", address, "--nthreads", "1", "--no-nanny") for n in "ab"]
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=200)
        yield address, client, processes


def test_dask_and_a_worker_killed_half_way(expected, cluster, tmp_path, iconlab):
    address, client, processes = cluster
    (tmp_path / "recipe.toml").write_text(RECIPE_TEXT)
    printed = iconlab(
        "sweep", tmp_path / "recipe.toml", "--out", tmp_path / "1", "--scheduler", address
    )
    assert printed["done"] == printed["total"] == 48
    killed_at = None
    for progress in run_sweep.job(RECIPE, tmp_path / "2", client=client):
        if killed_at is None and progress.done >= 16:
            processes[0].kill()
            killed_at = progress.done
    assert killed_at < 48
    assert [(tmp_path / name / "results.csv").read_bytes() for name in "12"] == [expected] * 2


def test_a_cluster_with_no_workers_says_so_and_dying_workers_are_explained(tmp_path, caplog):
    import dask
    from distributed import Client, LocalCluster

    here = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(n_workers=0, threads_per_worker=1, **here) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        job = run_sweep.job(RECIPE, tmp_path, client=client)
        for _ in range(4):
            next(job)
        assert caplog.text.count("no workers") == 1
        client.register_plugin(dying_at_any_task())
        cluster.scale(1)
        with pytest.raises(InputError, match=r"workers died.*run this again"):
            list(job)


def dying_at_any_task():
    from distributed import WorkerPlugin

    class Dying(WorkerPlugin):
        def setup(self, worker):
            worker.executors["default"].submit = lambda *_, **__: (time.sleep(0.3), os._exit(1))

    return Dying()


def test_an_estimate_leaves_out_compiling(monkeypatch):
    unused = [numba.njit(lambda: 1) for _ in range(3)]

    def measure(_trial, threads):
        if unused:
            unused.pop()()
        yield Progress(1, 1, ())

    monkeypatch.setattr(timing, "iter_measure", measure)
    assert finish(timing.iter_estimate(Plan.of(RECIPE))) < 0.01


def test_every_measure_moves_as_it_should(tmp_path):
    def swept(name, **recipe):
        return rows_of(run_sweep(Recipe(repeats=1, runs=48, **recipe), tmp_path / name))

    none, whole = swept("a", preset="4a", measure=["switching"], vary={"cue": [0.0, 1.0]})
    assert (none["held"], none["followed"], whole["held"], whole["followed"]) == (
        "1",
        "0",
        "0",
        "1",
    )
    clean, lost = swept("b", preset="1a", measure=["recall"], vary={"noise": [0.2, 1.0]})
    assert clean["recall"] == "1" and float(lost["recall"]) < 0.5
    few, many = swept("d", preset="1a", measure=["contradictions"], vary={"nf": [2, 32]})
    assert float(few["contradictions"]) > 0.2 > 0.001 > float(many["contradictions"])
    measure = ["fragments", "efe", "ei"]
    small, large = swept("c", preset="2a", size=48, measure=measure, vary={"patch": [3, 9]})
    assert float(small["fragments"]) > float(large["fragments"])
    assert small["ei_is_lower_bound"] == "1" and 0 < float(large["efe"]) < 18


@pytest.mark.parametrize("name", ready_recipes())
def test_ready_recipes_run(name, tmp_path):
    recipe = ready_recipes()[name]
    ends = {key: values[:2] for key, values in recipe.vary.items()}
    results = run_sweep(recipe.but(repeats=1, runs=4, vary=ends), tmp_path)
    assert len(rows_of(results)) == results.total >= 2


def test_a_summary_is_the_table_of_summary_csv(tmp_path):
    recipe = Recipe(preset="mini-4x4", repeats=2, runs=16, vary={"nf": [3, 4]})
    table = run_sweep(recipe, tmp_path, threads=1).summary().to_pandas()
    assert len(table) == 2 * 4
    pandas.testing.assert_frame_equal(table, pandas.read_csv(tmp_path / "summary.csv"))


@pytest.mark.parametrize("count", [2, 5])
def test_a_reopened_sweep_keeps_the_users_pictures(count):
    pictures = sorted(SCENES.glob("*.jpg"))[:count]
    recipe = Recipe(preset="1a", size=16, memories=pictures, vary={"memories": [1, count]})
    plan = Plan.of(recipe)
    for _ in range(2):
        reopened = Plan.from_record(json.loads(json.dumps(plan.record())))
        plan = reopened.with_recipe(reopened.recipe.but(repeats=20))
        assert plan.difference(Plan.of(recipe.but(repeats=20))) is None


def test_a_reopened_sweep_of_a_preset_reads_its_pictures_again():
    reopened = Plan.from_record(Plan.of(Recipe(preset="1a", size=16, memories=2)).record())
    larger = reopened.recipe.but(fixed={"size": 32})
    assert reopened.with_recipe(larger).difference(Plan.of(larger)) is None
