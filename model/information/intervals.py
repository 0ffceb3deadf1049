"""Shares and entropies from counts, with their 95% intervals.

Sums are exact (`fsum`) and logarithms scalar, so that no result depends on a processor's vectors.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import floor, fsum, log, log2, sqrt

Interval = tuple[float, float]

Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations.


def share_interval(count: int, total: int) -> Interval:
    """Wilson's interval."""
    centre = (count + Z**2 / 2) / (total + Z**2)
    half = Z * sqrt(count * (total - count) / total + Z**2 / 4) / (total + Z**2)
    return centre - half if count else 0.0, centre + half if count < total else 1.0


def entropy(counts: Iterable[int]) -> float:
    """The entropy of the observed shares, in bits."""
    repeats = Counter(count for count in counts if count)
    total = sum(count * times for count, times in repeats.items())
    return fsum(times * count / total * log2(total / count) for count, times in repeats.items())


def entropy_interval(counts: Sequence[int]) -> Interval:
    """The delta method to second order, which equal shares need: their first order is zero."""
    total, seen = sum(counts), entropy(counts)
    unit = 1 / (2 * total * log(2))
    spread = fsum(count / total * (log2(total / count) - seen) ** 2 for count in counts)
    freedom = len(counts) - 1
    centre, half = seen + freedom * unit, Z * sqrt(spread / total + 2 * freedom * unit**2)
    # An outcome with three runs' share goes unseen one time in twenty.
    unseen = entropy([min(3, total), max(total - 3, 3)])
    return max(0.0, min(seen, centre - half)), max(centre + half, unseen)


def entropy_lower_bound(counts: Sequence[int]) -> float:
    """What the entropy exceeds with 95% confidence, however many outcomes went unseen.

    Entropy is at least −log2 of the chance that two runs end alike. The repeats that were seen
    allow that chance to be greatest if they all come from one outcome, whose count is Poisson.
    With no repeat in M runs this gives log2(M² / 22). Where some outcomes are common, the observed
    entropy, which errs low, gives the better bound.
    """
    from scipy.special import gammaincinv

    total = sum(counts)
    pairs = sum(count * (count - 1) // 2 for count in counts)
    hits = (1 + sqrt(1 + 8 * pairs)) / 2
    from_repeats = log2(total**2 / floor(gammaincinv(hits + 1, 0.95) ** 2))
    if len(counts) == total:
        return max(0.0, from_repeats)
    low, high = entropy_interval(counts)
    return max(0.0, from_repeats, min(low, entropy(counts) - (high - low) / 2))


def jackknifed_entropy(counts: Sequence[int]) -> float:
    """The entropy of a few observations, less the bias that leaving out each in turn reveals."""
    total = sum(counts)
    if total < 2:
        return 0.0
    without = fsum(
        count * entropy([*counts[:index], count - 1, *counts[index + 1 :]])
        for index, count in enumerate(counts)
    )
    return total * entropy(counts) - (total - 1) * without / total


def estimate_text(bits: float, interval: Interval) -> str:
    return f"{bits:.2f} bits (95%: {interval[0]:.2f} to {interval[1]:.2f})"


def bound_text(bits: float) -> str:
    return f"at least {floor(bits * 10) / 10} bits (a lower bound)"
