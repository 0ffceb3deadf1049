"""What an experiment hands to the report: claims with verdicts, and figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..arrays import Array
from ..network.memory import Memory
from ..plots.charts import Chart


@dataclass(frozen=True)
class Conditions:
    """What `iconlab reproduce` was asked for. `effort` scales every sample size."""

    memories: tuple[Memory, ...]
    photos: Path
    seed: int = 1
    threads: int | None = None
    effort: float = 1.0
    names_files: bool = False  # Whether the report may name what is in `photos`.

    def scaled(self, count: int, least: int = 2) -> int:
        return max(least, round(count * self.effort))


@dataclass(frozen=True)
class Claim:
    """`paper` and `measured` carry their units, and `measured` its interval.

    `rule` says what must be measured for the claim to hold.
    """

    claim: str
    paper: str
    measured: str
    holds: bool
    rule: str


@dataclass(frozen=True, eq=False)
class Strip:
    """A row of labelled pictures: layers (0, 1 or undrawn), or if `grey`, levels up to 255."""

    title: str
    pictures: Sequence[tuple[str, Array]]
    grey: bool = False


@dataclass(frozen=True)
class Table:
    """Cells of text; the first row is the header."""

    title: str
    rows: Sequence[Sequence[str]]


Figure = Chart | Strip | Table


@dataclass(frozen=True)
class Findings:
    """One section of the report. `method` is plain text; a blank line starts a paragraph."""

    title: str
    method: str
    claims: Sequence[Claim]
    figures: Sequence[Figure] = ()
