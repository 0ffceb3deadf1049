"""Mean ei from the counts of some ends: an estimate or, if they seldom repeat, a lower bound."""

from dataclasses import dataclass

from ..statistics import (
    Interval,
    bound_text,
    entropy,
    entropy_interval,
    entropy_lower_bound,
    estimate_text,
)

MAX_UNSEEN = 0.01  # If more of the runs than this end where no other did, ei is only bounded.


@dataclass(frozen=True)
class MeanEi:
    """In bits. A lower bound's interval reaches up to all the bits that the neurons hold."""

    ei: float
    interval: Interval
    lower_bound: bool

    def __str__(self) -> str:
        return bound_text(self.ei) if self.lower_bound else estimate_text(self.ei, self.interval)


def mean_ei(counts: list[int], compared: list[int], settled: int, neurons: int) -> MeanEi:
    """`counts` are of the ends that were kept, and `compared` the same until no more could be.

    The share of runs whose end no other run shared estimates the share of ends never seen.
    """
    lone = counts.count(1)
    if lone == settled or lone + settled - sum(counts) > max(1, MAX_UNSEEN * settled):
        least = entropy_lower_bound(compared) if settled else 0.0
        return MeanEi(least, (least, max(least, neurons)), True)
    return MeanEi(entropy(counts), entropy_interval(counts), False)
