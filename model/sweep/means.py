"""Means over the repeats at each point, with 95% intervals."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Floats, Integers
from ..statistics import t_critical, wilson
from .measures import Quantity
from .plan import Plan


@dataclass(frozen=True, eq=False)
class Means:
    """One quantity, with an entry for each point. NaN is unknown.

    `count` is the number of repeats that have a value. Where `lower_bound`, some repeat gave only
    a lower bound, so the mean is one too, and it has no `high`.
    """

    mean: Floats
    low: Floats
    high: Floats
    count: Integers
    lower_bound: Array


def means_of(plan: Plan, quantity: Quantity, values: Floats) -> Means:
    """`values` is (points, repeats, columns). The interval is Student's, over the repeats."""
    samples = values[..., plan.columns.index(quantity.key)]
    count = np.isfinite(samples).sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(samples, axis=1) / count
        variance = np.nansum((samples - mean[:, None]) ** 2, axis=1) / (count - 1)
        reach = t_critical(count) * np.sqrt(variance / count)
        low, high = mean - reach, mean + reach
        if quantity.of_runs:
            # Repeats that all score 0 or 1 have no spread, but their runs are still a sample.
            runs = count * plan.recipe.runs
            least, most = wilson(mean * runs, runs)
            low, high = np.minimum(low, least), np.maximum(high, most)
    bound = np.zeros(len(mean), bool)
    if quantity.bound:
        bound = (values[..., plan.columns.index(quantity.bound)] == 1).any(axis=1)
    high = np.where(bound, np.nan, np.minimum(high, quantity.most))
    return Means(mean, np.maximum(low, 0), high, count, bound)
