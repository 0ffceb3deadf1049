import json
import time

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from iconlab.model import InputError, preset
from iconlab.model.files.labs.lab_file import write_lab
from iconlab.model.files.labs.saved_lab import SavedLab
from iconlab.model.sweep.plan import Plan
from iconlab.model.sweep.recipe import Recipe, ready_recipes
from iconlab.model.sweep.running import plan_from


def plan_of(tmp_path, text):
    (tmp_path / "recipe.toml").write_text(text, encoding="utf-8")
    return plan_from(tmp_path / "recipe.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repeat = 3", "repeat: there is no such setting; did you mean repeats?"),
        ("repeats = 0", "repeats: should be greater than or equal to 1"),
        ("repeats = true", "repeats: should be a valid integer"),
        ("runs = -4", "runs: should be greater"),
        ("seed = 1.5", "seed: should be a valid integer"),
        ('preset = "9z"', "preset: there is no preset '9z'"),
        ('preset = "1a"\nfile = "a.iconlab"', "file: give either"),
        ('file = "gone.iconlab"', "file: .*gone.iconlab: cannot be read"),
        ('memories = ["gone.png"]', "memories: .*gone.png: cannot be read"),
        ('memories = "cats"', "memories: should be a number, a list of pictures"),
        ('measure = ["ei", "phi"]', "measure: there is no measure 'phi'"),
        ("measure = []", "measure: there is no measure"),
        ("nf = 3\nNf = 4", "nf: is given twice"),
        ("vary = 3", "vary: should be a table"),
        ("[vary]\nwireing = ['random:3']", "vary.wireing: .*did you mean wiring?"),
        ("[vary]\nruns = [1, 2]", "vary.runs: cannot be varied"),
        ("[vary]\nwiring = ['random:6', 'rnd:8']", "vary.wiring: wiring 'rnd:8' is not like"),
        ("[vary]\nnf = 8", "vary.nf: should be a list"),
        ("[vary]\nnf = []", "vary.nf: should be a list"),
        ("[vary]\nnf = [4, 4]", "vary.nf: lists 4 more than once"),
        ("[vary]\nnf = [4, 2000]", "vary.nf: should be less than or equal to 1024"),
        ("[vary]\nnf = {from = 8, to = 4}", "vary.nf: a range must go upward"),
        ("[vary]\nnf = {from = 1, to = inf}", "vary.nf: a range is like"),
        ("[vary]\npatch = [3, 4]", "vary.patch: a patch needs a centre"),
        ("[vary]\nradius = [3, 'none']", "vary.radius: should be from 0 to 1,024"),
        ("[vary]\nnoise = [0, 70]", "vary.noise: should be less than or equal to 1"),
        ("[vary]\ncue = [nan]", "vary.cue: should be"),
        ("[vary]\nsize = [98, 4]", "vary: at size = 4: wiring: random:64 needs 64 other"),
        ("[vary]\nmemories = [2, 5]", "vary.memories: 5 are asked for, but there are 4"),
        ('preset = "1a"\n[vary]\nNi = [1, 2]', "vary.ni: needs a network with an input layer"),
        ('preset = "1a"\nmeasure = "switching"', "measure: switching: needs a network with an in"),
        ('memories = 1\nmeasure = "switching"', "memories: switching needs at least two"),
        ("nf = 8\n[vary]\nnf = [1, 2]", "vary.nf: is also given a fixed value"),
        ("nf = 8\n[vary]\nwiring = ['random:3']", "nf: wiring sets this too"),
        ('measure = "ei"\n[vary]\nnoise = [0, 1]', "vary.noise: changes nothing that is measured"),
        ("preset = 1a", "is not a TOML recipe: .*line 1"),
    ],
)
def test_a_mistake_is_named_by_its_key(tmp_path, text, message):
    with pytest.raises(InputError, match=f"recipe.toml: {message}"):
        plan_of(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[vary]\nnoise = {from = 0, to = 1, step = 1e-12}", "vary.noise: has over 10,000 values"),
        ("[vary]\nnf = {from = 1, to = 900}\nradius = {from = 1, to = 900}", "810,000 points"),
        ("repeats = 100000\n[vary]\nnf = {from = 1, to = 900}", "repeats: 90,000,000 rows"),
        ("[vary]\nsize = {from = 40, to = 2048}", "vary.size: the memories would need"),
        ("[vary]\nnf = {from = 1, to = 1000}\nradius = {from = 1, to = 99}", "over the limit"),
    ],
)
def test_limits_are_refused_at_once(tmp_path, text, message):
    start = time.process_time()
    with pytest.raises(InputError, match=message):
        plan_of(tmp_path, text)
    assert time.process_time() - start < 3


def test_every_setting_reaches_the_network():
    fixed = {"Nf": 9, "patch": 3, "radius": 5, "size": 20, "memories": 3, "ni": 4, "nc": 11}
    trial = Plan.of(Recipe(preset="4a", noise_starts=2, cue=0.25, **fixed)).trial(0)
    description = trial.description
    assert str(description.wiring) == "random:9+local:3"
    assert (description.radius, description.size) == (5, (20, 20))
    assert description.names == ("collins", "curie", "hopper")
    assert tuple(dict(description.two_stage).values()) == (4, 11, 2, False, 0)
    assert (trial.point.share_shown, trial.point.noise_level) == (0.25, 0)


def test_the_first_setting_changes_slowest_and_ranges_are_decimal():
    recipe = Recipe(vary={"nf": np.array([8, 4]), "noise": {"from": 0.1, "to": 0.3, "step": 0.1}})
    assert [tuple(recipe.varied(point).values()) for point in range(recipe.points)] == [
        (nf, noise) for nf in (8, 4) for noise in (0.1, 0.2, 0.3)
    ]


def test_settings_that_are_valid_only_together_are_accepted():
    plan = Plan.of(Recipe(preset="1a", size=3, vary={"nf": [2, 8]}))
    assert plan.trial(1).description.wiring.random == 8


def test_a_cut_outlives_a_change_of_wiring():
    plan = Plan.of(Recipe(preset="3", vary={"wiring": ["Random:8"]}))
    assert plan.trial(0).description.wiring == preset("3-8").description.wiring


def test_repeats_have_seeds_of_their_own_that_neighbouring_sweeps_do_not_share():
    one, two = (Plan.of(Recipe(size=9, seed=seed)) for seed in (1, 2))
    seeds = [plan.trial(0, repeat).description.seed for plan in (one, two) for repeat in range(50)]
    assert len(set(seeds)) == 100


def test_each_size_is_made_from_the_source_picture_and_survives_the_record():
    plan = Plan.of(Recipe(preset="1b", vary={"size": [20, 120]}))
    stored = Plan.from_record(json.loads(json.dumps(plan.record())))
    assert stored.difference(plan) is None
    for point, side in enumerate((20, 120)):
        wanted = preset("1b", size=side).description.memories
        for memory, source in zip(stored.trial(point).description.memories, wanted, strict=True):
            assert_array_equal(memory.pixels((side, side)), source.pixels((side, side)))


def test_paths_are_taken_from_the_recipes_folder_and_stay_out_of_the_record(tmp_path):
    write_lab(tmp_path / "mine.iconlab", SavedLab(preset("2a", size=12, seed=7)))
    Image.linear_gradient("L").save(tmp_path / "=1+1.png")
    plan = plan_of(tmp_path, '\ufefffile = "mine.iconlab"\r\nmemories = ["=1+1.png"]')
    description = plan.trial(0).description
    assert (str(description.wiring), description.names) == ("local:5", ("=1+1",))
    assert plan.recipe.seed == 7
    assert tmp_path.name not in json.dumps(plan.record())


@pytest.mark.parametrize("source", ["scenes", "random"])
def test_more_memories_extend_fewer(source):
    plan = Plan.of(Recipe(preset="1a", size=16, memories=source, vary={"memories": [2, 6]}))
    few, many = (plan.trial(point).description.memories for point in (0, 1))
    assert many[:2] == few
    assert len({memory.picture for memory in many}) == 6


def test_ready_recipes_are_valid():
    assert set(ready_recipes()) >= {"ei", "fragments", "capacity", "trade-off", "capacity-rules"}
    for recipe in ready_recipes().values():
        Plan.of(recipe)


@pytest.mark.parametrize(
    "text",
    [r'file = "C:\Users\me\a.iconlab"', r'file = "labs\test.iconlab"', r'memories = ["a\new.png"]'],
)
def test_a_windows_path_in_double_quotes_is_explained(tmp_path, text):
    with pytest.raises(InputError, match=r"recipe\.toml: .*Windows path in single quotes"):
        plan_of(tmp_path, text)


def test_a_windows_path_in_single_quotes_works_anywhere(tmp_path):
    write_lab(tmp_path / "labs" / "test.iconlab", SavedLab(preset("2a", size=12, seed=7)))
    assert plan_of(tmp_path, r"file = 'labs\test.iconlab'").recipe.seed == 7
