"""Verdicts on 95% intervals, and the wording of estimates. A verdict of None is undecided."""

from collections.abc import Sequence
from math import inf

import numpy as np

from ..arrays import Array
from ..statistics import share_interval, standard_error, t_critical
from .findings import Evidence

Values = Sequence[float] | Array


def mean_interval(values: Values) -> tuple[float, float, float]:
    """A mean, and the ends of Student's 95% interval, which under two values leave unbounded."""
    mean = float(np.mean(values)) if len(values) else 0.0
    half = float(t_critical(len(values))) * standard_error(values) if len(values) > 1 else inf
    return mean, mean - half, mean + half


def above(interval: Sequence[float], bar: float) -> bool | None:
    """Whether a figure is above a bar; None if its interval, the last two numbers, spans it."""
    low, high = interval[-2:]
    return True if low > bar else False if high <= bar else None


def below(interval: Sequence[float], bar: float) -> bool | None:
    low, high = interval[-2:]
    return above((-high, -low), -bar)


def within(interval: Sequence[float], margin: float, target: float) -> bool | None:
    return all_of(above(interval, target - margin), below(interval, target + margin))


def exceeds(values: Values, others: Values, margin: float) -> bool | None:
    """Whether values are more than a margin above those that they are paired with, on average."""
    return above(mean_interval(np.subtract(values, others)), margin)


def mostly(count: int, total: int, bar: float = 0.5, text: str = "{}") -> Evidence:
    """Whether a share is above a bar. The share is written in place of the braces in `text`."""
    measured = text.replace("{}", share_text(count, total))
    return Evidence(measured, above(share_interval(count, total), bar))


def all_of(*verdicts: bool | None) -> bool | None:
    """No if any is No; otherwise undecided if any is."""
    return False if False in verdicts else None if None in verdicts else True


def any_of(*verdicts: bool | None) -> bool | None:
    return True if True in verdicts else None if None in verdicts else False


def mean_text(values: Values, unit: str = "", form: str = ".2f") -> str:
    if len(values) < 2:
        return "too little to measure"
    mean, low, high = mean_interval(values)
    return f"{mean:{form}}{unit and ' ' + unit} (95%: {low:{form}} to {high:{form}})"


def error_text(values: Values, form: str = ".2f") -> str:
    """A mean with its standard error."""
    return f"{np.mean(values):{form}} ± {standard_error(values):.2f}"


def share_text(count: int, total: int) -> str:
    low, high = share_interval(count, total)
    return f"{count:,} of {total:,} (95%: {low:.1%} to {high:.1%})"
