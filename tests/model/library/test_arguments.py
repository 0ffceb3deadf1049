"""Public names take what a user has to hand, and name the argument when they cannot."""

import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from PIL import ExifTags, Image

import iconlab.model as model
from iconlab.model import InputError, Network, census, phi, preset
from iconlab.model.settings import Settings
from iconlab.resources import RESOURCES

FACES = sorted((RESOURCES / "faces").glob("*.png"))
COUPLE = [[0, 0], [0, 1], [1, 0], [1, 1]]
METHODS = (
    *("Network.__init__", "Network.start", "Setup.begin", "ChosenNeurons.state", "Table.saved"),
    *("NetworkComparison.fork", "MultiRelational.__init__", "MultiRelational.fe"),
    *("Setup.__init__", "SavedLab.__init__", "TypicalData.__init__", "Relations.__init__"),
    *("SmallNetwork.__init__", "Positions.__init__", "Recording.__init__", "Network.errors"),
    *("Run.__init__", "Picture.__init__", "Setup.with_description", "Attractor.holds"),
    *("TypicalData.take", "Memory.pixels", "Description.layer", "Wiring.like"),
)


def callables():
    for name in model.__all__:
        value = getattr(model, name)
        if inspect.isfunction(value):
            yield name, value
            if hasattr(value, "job"):
                yield f"{name}.job", value.job
        elif inspect.isclass(value):
            for member, held in vars(value).items():
                if f"{name}.{member}" in METHODS:
                    yield f"{name}.{member}", held


def arguments(function):
    for name, parameter in inspect.signature(function).parameters.items():
        if name != "self" and parameter.kind is not parameter.VAR_KEYWORD:
            yield name


@pytest.mark.parametrize("junk", [object(), [object()], 1j], ids=["object", "list", "complex"])
def test_junk_in_any_argument_is_refused_by_name(junk):
    missed, tried = [], 0
    for title, function in callables():
        for name in arguments(function):
            tried += 1
            try:
                function(**{name: junk})
            except InputError as error:
                if str(error).startswith(f"{name}: "):
                    continue
            except Exception:
                pass
            missed.append(f"{title}({name})")
    assert tried > 300
    assert missed == []


def test_junk_given_to_a_method_is_refused_by_name():
    network, data = Network("mini-4x4"), model.TypicalData([[0, 1], [1, 0]])
    methods = {"state": network.step, "test_share": data.split, "seed": data.shuffled}
    methods |= {"pixels": network.answers, "count": model.census(network, 8).commonest}
    for name, method in methods.items():
        with pytest.raises(InputError, match=f"^{name}: must be"):
            method("junk")


def test_junk_in_any_setting_is_refused_by_name():
    classes = [getattr(model, name) for name in model.__all__]
    for cls in [each for each in classes if inspect.isclass(each) and issubclass(each, Settings)]:
        for name in cls.model_fields:
            fields = cls.model_fields.items()
            required = [key for key, field in fields if field.is_required()]
            with pytest.raises(InputError, match="|".join([name, *required])):
                cls(**{name: object()})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: census("mini-4x4", runs=2.5), "runs: must be a whole number, not 2.5"),
        (lambda: census(None), "network: must be a network, .* not None"),
        (lambda: census("1z"), "network: there is no preset '1z'"),
        (lambda: model.fit(np.eye(4), seed=-1), "seed: must be a whole number from 0"),
        (lambda: census("mini-4x4", input="faces"), "input: must be 'memories' or 'random', or"),
        (lambda: model.contest("mason2019", *[np.eye(9)] * 2, [1]), "hidden: must have the shape"),
        (lambda: model.SmallNetwork([model.Node([], [1])], [1, 2]), "labels: there are 2 for 1"),
        (lambda: phi([[0, 1], [1]], [0]), "network: must be a small network"),
        (lambda: phi(Network("mini-4x4"), [0]), "network: choose some of its neurons"),
        (lambda: Network("mini-4x4").answers(np.zeros(3, np.uint8)), "pixels: .* shape"),
        (lambda: model.Picture(np.eye(4, dtype=np.uint8)), "channels: .* shape"),
        (lambda: Network("mini-4x4").errors([[0, 1, 1, 0]]), "state: .* shape"),
        (lambda: census("mini-4x4", 8).attractors[0].holds([[1]]), "state: .* shape"),
        (lambda: model.placed(FACES[0], (0, 4)), "shape: must be two whole numbers above 0"),
        (lambda: model.Memory.of_text("a", [".#"]), "only 0 .black."),
        (lambda: model.Memory.of_layer("a", [[0, 1], [1]]), "must be an array of numbers"),
        (lambda: model.Picture.of_layer([[0, 255], [128, 30]]), "pixels: must be rows of 0"),
        (lambda: model.Wiring("random:4"), "takes its settings by name: random, patch"),
        (lambda: Network(memories=["absent.png"]), "memories: .*absent.png"),
    ],
)
def test_a_refusal_says_what_is_wanted(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_network_may_be_given_in_any_form(tmp_path):
    setup = preset("mini-4x4")
    model.write_lab(lab := tmp_path / "a.iconlab", setup)
    expected = census(Network(setup.description), 64).basins
    for form in ("mini-4x4", setup, setup.description, setup.begin(), lab, model.read_lab(lab)):
        assert Network(form).description.wiring == setup.description.wiring
        assert_array_equal(census(form, 64.0).basins, expected)
    assert Network("mini-4x4", seed=7).description.seed == 7


def test_memories_may_be_paths_or_arrays():
    expected = Network(memories=model.faces(), size=20).memories
    for memories in (
        FACES[0].parent,
        FACES,
        list(map(str, FACES)),
        expected,
        expected.astype(bool).tolist(),
    ):
        assert_array_equal(Network(memories=memories, size=20).memories, expected)
    named = preset("1a", size=20, memories={"one": FACES[0], "two": expected[1]})
    assert list(named.description.names) == ["one", "two"]


@pytest.mark.parametrize("name", ["turned.jpg", "deep.png"])
def test_an_open_image_is_the_memory_that_its_file_is(name, tmp_path):
    face, turned = Image.open(FACES[0]).convert("L"), Image.Exif()
    turned[ExifTags.Base.Orientation] = 6
    face.rotate(90, expand=True).save(tmp_path / "turned.jpg", exif=turned)
    Image.fromarray(np.asarray(face) * np.uint16(257)).save(tmp_path / "deep.png")
    with Image.open(tmp_path / name) as image:
        size = image.size
        opened, read, clean = Network(memories=[image, tmp_path / name, face], size=32).memories
        assert (opened == read).all() and (opened == clean).mean() > 0.97 and image.size == size


def test_a_layer_may_be_a_picture_or_a_memory():
    network = Network("1a", size=20)
    for cue in (FACES[1], model.faces()[1]):
        assert_array_equal(network.start(state=cue).state, network.memories[1])


def test_a_run_takes_the_same_layers_between_steps():
    run = Network("1a", size=np.array([20, 20]), two_stage=model.TwoStage()).start()
    run.image, run.state = FACES[1], model.faces()[2]
    assert_array_equal([run.image, run.state], run.network.memories[1:3])
    run.image = None
    assert (run.image == model.UNDRAWN).all()


@pytest.mark.parametrize("control", [0, 1])
def test_a_run_or_a_frame_brings_its_input_and_its_control_signal(control):
    network = Network("mini-4x4", two_stage=model.TwoStage())
    run = network.start(image=network.memories[0], control=control)
    frame = model.recall(run, steps=1).frames[-1]
    meant = model.one_step_ei(network, frame.state, frame.image, control).ei
    assert meant != model.one_step_ei(network, frame.state).ei
    for given in ((run, run), (run, run.state), (network, frame)):
        assert model.one_step_ei(*given).ei == meant
    assert model.one_step_ei(run, run, None, 1).ei != meant


def test_a_small_network_may_be_a_matrix_or_a_path(tmp_path):
    np.save(path := tmp_path / "tpm.npy", COUPLE)
    for form in (COUPLE, np.array(COUPLE), pd.DataFrame(COUPLE).convert_dtypes(), path):
        assert phi(form, "01").phi == 2


def test_a_job_takes_the_same_forms(rng):
    codes = rng.integers(0, 4, (20, 9))
    *_, last = model.score.job("mason2019", pd.DataFrame(codes))
    assert last.result.efe == model.efe(model.mason2019(), model.TypicalData(codes))


def test_a_public_function_can_go_to_another_process():
    assert pickle.loads(pickle.dumps(census)) is census


def test_a_network_keeps_its_cuts_under_other_wiring():
    cuts = Network("binding", size=16, wiring="random:8", cut_share=0.25).description.wiring.cuts
    assert [cut.share for cut in cuts] == [0.25]


def test_a_recipe_takes_numpy_and_pandas_numbers():
    recipe = model.Recipe(size=np.int64(8), repeats=np.int64(2), vary={"nf": pd.Series([3, 4])})
    assert recipe == model.Recipe(size=8, repeats=2, vary={"nf": [3, 4]})
