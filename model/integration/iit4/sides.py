"""A system's causes, or its effects, and the search for each one's minimum partition."""

import math
from collections.abc import Generator
from typing import Any

import numpy as np

from ...arrays import Floats, Integers
from ...jobs import Progress, stage
from .cheapest_cut import PricedCuts
from .cuts import connections, most_connections, node_losses, phi_across, simple_cuts
from .states import Transitions
from .substrate import TOLERANCE
from .symmetries import unlike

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
        cuts = simple_cuts(len(table))
        if self.tied > 1:
            hopeful = self._ratios(tied, cuts).min(axis=0) > TOLERANCE
            tied = unlike(table, tied.only(hopeful if hopeful.any() else np.arange(1)))
        self.states = tied
        ratios = self._ratios(tied, cuts)
        self.cuts, self.ratios = cuts[ratios.argmin(axis=0)], ratios.min(axis=0)
        # No other cut has a ratio as low as this. A lone node has no other cut.
        self._cleared = np.full(len(self.ratios), math.inf if len(table) == 1 else -math.inf)

    def ceiling(self) -> float:
        """φ_s is at most any cut's ratio, times the most connections that a cut can have."""
        ratio = float(self.ratios.max())
        return (ratio + TOLERANCE) * most_connections(len(self._table)) if ratio > TOLERANCE else 0

    def phi(self, state: int, cut: Integers) -> float:
        return float(phi_across(self._table, self.states.only(np.array([state])), cut[None])[0, 0])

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
        before, after, selectivity, _ = (values[state] for values in self.states)
        losses, nodes = node_losses(self._table, before, after), np.arange(len(self._table))
        lowest, finished = min(self.ratios[state], high), False
        floors = np.full(len(losses), -math.inf)
        while lowest > low and not finished:
            price, cut = (lowest + TOLERANCE) / selectivity, self.cuts[state]
            cost = losses[cut, nodes].sum() - price * connections(cut)
            priced, bar = PricedCuts(losses, price, floors), min(cost, 0) - _ROUNDING / selectivity
            better = priced.quick(bar)
            if finished := better is None:
                others = yield from stage(priced.iter_others(bar, threads), 0, 1)
                better = next(iter(others), None)
            if better is not None:
                ratio = selectivity * max(losses[better, nodes].sum(), 0) / connections(better)
                self.cuts[state], self.ratios[state] = better, ratio
                finished &= bool(ratio > lowest - _ROUNDING)
                lowest = min(lowest, ratio)
            yield Progress(0, 1)
        if finished:
            self._cleared[state] = math.inf if self.ratios[state] <= high + TOLERANCE else high
        if len(self.ratios) > 1:
            self._share(self.cuts[state])

    def _share(self, cut: Integers) -> None:
        """One state's best cut is often good for the others, and may rule them out unsearched."""
        [ratios] = self._ratios(self.states, cut[None])
        lower = ratios < self.ratios - TOLERANCE
        self.cuts[lower], self.ratios[lower] = cut, ratios[lower]

    def _ratios(self, states: Transitions, cuts: Integers) -> Floats:
        return phi_across(self._table, states, cuts) / connections(cuts)[:, None]
