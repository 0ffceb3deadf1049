"""Running an experiment's networks and jobs, under the conditions that were asked for."""

from collections.abc import Generator, Sequence
from typing import Any

from ..arrays import Pixels
from ..attractors.census import Census, census
from ..attractors.recall_counts import RecallCounts, cued_starts, tally_recall
from ..jobs import Job, Progress, Value, stage
from ..network.network import Network, Run
from ..network.setup import Setup
from .findings import Conditions, Strip
from .presets import preset

Stage = Generator[Progress[Any], None, Value]  # A part of an experiment, to `yield from`.


class Runner:
    """Runs an experiment's jobs in turn, each as one of about `parts` equal stretches."""

    def __init__(self, conditions: Conditions, parts: int) -> None:
        self.conditions, self._parts, self._done = conditions, parts, 0

    def do(self, job: Job[Value]) -> Stage[Value]:
        self._done += 1
        start, stop = (min(k / self._parts, 1) for k in (self._done - 1, self._done))
        return (yield from stage(job, start, stop))

    def setup(self, name: str, repeat: int = 0, **changes: Any) -> Setup:
        """A preset with the memories that were asked for. Each repeat has another wiring."""
        seed = (self.conditions.seed + repeat) % 2**63
        return preset(name, **{"memories": self.conditions.memories, "seed": seed} | changes)

    def network(self, name: str, repeat: int = 0, **changes: Any) -> Network:
        return Network(self.setup(name, repeat, **changes).description)

    def census(self, network: Network, runs: int, least: int = 32, **given: Any) -> Stage[Census]:
        runs, threads = self.conditions.scaled(runs, least), self.conditions.threads
        return (yield from self.do(census.job(network, runs, threads=threads, **given)))

    def recall(self, network: Network, cues: Pixels, control: int = 1) -> Stage[RecallCounts]:
        """One run from each cue."""
        starts = cued_starts(network, cues, control)
        return (yield from self.do(tally_recall.job(starts, len(cues), self.conditions.threads)))


def filmstrip(title: str, run: Run, steps: Sequence[int]) -> Strip:
    pictures = [] if run.image is None else [("input", run.image)]
    for step in steps:
        while run.steps < step:
            run.step()
        pictures.append((f"t = {step}", run.state))
    return Strip(title, pictures)


def atlas(title: str, census: Census, count: int = 6) -> Strip:
    return Strip(title, [(f"{a.name}, {a.share:.1%}", a.state) for a in census.commonest(count)])
