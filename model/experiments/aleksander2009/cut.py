"""Aleksander and Gamez's Experiment 3: no wire joins the top quadrants."""

from dataclasses import dataclass

import numpy as np

from ...attractors.census import Census
from ...jobs import Job, Progress
from ...network.description import PARTS, Cut, Region, Wiring
from ...network.drawing import cues_of
from ...network.network import Network
from ...statistics import share_interval
from ..findings import Claim, Conditions, Evidence, Findings, TextTable
from ..intervals import all_of, below, exceeds, mean_text, mostly, share_text, within
from ..runner import Runner, Stage, filmstrip

_CUES = {
    "a quadrant": PARTS["top left"],
    "24×24": Region(left=0.125, top=0.125, right=0.37, bottom=0.37),
}
_CUTS = {
    "cut": (Cut(one=PARTS["top left"], other=PARTS["top right"]),),
    "uncut": (),
    "cut below": (Cut(one=PARTS["bottom left"], other=PARTS["bottom right"]),),
}


@dataclass(frozen=True)
class _Completion:
    """`lags` has, for each wiring, the top right's share of wrong pixels after one step."""

    lags: list[float]
    completed: int
    runs: int

    def __str__(self) -> str:
        return share_text(self.completed, self.runs)


def experiment_3(conditions: Conditions) -> Job[Findings]:
    wirings = conditions.scaled(8, 3)
    cases = [(inputs, cut, cue) for inputs in (30, 8) for cut in ("cut", "uncut") for cue in _CUES]
    cases.append((30, "cut below", "a quadrant"))
    runner, found = Runner(conditions, wirings * len(cases) + 3), {}

    def network_of(inputs: int, cut: str, repeat: int = 0) -> Network:
        return runner.network("1a", repeat, wiring=Wiring(random=inputs, cuts=_CUTS[cut]))

    for inputs, cut, cue in cases:
        networks = [network_of(inputs, cut, repeat) for repeat in range(wirings)]
        found[inputs, cut, cue] = yield from _completion(runner, networks, _CUES[cue])
    with_cut = yield from runner.census(network_of(30, "cut"), 8192, least=1024)
    without = yield from runner.census(network_of(30, "uncut"), 8192, least=1024)
    sparse = yield from runner.census(network_of(8, "cut"), 512, least=128)
    uncut = found[30, "uncut", "a quadrant"]
    claims = [
        Claim(
            "With 30 inputs the cut delays the top right, but the memory is completed",
            "delayed, then complete",
            "the error is 5 points higher with the cut, and most are completed",
            _is_delayed(found[30, "cut", "a quadrant"], uncut),
            "With the cut between the bottom quadrants",
            _is_delayed(found[30, "cut below", "a quadrant"], uncut),
        ),
        Claim(
            "The cut leaves ei about as it was",
            "as in Experiment 1",
            "they are within 0.2 bit",
            _keeps_ei(with_cut, without),
            "With the wires also thinned to 8",
            _keeps_ei(sparse, without),
        ),
        Claim(
            "With 8 inputs the memory is not completed",
            "it fails",
            "under half are completed",
            _fails(found[8, "cut", "a quadrant"]),
            "With 30 inputs",
            _fails(found[30, "cut", "a quadrant"]),
            "This depends on the size of the cue, which the paper does not give. "
            f"Completed from a 24×24 cue: {found[8, 'cut', '24×24']}.",
        ),
    ]
    rows = [
        (str(inputs), cut, cue, f"{each.completed} of {each.runs}")
        for (inputs, cut, cue), each in found.items()
    ]
    strips = [
        filmstrip(f"Figure 8: {inputs} inputs", runner.setup(name).begin(), steps)
        for inputs, name, steps in ((30, "3", (0, 1, 2, 3, 4)), (8, "3-8", (0, 1, 4, 16, 32)))
    ]
    table = TextTable("Memories completed", [("Inputs", "Wiring", "Cue", "Completed"), *rows])
    method = (
        "No wire joins the top quadrants. Up to four memories are cued in the top left, on each of "
        f"{wirings} wirings."
    )
    yield Progress(1, 1, Findings("Experiment 3: a cut", method, claims, [*strips, table]))


def _completion(runner: Runner, networks: list[Network], region: Region) -> Stage[_Completion]:
    lags, completed, runs = [], 0, 0
    for network in networks:
        memories = network.memories[:4]
        cues = cues_of(memories, region)
        wrong = np.array([network.start(state=cue).step() for cue in cues]) != memories
        lags.append(float(wrong[:, *PARTS["top right"].slices(network.shape)].mean()))
        completed += (yield from runner.recall(network, cues)).on()
        runs += len(cues)
    return _Completion(lags, completed, runs)


def _is_delayed(cut: _Completion, uncut: _Completion) -> Evidence:
    is_later = exceeds(cut.lags, uncut.lags, 0.05)
    return Evidence(
        f"its error after one step is {mean_text(cut.lags, form='.1%')}, against "
        f"{mean_text(uncut.lags, form='.1%')} uncut; completed: {cut}",
        all_of(is_later, mostly(cut.completed, cut.runs).holds),
    )


def _keeps_ei(cut: Census, uncut: Census) -> Evidence:
    (low, high), (least, most) = cut.mean_ei_interval, uncut.mean_ei_interval
    measured = f"{cut.mean_ei_text}, against {uncut.mean_ei_text} uncut"
    return Evidence(measured, within((low - most, high - least), 0.2, 0))


def _fails(found: _Completion) -> Evidence:
    interval = share_interval(found.completed, found.runs)
    return Evidence(f"completed from a quadrant: {found}", below(interval, 0.5))
