"""Aleksander and Gamez's experiments on random wiring: 1A and 1B."""

from math import log2

import numpy as np

from ...attractors.balance import TRIALS, balance
from ...attractors.census import Census
from ...attractors.net_ei import STARTS, NetEi, net_ei
from ...jobs import Job, Progress
from ...network.network import Network
from ...one_step.ei import OneStep, one_step_ei
from ...statistics import share_interval
from ..findings import Claim, Conditions, Evidence, Findings, TextTable
from ..intervals import above, all_of, mean_text, mostly, share_text, within
from ..runner import Runner, Stage, atlas, filmstrip

_MARGIN = 0.1  # Bits under Equation 5's maximum that count as reaching it.
_NO_NET = "unknown, as ends do not repeat"
_SPARSE = "In the network of 1B"
_NEAR_MAXIMUM = f"is within {_MARGIN} bit of it"


def experiment_1a(conditions: Conditions) -> Job[Findings]:
    runner = Runner(conditions, 12)
    network, sparse = runner.network("1a"), runner.network("1b")
    census = yield from runner.census(network, 16_384, least=1024)
    net = yield from _net(runner, census)
    balanced = yield from _balanced(runner, network, 16_384)
    balanced_net = yield from _net(runner, balanced)
    step = yield from _one_step(runner, network)
    local = yield from runner.census(runner.network("2a"), 256)
    fused = yield from runner.census(sparse, 512, least=256)
    still_fused = yield from _balanced(runner, sparse, 512)
    fused_net = yield from _net(runner, still_fused)
    unwired = yield from _one_step(runner, runner.network("1a", wiring="random:0"))
    most = census.maximum_ei
    claims = [
        Claim(
            "From noise, the network settles on one of its memories",
            "always",
            "over 95% of runs do",
            _settles(census),
            "With 5×5 local wiring",
            _settles(local),
        ),
        Claim(
            "It takes a few steps",
            "about 4 steps",
            "most runs are within 1% of their end by step 5",
            _is_quick(census),
            "With 5×5 local wiring",
            _is_quick(local),
        ),
        Claim(
            "The memories' basins are equal, so each has the ei of Equation 5",
            f"{most:.2f} bits (assumed)",
            f"the mean ei {_NEAR_MAXIMUM}",
            at_maximum(census),
            _SPARSE,
            at_maximum(fused),
            f"Net of the coins: {net or _NO_NET}.",
        ),
        Claim(
            "Equation 5's maximum can be reached, as the paper counts ei",
            f"{most:.2f} bits",
            f"after balancing the thresholds on other wirings, the mean ei {_NEAR_MAXIMUM}",
            at_maximum(balanced),
            _SPARSE,
            at_maximum(still_fused),
            "This counts what the coins decided, as well as what the start did.",
        ),
        Claim(
            "Equation 5's maximum can be reached, net of the coins",
            f"{most:.2f} bits, by Equation 1",
            f"after balancing, what an end says about its start {_NEAR_MAXIMUM}",
            _net_at_maximum(balanced_net, balanced),
            _SPARSE,
            _net_at_maximum(fused_net, still_fused),
        ),
        Claim(
            "Counted a step at a time, ei is much higher (footnote 6)",
            "no figure",
            "at a stored memory it is over twice the attractors' maximum",
            _is_much_higher(step, most),
            "With no wires",
            _is_much_higher(unwired, most),
        ),
    ]
    rows = [(a.name, f"{a.share:.1%}", a.ei_text) for a in census.commonest(12)]
    figures = [
        filmstrip("Figure 4: from noise to a memory", network.start(), (0, 1, 2, 4, 6, 8)),
        atlas("The attractors", census),
    ]
    table = TextTable("The ei of each attractor", [("Attractor", "Share", "ei"), *rows])
    method = f"98×98 neurons with 32 random wires each, and a census of {census.runs:,} runs."
    title = "Experiment 1A: distributed wiring"
    yield Progress(1, 1, Findings(title, method, claims, [*figures, table]))


def _balanced(runner: Runner, network: Network, runs: int) -> Stage[Census]:
    trials, threads = runner.conditions.scaled(TRIALS, 6), runner.conditions.threads
    size = runner.conditions.scaled(runs // 16, 256)
    job = balance.job(network.description, trials=trials, runs=size, threads=threads)
    evened = yield from runner.do(job)
    return (yield from runner.census(Network(evened.description), runs, least=512))


def _net(runner: Runner, census: Census) -> Stage[NetEi | None]:
    if census.lower_bound:
        return None
    starts = runner.conditions.scaled(min(STARTS, census.runs // 16), 16)
    return (yield from runner.do(net_ei.job(census, starts, runner.conditions.threads)))


def _one_step(runner: Runner, network: Network) -> Stage[OneStep]:
    memory, effort = network.memories[0], runner.conditions.effort
    state = network.start(state=memory).step()
    return (yield from runner.do(one_step_ei.job(network, state, previous=memory, effort=effort)))


def _settles(census: Census) -> Evidence:
    return mostly(int(census.basins.sum()), census.runs, 0.95)


def _is_quick(census: Census) -> Evidence:
    times = census.settling_times
    return mostly(int(np.sum(times <= 5)), census.runs, text=mean_text(times, "steps"))


def at_maximum(census: Census) -> Evidence:
    """Equation 5 needs the runs to end on the memories, and on each as often."""
    is_even = within(census.mean_ei_interval, _MARGIN, census.maximum_ei)
    recalled = _settles(census)
    note = "" if recalled.holds else f"; runs that end on a memory: {recalled.measured}"
    return Evidence(census.mean_ei_text + note, all_of(is_even, recalled.holds))


def _net_at_maximum(net: NetEi | None, census: Census) -> Evidence:
    is_even = within(net.interval, _MARGIN, census.maximum_ei) if net else None
    return Evidence(str(net or _NO_NET), all_of(is_even, _settles(census).holds))


def _is_much_higher(step: OneStep, most: float) -> Evidence:
    if step.low is None or step.high is None:
        return Evidence(str(step), None)
    return Evidence(str(step), above((step.low, step.high), 2 * max(most, 1)))


def experiment_1b(conditions: Conditions) -> Job[Findings]:
    runner = Runner(conditions, 6)
    network = runner.network("1b")
    census, fusing = yield from _fusing(runner, network, 2048)
    well_wired, not_fusing = yield from _fusing(runner, runner.network("1b", wiring="random:32"))
    _, as_they_are = yield from _fusing(runner, runner.network("1a", wiring="random:6"))
    claims = [
        Claim(
            "With 6 inputs, the two whitest memories fuse and the others hold",
            "2 of 4 fuse",
            "a fused attractor is found, and just the others are stable",
            fusing,
            "With 32 wires",
            not_fusing,
            "Two memories are forced to 80% white, which the paper does not say. "
            f"With the pictures as they are, {as_they_are.measured}.",
        ),
        Claim(
            "The fused state has the basins of both, so its ei is 1 bit",
            "1 bit (assumed)",
            "it is within 0.25 bit of that",
            _has_one_bit(census),
            "With 32 wires",
            _has_one_bit(well_wired),
        ),
    ]
    figures = [
        filmstrip(f"Figure 5: starting on {name}", network.start(state=memory), (0, 1, 2, 4, 8, 16))
        for name, memory in zip(network.description.names[:4], network.memories, strict=False)
    ]
    figures.append(atlas("The attractors", census))
    method = "As 1A, with 6 wires. The first two memories are made 80% white, and the next two 50%."
    yield Progress(1, 1, Findings("Experiment 1B: too few inputs", method, claims, figures))


def _fusing(runner: Runner, network: Network, runs: int = 512) -> Stage[tuple[Census, Evidence]]:
    census = yield from runner.census(network, runs)
    recall = yield from runner.recall(network, network.memories)
    names, fused = network.description.names, _fused_runs(census)
    held = [name for index, name in enumerate(names) if recall.ends[index, index]]
    measured = (
        f"{len(held)} of {len(names)} hold ({', '.join(held) or 'none'}); "
        f"runs from noise that end fused: {share_text(fused, census.runs)}"
    )
    return census, Evidence(measured, fused > 0 and held == list(names[2:]))


def _fused_runs(census: Census) -> int:
    return sum(each.runs for each in census.attractors if each.fused)


def _has_one_bit(census: Census) -> Evidence:
    if not (fused := _fused_runs(census)):
        return Evidence("no run ends fused", False)
    low, high = share_interval(fused, census.runs)
    measured = f"{log2(census.runs / fused):.2f} bits; the mean ei is {census.mean_ei_text}"
    return Evidence(measured, within((-log2(high), -log2(low)), 0.25, 1))
