"""Photographs split many ways into training and test rows, as Mason's experiments need them."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array, Integers
from ...files.photos import Photographs, read_photographs
from ...float_entropy.completion.completing import complete
from ...float_entropy.completion.contest import correct_cells, hide_at_random, with_hidden
from ...float_entropy.fit.fitting import iter_relations
from ...float_entropy.geometry.agreement import neighbour_auc
from ...float_entropy.relation import Relations
from ...float_entropy.sampling import Sampling, grid_positions
from ...float_entropy.score.histogram import histogram
from ...float_entropy.score.scoring import efe
from ...float_entropy.typical import TypicalData
from ..findings import Conditions, Evidence
from ..intervals import Values, above, error_text, exceeds, mean_interval
from ..runner import Runner, Stage

HIDDEN = 4
SHUFFLED = "With each column shuffled"
LONG_TAIL = 1  # Bits over the tail of shuffled columns.
# In cells of a row: the least gain in completion that counts, and one that needs structure.
LEAST_GAIN, CLEAR_GAIN = 0.1, 0.5
_GRID_AUC = 0.8
GRID_RULE = f"the AUC is over {_GRID_AUC}, where chance is 0.5"
_TAIL_SAMPLES = 100  # Enough for a histogram's mean.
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

    def shuffled(self) -> "Split":
        """The control: each column in its own order, so that no node relates to another."""
        seed = self.seed + 2**32  # So that shuffling again gives another order.
        training, test = self.training.shuffled(seed), self.test.shuffled(seed)
        return Split(training, test, self.hidden, seed)

    def right(self, filled: Array) -> float:
        """The hidden cells of a test row that are filled rightly, on average."""
        return float(((filled == self.test.codes) & self.hidden).sum(axis=1).mean())

    def completed(self, relations: Relations) -> tuple[TypicalData, Integers]:
        """The test rows as float entropy fills them, and the cells that it gets right in each."""
        completion = complete(relations, self.gapped, threads=1)
        return completion.data, correct_cells(relations, completion, self.test, self.hidden)


def photographs(runner: Runner) -> Stage[Photographs]:
    conditions = runner.conditions
    sampling = Sampling(samples=_SAMPLES, seed=conditions.seed)
    job = read_photographs.job(conditions.photos, sampling, conditions.threads)
    found = yield from runner.do(job)
    if found.skipped and not conditions.names_files:
        return replace(found, skipped=(f"{len(found.skipped):,} of the folder's files",))
    return found


def split_count(conditions: Conditions) -> int:
    """Fewer than four could not decide even a unanimous verdict."""
    return conditions.scaled(8, 4)


def splits_of(data: TypicalData, conditions: Conditions) -> list[Split]:
    """Each split takes its own samples from the photographs, and never divides a photograph."""
    each, splits = min(_SAMPLES, max(1, round(_ROWS * _SAMPLES / len(data)))), []
    for index in range(split_count(conditions)):
        seed = conditions.seed + index
        rows = data.take((np.arange(len(data)) - index * each) % _SAMPLES < each)
        training, test = rows.split(seed=seed)
        splits.append(Split(training, test, hide_at_random(test, HIDDEN, seed), seed))
    return splits


def fitted_tail(runner: Runner, split: Split) -> Stage[tuple[Relations, float]]:
    """A fit to the training rows, and the left tail that it gives them, in bits."""
    data = split.training
    relations = yield from runner.do(iter_relations(data, seed=split.seed))
    found = histogram(data, _TAIL_SAMPLES, seed=runner.conditions.seed, threads=1)
    return relations, found.left_tail(efe(relations, data))


def is_long(tails: Values, shuffled_tails: Values) -> Evidence:
    return Evidence(
        f"{error_text(tails)} bits, against {error_text(shuffled_tails)} with shuffled columns",
        exceeds(tails, shuffled_tails, LONG_TAIL),
    )


def shows_grid(fits: list[Relations]) -> Evidence:
    aucs = [neighbour_auc(fit.R, grid_positions(3)) for fit in fits]
    return Evidence(f"a neighbour AUC of {error_text(aucs)}", above(mean_interval(aucs), _GRID_AUC))


def splits_text(found: Photographs, splits: list[Split]) -> str:
    skipped = f" Skipped: {'; '.join(found.skipped[:20])}." if found.skipped else ""
    return (
        f"{len(found.paths):,} photographs, in {len(splits)} splits of about "
        f"{len(splits[0].training):,} training and {len(splits[0].test):,} test rows. "
        "± is the standard error over the splits, which share these photographs, so it does not "
        f"cover the choice of photographs.{skipped}"
    )
