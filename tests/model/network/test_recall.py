"""What the presets must do with the shipped faces."""

from itertools import permutations

import numpy as np
import pytest

from iconlab.model import BLACK, UNDRAWN, InputError, Memory, Network, part, preset, recall
from iconlab.model.experiments.presets import presets
from iconlab.model.network.description import PARTS, TOP_QUADRANTS_CUT
from iconlab.model.network.drawing import stroke
from iconlab.model.network.runs.history import History


def network_of(name, **changes):
    return Network(preset(name, **changes).description)


def traced(face, rng, strokes):
    """Wobbly black lines, three pixels wide, that follow the face's dark parts."""
    drawing, dark = np.full(face.shape, UNDRAWN), np.argwhere(face == BLACK)[:, ::-1]
    for _ in range(strokes):
        point = rng.choice(dark)
        for _ in range(4):
            following = rng.choice(dark[np.abs(dark - point).max(axis=1) <= 4])
            start, end = (tuple(at + rng.normal(0, 0.7, 2)) for at in (point, following))
            drawing[stroke(face.shape, start, end, 3)], point = BLACK, following
    return drawing


def test_4b_completes_every_half_and_quadrant():
    network = network_of("4b")
    for name, face in zip(network.description.names, network.memories, strict=True):
        for region in list(PARTS)[1:]:
            verdict = network.start(part(face, region)).settle()
            assert (verdict.nearest, verdict.error < 0.01) == (name, True), region


def test_4a_makes_all_twelve_switches_by_step_8():
    network = network_of("4a")
    for old, new in permutations(network.memories, 2):
        assert np.mean(recall(network.start(new, state=old), 8).frames[-1].state != new) < 0.01


def test_sketch_recalls_a_face_from_25_rough_strokes(rng):
    network = network_of("sketch")
    for index, face in enumerate(network.memories):
        verdict = network.start(traced(face, rng, 25), state=network.memories[index - 1]).settle()
        assert (verdict.nearest, verdict.error < 0.02) == (network.description.names[index], True)


@pytest.mark.parametrize("name", ["4a", "sketch"])
def test_c_0_copies_any_drawing_in_one_step(name, rng):
    network, drawing = network_of(name), rng.integers(0, 2, (98, 98))
    for state in (None, *network.memories):
        assert np.array_equal(network.start(drawing, 0, state).step(), drawing)


@pytest.mark.parametrize(
    ("name", "changes", "kind"),
    [("1a", {}, "memory"), ("2a", {}, "mixture"), ("1a", {"radius": 2}, "noise")],
)
def test_verdicts(name, changes, kind):
    assert network_of(name, **changes).start().settle().kind == kind


@pytest.mark.parametrize("name", presets())
def test_every_preset_runs_and_has_notes(name):
    assert preset(name).begin().step().shape == preset(name).description.size
    assert all(len(text) > 20 for text in dict(presets()[name].notes).values())


def test_wiring_is_as_described():
    wiring = preset("1a").description.wiring.but(random=9, patch=3, cuts=[TOP_QUADRANTS_CUT])
    network = Network(size=12, wiring=wiring.edited(100, 0, True).edited(100, 101, False))
    top_right = np.arange(144).reshape(12, 12)[:6, 6:]
    assert not np.isin(network.wires.of(5), top_right).any()
    assert {4, 5, 16, 17} <= set(network.wires.of(5))
    assert len(set(network.wires.of(5))) == 4 + 9
    assert 0 in network.wires.of(100) and 101 not in network.wires.of(100)


def test_random_wires_are_distinct_in_a_large_layer():
    wires = np.sort(Network(size=300, wiring="random:48").wires.random)
    assert (np.diff(wires.astype(int)) > 0).all() and wires.max() < 300**2


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"size": 2049}, "2,048"),
        ({"wiring": "local:33"}, "1,024"),
        ({"wiring": "local:4"}, "odd"),
        ({"size": 4}, "has 15"),
        ({"size": 2048, "wiring": "random:1000"}, "4 GiB"),
        ({"wiring": "dense"}, "random:32"),
    ],
)
def test_bad_settings_are_refused(changes, words):
    with pytest.raises(InputError, match=words):
        preset("1a", **changes)


def test_a_recording_goes_on_from_an_earlier_step_as_it_did_before():
    history = History(preset("1b", size=30).begin(), max_frames=10)
    for _ in range(25):
        history.step()
    last = history.frame.state
    assert (history.first_step, len(history.frames())) == (16, 10)
    history.seek(18)
    for _ in range(7):
        history.step()
    assert np.array_equal(history.frame.state, last)


def test_a_recording_keeps_within_its_bytes():
    history = History(preset("1a", size=40).begin(), max_bytes=4000)
    for _ in range(40):
        history.step()
    held = [
        value for frame in history.frames() for key, value in vars(frame).items() if key != "start"
    ]
    assert 3000 < sum(value.nbytes for value in held if isinstance(value, np.ndarray)) <= 4000


def test_input_wires_recall_one_of_many_memories_from_a_few_pixels(rng):
    layers = rng.integers(0, 2, (40, 48, 48))
    memories = [Memory.of_layer(str(index), layer) for index, layer in enumerate(layers)]
    wired = preset("sketch", memories=memories, size=48).description
    unwired = wired.but(two_stage=wired.two_stage.but(input_wires=0))
    cues = np.where(rng.random((10, 48, 48)) < 0.015, layers[:10], UNDRAWN)
    recalled = [
        sum(network.start(cue).settle().nearest == str(index) for index, cue in enumerate(cues))
        for network in map(Network, (wired, unwired))
    ]
    assert recalled[0] == 10 and recalled[1] < 5


def test_a_run_stops_once_it_has_recalled_though_pixels_flicker():
    run = network_of("1a", wiring="random:8").start(state=network_of("1a").memories[0])
    verdict = run.settle()
    assert run.moment.last.tosses and verdict.kind == "memory" and run.steps < 8


def test_a_memory_that_is_recalled_again_after_a_glance_takes_steps():
    network = Network("sketch", size=32)
    face = network.memories[1]
    verdict = network.start(image=part(face, "left half"), state=face).settle()
    assert verdict.nearest == "curie" and verdict.steps >= 2


def test_a_state_holds_a_pending_glance():
    network = network_of("sketch")
    run = network.start(network.memories[1], state=network.memories[0])
    kept = run.moment
    assert np.array_equal(run.step(), network.memories[1])
    assert np.array_equal(network.step(kept).pixels, run.state)
    assert run.moment.measured[1] == 0 and not run.state.flags.writeable
