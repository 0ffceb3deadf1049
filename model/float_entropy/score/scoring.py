"""Float entropy and its mean, efe (Mason 2019, Definition 5)."""

from dataclasses import dataclass

import numpy as np

from ...arguments import Like
from ...arrays import Array, Floats, Integers
from ...errors import InputError
from ...jobs import Job, Progress, job, stage
from ...result import Result
from ...threads import map_chunks
from ..completion.completing import complete
from ..distances import Costs, costs_of, row_distances
from ..relation import Relations
from ..typical import RowLabels, TypicalData
from .counting import count_at_once, counting_work, is_small, iter_counts
from .estimation import iter_estimate

USUAL_WORK, MOST_WORK = 2**32, 2**44
TERMS_PER_CHUNK = 2**26


@dataclass(frozen=True, eq=False)
class Score(Result):
    """The float entropy of some rows, in bits.

    Attributes
    ----------
    fe : (rows,) floats
    error : float
        Half the width of the 95% interval of an estimated efe. It covers the estimate of the
        counts, not the sampling of the rows.
    counted : bool
        Whether every system state was counted.
    rows_with_gaps : int
        Each is scored at its minimum float entropy completion, which makes efe a lower bound.
    index : that of the DataFrame which was scored, for `to_pandas`

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import TypicalData, mason2019, score
    >>> found = score(mason2019(), TypicalData([[0, 2, 2, 0, 1, 2, 1, 0, 1]], states="0123"))
    >>> found.fe.shape, round(found.efe, 2), found.exact
    ((1,), 15.16, True)
    """

    fe: Floats
    error: float = 0.0
    counted: bool = True
    rows_with_gaps: int = 0
    index: RowLabels | None = None

    @property
    def efe(self) -> float:
        return float(self.fe.sum()) / len(self.fe)

    @property
    def exact(self) -> bool:
        """Neither an estimate nor a bound."""
        return self.counted and not self.rows_with_gaps

    def __str__(self) -> str:
        value = f"{self.efe:.2f}" if self.counted else f"{self.efe:.2f} ± {self.error:.2f}"
        notes = [] if self.counted else ["estimate, 95% interval"]
        if self.rows_with_gaps:
            notes.append(
                f"lower bound: gaps in {self.rows_with_gaps:,} of {len(self.fe):,} rows "
                "are given their best completion"
            )
        return f"{value} bits ({'; '.join(notes) or 'exact'})"


@job
def score(
    relations: Like[Relations],
    data: Like[TypicalData],
    *,
    exact: bool | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> Job[Score]:
    """The float entropy of each row, in bits.

    ``fe(row) = log2 #{state : d(R, R{U, state}) ≤ d(R, R{U, row})}``, where ``R{U, state}``
    relates two nodes as U relates their states. The distance is dn for the relations' metric n:
    ``d(R, S) = (Σ |R(a, b) − S(a, b)|^n)^(1/n)``, over every pair of nodes.
    `data` is (rows, nodes), and the result's `fe` is (rows,).

    Parameters
    ----------
    exact : bool, optional
        Count every system state, or estimate the counts by multilevel splitting. By default they
        are counted where that takes seconds: up to 4¹⁶ states under d1, and 4¹³ otherwise.

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import TypicalData, mason2019, score
    >>> print(score(mason2019(), TypicalData([[0, 2, 2, 0, 1, 2, 1, 0, 1]], states="0123")))
    15.16 bits (exact)
    """
    relations.require_match(data)
    costs, rows_with_gaps = costs_of(relations), 0
    work = counting_work(costs)
    if exact and work > MOST_WORK:
        size = f"{len(relations.U)}^{len(relations.R)}"
        raise InputError(f"counting {size} system states exactly would take hours or more")
    if data.has_gaps:
        rows_with_gaps = int(data.gaps.any(axis=1).sum())
        filling = complete.job(relations, data, seed=seed, threads=threads)
        data = (yield from stage(filling, 0, 0.2)).data
    if len(data) * relations.R.size <= TERMS_PER_CHUNK:
        own = row_distances(*costs, data.codes)
    else:
        own = yield from stage(_iter_row_distances(costs, data.codes, threads), 0.2, 0.3)

    if exact is False or (exact is None and work > USUAL_WORK):
        estimate = yield from stage(iter_estimate(costs, own, seed, threads), 0.3, 1)
        yield Progress(
            1, 1, Score(estimate.bits, estimate.error, False, rows_with_gaps, data.index)
        )
        return
    if is_small(work):
        counts = count_at_once(costs, own)
    else:
        counts = yield from stage(iter_counts(costs, own, threads), 0.3, 1)
    yield Progress(1, 1, Score(np.log2(counts), 0.0, True, rows_with_gaps, data.index))


def efe(
    relations: Like[Relations], data: Like[TypicalData], *, threads: int | None = None
) -> float:
    """The mean float entropy of the rows, in bits. `score` also says whether it is exact.

    ``efe = Σ fe(row) / rows``, for data of the shape (rows, nodes); `score` defines fe.

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import efe, mason2019
    >>> round(efe(mason2019(), [[0, 2, 2, 0, 1, 2, 1, 0, 1]]), 2)
    15.16
    """
    return score(relations, data, threads=threads).efe


def _iter_row_distances(costs: Costs, codes: Array, threads: int | None) -> Job[Integers]:
    size = TERMS_PER_CHUNK // codes.shape[1] ** 2
    batches = [codes[first : first + size] for first in range(0, len(codes), size)]
    parts = []
    for part in map_chunks(lambda batch: row_distances(*costs, batch), batches, threads):
        parts.append(part)
        yield Progress(len(parts), len(batches))
    yield Progress(1, 1, np.concatenate(parts))
