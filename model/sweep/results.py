"""A sweep's folder: reading it, and writing its two tables."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from ..arrays import Integers, read_only
from ..errors import InputError
from ..files.disk import PathLike, reading
from ..files.json_files import json_object
from ..files.spreadsheets import write_csv
from ..plots.charts import Row
from ..result import Result
from .journal import Journal
from .means import Means, means_of
from .plan import Plan
from .point import LABELS

PLAN_FILE, JOURNAL_FILE = "sweep.json", "trials.bin"
RESULTS_FILE, SUMMARY_FILE = "results.csv", "summary.csv"


@dataclass(frozen=True, eq=False)
class Summary(Result):
    """The means so far, by the key of their quantity. `done_at` counts each point's trials.

    Examples
    --------
    >>> from iconlab.model import Recipe, run_sweep
    >>> run_sweep(Recipe(preset="mini-4x4", repeats=2, runs=8), "sweep").summary().done
    2
    """

    plan: Plan
    done_at: Integers
    means: dict[str, Means]

    @property
    def done(self) -> int:
        return int(self.done_at.sum())

    def rows(self) -> Iterator[Row]:
        """A header, then a row for each point and quantity, as in summary.csv."""
        recipe = self.plan.recipe
        yield *recipe.vary, "quantity", "mean", "low", "high", "lower_bound", "repeats"
        for at in np.flatnonzero(self.done_at).tolist():
            place = recipe.varied(at).values()
            for key, means in self.means.items():
                cells = map(number_text, (means.mean[at], means.low[at], means.high[at]))
                yield *place, key, *cells, int(means.lower_bound[at]), int(means.count[at])


@dataclass(frozen=True, eq=False)
class Results(Result):
    """A folder of results, finished or not. It can be read while a sweep writes to it.

    `versions` are those of iconlab that have measured in it, in order.

    Examples
    --------
    >>> from iconlab.model import Recipe, run_sweep
    >>> run_sweep(Recipe(preset="mini-4x4", repeats=2, runs=8), "sweep")
    <Results: 2 of 2 trials>
    """

    folder: Path
    plan: Plan
    versions: tuple[str, ...]

    @property
    def version(self) -> str:
        return "+".join(self.versions)

    @property
    def total(self) -> int:
        return self.plan.recipe.trials

    @property
    def done(self) -> int:
        with self._journal() as journal:
            return journal.count_done()

    def rows(self) -> Iterator[Row]:
        """A header, then each finished trial: point by point, and repeat by repeat."""
        plan, varied = self.plan, list(self.plan.recipe.vary)
        others = [key for key in LABELS if key not in varied]
        yield *varied, "repeat", "seed", *plan.columns, *others, "runs", "version"
        first_seed = plan.seed(0)
        with self._journal() as journal:
            for first, done, values in journal.by_point():
                for offset in np.flatnonzero(done.any(axis=1)).tolist():
                    trial = plan.trial(first + offset)
                    settings = trial.point.resolved(trial.description)
                    before = [settings[key] for key in varied]
                    after = [*(settings[key] for key in others), plan.recipe.runs, self.version]
                    for repeat in np.flatnonzero(done[offset]).tolist():
                        cells = map(number_text, values[offset, repeat].tolist())
                        yield *before, repeat + 1, first_seed + repeat, *cells, *after

    def summary(self) -> Summary:
        plan, counts = self.plan, []
        blocks: dict[str, list[Means]] = {each.key: [] for each in plan.quantities}
        with self._journal() as journal:
            for _, done, values in journal.by_point():
                counts.append(done.sum(axis=1))
                for each in plan.quantities:
                    blocks[each.key].append(means_of(plan, each, values))
        means = {key: _joined(parts) for key, parts in blocks.items()}
        return Summary(plan, read_only(np.concatenate(counts)), means)

    def write_tables(self) -> None:
        write_csv(self.folder / RESULTS_FILE, self.rows())
        write_csv(self.folder / SUMMARY_FILE, self.summary().rows())

    @contextmanager
    def _journal(self) -> Iterator[Journal]:
        recipe = self.plan.recipe
        with reading(self.folder / JOURNAL_FILE) as file:
            yield Journal(file, recipe.points, recipe.repeats, len(self.plan.columns))


def read_results(folder: PathLike) -> Results:
    """The folder of a sweep, finished or not.

    Examples
    --------
    >>> from iconlab.model import Recipe, read_results, run_sweep
    >>> _ = run_sweep(Recipe(preset="mini-4x4", repeats=2, runs=8), "sweep")
    >>> len(read_results("sweep").to_pandas())
    2
    """
    folder = Path(folder)
    if not (folder / PLAN_FILE).exists():
        raise InputError(f"{folder}: holds no sweep: there is no {PLAN_FILE}")
    with reading(folder / PLAN_FILE) as file:
        record = json_object(file)
        plan = Plan.from_record(record)
        return Results(folder, plan, tuple(str(record.get("version")).split("+")))


def number_text(value: float) -> str:
    """Six digits: more than a sample supports, and fewer than processors disagree on."""
    return "" if math.isnan(value) else f"{value + 0.0:.6g}"


def _joined(blocks: list[Means]) -> Means:
    parts = ([getattr(block, each.name) for block in blocks] for each in fields(Means))
    return Means(*(read_only(np.concatenate(part)) for part in parts))
