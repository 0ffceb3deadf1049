"""A census, with settling and grouping, against NumPy stepping each run 12 times."""

import time
from functools import partial

from iconlab.model import Network, census
from iconlab.model.kernels.compiling import has_feature

from .bench_step import baseline_for
from .measuring import Measurement, best_seconds, peak_memory

RUNS, BASELINE_STEPS = 8192, 12
CENSUS = "from iconlab.model import *; census(Network({name!r}, size={size}), {runs})"


def against_numpy(size, runs, at_least=None):
    network = Network("1a", size=size)
    baseline, state = baseline_for(network, None), network.start().state
    fast, slow = best_seconds(
        lambda: census(network, runs, threads=1),
        lambda: [baseline(state) for _ in range(BASELINE_STEPS)],
        clock=time.thread_time,
    )
    name, detail = (
        f"census of 1A, {size}×{size}",
        f"{fast / runs * 1e6:.0f} µs a run against {slow * 1e6:.0f} µs",
    )
    return Measurement(name, slow * runs / fast, "×", detail, at_least=at_least)


def seconds_a_neuron(size):
    work = partial(census, Network("1a", size=size), 512, threads=1)
    return best_seconds(work, rounds=1 + 500 // size, clock=time.thread_time)[0] / size**2


def measurements():
    yield against_numpy(98, RUNS, 200 if has_feature("avx512f") else 100)
    yield against_numpy(310, 512)
    costs = {size: seconds_a_neuron(size) for size in (98, 290, 300, 600, 980)}
    detail = ", ".join(f"{cost * 1e6:.1f} µs at {size}²" for size, cost in costs.items())
    spread = max(costs.values()) / min(costs.values())
    yield Measurement("512 runs, the cost a neuron, most to least", spread, "×", detail, at_most=2)
    network = Network("1a")
    works = (partial(census, network, k * RUNS, threads=n) for k, n in ((1, 1), (1, 2), (10, 1)))
    one, two, many = best_seconds(*works, rounds=3)
    yield Measurement("census of 1A, two threads against one", one / two, "×", at_least=1.7)
    yield Measurement("census, ten times the runs", many / one, "× time", at_most=12)
    for name, size, runs, limit in (
        ("1a", 98, 10**6, 1024),
        ("2a", 98, 50_000, 1024),
        ("1a", 980, 512, 2048),
    ):
        script = CENSUS.format(name=name, size=size, runs=runs)
        yield peak_memory(f"{runs:,} runs of {name} at {size}×{size}", script, limit)
