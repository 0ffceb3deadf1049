"""Aleksander and Gamez's experiments on local wiring: 2A and 2B."""

import numpy as np

from ...jobs import Job, Progress, at_once
from ...network.drawing import with_noise
from ...network.runs.verdict import MEMORY_ERROR
from ...plots.charts import Chart, Line
from ..findings import Conditions, Findings, Strip, without_control
from ..measuring import Bench, film, mean_interval, mean_text

_PATCHES = (5, 9, 13, 19, 25)


def experiment_2a(conditions: Conditions) -> Job[Findings]:
    bench = Bench(conditions, 2)
    network = bench.network("2a")

    def error_from_noisy(number: int) -> float:
        memory = network.memories[number % len(network.memories)]
        run = network.start(state=with_noise(memory, 0.7, conditions.seed ^ number), number=number)
        run.settle()
        return float(np.mean(run.state != memory))

    numbers = range(conditions.scaled(64))
    errors = yield from bench.do(at_once(lambda: [error_from_noisy(number) for number in numbers]))
    census = yield from bench.census(network, 2000)
    claims = [
        without_control(
            "A memory is recovered from 70% noise",
            "recovered",
            f"pixels wrong at the end: {mean_text(errors, form='.1%')}",
            bool(np.mean(errors) < MEMORY_ERROR),
            "under 10% are wrong",
        ),
        without_control(
            "Every start from noise ends in a different mosaic",
            "30 of 30",
            f"{census.distinct:,} different ends in {census.compared:,} runs",
            census.distinct >= 0.99 * census.compared > 0,
            "99% of the ends differ",
        ),
        without_control(
            "ei is higher than with distributed wiring",
            f"over {census.maximum_ei:.0f} bits",
            census.mean_ei_text,
            census.mean_ei > census.maximum_ei,
            "it is above Equation 5's maximum",
        ),
    ]
    noisy = network.start(state=with_noise(network.memories[0], 0.7, conditions.seed))
    mosaics = [(f"run {each.example.number}", each.state) for each in census.commonest(6)]
    figures = [
        film("Figure 6: from 70% noise", noisy, (0, 1, 2, 4, 8, 16)),
        Strip("Figure 6: ends from pure noise", mosaics),
    ]
    method = (
        "Each neuron reads the 5×5 patch around it. Noise at 70% tosses a coin for that "
        "share of the pixels."
    )
    yield Progress(1, 1, Findings("Experiment 2A: local wiring", method, claims, figures))


def experiment_2b(conditions: Conditions) -> Job[Findings]:
    bench, found = Bench(conditions, 2 * len(_PATCHES)), {}
    for patch in _PATCHES:
        for plain in (False, True):
            changes = {"memories": None} if plain else {}
            network = bench.network(
                "2b-bw-25" if plain else "2b", 0, wiring=f"local:{patch}", **changes
            )
            found[patch, plain] = yield from bench.census(network, 64)
    counts = [found[patch, False].fragments or (0,) for patch in _PATCHES]
    means, lows, highs = np.array([mean_interval(each) for each in counts]).T
    times = found[25, True].settling_times
    claims = [
        without_control(
            "Larger patches leave fewer fragments",
            "fewer, by eye",
            "; ".join(
                f"{p}×{p}: {mean_text(c, form='.0f')}"
                for p, c in zip(_PATCHES, counts, strict=True)
            ),
            bool((np.diff(means) < 0).all()),
            "the mean falls at each size",
        ),
        without_control(
            "With all-black and all-white memories, 25×25 patches settle in 22 steps",
            "22 steps (one run)",
            mean_text(times, "steps", ".0f")
            + (f"; runs took from {times[0]} to {times[-1]}" if len(times) else ""),
            bool(len(times) and np.quantile(times, 0.025) <= 22 <= np.quantile(times, 0.975)),
            "22 lies within the middle 95% of runs",
        ),
    ]

    def ends(title: str, plain: bool) -> Strip:
        firsts = ((patch, found[patch, plain].attractors[-1:]) for patch in _PATCHES)
        return Strip(title, [(f"{p}×{p}", each.state) for p, some in firsts for each in some])

    line = Line("fragments", _PATCHES, means, lows, highs, points=True)
    figures: list[Chart | Strip] = [
        ends("Figure 7: an end from noise, by patch", False),
        film(
            "Figure 7: black and white, 25×25",
            found[25, True].network.start(),
            (0, 1, 4, 12, 22, 48),
        ),
        ends("Figure 7: black and white ends, by patch", True),
        Chart("Fragments against patch size", [line], "patch side (neurons)", "regions"),
    ]
    method = (
        "A fragment is a connected region whose 5×5 squares best match one memory, counted "
        "in 16 ends."
    )
    yield Progress(1, 1, Findings("Experiment 2B: larger patches", method, claims, figures))
