"""Aleksander and Gamez's experiments with an input layer: 4A and 4B."""

from itertools import islice, permutations

import numpy as np

from ...arrays import Pixels
from ...jobs import Job, Progress, at_once
from ...network.description import PARTS
from ...network.drawing import part
from ...network.network import Network
from ...network.runs.settling import SAME_STATE
from ..findings import Conditions, Findings, without_control
from ..measuring import Bench, film, mean_text, share_text

_PATIENCE = 48
_MOST_CASES = 64
_NETWORK = "Ni = 2, Nf = 16 and Nc = 16, with each memory taught from 20 noise starts."


def steps_to_switch(network: Network, old: Pixels, new: Pixels) -> int | None:
    """From one memory, with another on the input: the first step within 1% of it."""
    run = network.start(new, state=old)
    return next(
        (t for t in range(1, _PATIENCE + 1) if np.mean(run.step() != new) < SAME_STATE), None
    )


def error_from_part(network: Network, memory: Pixels, name: str) -> float:
    run = network.start(part(memory, name))
    run.settle()
    return float(np.mean(run.state != memory))


def experiment_4a(conditions: Conditions) -> Job[Findings]:
    bench = Bench(conditions, 1)
    network = bench.network("4a")
    memories = network.memories
    pairs = list(islice(permutations(memories, 2), _MOST_CASES))
    steps = yield from bench.do(at_once(lambda: [steps_to_switch(network, *p) for p in pairs]))
    switched = [count for count in steps if count is not None]
    noise = network.start(number=1).state
    wrong = int(np.count_nonzero(network.start(noise, control=0).step() != noise))
    claims = [
        without_control(
            "At C = 0 the layer copies its input",
            "it does",
            f"{wrong} pixels of a random input are wrong after one step (exact)",
            wrong == 0,
            "none is wrong",
        ),
        without_control(
            "At C = 1 a new memory on the input replaces the one that is held",
            "in 6 steps",
            f"{len(switched)} of {len(pairs)} switch, in {mean_text(switched, 'steps', '.1f')}",
            bool(pairs and len(switched) == len(pairs) and np.median(switched) <= 7),
            "all come within 1% of it, the median by step 7",
        ),
    ]
    run = network.start(memories[-1], state=memories[0])
    figures = [film("Figure 11: a switch", run, (0, 1, 3, 6, 8))]
    yield Progress(1, 1, Findings("Experiment 4A: following the input", _NETWORK, claims, figures))


def experiment_4b(conditions: Conditions) -> Job[Findings]:
    bench = Bench(conditions, 3)
    network = bench.network("4b")
    cases = [(m, name) for m in network.memories for name in PARTS if name != "whole"][:_MOST_CASES]
    errors = yield from bench.do(at_once(lambda: [error_from_part(network, *c) for c in cases]))
    done = sum(error < SAME_STATE for error in errors)
    shown = yield from bench.census(network, 2048)
    random = yield from bench.census(network, 256, input="random")
    most, recalled = shown.maximum_ei, int(random.basins.sum())
    claims = [
        without_control(
            "A part of a memory on the input is completed",
            "it is",
            f"{done} of {len(cases)} halves and quadrants; the worst is {max(errors):.2%} off",
            done == len(cases),
            "all end under 1% off",
        ),
        without_control(
            "An equal share of all possible inputs leads to each memory, which gives Equation 5",
            f"{most:.2f} bits (assumed)",
            f"random inputs that lead to any memory: {share_text(recalled, random.runs)}",
            recalled >= 0.95 * random.runs and abs(random.mean_ei - most) <= 0.1,
            "95% lead to one, with a mean ei within 0.1 bit of it",
        ),
        without_control(
            "If the input is one of the memories, ei is that of Equation 5",
            f"{most:.2f} bits",
            shown.mean_ei_text,
            shown.memory_share >= 0.95 and abs(shown.mean_ei - most) <= 0.05,
            "95% are recalled, with a mean ei within 0.05 bit of it",
        ),
    ]
    figures = [
        film("Figure 12: completing a part", bench.setup("4b").begin(network), (0, 1, 3, 6, 12)),
        film("A random input", random.starts.setup(0).begin(network), (0, 1, 3, 6, 48)),
    ]
    yield Progress(1, 1, Findings("Experiment 4B: completing a part", _NETWORK, claims, figures))
