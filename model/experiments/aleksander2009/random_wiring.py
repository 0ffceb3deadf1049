"""Aleksander and Gamez's experiments on random wiring: 1A, 1B and 3."""

from functools import partial
from math import log2

import numpy as np

from ...attractors.balance import TRIALS, balance
from ...attractors.net_ei import STARTS, net_ei
from ...jobs import Job, Progress, at_once
from ...network.description import PARTS, Region
from ...network.drawing import part
from ...network.network import Network
from ...one_step.ei import one_step_ei
from ..findings import Conditions, Findings, Table, without_control
from ..measuring import Bench, atlas, film, mean_interval, mean_text, share_text

_SMALL_SEED = Region(left=0.125, top=0.125, right=0.37, bottom=0.37)  # 24×24 at the paper's size.


def experiment_1a(conditions: Conditions) -> Job[Findings]:
    bench, threads = Bench(conditions, 6), conditions.threads
    network = bench.network("1a")
    census = yield from bench.census(network, 16_384)
    most, times, recalled = census.maximum_ei, census.settling_times, int(census.basins.sum())
    net = "unknown, as ends do not repeat"
    if not census.lower_bound:
        net = str((yield from bench.do(net_ei.job(census, conditions.scaled(STARTS), threads))))
    trials = conditions.scaled(TRIALS)
    evened = yield from bench.do(balance.job(network.description, trials=trials, threads=threads))
    balanced = yield from bench.census(Network(evened.description), 16_384)
    run = network.start(state=network.memories[0])
    job = one_step_ei.job(
        network, run.step(), previous=network.memories[0], effort=conditions.effort
    )
    step = yield from bench.do(job)
    claims = [
        without_control(
            "From noise, the network settles on one of its memories",
            "always",
            share_text(recalled, census.runs),
            recalled >= 0.95 * census.runs,
            "95% of runs do",
        ),
        without_control(
            "It takes a few steps",
            "about 4 steps",
            mean_text(times, "steps"),
            bool(len(times) and np.median(times) <= 5),
            "the median run is within 1% of its end by step 5",
        ),
        without_control(
            "The memories' basins are equal, so each has the ei of Equation 5",
            f"{most:.2f} bits (assumed)",
            f"{census.mean_ei_text}; net of the coins, {net}",
            not census.lower_bound and abs(census.mean_ei - most) <= 0.05,
            "the mean ei is within 0.05 bit of it",
        ),
        without_control(
            "Equation 5's maximum can be reached",
            f"{most:.2f} bits",
            f"after balancing the thresholds, {balanced.mean_ei_text}",
            not balanced.lower_bound and abs(balanced.mean_ei - most) <= 0.05,
            "the mean ei is within 0.05 bit of it, on a wiring that the search did not see",
        ),
        without_control(
            "Counted a step at a time, ei is much higher (footnote 6)",
            "no figure",
            f"at a stored memory, {step}",
            step.low is not None and step.low > 2 * max(most, 1),
            "it is over twice the attractors' maximum",
        ),
    ]
    rows = [(a.name, f"{a.share:.1%}", a.ei_text) for a in census.commonest(12)]
    figures = [
        film("Figure 4: from noise to a memory", network.start(), (0, 1, 2, 4, 6, 8)),
        atlas("The attractors", census),
    ]
    table = Table("The ei of each attractor", [("Attractor", "Share", "ei"), *rows])
    method = f"98×98 neurons with 32 random wires each, and a census of {census.runs:,} runs."
    title = "Experiment 1A: distributed wiring"
    yield Progress(1, 1, Findings(title, method, claims, [*figures, table]))


def experiment_1b(conditions: Conditions) -> Job[Findings]:
    bench = Bench(conditions, 2)
    network = bench.network("1b")
    census = yield from bench.census(network, 2048)
    fused = sum(each.runs for each in census.attractors if each.fused)
    runs = [network.start(state=memory) for memory in network.memories]
    verdicts = yield from bench.do(at_once(lambda: [run.settle() for run in runs]))
    names = network.description.names
    held = [n for n, v in zip(names, verdicts, strict=True) if (v.kind, v.nearest) == ("memory", n)]
    claims = [
        without_control(
            "With 6 inputs, the two whitest memories fuse and the others hold",
            "2 of 4 fuse",
            f"{len(held)} of {len(names)} hold ({', '.join(held) or 'none'}); "
            f"runs from noise that end fused: {share_text(fused, census.runs)}",
            fused > 0 and held == list(names[2:]),
            "a fused attractor is found, and just the others are stable",
        ),
        without_control(
            "The fused state has the basins of both, so its ei is 1 bit",
            "1 bit (assumed)",
            f"{log2(census.runs / fused):.2f} bits; the mean ei is {census.mean_ei_text}"
            if fused
            else "no run ends fused",
            fused > 0 and abs(log2(census.runs / fused) - 1) <= 0.25,
            "it is within 0.25 bit of that",
        ),
    ]
    figures = [
        film(f"Figure 5: starting on {name}", network.start(state=memory), (0, 1, 2, 4, 8, 16))
        for name, memory in list(zip(names, network.memories, strict=True))[:4]
    ]
    method = "As 1A, with 6 wires. The first two memories are made 80% white, and the next two 50%."
    title = "Experiment 1B: too few inputs"
    yield Progress(
        1, 1, Findings(title, method, claims, [*figures, atlas("The attractors", census)])
    )


def experiment_3(conditions: Conditions) -> Job[Findings]:
    wirings = conditions.scaled(8)
    cases = [
        (n, cut, seed)
        for n in (30, 8)
        for cut in (True, False)
        for seed in ("top left", _SMALL_SEED)
    ]
    bench = Bench(conditions, wirings * len(cases) + 2)
    lag: dict[object, list[float]] = {case: [] for case in cases}
    completed = dict.fromkeys(cases, 0)
    total = wirings * min(len(conditions.memories), 4)

    def network_of(inputs: int, cut: bool, repeat: int = 0) -> Network:
        return bench.network("3" if cut else "1a", repeat, wiring=f"random:{inputs}")

    def seeded(network: Network, seed: Region | str) -> tuple[float, int]:
        """The top right's mean error after one step, and how many memories are completed."""
        corner, errors, done = PARTS["top right"].slices(network.shape), [], 0
        for name, memory in list(zip(network.description.names, network.memories, strict=True))[:4]:
            run = network.start(state=part(memory, seed))
            errors.append(np.mean((run.step() != memory)[corner]))
            verdict = run.settle()
            done += verdict.kind == "memory" and verdict.nearest == name
        return float(np.mean(errors)), done

    for repeat in range(wirings):
        for case in cases:
            work = partial(seeded, network_of(*case[:2], repeat), case[2])
            error, done = yield from bench.do(at_once(work))
            lag[case].append(error)
            completed[case] += done
    with_cut = yield from bench.census(network_of(30, True), 8192)
    without = yield from bench.census(network_of(30, False), 8192)
    cut, uncut, sparse = (30, True, "top left"), (30, False, "top left"), (8, True, "top left")
    claims = [
        without_control(
            "With 30 inputs the cut delays the top right, but the memory is completed",
            "delayed, then complete",
            f"its error after one step is {mean_text(lag[cut], form='.1%')}, against "
            f"{mean_text(lag[uncut], form='.1%')} uncut; completed: "
            f"{share_text(completed[cut], total)}",
            mean_interval(np.subtract(lag[cut], lag[uncut]))[1] > 0
            and completed[cut] >= 0.9 * total,
            "the error is higher with the cut, and 90% are completed",
        ),
        without_control(
            "The cut leaves ei about as it was",
            "as in Experiment 1",
            f"{with_cut.mean_ei_text}, against {without.mean_ei_text} uncut",
            abs(with_cut.mean_ei - without.mean_ei) <= 0.2,
            "they are within 0.2 bit",
        ),
        without_control(
            "With 8 inputs the memory is not completed",
            "it fails",
            f"completed from a quadrant: {share_text(completed[sparse], total)}",
            completed[sparse] < total / 2,
            "under half are completed",
        ),
    ]
    rows = [
        (
            str(n),
            "cut" if is_cut else "uncut",
            "a quadrant" if seed == "top left" else "24×24",
            f"{done} of {total}",
        )
        for (n, is_cut, seed), done in completed.items()
    ]
    films = [
        film(f"Figure 8: {inputs} inputs", bench.setup(name).begin(), steps)
        for inputs, name, steps in ((30, "3", (0, 1, 2, 3, 4)), (8, "3-8", (0, 1, 4, 16, 32)))
    ]
    table = Table("Memories completed", [("Inputs", "Wiring", "Seed", "Completed"), *rows])
    method = (
        "No wire joins the top quadrants. Up to four memories are seeded on each of "
        f"{wirings} wirings."
    )
    yield Progress(1, 1, Findings("Experiment 3: a cut", method, claims, [*films, table]))
