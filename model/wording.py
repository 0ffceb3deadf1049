"""Counts, lists and quantities in words."""

import math
from collections.abc import Sequence


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def abridged(names: Sequence[str], most: int) -> str:
    """Like "a, b and 3 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def and_more(lines: Sequence[str], total: int) -> list[str]:
    """The first lines of a list, and one that counts the rest of its `total`, if any."""
    return [*lines, f"and {total - len(lines):,} more"] if total > len(lines) else list(lines)


def duration_text(seconds: float) -> str:
    """Round, as an estimate should be."""
    units = ("second", 1, 90), ("minute", 60, 90), ("hour", 3600, 48), ("day", 86400, math.inf)
    unit, size = next((unit, size) for unit, size, up_to in units if seconds < size * up_to)
    count = max(1, round(seconds / size))
    count = 5 * round(count / 5) if count > 20 else count
    return f"about {counted(count, unit)}"


def bits_text(bits: float) -> str:
    """To a thousandth, except that a value which is small, but more than rounding, is not 0."""
    return f"{bits:.1e} bits" if 1e-12 < bits < 0.001 else f"{bits:.3f} bits"


def interval_text(interval: tuple[float, float]) -> str:
    return f"95%: {interval[0]:.3f} to {interval[1]:.3f}"
