"""The R and U of least efe (Mason 2019, Equation 1)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...arguments import Like
from ...arrays import Floats, Integers
from ...errors import InputError, require_memory
from ...jobs import Job, Progress, job, stage
from ...result import Result
from ..distances import cost_tables, costs_of, row_distances
from ..relation import FIT_SCALE, Relations, finest_scale
from ..score.counting import count_at_once, counting_work, is_small
from ..score.scoring import Score, score
from ..typical import TypicalData
from .descent import affordable_steps, iter_descent
from .likelihood import iter_pseudo_likelihood
from .polishing import iter_polish

# Budgets are of work, never of time, so that a fit repeats. Each of the last two is a few seconds.
SMALL_WORK, POLISH_WORK, DESCENT_WORK = 2**28, 2**33, 2**35
SEARCH_ROWS = 20_000


class Found(NamedTuple):
    """Relations, and the `method` that gave them, in words."""

    relations: Relations
    method: str


@dataclass(frozen=True, eq=False)
class Fit(Result):
    """Fitted relations, their `score` on the rows that they were fitted to, and the `method`.

    The `notes` say what was left out of the table, or cut into bins.

    Examples
    --------
    >>> from iconlab.model import fit
    >>> fitted = fit([[0, 0, 1], [1, 1, 0], [1, 1, 1], [0, 0, 0]])
    >>> fitted.relations.R.shape, fitted.score.exact
    ((3, 3), True)
    """

    relations: Relations
    score: Score
    method: str
    notes: Sequence[str] = ()

    @property
    def efe(self) -> float:
        return self.score.efe


def iter_search(
    data: TypicalData, metric: float = 1, symmetric: bool = True, seed: int = 1, on_efe: bool = True
) -> Job[Found]:
    """The pseudo-likelihood's relations and then, if `on_efe`, a search on efe itself."""
    nodes, states = len(data.nodes), len(data.states)
    scale = min(FIT_SCALE, finest_scale(nodes, metric))
    require_memory("fitting these relations", 48 * (nodes * states) ** 2)
    if data.gaps.all():
        raise InputError("every cell is a gap, so there is nothing to fit")
    rng = np.random.default_rng(seed)
    first = yield from stage(iter_pseudo_likelihood(data, metric, symmetric, rng), 0, 0.3)
    R, U = on_scale(first.R, first.U, scale)
    relations = Relations(R, U, scale, data.nodes, data.states, metric, data.coding)
    whole = ~data.gaps.any(axis=1)
    if not on_efe:
        yield Progress(1, 1, Found(relations, "pseudo-likelihood alone"))
    elif 2 * whole.sum() < len(data):
        # A few rows without gaps would only be overfitted, and the first fit has used every cell.
        yield Progress(1, 1, Found(relations, "pseudo-likelihood alone, as most rows have gaps"))
    else:
        rows = data.take(rng.permutation(np.flatnonzero(whole))[:SEARCH_ROWS])
        search = _iter_search_on_efe(relations, symmetric, rows, rng)
        yield Progress(1, 1, (yield from stage(search, 0.3, 1)))


def iter_relations(
    data: TypicalData, metric: float = 1, symmetric: bool = True, seed: int = 1, on_efe: bool = True
) -> Job[Relations]:
    """The relations alone, for callers that will score other rows than these."""
    found = yield from stage(iter_search(data, metric, symmetric, seed, on_efe), 0, 1)
    yield Progress(1, 1, found.relations)


@job
def fit(
    data: Like[TypicalData],
    *,
    metric: float = 1,
    symmetric: bool = True,
    seed: int = 1,
    threads: int | None = None,
) -> Job[Fit]:
    """Search for the reflexive R and U that give the data its least efe.

    Every pair of nodes and of states has its own entry: no geometry is assumed. The search is
    local, so a lower efe may exist. It starts from a pseudo-likelihood fit and goes on, within a
    fixed budget of work, on efe itself: exact where the states can be counted, and estimated
    beyond that. The result's `method` says which.

    That is ``argmin efe(R, U)``, in bits, for data of the shape (rows, nodes). R is (nodes, nodes),
    and U is (states, states). The data is read as by `as_table`, which takes options. Where that
    cuts measurements into bins, the relations keep the edges, and cut other data at the same ones.

    Parameters
    ----------
    metric : 1, 2, 3, … or `math.inf`
        The n of the distance dn, which `score` defines.
    symmetric : bool
        If false, R(a, b) may differ from R(b, a), and so for U.

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import fit
    >>> R = fit([[0, 0, 1], [1, 1, 0], [1, 1, 1], [0, 0, 0]]).relations.R
    >>> bool(R[0, 1] > R[0, 2])  # The first two nodes always agree.
    True
    """
    relations, method = yield from stage(iter_search(data, metric, symmetric, seed), 0, 0.8)
    scored = yield from stage(score.job(relations, data, seed=seed, threads=threads), 0.8, 1)
    yield Progress(1, 1, Fit(relations, scored, method, data.notes))


def on_scale(R: Floats, U: Floats, scale: int) -> tuple[Integers, Integers]:
    """As integers. Stretching 1 − R and 1 − U alike changes no fe, so U's least becomes 0."""
    stretch = 1 / max(1 - U.min(), 1e-3)
    whole_R, whole_U = (
        np.rint(np.clip(1 - (1 - table) * stretch, 0, 1) * scale).astype(np.int64)
        for table in (R, U)
    )
    return whole_R, whole_U


def _iter_search_on_efe(
    relations: Relations, symmetric: bool, data: TypicalData, rng: np.random.Generator
) -> Job[Found]:
    R, U, searches = relations.R, relations.U, []
    counting = counting_work(costs_of(relations))
    small = counting * (R.size + U.size) <= SMALL_WORK
    steps = affordable_steps(len(R), len(U), DESCENT_WORK)
    if not small and steps and math.isfinite(relations.metric):
        descent = _iter_descended(relations, symmetric, data, steps, rng)
        lower = yield from stage(descent, 0, 0.5)
        gained = "" if lower is not relations else ", which found nothing lower"
        relations = lower
        searches.append(f"{steps} steps down the slope of estimated efe{gained}")
    # An entry is tried up and down, and each try counts every state and measures every row.
    entries = None if small else POLISH_WORK // (2 * (counting + len(data) * R.size))
    if entries is None or 2 * entries >= R.size:
        polish = _iter_polished(relations, symmetric, data, entries)
        relations = yield from stage(polish, 0.5 * bool(searches), 1)
        searches.append("a search on exact efe")
    method = ", then ".join(["pseudo-likelihood", *searches])
    reason = "" if searches else " alone, as a search on efe would be too much work"
    yield Progress(1, 1, Found(relations, method + reason))


def _iter_descended(
    start: Relations, symmetric: bool, data: TypicalData, steps: int, rng: np.random.Generator
) -> Job[Relations]:
    """The slope is noisy, so the end of the descent must score lower than its start."""
    descent = iter_descent(start, symmetric, data, steps, rng)
    R, U = on_scale(*(yield from stage(descent, 0, 0.8)), start.scale)
    end, exact = replace(start, R=R, U=U), is_small(counting_work(costs_of(start)))
    before = yield from stage(score.job(start, data, exact=exact, threads=1), 0.8, 0.9)
    after = yield from stage(score.job(end, data, exact=exact, threads=1), 0.9, 1)
    yield Progress(1, 1, end if after.efe < before.efe else start)


def _iter_polished(
    start: Relations, symmetric: bool, data: TypicalData, most_entries: int | None
) -> Job[Relations]:
    R, U, (rows, _, uses) = start.R.copy(), start.U.copy(), data.distinct()

    def total_fe() -> float:
        costs = cost_tables(R, U, start.metric)
        return float((np.log2(count_at_once(costs, row_distances(*costs, rows))) * uses).sum())

    # With two states and one free entry in U, only R's ratio to it has meaning.
    tables = [R] if symmetric and len(U) == 2 else [R, U]
    for progress in islice(iter_polish(tables, total_fe, start.scale, symmetric), most_entries):
        yield Progress(progress.done, progress.total)
    yield Progress(1, 1, replace(start, R=R, U=U))
