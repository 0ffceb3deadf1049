"""What an experiment hands to the report: claims with verdicts, and figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
class Evidence:
    """What was measured, with its unit and interval, and what a claim's rule makes of it.

    `holds` is None where it cannot decide. `intervals.above` and its kin judge an interval.
    """

    measured: str
    holds: bool | None

    def __post_init__(self) -> None:
        if self.holds is not None:
            vars(self).update(holds=bool(self.holds))  # JSON and `is` refuse NumPy's booleans.


@dataclass(frozen=True)
class Claim:
    """A claim, judged by one rule twice: on the experiment, and on a control where it is false.

    Write the rule as one function that gives `Evidence`, and call it on both. `rule` says it in
    words, to follow "Holds if". `control` says what was changed, and `caveat` what the verdict
    depends on that the paper leaves open.
    """

    claim: str
    paper: str
    rule: str
    evidence: Evidence
    control: str
    on_control: Evidence
    caveat: str = ""

    @property
    def holds(self) -> bool | None:
        """A rule that does not reject its control cannot confirm the claim."""
        if self.evidence.holds and self.on_control.holds is not False:
            return None
        return self.evidence.holds

    def record(self) -> dict[str, Any]:
        return {
            "claim": self.claim,
            "paper": self.paper,
            "measured": self.evidence.measured,
            "holds": self.holds,
            "rule": self.rule,
            "caveat": self.caveat,
            "control": {"control": self.control, **vars(self.on_control)},
        }


@dataclass(frozen=True, eq=False)
class Strip:
    """A row of labelled pictures: layers (0, 1 or undrawn), or if `grey`, levels up to 255."""

    title: str
    pictures: Sequence[tuple[str, Array]]
    grey: bool = False


@dataclass(frozen=True)
class TextTable:
    """Cells of text; the first row is the header."""

    title: str
    rows: Sequence[Sequence[str]]


Figure = Chart | Strip | TextTable


@dataclass(frozen=True)
class Findings:
    """One section of the report. `method` is plain text; a blank line starts a paragraph."""

    title: str
    method: str
    claims: Sequence[Claim]
    figures: Sequence[Figure] = ()
