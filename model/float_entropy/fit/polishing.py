"""Coordinate search on relations, against any exact objective."""

from collections.abc import Callable, Sequence

from ...arrays import Integers
from ...jobs import Job, Progress

MOST_PASSES = 4


def iter_polish(
    tables: Sequence[Integers], objective: Callable[[], float], scale: int, symmetric: bool
) -> Job[float]:
    """Lower the objective by changing the tables in place, and give its value.

    Each entry off the diagonal tries a step up and a step down. The step halves from a sixteenth
    of the scale to one.
    """
    entries = [
        (table, a, b)
        for table in tables
        for a in range(len(table))
        for b in range(a if symmetric else len(table))
        if a != b
    ]
    steps = [2**k for k in range(max(scale // 16, 1).bit_length())][::-1]

    def put(table: Integers, a: int, b: int, value: int) -> None:
        table[a, b] = value
        if symmetric:
            table[b, a] = value

    least = objective()
    for done, step in enumerate(steps):
        for sweep in range(MOST_PASSES):
            before = least
            for index, (table, a, b) in enumerate(entries):
                best = old = int(table[a, b])
                for value in sorted({max(old - step, 0), min(old + step, scale)} - {old}):
                    put(table, a, b, value)
                    if (found := objective()) < least:
                        least, best = found, value
                        break
                put(table, a, b, best)
                yield Progress(done + (sweep + index / len(entries)) / MOST_PASSES, len(steps))
            if least == before:
                break
    yield Progress(len(steps), len(steps), least)
