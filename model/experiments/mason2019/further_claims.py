"""Mason's further claims: the eight tuples, and Algorithm 1."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import numpy as np

from ...float_entropy import charts as drawings
from ...float_entropy.completion.contest import correct_among_ties
from ...float_entropy.conditions import EIGHT_TUPLES, MultiRelational
from ...float_entropy.fit.fitting import iter_relations
from ...float_entropy.relation import FIT_SCALE, Relations
from ...float_entropy.score.cells import conditional_entropy, iter_least_entropy
from ...float_entropy.score.histogram import random_relation
from ...jobs import Job, Progress
from ..findings import Claim, Conditions, Evidence, Findings, TextTable
from ..intervals import any_of, error_text, exceeds
from ..runner import Runner, Stage
from .splits import (
    GRID_RULE,
    LEAST_GAIN,
    SHUFFLED,
    Split,
    photographs,
    shows_grid,
    split_count,
    splits_of,
    splits_text,
)

_PARALLEL = [*combinations((0, 1, 2), 2), *combinations((3, 4, 5), 2)]
_CROSSING = [pair for pair in combinations(range(8), 2) if pair not in _PARALLEL]
_ALONE, _APART, _TOGETHER = "R and U alone", "Fitted apart", "Fitted together"
_POLISHED_ENTRIES = 2000  # At effort 1, more than the joint search takes to end by itself.


def eight_tuples(conditions: Conditions) -> Job[Findings]:
    runner = Runner(conditions, 1 + 6 * split_count(conditions))
    found = yield from photographs(runner)
    splits, system = splits_of(found.data, conditions), MultiRelational(found.data, [EIGHT_TUPLES])
    right, fits = yield from _with_tuples(runner, system, splits)
    shuffled = yield from _with_tuples(runner, system, [split.shuffled() for split in splits])
    claims = [
        Claim(
            "A second condition, on the eight tuples, improves completion",
            "predicted",
            f"either change is over {LEAST_GAIN}",
            _improves(right),
            SHUFFLED,
            _improves(shuffled[0]),
        ),
        Claim(
            "R1 relates parallel tuples more than others",
            "predicted",
            "it is above 0",
            _relates_parallels(fits),
            SHUFFLED,
            _relates_parallels(shuffled[1]),
        ),
    ]
    table = TextTable(
        "Hidden cells completed rightly, of 4",
        [("Relations", "Right"), *((k, error_text(v)) for k, v in right.items())],
    )
    chart = replace(drawings.node_map(fits[-1]), title="R1, between the tuples")
    method = (
        "The tuples are the grid's rows, columns and diagonals. Each is of one shade, of two "
        f"adjacent shades, or of more. {splits_text(found, splits)}"
    )
    yield Progress(1, 1, Findings("The eight tuples", method, claims, [chart, table]))


def _with_tuples(
    runner: Runner, system: MultiRelational, splits: list[Split]
) -> Stage[tuple[dict[str, list[float]], list[Relations]]]:
    """For each split: the cells that each kind of fit completes rightly, and the joint fit's R1."""
    right: dict[str, list[float]] = defaultdict(list)
    fits, entries = [], runner.conditions.scaled(_POLISHED_ENTRIES)
    for split in splits:
        data, seed = split.training, split.seed
        alone = yield from runner.do(iter_relations(data, seed=seed))
        tuples = yield from runner.do(iter_relations(EIGHT_TUPLES.of(data), seed=seed))
        together = yield from runner.do(system.iter_fit(data, seed, entries))
        right[_ALONE].append(split.completed(alone)[1].mean())
        for name, relations in ((_APART, (alone, tuples)), (_TOGETHER, together)):
            best = system.completions(relations, split.gapped)
            right[name].append(correct_among_ties(best, split.test.codes, split.hidden).mean())
        fits.append(together[1])
    return right, fits


def _improves(right: dict[str, list[float]]) -> Evidence:
    kinds = _APART, _TOGETHER
    apart, together = (error_text(np.subtract(right[k], right[_ALONE]), "+.2f") for k in kinds)
    return Evidence(
        f"the change in cells right, of 4, is {apart} with the relations fitted apart, and "
        f"{together} together",
        any_of(*(exceeds(right[kind], right[_ALONE], LEAST_GAIN) for kind in kinds)),
    )


def _relates_parallels(fits: list[Relations]) -> Evidence:
    parallel, others = (
        [np.mean([fit.node_weights[pair] for pair in pairs]) for fit in fits]
        for pairs in (_PARALLEL, _CROSSING)
    )
    lead = error_text(np.subtract(parallel, others), "+.2f")
    return Evidence(f"their mean weight less the others' is {lead}", exceeds(parallel, others, 0))


def algorithm_1(conditions: Conditions) -> Job[Findings]:
    runner = Runner(conditions, 1 + 3 * split_count(conditions))
    found = yield from photographs(runner)
    splits, least, shuffled, fitted = splits_of(found.data, conditions), [], [], []
    for split in splits:
        least.append((yield from _least_entropy(runner, split)))
        shuffled.append((yield from _least_entropy(runner, split.shuffled())))
        fitted.append((yield from runner.do(iter_relations(split.training, seed=split.seed))))
    claim = Claim(
        "Minimising Algorithm 1's conditional entropy reveals relations like those of least efe",
        "predicted",
        GRID_RULE,
        shows_grid(least),
        SHUFFLED,
        shows_grid(shuffled),
        "The search is local, from random relations, so better ones may exist.",
    )
    rows = [("Search", "Grid", "Conditional entropy (bits)")]
    for name, fits in (("Least conditional entropy", least), ("Least efe", fitted)):
        bits = [conditional_entropy(f, s.training) for f, s in zip(fits, splits, strict=True)]
        rows.append((name, shows_grid(fits).measured, error_text(bits)))
    table = TextTable("What each search finds", rows)
    yield Progress(1, 1, Findings("Algorithm 1", splits_text(found, splits), [claim], [table]))


def _least_entropy(runner: Runner, split: Split) -> Stage[Relations]:
    rng = np.random.default_rng(split.seed)
    R, U = (random_relation(size, FIT_SCALE, True, rng) for size in (9, 4))
    return (yield from runner.do(iter_least_entropy(Relations(R, U), split.training)))
