"""efe-histograms: how the data scores under relations chosen at random (Mason 2019, 2.2)."""

from dataclasses import dataclass

import numpy as np

from ...arguments import Like, checked
from ...arrays import Floats, Integers
from ...errors import InputError, require_memory
from ...jobs import Job, Progress, job, stage
from ...result import Result
from ...threads import map_chunks
from ..completion.completing import complete
from ..distances import cost_tables, row_distances
from ..fit.fitting import iter_relations
from ..relation import FIT_SCALE, Relations, finest_scale
from ..typical import TypicalData, distinct_rows
from .counting import count_at_once, counting_work
from .estimation import rough_bits
from .scoring import score

MAX_SAMPLES = 1_000_000
COUNTED_WORK = 2**24
CHUNK_WORK = 2**24


@dataclass(frozen=True, eq=False)
class Histogram(Result):
    """The efe of one set of data, in bits, under each of many random pairs of relations.

    Attributes
    ----------
    values, shuffled : (samples,)
        Of the data, and of the data with each column shuffled, under the same relations.
    counted : bool
        Whether every system state was counted. If not, each efe is a quick estimate.
    rows_with_gaps : int
        As in `Score`, these make each efe a lower bound.

    Examples
    --------
    >>> from iconlab.model import histogram
    >>> histogram([[0, 0, 1], [1, 1, 0]], samples=20).values.shape
    (20,)
    """

    values: Floats
    shuffled: Floats
    counted: bool = True
    rows_with_gaps: int = 0

    @property
    def exact(self) -> bool:
        return self.counted and not self.rows_with_gaps

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    @property
    def sd(self) -> float:
        return float(self.values.std(ddof=1)) if len(self.values) > 1 else 0.0

    @property
    def min(self) -> float:
        return float(self.values.min())

    @checked
    def left_tail(self, fitted_efe: float | None = None) -> float:
        """The bits from the mean down to the least efe known. Random relations seldom come near
        the end of the tail, so give a fit's efe if there is one."""
        return _tail(self.values, fitted_efe)

    @checked
    def shuffled_tail(self, fitted_efe: float | None = None) -> float:
        """The tail that is left when no node relates to another, which uneven states give alone.

        Only what `left_tail` has over it shows structure. If that was given a fit's efe, give
        this the efe of a fit to the shuffled data, such as `shuffled_efe`.
        """
        return _tail(self.shuffled, fitted_efe)

    def __str__(self) -> str:
        kind = "exact" if self.counted else "estimated"
        kind += ", and a lower bound because of gaps" if self.rows_with_gaps else ""
        return (
            f"mean {self.mean:.2f} bits, sd {self.sd:.2f}, least {self.min:.2f} "
            f"({len(self.values):,} random relations; each efe is {kind})"
        )


def _tail(values: Floats, fitted_efe: float | None) -> float:
    return float(values.mean() - values.min(initial=np.inf if fitted_efe is None else fitted_efe))


def random_relation(size: int, scale: int, symmetric: bool, rng: np.random.Generator) -> Integers:
    """Reflexive, with every other entry uniform from 0 to `scale`."""
    table = rng.integers(0, scale + 1, (size, size))
    if symmetric:
        table = np.where(np.tri(size, dtype=bool), table, table.T)
    np.fill_diagonal(table, scale)
    return table


@job
def histogram(
    data: Like[TypicalData],
    samples: int | None = None,
    *,
    metric: float = 1,
    symmetric: bool = True,
    seed: int = 1,
    threads: int | None = None,
) -> Job[Histogram]:
    """The data's efe under `samples` random pairs of relations, and that of shuffled columns.

    By default there are 2,000, or 200 where each is slow to score.

    The efe is in bits, and `data` is (rows, nodes).

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import histogram
    >>> found = histogram([[0, 0, 1], [1, 1, 0]], samples=20)
    >>> 0 <= found.min <= found.mean <= 3
    True
    """
    if samples is not None and not 1 <= samples <= MAX_SAMPLES:
        raise InputError(f"samples must be from 1 to {MAX_SAMPLES:,}, not {samples:,}")
    nodes, states = len(data.nodes), len(data.states)
    scale = min(FIT_SCALE, finest_scale(nodes, metric))
    require_memory("comparing these relations", 32 * (nodes * states) ** 2)
    # Both tables are scored at once, as counting the system's states is most of the work.
    rows, which, _ = distinct_rows(np.concatenate([data.codes, data.shuffled(seed).codes]))
    uses = np.array([np.bincount(half, minlength=len(rows)) for half in which.reshape(2, -1)])
    gaps = int(data.gaps.any(axis=1).sum())
    work = counting_work(
        cost_tables(np.zeros((nodes, nodes), int), scale * np.eye(states, dtype=int), metric)
    )
    counted = work <= COUNTED_WORK
    distinct = int(np.count_nonzero(uses[0]))
    work = min(work, COUNTED_WORK) + 2**16 + distinct * nodes**2 * (16 if gaps else 1)
    total = samples or (2000 if work <= 2**22 else 200)

    def random_efe(sample: int) -> Floats:
        rng = np.random.default_rng([seed, sample])
        R, U = (random_relation(size, scale, symmetric, rng) for size in (nodes, states))
        costs, filled = cost_tables(R, U, metric), rows
        if gaps:
            gapped = TypicalData(rows, states=[str(state) for state in range(states)])
            relations = Relations(R, U, scale, metric=metric)
            filled = complete(relations, gapped, seed=seed, threads=1).data.codes
        own = row_distances(*costs, filled)
        bits = np.log2(count_at_once(costs, own)) if counted else rough_bits(costs, own, rng)
        return np.asarray((bits * uses).sum(axis=1) / len(data))

    size, values, done = max(1, CHUNK_WORK // work), np.empty((total, 2)), 0
    chunks = (range(first, min(first + size, total)) for first in range(0, total, size))
    for part in map_chunks(lambda chunk: [random_efe(each) for each in chunk], chunks, threads):
        values[done : done + len(part)] = part
        done += len(part)
        yield Progress(done, total, Histogram(values[:done, 0], values[:done, 1], counted, gaps))


@job
def shuffled_efe(
    training: TypicalData, test: TypicalData, *, metric: float = 1, symmetric: bool = True
) -> Job[float]:
    """The test rows' efe under a fit to the training rows, with the columns of both shuffled."""
    fitting = iter_relations(training.shuffled(), metric=metric, symmetric=symmetric)
    relations = yield from stage(fitting, 0, 0.8)
    scored = yield from stage(score.job(relations, test.shuffled(), threads=1), 0.8, 1)
    yield Progress(1, 1, scored.efe)
