import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from iconlab.model.plots.charts import HeatMap
from iconlab.model.sweep.means import means_of
from iconlab.model.sweep.plan import Plan
from iconlab.model.sweep.plots import mean_text, sweep_plot
from iconlab.model.sweep.recipe import Recipe
from iconlab.model.sweep.results import Summary


def summary_of(columns, measure, **vary):
    """`columns` is (columns, points, repeats)."""
    values = np.moveaxis(np.array(columns, float), 0, -1)
    plan = Plan.of(Recipe(size=9, runs=50, repeats=values.shape[1], measure=measure, vary=vary))
    means = {each.key: means_of(plan, each, values) for each in plan.quantities}
    return Summary(plan, np.isfinite(values[..., 0]).sum(axis=1), means)


def test_the_interval_is_students_over_the_repeats_that_have_a_value():
    samples = [[11, 12, 14, 15], [20, np.nan, 21, 23], [5] + [np.nan] * 3, [np.nan] * 4]
    means = summary_of([samples], "fragments").means["fragments"]
    for point, known in enumerate(([11, 12, 14, 15], [20, 21, 23])):
        wanted = stats.ttest_1samp(known, 0).confidence_interval()
        assert_allclose((means.low[point], means.high[point]), wanted)
    assert_array_equal(means.count, [4, 3, 1, 0])
    assert_array_equal(means.mean[2:], [5, np.nan])
    assert np.isnan([means.low[2:], means.high[2:]]).all()


def test_a_perfect_share_still_has_an_interval_and_none_passes_0_or_1():
    means = summary_of([[[1, 1, 1], [0, 1, 0]]], "recall").means["recall"]
    wilson = stats.binomtest(150, 150).proportion_ci(method="wilson")
    assert (means.low[0], means.high[0]) == pytest.approx(wilson)
    assert (means.low[1], means.high[1]) == (0, 1)


def test_a_mean_with_any_lower_bound_in_it_is_labelled_as_one():
    summary = summary_of([[[1, 2], [9, 3], [1, 1]], [[0, 0], [1, 0], [0, 0]]], "ei", nf=[8, 2, 4])
    assert np.isnan(summary.means["ei"].high[1])
    assert "at least 6 bits (a lower bound" in mean_text(summary, summary.plan.quantities[0], 1)
    plot = sweep_plot(summary)
    assert [row[:3] for row in plot.chart.rows()][1:] == [
        ("Mean ei", 4, 1),
        ("Mean ei", 8, 1.5),
        ("Mean ei: lower bound", 2, 6),
    ]
    assert plot.points.tolist() == [1, 2, 0]
    assert plot.positions.tolist() == [[2, 6], [4, 1], [8, 1.5]]


def test_a_plot_of_only_lower_bounds_says_so_on_its_axis():
    summary = summary_of([[[9, 9]], [[1, 1]]], "ei", nf=[2])
    assert "lower bound" in sweep_plot(summary).chart.y_label


def test_two_settings_make_a_heat_map_whose_cells_know_their_points():
    samples = [[10 * nf + radius] for nf in (2, 3, 4) for radius in (0, 1)]
    summary = summary_of([samples], "fragments", nf=[2, 3, 4], radius=[0, 1])
    plot = sweep_plot(summary)
    (heat_map,) = plot.chart.marks
    assert isinstance(heat_map, HeatMap)
    for (x, y), point in zip(plot.positions.astype(int), plot.points, strict=True):
        nf, radius = summary.plan.recipe.varied(point).values()
        assert (heat_map.column_labels[x], heat_map.row_labels[y]) == (str(nf), str(radius))
        assert heat_map.values[y, x] == 10 * nf + radius
    lines = sweep_plot(summary, heat_map=False).chart.marks
    assert [(line.label, list(line.y)) for line in lines] == [
        ("radius = 0", [20, 30, 40]),
        ("radius = 1", [21, 31, 41]),
    ]


def test_an_unfinished_chart_says_so():
    summary = summary_of([[[1, np.nan]]], "fragments", nf=[2])
    assert "unfinished: 1 of 2" in sweep_plot(summary).chart.title


def test_a_mean_that_few_wirings_had_is_set_apart():
    samples = [[7, np.nan, np.nan, np.nan], *[[1, 2, 3, 4]] * 3]
    summary = summary_of([samples], "fragments", nf=[2, 3, 4, 5])
    usual, rare = sweep_plot(summary).chart.marks
    assert (list(usual.x), list(rare.x), rare.joined) == ([3, 4, 5], [2], False)
    assert "under half" in rare.label
