"""Mason's main experiment: relations from photographs, and completing gaps by them."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from math import comb

import numpy as np

from ...arrays import Array
from ...files.photos import Photographs
from ...float_entropy import charts as drawings
from ...float_entropy.completion.contest import (
    COMMONEST,
    FLOAT_ENTROPY,
    GUESSING,
    MEDIAN,
    NEIGHBOURS,
    iter_simple_rivals,
)
from ...float_entropy.geometry.agreement import keeps_order
from ...float_entropy.relation import Relations, mason2019
from ...float_entropy.sampling import grid_positions
from ...float_entropy.score.histogram import histogram
from ...float_entropy.score.scoring import efe
from ...float_entropy.typical import TypicalData
from ...jobs import Job, Progress
from ...plots.charts import Bars, Chart, Line
from ..findings import Claim, Conditions, Evidence, Figure, Findings, Strip, TextTable
from ..intervals import all_of, below, error_text, exceeds, mean_interval, mostly
from ..runner import Runner, Stage
from .splits import (
    CLEAR_GAIN,
    GRID_RULE,
    HIDDEN,
    LONG_TAIL,
    SHUFFLED,
    Split,
    fitted_tail,
    is_long,
    photographs,
    shows_grid,
    split_count,
    splits_of,
    splits_text,
)

_TABLE_3 = "Float entropy, Table 3"
_SHOWN = "The relations and histograms shown are the last split's."


@dataclass
class _Measured:
    """Each list has a value for each split. `rows` are the last split's."""

    fits: list[Relations] = field(default_factory=list)
    tails: list[float] = field(default_factory=list)
    efe: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    correct: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    right_by_row: list[Array] = field(default_factory=list)
    rows: dict[str, TypicalData] = field(default_factory=dict)


def relations_and_completion(conditions: Conditions) -> Job[Findings]:
    runner = Runner(conditions, 5 + 6 * split_count(conditions))
    found = yield from photographs(runner)
    splits = splits_of(found.data, conditions)
    # Rules compare rows with their shuffled columns, so the control needs a second shuffle.
    real = yield from _measure(runner, splits)
    shuffled = yield from _measure(runner, [split.shuffled() for split in splits])
    again = yield from _measure(runner, [split.shuffled().shuffled() for split in splits])
    strong_rivals = " and ".join(
        f"{error_text(real.correct[method])} ({method.lower()})" for method in (MEDIAN, NEIGHBOURS)
    )
    claims = [
        Claim(
            "Photographs have an efe-histogram with a long left tail",
            "long, by eye",
            f"it is over {LONG_TAIL} bit longer than that of shuffled columns",
            is_long(real.tails, shuffled.tails),
            SHUFFLED,
            is_long(shuffled.tails, again.tails),
        ),
        Claim(
            "The R of least efe shows the grid",
            "with symmetry assumed, from five nodes",
            f"from all nine nodes, with no symmetry assumed, {GRID_RULE}",
            shows_grid(real.fits),
            SHUFFLED,
            shows_grid(shuffled.fits),
        ),
        Claim(
            "The U of least efe orders the shades",
            "dark to light",
            "so in most splits, with a tail long enough to determine U",
            _orders_shades(real, shuffled),
            SHUFFLED,
            _orders_shades(shuffled, again),
        ),
        Claim(
            "Table 3 gives unseen photographs a low efe",
            "8.6 bits, of 18",
            "it is at most 1 bit above the paper's, and over 1 bit below that of shuffled columns",
            _is_low(real, shuffled),
            SHUFFLED,
            _is_low(shuffled, again),
        ),
        Claim(
            "Float entropy completes four hidden cells better than the commonest state or guessing",
            "2.65 right, against 1.4 and 1",
            f"under Table 3 it beats both by {CLEAR_GAIN} of a cell",
            _beats_simple_rules(real),
            SHUFFLED,
            _beats_simple_rules(shuffled),
            f"These rivals ignore the row's known cells. Two that use them get {strong_rivals}.",
        ),
        Claim(
            "Completion by float entropy lowers efe, and completion at random raises it",
            "6.5 bits, and far above 8.6",
            "efe falls, and guessing raises it by 1 bit more than it does for shuffled columns",
            _guessing_raises(real, shuffled),
            SHUFFLED,
            _guessing_raises(shuffled, again),
            "Completion lowers the efe of any rows, even noise, since it chooses the least.",
        ),
    ]
    figures = [_steps(found), *(yield from _figures(runner, real))]
    method = f"{splits_text(found, splits)} {_SHOWN}"
    yield Progress(1, 1, Findings("Relations and completion", method, claims, figures))


def _measure(runner: Runner, splits: list[Split]) -> Stage[_Measured]:
    found, table_3 = _Measured(), mason2019()
    for split in splits:
        fitted, tail = yield from fitted_tail(runner, split)
        rng = np.random.default_rng(split.seed)
        rivals = yield from runner.do(iter_simple_rivals(split.training, split.gapped, rng))
        completed, right = split.completed(table_3)
        found.fits.append(fitted)
        found.tails.append(tail)
        found.right_by_row.append(right)
        found.correct[_TABLE_3].append(float(right.mean()))
        found.correct[FLOAT_ENTROPY].append(float(split.completed(fitted)[1].mean()))
        for method, filled in rivals.items():
            found.correct[method].append(split.right(filled))
        found.rows = {
            "training": split.training,
            "test": split.test,
            "completed": completed,
            "guessed": split.test.with_codes(rivals[GUESSING]),
        }
        for key, data in found.rows.items():
            found.efe[key].append(efe(table_3, data))
        found.efe["fitted"].append(efe(fitted, split.test))
    return found


def _orders_shades(found: _Measured, shuffled: _Measured) -> Evidence:
    ordered = np.array([keeps_order(fit.U) for fit in found.fits])
    determined = int(np.sum(ordered & (np.subtract(found.tails, shuffled.tails) > LONG_TAIL)))
    text = f"in {ordered.sum()} of {len(ordered)} splits, {determined} of them with a long tail"
    return mostly(determined, len(ordered), text=text)


def _is_low(found: _Measured, shuffled: _Measured) -> Evidence:
    bits, shuffled_bits = found.efe["test"], shuffled.efe["test"]
    return Evidence(
        f"{error_text(bits)} bits, against {error_text(shuffled_bits)} with shuffled columns; "
        f"our fit gives {error_text(found.efe['fitted'])}",
        all_of(below(mean_interval(bits), 9.6), exceeds(shuffled_bits, bits, 1)),
    )


def _beats_simple_rules(found: _Measured) -> Evidence:
    right, rules = found.correct, (COMMONEST, GUESSING)
    return Evidence(
        f"{error_text(right[_TABLE_3])} under Table 3 and {error_text(right[FLOAT_ENTROPY])} "
        f"fitted, against {' and '.join(error_text(right[rule]) for rule in rules)}",
        all_of(*(exceeds(right[_TABLE_3], right[rule], CLEAR_GAIN) for rule in rules)),
    )


def _guessing_raises(found: _Measured, shuffled: _Measured) -> Evidence:
    bits = found.efe
    rise, shuffled_rise = (np.subtract(m.efe["guessed"], m.efe["test"]) for m in (found, shuffled))
    return Evidence(
        f"{error_text(bits['completed'])} and {error_text(bits['guessed'])} bits, "
        f"from {error_text(bits['test'])}",
        all_of(exceeds(bits["test"], bits["completed"], 0), exceeds(rise, shuffled_rise, 1)),
    )


def _figures(runner: Runner, found: _Measured) -> Stage[list[Figure]]:
    conditions, fitted = runner.conditions, found.fits[-1]
    graphs = drawings.node_graph(fitted, grid_positions(3)), drawings.state_graph(fitted)
    figures: list[Figure] = [replace(c, title=f"Figure 2, fitted {c.title}") for c in graphs]
    figures.append(_matrix("Table 3: the fitted R", fitted.node_weights))
    figures.append(_matrix("Table 3: the fitted U", fitted.state_weights))
    titles = {
        "training": "Figure 3: the training rows",
        "test": "Figure 6: the test rows",
        "completed": "Figure 7: completed by float entropy",
        "guessed": "Figure 8: completed at random",
    }
    samples = conditions.scaled(2000, 20)
    for key, data in found.rows.items():
        job = histogram.job(data, samples, seed=conditions.seed, threads=conditions.threads)
        marked = {"Table 3": found.efe[key][-1], "fitted": efe(fitted, data)}
        figures.append(drawings.histogram_chart((yield from runner.do(job)), marked, titles[key]))
    figures.insert(5, _correct_chart(np.concatenate(found.right_by_row)))
    scores = [(method, error_text(values)) for method, values in found.correct.items()]
    table = TextTable("Hidden cells completed rightly, of 4", [("Method", "Right"), *scores])
    return [*figures, table]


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


def _matrix(title: str, weights: Array) -> TextTable:
    header = ["", *map(str, range(1, len(weights) + 1))]
    return TextTable(
        title, [header, *([str(k), *(f"{w:.2f}" for w in row)] for k, row in enumerate(weights, 1))]
    )


def _correct_chart(right: Array) -> Chart:
    counts = range(HIDDEN + 1)
    shares = np.bincount(right, minlength=HIDDEN + 1) / len(right)
    chance = [comb(HIDDEN, k) * 3 ** (HIDDEN - k) / 4**HIDDEN for k in counts]
    marks = Bars("Table 3", counts, shares), Line("guessing", counts, chance, colour=5, points=True)
    return Chart("Figure 4: hidden cells completed rightly", marks, "cells, of 4", "share of rows")
