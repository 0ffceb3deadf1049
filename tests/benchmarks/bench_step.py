"""A step through the public API, against NumPy, on one thread."""

import tempfile
import time

import numpy as np

from iconlab.model.experiments.presets import preset
from iconlab.model.kernels.compiling import has_feature
from iconlab.model.network.description import TOP_QUADRANTS_CUT, Description, Wiring
from iconlab.model.network.memory import Memory
from iconlab.model.network.network import Network

from .baselines import DenseStep, HebbStep, PackedStep, PatchStep
from .measuring import Measurement, best_seconds, command_seconds, peak_memory, speedup

STEPS = 8  # From noise, so that the steps timed are those in which pixels change and coins fall.


def random_memories(count, side=98):
    pictures = np.random.default_rng(0).integers(0, 2, (count, side, side))
    return [Memory.of_layer(str(index), pixels) for index, pixels in enumerate(pictures)]


def baseline_for(network, image):
    description, exemplars = network.description, network.exemplars
    if not description.wiring.random:
        return PatchStep(network.memories, description.wiring.patch)
    table = network.wires.table().astype(np.int64)[:, : description.wiring.most_inputs]
    targets, extra = exemplars.targets[exemplars.group_of], 0
    if description.rule == "hebb":
        return HebbStep(table, targets)
    if description.rule != "weightless":
        return DenseStep(table, targets, network.rule.beta)
    if two_stage := description.two_stage:
        extra = two_stage.input_lines * (targets == 1 - image.ravel().astype(int))
        extra += two_stage.control_lines * (exemplars.controls[exemplars.group_of, None] != 1)
    return PackedStep(table, exemplars.states, targets, extra)


def steps_from_noise(network, image=None):
    run = network.start(image)
    noise = run.state

    def steps():
        run.state = noise
        for _ in range(STEPS):
            run.step()

    return steps


def compare(name, description, at_least, image=None):
    network = Network(description)
    baseline, noise = baseline_for(network, image), network.start(image).state

    def baseline_steps():
        state = noise
        for _ in range(STEPS):
            state = baseline(state)

    ours = steps_from_noise(network, image)
    return speedup(
        f"{STEPS} steps, {name}",
        ours,
        baseline_steps,
        at_least,
        rounds=40,
        calls=2,
        clock=time.thread_time,
    )


def until_settled(name, description, at_least=None, runs=4):
    """Each step of some runs from noise, against as many of NumPy's, which all cost the same."""
    network = Network(description)
    baseline, starts = baseline_for(network, None), []
    for number in range(runs):
        run = network.start(number=number)
        start = run.moment
        run.settle()
        starts.append((start, run.steps))

    def ours():
        for run.moment, steps in starts:
            for _ in range(steps):
                run.step()

    timing = {"rounds": 200_000 // description.neurons + 3, "clock": time.thread_time}
    fast, slow = best_seconds(
        ours, lambda: [baseline(start.pixels) for _ in range(STEPS)], **timing
    )
    fast, slow = fast / sum(steps for _, steps in starts), slow / STEPS
    name = f"a step until settled, {name}, {description.size_text}"
    detail = f"{fast * 1e6:.0f} µs against {slow * 1e6:.0f} µs"
    return Measurement(name, slow / fast, "×", detail, at_least=at_least)


def first_recall():
    with tempfile.TemporaryDirectory() as cache:
        first, again = (command_seconds("recall", NUMBA_CACHE_DIR=cache) for _ in range(2))
    return Measurement("the first `recall`", first, "CPU s", f"then {again:.1f} s", at_most=4.85)


def growth(name, small, large):
    for what, work in (
        ("steps", lambda description: steps_from_noise(Network(description))),
        ("training", lambda description: lambda: Network(description)),
    ):
        short, long = best_seconds(work(small), work(large), rounds=3, clock=time.thread_time)
        detail = f"{short * 1e3:.3g} ms to {long * 1e3:.3g} ms"
        yield Measurement(f"Ten times the {name}: time of {what}", long / short, "×", detail)


def measurements():
    plain, two_stage = preset("1a").description, preset("4b")
    for wiring, targets in (("random:32", (6, 10)), ("local:25", (20, 30))):
        yield until_settled(wiring, plain.but(wiring=wiring), targets[has_feature("avx512f")])
        yield until_settled(wiring, plain.but(wiring=wiring, size=310), runs=1)
    yield compare("Experiment 4", two_stage.description, 5, two_stage.image)
    for count in (4, 16, 64):
        yield compare(f"{count} memories", Description(memories=random_memories(count)), 1)
    for rule in ("hebb", "dense:0.5"):
        yield compare(rule, plain.but(rule=rule), 2)
        for count in (16, 64):
            many = Description(memories=random_memories(count), rule=rule)
            yield compare(f"{rule}, {count} memories", many, 2)
    yield compare("radius 10", plain.but(radius=10), 1)
    yield compare("a cut", plain.but(wiring=Wiring(random=30, cuts=[TOP_QUADRANTS_CUT])), 1)
    yield compare("random:16+local:5", plain.but(wiring="random:16+local:5"), 1)
    yield first_recall()
    yield from growth("neurons, from 98×98", plain, plain.but(size=310))
    yield from growth("neurons, from 310×310", plain.but(size=310), plain.but(size=980))
    yield from growth("memories", *(Description(memories=random_memories(n)) for n in (16, 160)))
    for name in ("1a", "sketch"):
        script = f"from iconlab.model import preset; preset('{name}', size=980).begin().settle()"
        yield peak_memory(f"Preset {name} at 980×980, until settled", script, 1024)
