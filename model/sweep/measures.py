"""What a sweep can measure, and the columns that each measure gives."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Quantity:
    """A column of results.

    `of_runs` marks a share of the runs. `bound` names the column that is 1 wherever this one is
    only a lower bound.
    """

    key: str
    name: str
    unit: str
    most: float = math.inf
    of_runs: bool = False
    bound: str | None = None

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})"


def _share_of_runs(key: str, name: str) -> Quantity:
    return Quantity(key, name, "share of runs", most=1, of_runs=True)


@dataclass(frozen=True)
class SweepMeasure:
    """`follows_cue` says whether `cue` and `noise` change it."""

    name: str
    meaning: str
    quantities: tuple[Quantity, ...]
    follows_cue: bool = False
    needs_input_layer: bool = False
    needs_cut: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(key for each in self.quantities for key in (each.key, each.bound) if key)


MEASURES = {
    "ei": SweepMeasure(
        "ei",
        "Mean effective information of the attractors, from a census of noise starts",
        (Quantity("ei", "Mean ei", "bits", bound="ei_is_lower_bound"),),
    ),
    "recall": SweepMeasure(
        "Recall",
        "The share of runs that settle on the cued memory or, with no cue, on any memory",
        (_share_of_runs("recall", "Recall"),),
        follows_cue=True,
    ),
    "settling": SweepMeasure(
        "Settling time",
        "The mean settling time of the runs that settle, and the share that do not",
        (Quantity("settling", "Settling time", "steps"), _share_of_runs("unsettled", "Unsettled")),
        follows_cue=True,
    ),
    "contradictions": SweepMeasure(
        "Contradictions",
        "The share of taught patterns that were deleted, because another contradicts them",
        (Quantity("contradictions", "Contradictions", "share of patterns", most=1),),
    ),
    "fragments": SweepMeasure(
        "Fragments",
        "The number of regions of different memories in the state where a run ends",
        (Quantity("fragments", "Fragments", "regions"),),
        follows_cue=True,
    ),
    "efe": SweepMeasure(
        "efe",
        "Held-out expected float entropy of a grid of probes, beside a control of shuffled columns",
        (Quantity("efe", "Held-out efe", "bits"), Quantity("efe_shuffled", "Shuffled efe", "bits")),
    ),
    "switching": SweepMeasure(
        "Hold or follow",
        "Start on one memory with a cue of another at the input: which does the run end on?",
        (
            _share_of_runs("followed", "Followed the input"),
            _share_of_runs("held", "Held its memory"),
        ),
        follows_cue=True,
        needs_input_layer=True,
    ),
    "binding": SweepMeasure(
        "Binding",
        "From noise: the mutual information of the two sides of the first cut, the ei of each and "
        "of both, and the share of runs whose sides are of one memory",
        (
            Quantity("mutual_information", "Mutual information", "bits"),
            Quantity("ei_one", "ei of one side", "bits"),
            Quantity("ei_other", "ei of the other side", "bits"),
            Quantity("ei_whole", "ei of both sides", "bits"),
            _share_of_runs("matched", "Sides of one memory"),
        ),
        needs_cut=True,
    ),
}
