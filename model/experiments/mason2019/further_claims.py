"""Mason's further claims: the neural network, the eight tuples, and Algorithm 1."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import numpy as np

from ...arrays import Array
from ...float_entropy import charts as drawings
from ...float_entropy.completion.contest import correct_among_ties, hide_at_random, with_hidden
from ...float_entropy.completion.rivals import NeuralNetwork, iter_neural_network
from ...float_entropy.conditions import EIGHT_TUPLES, MultiRelational
from ...float_entropy.fit.fitting import iter_relations
from ...float_entropy.geometry.agreement import neighbour_auc
from ...float_entropy.relation import FIT_SCALE, Relations, mason2019
from ...float_entropy.sampling import grid_positions
from ...float_entropy.score.cells import conditional_entropy, iter_least_entropy
from ...float_entropy.score.histogram import random_relation
from ...jobs import Job, Progress
from ...plots.charts import Bars, Chart
from ..findings import Conditions, Findings, Table, without_control
from ..measuring import Bench, error_text, mean_interval
from .splits import HIDDEN, SPLITS, Split, split_photographs, splits_text

_EPOCHS = 1000
_PARALLEL = [*combinations((0, 1, 2), 2), *combinations((3, 4, 5), 2)]


def neural_network(conditions: Conditions) -> Job[Findings]:
    bench = Bench(conditions, 1 + 2 * conditions.scaled(SPLITS))
    found, splits = yield from split_photographs(bench)
    right: dict[str, list[Array]] = defaultdict(list)
    for split in splits:
        seen, unseen = yield from bench.do(_iter_as_the_paper(split, conditions.scaled(_EPOCHS)))
        right["both"].append(np.concatenate([seen, unseen]))
        right["held out"].append(unseen)
        right["float entropy"].append(9 - HIDDEN + split.completed(mason2019())[1])
        job = iter_neural_network(split.training, split.gapped, np.random.default_rng(split.seed))
        right["well trained"].append(((yield from bench.do(job)) == split.test.codes).sum(axis=1))
    means = {key: [each.mean() for each in rows] for key, rows in right.items()}
    text = {key: error_text(values) for key, values in means.items()}
    claim = without_control(
        "A 36-40-36 neural network completes rows better than float entropy",
        "8.13 of 9 against 7.65, with its training rows scored too",
        f"scored so, {text['both']}; on held-out rows, {text['held out']}, or "
        f"{text['well trained']} if well trained, against {text['float entropy']}",
        any(
            mean_interval(np.subtract(means[key], means["float entropy"]))[1] > 0
            for key in ("held out", "well trained")
        ),
        "either network beats it on held-out rows, at 95% confidence",
    )
    names = {
        "both": "network, all rows",
        "held out": "network, held out",
        "float entropy": "float entropy",
    }
    bars = [
        Bars(name, np.arange(10) + 0.28 * (k - 1), _shares(right[key]), 0.28, colour=k)
        for k, (key, name) in enumerate(names.items())
    ]
    chart = Chart("Figure 5: nodes that are right", bars, "nodes, of 9", "share of rows")
    method = (
        "As in the paper, the network learns each training row with one set of four gaps, and must "
        "give all nine nodes. The well trained one sees new gaps at every pass, and keeps the "
        f"known nodes. {splits_text(found, splits)}"
    )
    yield Progress(1, 1, Findings("The neural network", method, [claim], [chart]))


def _iter_as_the_paper(split: Split, epochs: int) -> Job[tuple[Array, Array]]:
    """The nodes that are right in each training row, and in each test row."""
    whole, network = split.training.codes, NeuralNetwork(len(split.test.states), split.seed)
    gapped = with_hidden(split.training, hide_at_random(split.training, HIDDEN, split.seed)).codes
    for epoch in range(epochs):
        network.learn(gapped, whole)
        yield Progress(epoch, epochs)
    seen, unseen = (
        network.outputs(gapped) == whole,
        network.outputs(split.gapped.codes) == split.test.codes,
    )
    yield Progress(1, 1, (seen.sum(axis=1), unseen.sum(axis=1)))


def _shares(counts: list[Array]) -> Array:
    every = np.concatenate(counts)
    return np.bincount(every, minlength=10) / len(every)


def eight_tuples(conditions: Conditions) -> Job[Findings]:
    bench = Bench(conditions, 1 + 3 * conditions.scaled(SPLITS))
    found, splits = yield from split_photographs(bench)
    system = MultiRelational(found.data, [EIGHT_TUPLES])
    right: dict[str, list[float]] = defaultdict(list)
    parallel = []
    for split in splits:
        alone = yield from bench.do(iter_relations(split.training, seed=split.seed))
        tuples = yield from bench.do(
            iter_relations(EIGHT_TUPLES.of(split.training), seed=split.seed)
        )
        together = yield from bench.do(system.iter_fit(split.training, split.seed))
        right["R and U alone"].append(split.completed(alone)[1].mean())
        for name, relations in (("Fitted apart", (alone, tuples)), ("Fitted together", together)):
            best = system.completions(relations, split.gapped)
            right[name].append(correct_among_ties(best, split.test.codes, split.hidden).mean())
        R1 = together[1].node_weights
        crossing = [pair for pair in combinations(range(8), 2) if pair not in _PARALLEL]
        parallel.append(
            np.mean([R1[pair] for pair in _PARALLEL]) - np.mean([R1[p] for p in crossing])
        )
    gains = {name: np.subtract(right[name], right["R and U alone"]) for name in list(right)[1:]}
    claims = [
        without_control(
            "A second condition, on the eight tuples, improves completion",
            "predicted",
            "the change in cells right, of 4, is "
            f"{error_text(gains['Fitted apart'], '+.2f')} with the "
            f"relations fitted apart, and {error_text(gains['Fitted together'], '+.2f')} together",
            any(mean_interval(gain)[1] > 0 for gain in gains.values()),
            "either change is above 0, at 95% confidence",
        ),
        without_control(
            "R1 relates parallel tuples more than others",
            "predicted",
            f"their mean weight less the others' is {error_text(parallel, '+.2f')}",
            mean_interval(parallel)[1] > 0,
            "it is above 0, at 95% confidence",
        ),
    ]
    table = Table(
        "Hidden cells completed rightly, of 4",
        [("Relations", "Right"), *((k, error_text(v)) for k, v in right.items())],
    )
    chart = replace(drawings.node_map(together[1]), title="R1, between the tuples")
    method = (
        "The tuples are the grid's rows, columns and diagonals. Each is of one shade, of two "
        f"adjacent shades, or of more. {splits_text(found, splits)}"
    )
    yield Progress(1, 1, Findings("The eight tuples", method, claims, [chart, table]))


def algorithm_1(conditions: Conditions) -> Job[Findings]:
    bench, grid = Bench(conditions, 1 + 2 * conditions.scaled(SPLITS)), grid_positions(3)
    found, splits = yield from split_photographs(bench)
    measured: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for split in splits:
        rng, data = np.random.default_rng(split.seed), split.training
        R, U = (random_relation(size, FIT_SCALE, True, rng) for size in (9, 4))
        least = yield from bench.do(iter_least_entropy(Relations(R, U), data))
        fitted = yield from bench.do(iter_relations(data, seed=split.seed))
        for name, relations in (("Least conditional entropy", least), ("Least efe", fitted)):
            measured[name].append(
                (neighbour_auc(relations.R, grid), conditional_entropy(relations, data))
            )
    aucs = [auc for auc, _ in measured["Least conditional entropy"]]
    claim = without_control(
        "Minimising Algorithm 1's conditional entropy reveals relations like those of least efe",
        "predicted",
        f"a neighbour AUC of {error_text(aucs)}; {sum(a >= 0.8 for a in aucs)} of "
        f"{len(aucs)} searches reach 0.8",
        mean_interval(aucs)[0] >= 0.8,
        "the AUC is 0.8 or more, where chance is 0.5",
    )
    rows = [(name, *map(error_text, np.transpose(pairs))) for name, pairs in measured.items()]
    table = Table(
        "What each search finds", [("Search", "Neighbour AUC", "Conditional entropy (bits)"), *rows]
    )
    method = (
        "The search is local, from random relations, so better ones may exist. "
        f"{splits_text(found, splits)}"
    )
    yield Progress(1, 1, Findings("Algorithm 1", method, [claim], [table]))
