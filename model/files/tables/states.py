"""The states that the nodes share, and each cell's code among them."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Array
from ...errors import InputError
from ...float_entropy.typical import MAX_STATES, MISSING
from .options import TableOptions
from .sheet import Sheet
from .spelling import identity, listed, natural_order, number_text, quoted
from .values import Values

USUAL_BINS = 4


def bin_names(bins: int) -> tuple[str, ...]:
    return tuple(f"bin {number + 1}" for number in range(bins))


def find_states(
    sheet: Sheet, kept: Mapping[int, Values], options: TableOptions, notes: list[str]
) -> Sequence[str]:
    """In their natural order. A word is spelt as it is most often."""
    if not kept:
        return bin_names(options.bins or USUAL_BINS)
    states: set[str] = set()
    ways: dict[str, Counter[str]] = {}
    for index, values in kept.items():
        if values.variety > MAX_STATES or len(states := states | values.states) > MAX_STATES:
            raise InputError(
                f"{sheet.column_place(index)} takes the table past the limit of "
                f"{MAX_STATES} states; bin it or drop it"
            )
        for text, word in values.words.items():
            ways.setdefault(word, Counter())[values.column.texts[text]] += int(values.uses[text])
    if not states:
        raise InputError("every cell of its nodes is empty")
    notes += [f"Read as one state: {listed(sorted(way))}." for way in ways.values() if len(way) > 1]
    if sum(values.filled for values in kept.values()) > 10 * len(states):
        notes += [
            f"The state {quoted(values.column.texts[text])} occurs only at "
            f"{sheet.cell_place(index, values.first_row(text))}."
            for index, values in kept.items()
            for text, word in values.words.items()
            if ways[word].total() == 1
        ]
    words = [min(way, key=lambda text: (-way[text], text.swapcase())) for way in ways.values()]
    return natural_order([*(states - ways.keys()), *words])


def codes_by_identity(states: Sequence[str], options: TableOptions) -> dict[str, int]:
    code_of: dict[str, int] = {}
    for code, state in enumerate(states):
        first = code_of.setdefault(identity(state, options.match_case), code)
        if first != code:
            raise InputError(f"the states {listed([states[first], state])} are one and the same")
    return code_of


def state_codes(
    sheet: Sheet, index: int, values: Values, code_of: Mapping[str, int], states: Sequence[str]
) -> Array:
    unknown = MISSING - 1
    by_text = np.full(len(values.column.texts), MISSING, np.int16)
    by_text[list(values.words)] = [code_of.get(word, unknown) for word in values.words.values()]
    numbers = np.unique(values.ordered)
    by_number = np.array([code_of.get(number_text(n), unknown) for n in numbers] + [0], np.int16)
    as_numbers = by_number[np.searchsorted(numbers, values.numbers)]
    codes = np.where(np.isnan(values.numbers), by_text[values.column.which], as_numbers)
    if codes.min() == unknown:
        advice = (
            "bin this column or drop it" if values.is_continuous else "mend it, or see --missing"
        )
        cause = f"is not one of the states {listed(states)}; {advice}"
        raise sheet.fault(index, int(codes.argmin()), cause)
    return codes


def equal_bins(values: Values, bins: int) -> list[float]:
    """Edges that share the rows out as evenly as ties allow, with no bin empty if it can be so."""
    ordered, below, cuts = values.ordered, values.steps, [-1]
    if not below.size:
        return [float(number_text(ordered[0])) if ordered.size else 0.0] * (bins - 1)
    for step in range(1, bins):
        share = len(ordered) * step / bins
        first = max(int(np.searchsorted(below, int(share))) - 1, 0)
        nearest = first + int(np.abs(below[first : first + 3] - share).argmin())
        if values.variety >= bins:
            nearest = min(max(nearest, cuts[-1] + 1), len(below) - bins + step)
        cuts.append(nearest)
    return [float(number_text(edge)) for edge in ordered[below[cuts[1:]]]]


def bin_codes(values: Values, edges: Sequence[float]) -> Array:
    codes = np.zeros(len(values.numbers), np.int16)
    for edge in edges:
        codes += values.numbers >= edge
    codes[np.isnan(values.numbers)] = MISSING
    return codes
