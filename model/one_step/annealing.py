"""A bracket on one-step ei, by annealed importance sampling over the previous state.

With L(x0) the chance that x0 leads to the present state, and Z its sum over every x0,
ei = neurons − log2 Z − E[coins]. Chains that anneal towards L underestimate log Z, and chains that
anneal away from it overestimate log Z, so the two close in on ei from either side.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np

from ..arrays import Floats, Integers, Pixels
from ..jobs import Job, Progress, stage
from ..kernels.hashing import step_key
from ..network.coins import COIN, toss
from ..statistics import jackknife_margin
from .chain_words import CHAINS
from .likelihood import Likelihood
from .predecessors import AGREES, OPPOSES, STRAYED, TOSSES, iter_sweeps

_NEVER = -1e6  # log2 of 0, finite so that a count of 0 times it is 0.
# A mean of weights is over 40 times its expectation 2.5% of the time at most.
_MARKOV = np.log2(40)
_BLOCK = -64  # Apart from the random bits of every run, and of the network's own streams.

Bracket = tuple[float, float, float, float]  # As in `OneStep`: ei, low, high and coins.


@dataclass(frozen=True, eq=False)
class _Chain:
    """Where a chain ended, log2 of its weight, and its tally after each sweep."""

    end: Pixels
    log_weight: float
    tallies: Integers

    @property
    def arrived(self) -> bool:
        """Whether it was at a predecessor when its weight was last changed."""
        return not self.tallies[-2, OPPOSES]


def _schedule(softness: Floats, restraint: Floats | float = 1.0) -> Floats:
    """Scores for each level: a neuron's likelihood L becomes ε/2 + (1 − ε)L, and each pixel that
    has strayed from the chain's start multiplies the weight by `restraint`."""
    scores = np.empty((len(softness), 4))
    with np.errstate(divide="ignore"):
        scores[:, AGREES], scores[:, OPPOSES] = np.log2(1 - softness / 2), np.log2(softness / 2)
        scores[:, TOSSES], scores[:, STRAYED] = -1, np.log2(restraint)
    return np.maximum(scores, _NEVER)


class Annealer:
    """Brackets for one state. `known` is a state that leads to it, if the caller has one."""

    def __init__(self, likelihood: Likelihood, known: Pixels | None, seed: int) -> None:
        self._likelihood, self._known, self._seed = likelihood, known, seed
        self._numbers = count()
        self._sweeps_to_arrive = 0.0  # Hardening for fewer is not worth a try.

    def iter_bracket(self, chains: int, sweeps: int) -> Job[list[Bracket]]:
        """One bracket, or none if no predecessor is known and no chain finds one."""
        neurons, levels = self._likelihood.neurons, np.linspace(0, 1, sweeps + 1)
        # The steps get finer toward the end, where the last opposing neurons are slow to give way.
        hardening = _schedule(np.cos(levels * np.pi / 2) ** 3 * np.tanh(30 * (1 - levels)))
        forward: list[_Chain] = []
        if self._known is None or sweeps >= self._sweeps_to_arrive:
            noise = [self._noise() for _ in range(chains)]
            forward = yield from stage(self._iter_chains(noise, hardening), 0, 0.4)
            opposing = min(chain.tallies[-1, OPPOSES] for chain in forward)
            # A hopeful guess: in practice they fall only as 1 / sweeps.
            self._sweeps_to_arrive = sweeps * opposing ** (2 / 3)
        start = 0.0  # log2 Z on the first level, where every state weighs 2 ** −neurons.
        if 4 * sum(chain.arrived for chain in forward) <= chains:
            # Predecessors can be too rare to come upon. Hold one, and slowly let it go.
            ends = (chain.end for chain in forward if not chain.tallies[-1, OPPOSES])
            if (known := next(ends, self._known)) is None:
                yield Progress(1, 1, [])
                return
            self._known, release = known, _schedule(0 * levels, levels**2)
            forward = yield from stage(self._iter_chains([known] * chains, release), 0.4, 0.6)
            # No chain moves the pixels that tell nothing, and each of them doubles Z.
            start = (
                neurons - len(self._likelihood.informative) - float(forward[0].tallies[0, TOSSES])
            )
        log_weights = np.array([start + c.log_weight if c.arrived else -np.inf for c in forward])

        hold = _schedule(np.zeros(2 + sweeps // 4))
        held = yield from stage(self._iter_chains([chain.end for chain in forward], hold), 0.6, 0.7)
        coins = np.array([chain.tallies[len(hold) // 4 :, TOSSES].mean() for chain in held])
        picks = np.searchsorted(np.cumsum(_shares(log_weights)), (np.arange(chains) + 0.5) / chains)
        starts = [held[pick].end for pick in picks]
        reverse = yield from stage(self._iter_chains(starts, hardening[::-1]), 0.7, 1)
        returns = np.array([chain.log_weight for chain in reverse])
        yield Progress(1, 1, [_bracket(neurons, log_weights, coins, returns)])

    def _noise(self) -> Pixels:
        coins = np.full(self._likelihood.neurons, COIN, np.uint8)
        return toss(coins, self._seed, 0, -1 - next(self._numbers))[0]

    def _iter_chains(self, starts: list[Pixels], scores: Floats) -> Job[list[_Chain]]:
        chains, total = list[_Chain](), len(starts)
        for first in range(0, total, CHAINS):
            key = np.uint64(step_key(self._seed, _BLOCK, next(self._numbers)))
            sweeps = iter_sweeps(self._likelihood, np.array(starts[first:][:CHAINS]), scores, key)
            found = yield from stage(sweeps, first / total, (first + CHAINS) / total)
            for end, tallies in zip(*found, strict=True):
                log_weight = float((np.diff(scores, axis=0) * tallies[:-1]).sum())
                chains.append(_Chain(end, log_weight, tallies))
        yield Progress(1, 1, chains)


def _shares(log_weights: Floats) -> Floats:
    weights: Floats = np.exp2(log_weights - log_weights.max())
    return np.asarray(weights / weights.sum())


def _log_mean(log_weights: Floats) -> float:
    return float(np.logaddexp2.reduce(log_weights) - np.log2(len(log_weights)))


def _bracket(neurons: int, forward: Floats, coins: Floats, reverse: Floats) -> Bracket:
    """Each end is widened by its sampling error, which a jackknife over the chains gives.

    Where one chain outweighs the rest that is huge, and Markov's inequality gives less.
    """

    def ends(kept: Integers) -> Floats:
        tossed = _shares(forward[kept]) @ coins[kept]
        first_terms = neurons + _log_mean(reverse[kept]), neurons - _log_mean(forward[kept])
        return np.array([first_terms[0] - tossed, first_terms[1] - tossed, tossed])

    chains = np.arange(len(forward))
    margins = jackknife_margin(np.array([ends(chains[chains != left]) for left in chains]))
    margins = np.minimum(margins, _MARKOV + margins[2])
    low, high, tossed = ends(chains)
    middle = (low + high) / 2
    bounds = middle, min(low - margins[0], middle), max(high + margins[1], middle)
    best, least, most = np.clip(bounds, 0, neurons).tolist()
    return best, least, most, float(tossed)
