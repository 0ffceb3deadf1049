"""Aleksander and Gamez's experiments on local wiring: 2A and 2B."""

from itertools import pairwise

import numpy as np

from ...attractors.census import Census
from ...attractors.recall_counts import RecallCounts
from ...jobs import Job, Progress
from ...network.drawing import cues_of
from ...plots.charts import Chart, Line
from ..findings import Claim, Conditions, Evidence, Findings, Strip
from ..intervals import above, all_of, mean_interval, mean_text, mostly
from ..runner import Runner, filmstrip

_PATCHES = (5, 9, 13, 19, 25)
_RANDOM = "With 32 random wires"


def experiment_2a(conditions: Conditions) -> Job[Findings]:
    runner = Runner(conditions, 4)
    network = runner.network("2a")
    memories = np.resize(network.memories, (conditions.scaled(64, 16), *network.shape))
    cues, noise = (cues_of(memories, noise=level, seed=conditions.seed) for level in (0.7, 1))
    recall = yield from runner.recall(network, cues)
    from_noise = yield from runner.recall(network, noise)
    census = yield from runner.census(network, 2000, least=128)
    random = yield from runner.census(runner.network("1a"), 512, least=128)
    claims = [
        Claim(
            "A memory is recovered from 70% noise",
            "recovered",
            "most runs end with under 10% of the pixels wrong",
            _recovers(recall),
            "From pure noise",
            _recovers(from_noise),
        ),
        Claim(
            "Every start from noise ends in a different mosaic",
            "30 of 30",
            "over 95% of the ends differ",
            _never_repeats(census),
            _RANDOM,
            _never_repeats(random),
        ),
        Claim(
            "ei is higher than with distributed wiring",
            f"over {census.maximum_ei:.0f} bits",
            "it is over half a bit above Equation 5's maximum",
            _passes_maximum(census),
            _RANDOM,
            _passes_maximum(random),
        ),
    ]
    mosaics = [(f"run {each.example.number}", each.state) for each in census.commonest(6)]
    figures = [
        filmstrip("Figure 6: from 70% noise", network.start(state=cues[0]), (0, 1, 2, 4, 8, 16)),
        Strip("Figure 6: ends from pure noise", mosaics),
    ]
    method = (
        "Each neuron reads the 5×5 patch around it. Noise at 70% tosses a coin for that "
        "share of the pixels."
    )
    yield Progress(1, 1, Findings("Experiment 2A: local wiring", method, claims, figures))


def _recovers(recall: RecallCounts) -> Evidence:
    worst = f"; the worst of them is {recall.worst_error:.1%} off" if recall.on() else ""
    return mostly(recall.on(), recall.runs, text="{}" + worst)


def _never_repeats(census: Census) -> Evidence:
    text = f"{census.distinct:,} different ends in {census.compared:,} runs"
    return mostly(census.distinct, census.compared, 0.95, text)


def _passes_maximum(census: Census) -> Evidence:
    return Evidence(census.mean_ei_text, above(census.mean_ei_interval, census.maximum_ei + 0.5))


def experiment_2b(conditions: Conditions) -> Job[Findings]:
    runner, faces, plain, scattered = Runner(conditions, 2 * len(_PATCHES) + 3), {}, {}, {}
    for patch in _PATCHES:
        wiring = f"local:{patch}"
        faces[patch] = yield from runner.census(runner.network("2b", wiring=wiring), 16, least=16)
        network = runner.network("2b-bw-25", wiring=wiring, memories=None)
        runs = (64, 16) if patch == _PATCHES[-1] else (1, 1)  # The others are only shown.
        plain[patch] = yield from runner.census(network, *runs)
    for patch in _PATCHES[:2]:
        network = runner.network("2b", wiring=f"random:{patch**2}")
        scattered[patch] = yield from runner.census(network, 16, least=16)
    network = runner.network("2b-bw-25", wiring="random:32", memories=None)
    random = yield from runner.census(network, 64)
    claims = [
        Claim(
            "Larger patches leave fewer fragments",
            "fewer, by eye",
            "the mean falls at each size",
            _fragments_fall(faces),
            "With as many wires, drawn at random",
            _fragments_fall(scattered),
        ),
        Claim(
            "With all-black and all-white memories, 25×25 patches settle in 22 steps",
            "22 steps (one run)",
            "22 lies within the middle 95% of runs",
            _takes_22_steps(plain[25]),
            _RANDOM,
            _takes_22_steps(random),
        ),
    ]
    means, lows, highs = np.array([mean_interval(faces[p].fragments or (0, 0)) for p in faces]).T
    line = Line("fragments", _PATCHES, means, lows, highs, points=True)
    run = plain[25].network.start()
    figures: list[Chart | Strip] = [
        _ends("Figure 7: an end from noise, by patch", faces),
        filmstrip("Figure 7: black and white, 25×25", run, (0, 1, 4, 12, 22, 48)),
        _ends("Figure 7: black and white ends, by patch", plain),
        Chart("Fragments against patch size", [line], "patch side (neurons)", "regions"),
    ]
    method = (
        "A fragment is a connected region whose 5×5 squares best match one memory, counted "
        "in 16 ends."
    )
    yield Progress(1, 1, Findings("Experiment 2B: larger patches", method, claims, figures))


def _fragments_fall(by_patch: dict[int, Census]) -> Evidence:
    counts = {patch: census.fragments for patch, census in by_patch.items()}
    falls = (
        [before - after for before, after in zip(*pair, strict=False)]
        for pair in pairwise(counts.values())
    )
    return Evidence(
        "; ".join(f"{p}×{p}: {mean_text(each, form='.0f')}" for p, each in counts.items()),
        all_of(*(above(mean_interval(fall), 0) for fall in falls)),
    )


def _takes_22_steps(census: Census) -> Evidence:
    if not len(times := census.settling_times):
        return Evidence("no run settled", False)
    low, high = np.quantile(times, (0.025, 0.975))
    measured = f"{mean_text(times, 'steps', '.0f')}; runs took from {times[0]} to {times[-1]}"
    return Evidence(measured, low <= 22 <= high)


def _ends(title: str, by_patch: dict[int, Census]) -> Strip:
    rarest = ((patch, census.attractors[-1:]) for patch, census in by_patch.items())
    return Strip(title, [(f"{p}×{p}", each.state) for p, some in rarest for each in some])
