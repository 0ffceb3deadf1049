"""A system's causes, or its effects, and the search for each one's minimum partition."""

import math
from collections.abc import Generator
from typing import Any

import numpy as np

from ...arrays import Floats, Integers
from ...jobs import Progress
from .cheapest_cut import CutSearch
from .cuts import bits_lost, cut_loss, most_connections, node_losses, simple_cuts, try_cuts
from .states import Transitions
from .substrate import TOLERANCE
from .symmetries import one_of_each_orbit

_ROUNDING = TOLERANCE / 100


class Side:
    """Tied states, with what is known so far of their minimum partitions (Equation 23).

    Attributes
    ----------
    tied : int
        How many states tie. Those that cannot differ from another in φ are left out below.
    cuts, ratios
        For each state, the best cut yet, and its φ per connection.
    """

    def __init__(self, table: Floats, tied: Transitions) -> None:
        self._table, self.tied = table, len(tied.before)
        self._begin(tied)
        if self.tied > 1:
            viable = self.ratios > TOLERANCE
            self._begin(
                one_of_each_orbit(table, tied.only(viable if viable.any() else np.arange(1)))
            )
        # No other cut has a ratio as low as this. A lone node has no other cut.
        self._cleared = [math.inf if len(table) == 1 else -math.inf] * len(self.ratios)

    def upper_bound(self) -> float:
        """φ_s is at most any cut's ratio, times the most connections that a cut can have."""
        ratio = max(self.ratios.tolist())
        return (ratio + TOLERANCE) * most_connections(len(self._table)) if ratio > TOLERANCE else 0

    def strongest_first(self) -> list[int]:
        return sorted(range(len(self.ratios)), key=self.ratios.item, reverse=True)

    def phi(self, state: int, cut: Integers) -> float:
        before, after, selectivity, _ = self.states.only(np.array([state]))
        return float(selectivity[0] * bits_lost(self._table, before, after, cut)[0])

    def search(
        self, state: int, low: float, high: float, threads: int | None
    ) -> Generator[Progress[Any], None, None]:
        """Find a state's minimum partition, unless its ratio proves to lie outside (low, high].

        This is Dinkelbach's method: at a price of the best ratio yet, only a better cut has a
        negative cost. The price is raised by the tolerance, so that of tied cuts the largest is the
        cheapest, which has the highest φ.
        """
        if self._cleared[state] >= high or self.ratios[state] <= low:
            return
        selectivity = float(self.states.selectivity[state])
        losses = node_losses(self._table, self.states.before[state], self.states.after[state])
        search, lowest, finished = CutSearch(losses), min(float(self.ratios[state]), high), False
        while lowest > low and not finished:
            price = (lowest + TOLERANCE) / selectivity
            loss, severed = cut_loss(losses, self.cuts[state])
            threshold = min(loss - price * severed, 0) - _ROUNDING / selectivity
            better, finished = yield from search.cheaper(price, threshold, threads)
            if better is not None:
                loss, severed = cut_loss(losses, better)
                ratio = selectivity * max(loss, 0) / severed
                self.cuts[state], self.ratios[state] = better, ratio
                finished &= ratio > lowest - _ROUNDING
                lowest = min(lowest, ratio)
            yield Progress(0, 1)
        if finished:
            self._cleared[state] = math.inf if self.ratios[state] <= high + TOLERANCE else high
        # One state's best cut is often good for the others, and may rule them out unsearched.
        if len(self.ratios) > 1:
            self._try(self.cuts[[state]])

    def _begin(self, states: Transitions) -> None:
        self.states, count, size = states, len(states.before), len(self._table)
        self.cuts, self.ratios = np.empty((count, size), np.int64), np.full(count, math.inf)
        self._try(simple_cuts(size))

    def _try(self, cuts: Integers) -> None:
        before, after, selectivity, _ = self.states
        try_cuts(self._table, before, after, selectivity, cuts, self.cuts, self.ratios)
