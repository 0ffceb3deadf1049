"""efe on rows that the fit has not seen, by one method at every size, so that sizes compare."""

from typing import NamedTuple, Self

import numpy as np

from ...jobs import finish
from ..distances import costs_of
from ..fit.fitting import on_scale
from ..fit.likelihood import iter_pseudo_likelihood
from ..relation import FIT_SCALE, Relations
from ..score.counting import counting_work, is_small
from ..score.scoring import score
from ..typical import TypicalData
from .nearness import Effort
from .recording import shifted, split_in_blocks


class Split(NamedTuple):
    training: TypicalData
    test: TypicalData

    @classmethod
    def in_blocks(cls, data: TypicalData) -> Self:
        return cls(*map(data.take, split_in_blocks(len(data))))

    def among(self, nodes: list[int]) -> Self:
        names, states = [self.test.nodes[node] for node in nodes], self.test.states
        return type(self)(*(TypicalData(side.codes[:, nodes], names, states) for side in self))

    def shifted(self, shares: list[float]) -> Self:
        """Each node rolled by a share of its rows. No row leaves its side of the split."""
        rolled = (shifted(side.codes, [int(at * len(side)) for at in shares]) for side in self)
        return type(self)(*map(TypicalData.with_codes, self, rolled))

    def efe(self, seed: int) -> float:
        """Of the test rows, in bits, under the pseudo-likelihood's relations for the others."""
        nodes, states = self.test.nodes, self.test.states
        if len(nodes) == 1:
            return float(np.log2(len(states)))  # With no pair, all states are as near as any.
        rng, steps = np.random.default_rng(seed), Effort.among(len(nodes)).steps
        found = finish(iter_pseudo_likelihood(self.training, 1, True, rng, steps=steps))
        relations = Relations(*on_scale(found.R, found.U, FIT_SCALE), FIT_SCALE, nodes, states)
        exact = is_small(counting_work(costs_of(relations)))
        return score(relations, self.test, exact=exact, seed=seed, threads=1).efe
