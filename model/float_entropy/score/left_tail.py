"""Mason's test for structure: a long left tail of the efe-histogram, beside a shuffled control."""

from dataclasses import dataclass
from typing import Any

from ...jobs import Job, Progress, stage
from ..fit.fitting import fit
from ..typical import TypicalData
from .histogram import Histogram, histogram


@dataclass(frozen=True, eq=False)
class LeftTail:
    """`efe` is a fit's, and `shuffled_efe` that of a fit to shuffled columns, if they are known."""

    histogram: Histogram
    efe: float | None = None
    shuffled_efe: float | None = None

    @property
    def bits(self) -> float:
        return self.histogram.left_tail(self.efe)

    @property
    def shuffled_bits(self) -> float | None:
        """A tail that reaches down to a fit is comparable only with another that does."""
        if self.efe is None:
            return self.histogram.shuffled_tail()
        return (
            None if self.shuffled_efe is None else self.histogram.shuffled_tail(self.shuffled_efe)
        )


def iter_left_tail(
    data: TypicalData, samples: int | None, seed: int, **method: Any
) -> Job[LeftTail]:
    """`method` holds the other options that `histogram` and `fit` share."""
    found = yield from stage(histogram.job(data, samples, seed=seed, **method), 0, 0.4)
    fitted = yield from stage(fit.job(data, seed=seed, **method), 0.4, 0.7)
    control = yield from stage(fit.job(data.shuffled(seed), seed=seed, **method), 0.7, 1)
    yield Progress(1, 1, LeftTail(found, fitted.efe, control.efe))
