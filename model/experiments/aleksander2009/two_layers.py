"""Aleksander and Gamez's experiments with an input layer: 4A and 4B."""

from itertools import islice, permutations

import numpy as np

from ...arrays import Pixels
from ...attractors.recall_counts import RecallCounts
from ...jobs import Job, Progress, at_once
from ...network.description import PARTS
from ...network.drawing import cues_of
from ...network.network import Network
from ...network.runs.settling import SAME_STATE
from ..findings import Claim, Conditions, Evidence, Findings
from ..intervals import mean_text
from ..runner import Runner, filmstrip
from .random_wiring import at_maximum

_PATIENCE = 48
_MOST_CASES = 64
_NETWORK = "Ni = 2, Nf = 16 and Nc = 16, with each memory taught from 20 noise starts."


def experiment_4a(conditions: Conditions) -> Job[Findings]:
    runner = Runner(conditions, 2)
    network, untaught = runner.network("4a"), runner.network("4a", two_stage={"noise_starts": 0})
    claims = [
        Claim(
            "At C = 0 the layer copies its input",
            "it does",
            "no pixel is wrong",
            _copies(network, control=0),
            "At C = 1",
            _copies(network, control=1),
        ),
        Claim(
            "At C = 1 a new memory on the input replaces the one that is held",
            "in 6 steps",
            "all come within 1% of it, the median by step 7",
            (yield from runner.do(at_once(lambda: _switches(network)))),
            "Taught from no noise starts",
            (yield from runner.do(at_once(lambda: _switches(untaught)))),
        ),
    ]
    run = network.start(network.memories[-1], state=network.memories[0])
    figures = [filmstrip("Figure 11: a switch", run, (0, 1, 3, 6, 8))]
    yield Progress(1, 1, Findings("Experiment 4A: following the input", _NETWORK, claims, figures))


def _copies(network: Network, control: int) -> Evidence:
    noise = network.start(number=1).state
    wrong = np.count_nonzero(network.start(noise, control=control).step() != noise)
    return Evidence(f"{wrong:,} pixels of a random input are wrong after one step", wrong == 0)


def _switches(network: Network) -> Evidence:
    pairs = list(islice(permutations(network.memories, 2), _MOST_CASES))
    if not pairs:
        return Evidence("there is only one memory", None)
    steps = [count for pair in pairs if (count := _steps_to_switch(network, *pair))]
    time = f", in {mean_text(steps, 'steps', '.1f')}" if steps else ""
    is_quick = len(steps) == len(pairs) and bool(np.median(steps) <= 7)
    return Evidence(f"{len(steps)} of {len(pairs)} switch{time}", is_quick)


def _steps_to_switch(network: Network, old: Pixels, new: Pixels) -> int | None:
    """From one memory, with another on the input: the first step within 1% of it."""
    run = network.start(new, state=old)
    return next(
        (t for t in range(1, _PATIENCE + 1) if np.mean(run.step() != new) < SAME_STATE), None
    )


def experiment_4b(conditions: Conditions) -> Job[Findings]:
    runner = Runner(conditions, 6)
    network = runner.network("4b")
    parts = [cues_of(network.memories, name) for name in PARTS if name != "whole"]
    cues = np.concatenate(parts)[:_MOST_CASES]
    completed = yield from runner.recall(network, cues)
    copied = yield from runner.recall(network, cues[:4], control=0)
    shown = yield from runner.census(network, 2048, least=128)
    one_shown = yield from runner.census(network, 256, least=128, input=network.memories[0])
    random = yield from runner.census(network, 256, least=8, input="random")
    random_copied = yield from runner.census(network, 32, least=8, input="random", control=0)
    most = shown.maximum_ei
    at_equation_5 = "over 95% of runs end on a memory, with a mean ei within 0.1 bit of it"
    claims = [
        Claim(
            "A part of a memory on the input is completed",
            "it is",
            "all end under 1% off",
            _completes(completed),
            "At C = 0",
            _completes(copied),
        ),
        Claim(
            "An equal share of all possible inputs leads to each memory, which gives Equation 5",
            f"{most:.2f} bits (assumed)",
            f"with random inputs, {at_equation_5}",
            at_maximum(random),
            "At C = 0",
            at_maximum(random_copied),
        ),
        Claim(
            "If the input is one of the memories, ei is that of Equation 5",
            f"{most:.2f} bits",
            at_equation_5,
            at_maximum(shown),
            "With always the first memory",
            at_maximum(one_shown),
        ),
    ]
    figures = [
        filmstrip(
            "Figure 12: completing a part", runner.setup("4b").begin(network), (0, 1, 3, 6, 12)
        ),
        filmstrip("A random input", random.starts.setup(0).begin(network), (0, 1, 3, 6, 48)),
    ]
    yield Progress(1, 1, Findings("Experiment 4B: completing a part", _NETWORK, claims, figures))


def _completes(recall: RecallCounts) -> Evidence:
    worst = f"; the worst is {recall.worst_error:.2%} off" if recall.on() else ""
    return Evidence(
        f"{recall.on()} of {recall.runs} halves and quadrants{worst}",
        recall.on() == recall.runs and recall.worst_error < SAME_STATE,
    )
