"""What the experiments share: pacing, verdicts on intervals, and the wording of estimates."""

from collections.abc import Generator, Sequence
from math import inf
from typing import Any

import numpy as np

from ..arrays import Array, Pixels
from ..attractors.census import Census, census
from ..attractors.recall import Recall, cued_starts, tally_recall
from ..jobs import Job, Progress, Result, stage
from ..network.network import Network, Run
from ..network.setup import Setup
from ..statistics import share_interval, standard_error, student
from .findings import Conditions, Strip
from .presets import preset

Values = Sequence[float] | Array
Step = Generator[Progress[Any], None, Result]  # A part of an experiment, to `yield from`.


class Bench:
    """Runs an experiment's jobs in turn, each as one of about `parts` equal stretches."""

    def __init__(self, conditions: Conditions, parts: int) -> None:
        self.conditions, self._parts, self._done = conditions, parts, 0

    def do(self, job: Job[Result]) -> Step[Result]:
        self._done += 1
        start, stop = (min(k / self._parts, 1) for k in (self._done - 1, self._done))
        return (yield from stage(job, start, stop))

    def setup(self, name: str, repeat: int = 0, **changes: Any) -> Setup:
        """A preset with the memories that were asked for. Each repeat has another wiring."""
        seed = (self.conditions.seed + repeat) % 2**63
        return preset(name, **{"memories": self.conditions.memories, "seed": seed} | changes)

    def network(self, name: str, repeat: int = 0, **changes: Any) -> Network:
        return Network(self.setup(name, repeat, **changes).description)

    def census(self, network: Network, runs: int, least: int = 32, **given: Any) -> Step[Census]:
        runs, threads = self.conditions.scaled(runs, least), self.conditions.threads
        return (yield from self.do(census.job(network, runs, threads=threads, **given)))

    def recall(self, network: Network, cues: Pixels, control: int = 1) -> Step[Recall]:
        """One run from each cue."""
        starts = cued_starts(network, cues, control)
        return (yield from self.do(tally_recall.job(starts, len(cues), self.conditions.threads)))


def film(title: str, run: Run, steps: Sequence[int]) -> Strip:
    pictures = [] if run.image is None else [("input", run.image)]
    for step in steps:
        while run.steps < step:
            run.step()
        pictures.append((f"t = {step}", run.state))
    return Strip(title, pictures)


def atlas(title: str, census: Census, count: int = 6) -> Strip:
    return Strip(title, [(f"{a.name}, {a.share:.1%}", a.state) for a in census.commonest(count)])


def mean_interval(values: Values) -> tuple[float, float, float]:
    """A mean, and the ends of Student's 95% interval, which under two values leave unbounded."""
    mean = float(np.mean(values)) if len(values) else 0.0
    half = float(student(len(values))) * standard_error(values) if len(values) > 1 else inf
    return mean, mean - half, mean + half


def above(interval: Sequence[float], bar: float) -> bool | None:
    """Whether a figure is above a bar; None if its interval, the last two numbers, spans it."""
    low, high = interval[-2:]
    return True if low > bar else False if high <= bar else None


def below(interval: Sequence[float], bar: float) -> bool | None:
    low, high = interval[-2:]
    return above((-high, -low), -bar)


def within(interval: Sequence[float], margin: float, target: float) -> bool | None:
    return all_of(above(interval, target - margin), below(interval, target + margin))


def exceeds(values: Values, others: Values, margin: float) -> bool | None:
    """Whether values are more than a margin above those that they are paired with, on average."""
    return above(mean_interval(np.subtract(values, others)), margin)


def mostly(count: int, total: int, bar: float = 0.5) -> bool | None:
    """Whether a share is above a bar."""
    return above(share_interval(count, total), bar)


def all_of(*verdicts: bool | None) -> bool | None:
    """No if any is No; otherwise undecided if any is."""
    return False if False in verdicts else None if None in verdicts else True


def any_of(*verdicts: bool | None) -> bool | None:
    return True if True in verdicts else None if None in verdicts else False


def mean_text(values: Values, unit: str = "", form: str = ".2f") -> str:
    if len(values) < 2:
        return "too little to measure"
    mean, low, high = mean_interval(values)
    return f"{mean:{form}}{unit and ' ' + unit} (95%: {low:{form}} to {high:{form}})"


def error_text(values: Values, form: str = ".2f") -> str:
    """A mean with its standard error."""
    return f"{np.mean(values):{form}} ± {standard_error(values):.2f}"


def share_text(count: int, total: int) -> str:
    low, high = share_interval(count, total)
    return f"{count:,} of {total:,} (95%: {low:.1%} to {high:.1%})"
