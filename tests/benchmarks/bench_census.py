"""A census, with settling and grouping, against NumPy stepping each run 12 times."""

from iconlab.model import Network, preset
from iconlab.model.attractors.census import census
from iconlab.model.kernels.compiling import has_feature

from .bench_step import baseline_for
from .measuring import Measurement, best_seconds, peak_memory

RUNS, BASELINE_STEPS = 32_768, 12
MILLION = """
from iconlab.model import Network, preset
from iconlab.model.attractors.census import census
census(Network(preset({name!r}).description), {runs})
"""


def measurements():
    network = Network(preset("1a").description)
    baseline, state = baseline_for(network, None), network.start().state
    one, two, slow = best_seconds(
        lambda: census(network, RUNS, threads=1),
        lambda: census(network, RUNS, threads=2),
        lambda: [baseline(state) for _ in range(20 * BASELINE_STEPS)],
    )
    slow *= RUNS / 20
    target = 100 if has_feature("avx512f") else 25
    detail = f"{one / RUNS * 1e6:.0f} µs a run against {slow / RUNS * 1e6:.0f} µs"
    yield Measurement("census of 1A", slow / one, "×", detail, at_least=target)
    yield Measurement("census of 1A, two threads against one", one / two, "×", at_least=1.7)
    many = best_seconds(lambda: census(network, 10 * RUNS, threads=1), rounds=3)[0]
    yield Measurement("census, ten times the runs", many / one, "× time", at_most=12)
    yield peak_memory("a million runs of 1A", MILLION.format(name="1a", runs=10**6), 1024)
    yield peak_memory("50,000 runs of 2A (mosaics)", MILLION.format(name="2a", runs=50_000), 1024)
