"""Photographs split many ways into training and test rows, as Mason's experiments need them."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...arrays import Array, Integers
from ...files.photos import Photographs, read_photographs
from ...float_entropy.completion.completing import complete
from ...float_entropy.completion.contest import correct_cells, hide_at_random, with_hidden
from ...float_entropy.relation import Relations
from ...float_entropy.sampling import Sampling
from ...float_entropy.typical import TypicalData
from ...jobs import Progress
from ..measuring import Bench

SPLITS = 8
HIDDEN = 4
_ROWS, _SAMPLES = 600, 64  # The paper has 400 training rows and 200 test rows.


@dataclass(frozen=True, eq=False)
class Split:
    training: TypicalData
    test: TypicalData
    hidden: Array  # Four cells of each test row.
    seed: int

    @property
    def gapped(self) -> TypicalData:
        return with_hidden(self.test, self.hidden)

    def completed(self, relations: Relations) -> tuple[TypicalData, Integers]:
        """The test rows as float entropy fills them, and the cells that it gets right in each."""
        completion = complete(relations, self.gapped, threads=1)
        return completion.data, correct_cells(relations, completion, self.test, self.hidden)


def split_photographs(
    bench: Bench,
) -> Generator[Progress[Any], None, tuple[Photographs, list[Split]]]:
    """Each split takes its own samples from the photographs, and never divides a photograph."""
    conditions = bench.conditions
    sampling = Sampling(samples=_SAMPLES, seed=conditions.seed)
    found = yield from bench.do(
        read_photographs.job(conditions.photos, sampling, conditions.threads)
    )
    each, splits = min(_SAMPLES, max(1, round(_ROWS / len(found.paths)))), []
    for index in range(conditions.scaled(SPLITS)):
        seed = conditions.seed + index
        data = found.data.take((np.arange(len(found.data)) - index * each) % _SAMPLES < each)
        training, test = data.split(seed=seed)
        splits.append(Split(training, test, hide_at_random(test, HIDDEN, seed), seed))
    if found.skipped and not conditions.names_files:
        found = replace(found, skipped=(f"{len(found.skipped):,} of the folder's files",))
    return found, splits


def splits_text(found: Photographs, splits: list[Split]) -> str:
    skipped = f" Skipped: {'; '.join(found.skipped[:20])}." if found.skipped else ""
    return (
        f"{len(found.paths):,} photographs, in {len(splits)} splits of about "
        f"{len(splits[0].training):,} training and {len(splits[0].test):,} test rows. "
        "± is the standard error over the splits, which share these photographs, so it does not "
        f"cover the choice of photographs.{skipped}"
    )
