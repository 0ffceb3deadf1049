"""Shares, entropies and means, with their 95% intervals.

Sums are exact (`fsum`) and logarithms scalar, so that no result depends on a processor's vectors.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import floor, fsum, log, log2, sqrt
from typing import Any

import numpy as np

from .arrays import Array

Interval = tuple[float, float]

Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations.


def wilson(count: Any, total: Any) -> tuple[Any, Any]:
    """Wilson's interval for a share, of numbers or of arrays.

    SciPy's takes no arrays, and importing it would add half a second to every census.
    """
    centre = (count + Z**2 / 2) / (total + Z**2)
    half = Z * np.sqrt(count * (total - count) / total + Z**2 / 4) / (total + Z**2)
    return centre - half, centre + half


def share_interval(count: int, total: int) -> Interval:
    low, high = map(float, wilson(count, total))
    return low if count else 0.0, high if count < total else 1.0


def t_critical(samples: Any) -> Any:
    """The standard errors that 95% of the means of so many samples lie within."""
    from scipy.special import stdtrit

    return stdtrit(samples - 1, 0.975)


def standard_error(values: Sequence[float] | Array) -> float:
    from scipy.stats import sem

    return float(sem(values)) if len(values) > 1 else 0.0


def jackknife_margin(without_each: Array) -> Array:
    """Half the 95% interval of a figure, from its values with each sample left out in turn."""
    samples = len(without_each)
    return np.asarray(t_critical(samples) * without_each.std(axis=0) * sqrt(samples - 1))


def entropy(counts: Iterable[int]) -> float:
    """The entropy of the observed shares, in bits."""
    repeats = Counter(count for count in counts if count)
    total = sum(count * times for count, times in repeats.items())
    return fsum(times * count / total * log2(total / count) for count, times in repeats.items())


def jackknifed_mutual_information(table: Array) -> float:
    """The mutual information of a table of counts, in bits, less the bias of a small sample."""
    rows, columns, cells = (
        jackknifed_entropy(counts[counts > 0].tolist())
        for counts in (table.sum(axis=1), table.sum(axis=0), table)
    )
    return max(0.0, rows + columns - cells)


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


def mutual_information(joint: Mapping[tuple[int, int], int]) -> float:
    """Between the two parts of the keys, from the counts of the pairs, in bits."""
    return max(0.0, fsum(share * bits for share, bits in _pointwise(joint)))


def mutual_information_interval(joint: Mapping[tuple[int, int], int]) -> Interval:
    """As `entropy_interval`. Its bias is that of the two parts' entropies less the pairs'."""
    total, seen = sum(joint.values()), mutual_information(joint)
    unit = 1 / (2 * total * log(2))
    spread = fsum(share * (bits - seen) ** 2 for share, bits in _pointwise(joint))
    freedom = len(joint) + 1 - sum(len(set(part)) for part in zip(*joint, strict=True))
    centre, half = seen - freedom * unit, Z * sqrt(spread / total + 2 * abs(freedom) * unit**2)
    # Three runs that would break a perfect match go unseen one time in twenty.
    unseen = entropy([min(3, total), max(total - 3, 3)]) * (freedom <= 0)
    return max(0.0, min(seen - unseen, centre - half)), max(seen, centre + half, unseen)


def _pointwise(joint: Mapping[tuple[int, int], int]) -> list[tuple[float, float]]:
    """Each pair's share, and log2 of that over its share if the parts were independent."""
    total, firsts, seconds = sum(joint.values()), Counter[int](), Counter[int]()
    for (first, second), count in joint.items():
        firsts[first] += count
        seconds[second] += count
    return [
        (count / total, log2(count * total / (firsts[first] * seconds[second])))
        for (first, second), count in joint.items()
    ]


def jackknifed_entropy(counts: Sequence[int]) -> float:
    """The entropy of a few observations, less the bias that leaving out each in turn reveals."""
    total = sum(counts)
    if total < 2:
        return 0.0
    places = {count: index for index, count in enumerate(counts)}
    less_one = {
        count: entropy([*counts[:index], count - 1, *counts[index + 1 :]])
        for count, index in places.items()
    }
    without = fsum(count * less_one[count] for count in counts)
    return total * entropy(counts) - (total - 1) * without / total


def estimate_text(bits: float, interval: Interval) -> str:
    return f"{bits:.2f} bits (95%: {interval[0]:.2f} to {interval[1]:.2f})"


def bound_text(bits: float) -> str:
    return f"at least {floor(bits * 10) / 10} bits (a lower bound)"
