"""Effective information of one step: Equation 1, for the state that directly caused this one.

    ei(x1) = −log2 P(x1) − E[number of neurons that tossed a coin | x1]

The previous state of the dynamic layer is uniform a priori. The input layer and C are held.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arguments import Like
from ..arrays import Array, Layer, Pixels
from ..errors import InputError
from ..jobs import Job, Progress, job, stage
from ..network.memory import checked_state
from ..network.network import Network
from ..network.runs.history import Frame
from ..network.runs.series import series_chart
from ..plots.charts import Chart
from ..result import Result
from .annealing import Annealer
from .chain_words import CHAINS
from .likelihood import Likelihood, iter_likelihood
from .predecessors import iter_every_state

MAX_EXACT_NEURONS = 20
MAX_EFFORT = 1000
_WORK = 3e8  # In the units of Likelihood.sweep_work: one pass of all the chains, at effort 1.
_ROUGH = 1 / 25  # A schedule of this share of the sweeps comes first, for an early answer.

Kind = Literal["exact", "bracket", "unreachable", "unfound"]


@dataclass(frozen=True)
class OneStep(Result):
    """In bits. An exact `ei` equals `low` and `high`; a sampled one is the bracket's best guess.

    `coins` is the second term. There are no numbers if the state is proved "unreachable", or if
    it is "unfound": sampling met no state that leads to it.

    Examples
    --------
    >>> from iconlab.model import one_step_ei, preset
    >>> run = preset("mini-4x4").begin()
    >>> one_step_ei(run.network, run.step()).kind
    'exact'
    """

    kind: Kind
    ei: float | None = None
    low: float | None = None
    high: float | None = None
    coins: float | None = None

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return {
                "unreachable": "undefined: no state leads to this one",
                "unfound": "unknown: no state that leads to this one was found",
            }[self.kind]
        if self.kind == "exact":
            return f"{self.ei:.3f} bits (exact)"
        scale = 1 if self.high >= 100 else 100  # Rounded outwards, so that it still brackets.
        low, high = math.floor(self.low * scale) / scale, math.ceil(self.high * scale) / scale
        digits = 0 if scale == 1 else 2
        return f"{low:,.{digits}f} to {high:,.{digits}f} bits (estimated by sampling)"


@job
def one_step_ei(
    network: Like[Network],
    state: Layer,
    image: Layer = None,
    control: int = 1,
    previous: Layer = None,
    *,
    sampled: bool = False,
    effort: float = 1.0,
    seed: int = 1,
) -> Job[OneStep]:
    """How much a state says about the one just before it, in bits.

    Exact up to 20 neurons; beyond that, a bracket that holds the value about 95% of the time.

    ``ei = neurons − H(previous state | this state)``, with every previous state equally likely
    beforehand (Equation 1).

    Parameters
    ----------
    state, image, previous : (rows, columns)
        `image` and `control` are what the network saw in that step. `previous` is the state that
        a run really came from. It does not change the quantity, but it lets sampling bracket a
        state whose predecessors are too rare to come upon.
    sampled
        Sample even where the value could be exact.
    effort
        Scales the time. More gives a narrower bracket.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information.

    Examples
    --------
    >>> from iconlab.model import one_step_ei, preset
    >>> run = preset("figure-1").begin()
    >>> print(one_step_ei(run.network, run.step()))
    4.000 bits (exact)
    """
    if not 0 < effort <= MAX_EFFORT:
        raise InputError(f"effort must be above 0 and at most {MAX_EFFORT:,}, not {effort}")
    if not 0 <= seed < 2**63:
        raise InputError(f"a seed must be from 0 to 2^63 - 1, not {seed}")
    image = network.start(image, control).image
    state = checked_state(state, "the state", network.shape).ravel()
    guesses = [state]
    if previous is not None:
        guesses.insert(0, checked_state(previous, "previous", network.shape).ravel())
    known = next((x0 for x0 in guesses if _gives(network, x0, state, image, control).all()), None)
    possible = _iter_possible(network, state, image, control)
    if known is None and not (yield from stage(possible, 0, 0)):
        yield Progress(1, 1, OneStep("unreachable"))
        return
    likelihood = yield from stage(iter_likelihood(network, state, image, control), 0, 0)
    if sampled or likelihood.neurons > MAX_EXACT_NEURONS:
        yield from _iter_sampled(likelihood, known, effort, seed)
    else:
        by_tosses, _ = yield from stage(iter_every_state(likelihood), 0, 1)
        yield Progress(1, 1, _exact(by_tosses))


def _gives(network: Network, x0: Pixels, x1: Pixels, image: Pixels | None, control: int) -> Array:
    return np.asarray(network.answers(x0, image, control) != 1 - x1)


def _iter_possible(
    network: Network, state: Pixels, image: Pixels | None, control: int
) -> Job[bool]:
    """False if some neuron can never give its colour, whatever it sees.

    No state favours a pattern more than its own exemplar does, so only the exemplars need be tried.
    That is not so of a sum of votes, so there nothing is ruled out.
    """
    description = network.description
    if description.rule != "weightless":
        yield Progress(1, 1, True)
        return
    out_of_range = description.radius is not None and description.radius < description.inputs
    possible = np.full(description.neurons, out_of_range or not description.exemplar_count)
    for exemplar in network.exemplars.states:
        possible |= _gives(network, exemplar, state, image, control)
        yield Progress(0, 1)
    yield Progress(1, 1, bool(possible.all()))


def _exact(by_tosses: Array) -> OneStep:
    if not by_tosses.any():
        return OneStep("unreachable")
    tosses = np.arange(len(by_tosses))
    weights = by_tosses * 0.5**tosses
    coins = float(weights @ tosses / weights.sum())
    ei = max(0.0, len(tosses) - 1 - math.log2(weights.sum()) - coins)
    return OneStep("exact", ei, ei, ei, coins)


def _iter_sampled(
    likelihood: Likelihood, known: Pixels | None, effort: float, seed: int
) -> Job[OneStep]:
    affordable = _WORK / likelihood.sweep_work
    words = int(np.clip(affordable / 1024, 1, 16))
    chains, sweeps = CHAINS * words, effort * np.clip(affordable / words, 32, 1024)
    fewest = int(np.clip(affordable / 16, 3, 8))
    rough, longest = (max(fewest, round(sweeps * share)) for share in (_ROUGH, 1))
    schedules = [rough, longest] if 3 * rough <= longest else [longest]
    annealer, best, done = Annealer(likelihood, known, seed), None, 0
    for length in schedules:
        for progress in annealer.iter_bracket(chains, length):
            for found in progress.result or ():
                best = OneStep("bracket", *found)
            yield Progress(done + length * progress.done / progress.total, sum(schedules), best)
        done += length
    yield Progress(1, 1, best or OneStep("unfound"))


def frame_ei(network: Network, frame: Frame, effort: float = 1.0) -> Job[OneStep]:
    """The ei of the step that led to a recorded frame."""
    given = network, frame.state, frame.image, frame.control, frame.before
    return one_step_ei.job(*given, effort=effort)


def steps_chart(found: Mapping[Frame, OneStep]) -> Chart | None:
    """The ei of each step, within its bracket. None if no step has a number."""
    bits = {frame: step.ei for frame, step in found.items() if step.ei is not None}
    brackets = {frame: (found[frame].low or 0, found[frame].high or 0) for frame in bits}
    return series_chart("ei of each step", "bits", bits, 4, brackets) if bits else None
