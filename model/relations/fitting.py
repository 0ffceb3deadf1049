"""The R and U of least efe (Mason 2019, Equation 1)."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Floats, Integers
from ..errors import InputError, require_memory
from ..jobs import Job, Progress, finish, stage
from .counting import count_at_once, counting_work
from .distances import cost_tables, row_distances
from .likelihood import iter_likeliest
from .polishing import iter_polish
from .relation import FIT_SCALE, Relations, finest_scale
from .scoring import Score, iter_score
from .typical import TypicalData

POLISH_WORK = 2**28
SEARCH_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Fit:
    """Fitted relations, and their `score` on the rows that they were fitted to."""

    relations: Relations
    score: Score

    @property
    def efe(self) -> float:
        return self.score.efe


def iter_relations(
    data: TypicalData, *, metric: float = 1, symmetric: bool = True, seed: int = 1
) -> Job[Relations]:
    """The search alone, for callers that will score other rows than these."""
    nodes, states = len(data.nodes), len(data.states)
    scale = min(FIT_SCALE, finest_scale(nodes, metric))
    require_memory("fitting these relations", 48 * (nodes * states) ** 2)
    if data.gaps.all():
        raise InputError("every cell is a gap, so there is nothing to fit")
    rng = np.random.default_rng(seed)
    first = yield from stage(iter_likeliest(data, metric, symmetric, rng), 0, 0.3)
    R, U = on_scale(*first, scale)
    whole = ~data.gaps.any(axis=1)
    # A few rows without gaps would only be overfitted, and the first fit has used every cell.
    if 2 * whole.sum() >= len(data):
        rows = data.take(rng.permutation(np.flatnonzero(whole))[:SEARCH_ROWS])
        if counting_work(cost_tables(R, U, metric)) * (R.size + U.size) <= POLISH_WORK:
            yield from stage(_iter_exact_search(R, U, scale, metric, symmetric, rows), 0.3, 1)
    yield Progress(1, 1, Relations(R, U, scale, data.nodes, data.states, metric))


def iter_fit(
    data: TypicalData,
    *,
    metric: float = 1,
    symmetric: bool = True,
    seed: int = 1,
    threads: int | None = None,
) -> Job[Fit]:
    """`fit`, as a job."""
    search = iter_relations(data, metric=metric, symmetric=symmetric, seed=seed)
    relations = yield from stage(search, 0, 0.8)
    score = yield from stage(iter_score(relations, data, seed=seed, threads=threads), 0.8, 1)
    yield Progress(1, 1, Fit(relations, score))


def fit(
    data: TypicalData,
    *,
    metric: float = 1,
    symmetric: bool = True,
    seed: int = 1,
    threads: int | None = None,
) -> Fit:
    """Search for the reflexive R and U that give the data its least efe.

    Every pair of nodes and of states has its own entry: no geometry is assumed. The search is
    local, so a lower efe may exist.

    Parameters
    ----------
    metric : 1, 2, 3, … or `math.inf`
    symmetric : bool
        If false, R(a, b) may differ from R(b, a), and so for U.
    """
    return finish(iter_fit(data, metric=metric, symmetric=symmetric, seed=seed, threads=threads))


def on_scale(R: Floats, U: Floats, scale: int) -> tuple[Integers, Integers]:
    """As integers. Stretching 1 − R and 1 − U alike changes no fe, so U's least becomes 0."""
    stretch = 1 / max(1 - U.min(), 1e-3)
    whole_R, whole_U = (
        np.rint(np.clip(1 - (1 - table) * stretch, 0, 1) * scale).astype(np.int64)
        for table in (R, U)
    )
    return whole_R, whole_U


def _iter_exact_search(
    R: Array, U: Array, scale: int, metric: float, symmetric: bool, data: TypicalData
) -> Job[float]:
    rows, _, uses = data.distinct()

    def total_fe() -> float:
        costs = cost_tables(R, U, metric)
        return float((np.log2(count_at_once(costs, row_distances(*costs, rows))) * uses).sum())

    # With two states and one free entry in U, only R's ratio to it has meaning.
    tables = [R] if symmetric and len(U) == 2 else [R, U]
    return iter_polish(tables, total_fe, scale, symmetric)
