"""The states that the nodes share, and each cell's code among them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ...errors import InputError
from ...float_entropy.typical import MAX_STATES, MISSING
from .cells import identity, listed, natural_order, number_text, quoted
from .values import Values

USUAL_BINS = 4
_TRUTH_VALUES = {"false": "0", "true": "1", "0": "false", "1": "true"}


def bin_names(bins: int) -> tuple[str, ...]:
    return tuple(f"bin {number + 1}" for number in range(bins))


def find_states(kept: Sequence[Values], notes: list[str]) -> Sequence[str]:
    """In their natural order. A word is spelt as it is most often."""
    states: set[str] = set()
    ways: dict[str, Counter[str]] = {}
    for each in kept:
        if each.variety > MAX_STATES or len(states := states | each.states) > MAX_STATES:
            limit = f"the limit of {MAX_STATES} states"
            raise InputError(f"{each.place()} takes the table past {limit}; bin it or drop it")
        for text, word in each.word_states.items():
            ways.setdefault(word, Counter())[each.column.texts[text]] += int(each.uses[text])
    if not states:
        raise InputError("every cell of its nodes is empty")
    if len(states) == 1 and (way := next(iter(ways.values()), None)) and len(way) > 1:
        raise InputError(f"{listed(sorted(way))} would be its only state; give --match-case")
    notes += [f"Read as one state: {listed(sorted(way))}." for way in ways.values() if len(way) > 1]
    if sum(each.filled for each in kept) > 10 * len(states):  # A lone word may be a slip.
        notes += [
            f"The state {quoted(word)} occurs only at {each.place(each.first_row(text))}."
            for each in kept
            for text, word in each.word_states.items()
            if ways[word].total() == 1
        ]
    words = [min(way, key=lambda text: (-way[text], text.swapcase())) for way in ways.values()]
    return natural_order([*(states - ways.keys()), *words])


def codes_by_identity(states: Sequence[str], match_case: bool) -> dict[str, int]:
    code_of: dict[str, int] = {}
    for code, state in enumerate(states):
        if (first := code_of.setdefault(identity(state, match_case), code)) != code:
            raise InputError(f"the states {listed([states[first], state])} are one and the same")
    # A CSV file spells out the truth values that an array holds as numbers.
    return {other: code_of[own] for own, other in _TRUTH_VALUES.items() if own in code_of} | code_of


def state_codes(column: Values, code_of: dict[str, int], states: Sequence[str]) -> Array:
    unknown, numbers = MISSING - 1, np.unique(column.ordered)
    by_text = np.full(len(column.uses), MISSING, np.int16)
    by_text[column.words] = [code_of.get(word, unknown) for word in column.word_states.values()]
    by_number = np.array([code_of.get(number_text(n), unknown) for n in numbers] + [0], np.int16)
    as_numbers = by_number[np.searchsorted(numbers, column.numbers)]
    codes = np.where(np.isnan(column.numbers), by_text[column.column.which], as_numbers)
    if codes.min() == unknown:
        fix = "bin this column or drop it" if column.is_continuous else "mend it, or see --missing"
        raise column.fault(int(codes.argmin()), f"is not one of the states {listed(states)}; {fix}")
    return codes


def equal_bins(column: Values, bins: int) -> list[float]:
    """Edges that share the rows out as evenly as ties allow, with no bin empty if it can be so."""
    ordered, cuts = column.ordered, [-1]
    below = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1  # The rows under each possible edge.
    if not below.size:
        return [float(number_text(ordered[0])) if ordered.size else 0.0] * (bins - 1)
    for step in range(1, bins):
        share = len(ordered) * step / bins
        first = max(int(np.searchsorted(below, int(share))) - 1, 0)
        nearest = first + int(np.abs(below[first : first + 3] - share).argmin())
        if column.variety >= bins:
            nearest = min(max(nearest, cuts[-1] + 1), len(below) - bins + step)
        cuts.append(nearest)
    return [float(number_text(edge)) for edge in ordered[below[cuts[1:]]]]


def bin_codes(column: Values, edges: Sequence[float]) -> Array:
    codes = np.zeros(len(column.numbers), np.int16)
    for edge in edges:
        codes += column.numbers >= edge
    codes[np.isnan(column.numbers)] = MISSING
    return codes
