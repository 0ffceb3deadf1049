"""Mason's main experiment: relations from photographs, and completing gaps by them."""

from collections import defaultdict
from dataclasses import replace
from math import comb

import numpy as np

from ...arrays import Array
from ...files.photos import Photographs
from ...float_entropy import charts as drawings
from ...float_entropy.completion import rivals
from ...float_entropy.completion.contest import COMMONEST, FLOAT_ENTROPY, GUESSING, contest
from ...float_entropy.fit.fitting import iter_relations
from ...float_entropy.geometry.agreement import keeps_order, neighbour_auc
from ...float_entropy.relation import Relations, mason2019
from ...float_entropy.sampling import grid_positions
from ...float_entropy.score.histogram import histogram
from ...float_entropy.score.scoring import efe
from ...jobs import Job, Progress
from ...plots.charts import Bars, Chart, Line
from ..findings import Conditions, Figure, Findings, Strip, Table, without_control
from ..measuring import Bench, error_text, mean_interval
from .splits import HIDDEN, SPLITS, split_photographs, splits_text

_TABLE_3 = "Float entropy, Table 3"


def relations_and_completion(conditions: Conditions) -> Job[Findings]:
    bench, table_3, grid = (
        Bench(conditions, 5 + 2 * conditions.scaled(SPLITS)),
        mason2019(),
        grid_positions(3),
    )
    found, splits = yield from split_photographs(bench)
    fits: list[Relations] = []
    rights: list[Array] = []
    measured: dict[str, list[float]] = defaultdict(list)
    correct: dict[str, list[float]] = defaultdict(list)
    for split in splits:
        fitted = yield from bench.do(iter_relations(split.training, seed=split.seed))
        given = split.training, split.test, split.hidden, split.seed
        ours = yield from bench.do(contest.job(fitted, *given))
        completed, right = split.completed(table_3)
        fits.append(fitted)
        rights.append(right)
        correct[_TABLE_3].append(float(right.mean()))
        for method in ours.correct:
            correct[method].append(ours.mean(method))
        guessed = rivals.guesses(split.gapped, np.random.default_rng(split.seed))
        rows = {
            "test": split.test,
            "completed": completed,
            "guessed": split.test.with_codes(guessed),
        }
        for key, data in rows.items():
            measured[key].append(efe(table_3, data))
        measured["fitted"].append(efe(fitted, split.test))
        measured["auc"].append(neighbour_auc(fitted.R, grid))

    graphs = drawings.node_graph(fitted, grid), drawings.state_graph(fitted)
    figures: list[Figure] = [_steps(found)]
    figures += [replace(chart, title=f"Figure 2, fitted {chart.title}") for chart in graphs]
    figures += [
        _matrix(f"Table 3: the fitted {name}", getattr(fitted, key))
        for name, key in (("R", "node_weights"), ("U", "state_weights"))
    ]
    titles = {
        "Figure 3: the training rows": split.training,
        "Figure 6: the test rows": rows["test"],
        "Figure 7: completed by float entropy": rows["completed"],
        "Figure 8: completed at random": rows["guessed"],
    }
    histograms = []
    for title, data in titles.items():
        job = histogram.job(
            data, conditions.scaled(2000, 20), seed=conditions.seed, threads=conditions.threads
        )
        histograms.append((yield from bench.do(job)))
        marked = {"Table 3": efe(table_3, data), "fitted": efe(fitted, data)}
        figures.append(drawings.histogram_chart(histograms[-1], marked, title))
    figures.insert(6, _correct_chart(np.concatenate(rights)))
    scores = [(method, error_text(values)) for method, values in correct.items()]
    figures.append(Table("Hidden cells completed rightly, of 4", [("Method", "Right"), *scores]))

    tail, ordered = (
        histograms[0].left_tail(efe(fitted, split.training)),
        sum(keeps_order(f.U) for f in fits),
    )
    claims = [
        without_control(
            "Photographs have an efe-histogram with a long left tail",
            "long, by eye",
            f"{tail:.1f} bits, where the histogram's standard deviation is {histograms[0].sd:.2f}",
            tail > 5 * histograms[0].sd,
            "the tail is over five standard deviations",
        ),
        without_control(
            "The R of least efe shows the grid",
            "with symmetry assumed, from five nodes",
            "from all nine nodes with none assumed, a neighbour AUC of "
            f"{error_text(measured['auc'])}",
            mean_interval(measured["auc"])[0] >= 0.8,
            "the AUC is 0.8 or more, where chance is 0.5",
        ),
        without_control(
            "The U of least efe orders the shades",
            "dark to light",
            f"in {ordered} of {len(fits)} splits",
            ordered > len(fits) / 2,
            "so in most splits",
        ),
        without_control(
            "Table 3 gives unseen photographs a low efe",
            "8.6 bits, of 18",
            f"{error_text(measured['test'])} bits; our fit gives {error_text(measured['fitted'])}",
            mean_interval(measured["test"])[0] <= 9.6,
            "it is at most 1 bit above the paper's",
        ),
        without_control(
            "Float entropy completes four hidden cells better than simple rules",
            "2.65 right, against 1.4 for the commonest state and 1 for guessing",
            f"{error_text(correct[_TABLE_3])} under Table 3 and "
            f"{error_text(correct[FLOAT_ENTROPY])} "
            f"fitted, against {error_text(correct[COMMONEST])} and {error_text(correct[GUESSING])}",
            mean_interval(np.subtract(correct[_TABLE_3], correct[COMMONEST]))[1] > 0,
            "it beats the commonest state, at 95% confidence",
        ),
        without_control(
            "Completion by float entropy lowers efe, and completion at random raises it",
            "6.5 bits, and far above 8.6",
            f"{error_text(measured['completed'])} and {error_text(measured['guessed'])} bits",
            bool(
                np.mean(measured["completed"])
                < np.mean(measured["test"])
                < np.mean(measured["guessed"])
            ),
            "the true rows' efe lies between them",
        ),
    ]
    method = (
        splits_text(found, splits) + " The relations and histograms shown are the last split's."
    )
    yield Progress(1, 1, Findings("Relations and completion", method, claims, figures))


def _steps(found: Photographs) -> Strip:
    sample = found.steps(0)
    patch = (sample.codes[0].reshape(3, 3) * 85).astype(np.uint8)
    pictures = {
        "grey": sample.grey,
        "stretched": sample.enhanced,
        "four shades": sample.posterised,
        "one row": patch,
    }
    return Strip("Figure 1: from a photograph to a row", list(pictures.items()), grey=True)


def _matrix(title: str, weights: Array) -> Table:
    header = ["", *map(str, range(1, len(weights) + 1))]
    return Table(
        title, [header, *([str(k), *(f"{w:.2f}" for w in row)] for k, row in enumerate(weights, 1))]
    )


def _correct_chart(right: Array) -> Chart:
    counts = range(HIDDEN + 1)
    shares = np.bincount(right, minlength=HIDDEN + 1) / len(right)
    chance = [comb(HIDDEN, k) * 3 ** (HIDDEN - k) / 4**HIDDEN for k in counts]
    marks = Bars("Table 3", counts, shares), Line("guessing", counts, chance, colour=5, points=True)
    return Chart("Figure 4: hidden cells completed rightly", marks, "cells, of 4", "share of rows")
