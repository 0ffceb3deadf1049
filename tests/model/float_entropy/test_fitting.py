import numpy as np
import pytest

from iconlab.model import (
    EIGHT_TUPLES,
    Condition,
    InputError,
    MultiRelational,
    Network,
    Relations,
    Sampling,
    TypicalData,
    conditional_entropy,
    contest,
    efe,
    fit,
    hide_at_random,
    histogram,
    mason2019,
    preset,
    probe,
    read_photographs,
    score,
)
from iconlab.model.float_entropy import charts as drawings
from iconlab.model.float_entropy.completion.contest import (
    COMMONEST,
    FLOAT_ENTROPY,
    GUESSING,
    MEDIAN,
    NEIGHBOURS,
    NETWORK,
    correct_among_ties,
)
from iconlab.model.float_entropy.completion.rivals import commonest_state, row_median
from iconlab.model.float_entropy.geometry.agreement import keeps_order, neighbour_auc
from iconlab.model.float_entropy.geometry.layout import layout
from iconlab.model.float_entropy.jigsaw import PATCHES, iter_jigsaw
from iconlab.model.float_entropy.sampling import grid_positions
from iconlab.model.float_entropy.score.histogram import shuffled_efe
from iconlab.model.jobs import finish
from tests.oracles import float_entropy as oracle

from .systems import random_data, random_relations, with_gaps


@pytest.fixture(scope="module")
def scenes():
    return read_photographs(sampling=Sampling(samples=16)).data.split()


def test_a_fit_finds_the_grid_and_the_shades_and_beats_table_3(scenes):
    training, test = scenes
    relations = fit(training).relations
    assert efe(relations, test) < efe(mason2019(), test)
    assert neighbour_auc(relations.R, grid_positions(3)) > 0.85
    assert keeps_order(relations.U)
    assert not keeps_order(relations.U[[0, 2, 1, 3]][:, [0, 2, 1, 3]])


def test_structure_gives_a_long_left_tail_and_noise_does_not(scenes, rng):
    tails = [
        histogram(data, 100).left_tail(fit(data).efe)
        for data in (scenes[0], random_data(rng, 800, 9, 4))
    ]
    assert tails[0] > 8 and tails[1] < 1


def test_uneven_states_give_a_tail_that_shuffling_keeps(scenes, rng):
    rare = TypicalData((rng.random((600, 9)) < 0.1) * rng.integers(1, 4, (600, 9)))
    excess = []
    for training, test in (rare.split(), scenes):
        found, fitted = histogram(test, 50), efe(fit(training).relations, test)
        assert found.left_tail(fitted) > 8
        assert found.shuffled == pytest.approx(histogram(test.shuffled(), 50).values)
        excess.append(found.left_tail(fitted) - found.shuffled_tail(shuffled_efe(training, test)))
    assert abs(excess[0]) < 0.5 and excess[1] > 8


def test_the_simple_rivals_fill_gaps_as_they_say():
    training = TypicalData(np.array([[0, 1, 2, -1], [0, 1, 3, -1], [3, 2, 3, 2]]))
    gapped = training.with_codes(np.array([[-1, -1, -1, -1], [3, -1, 0, 2], [-1, 3, 1, -1]]))
    commonest, median = commonest_state(training, gapped), row_median(training, gapped)
    assert commonest.tolist() == [[0, 1, 3, 2], [3, 1, 0, 2], [0, 3, 1, 2]]
    assert median.tolist() == [[0, 1, 3, 2], [3, 2, 0, 2], [1, 3, 1, 1]]


def test_tied_completions_score_their_mean_rounded_down_as_in_the_paper():
    ties = np.array([[0, 1, 2, 3], [0, 1, 0, 0], [0, 1, 0, 0]])  # Three, one and one are right.
    hidden = np.array([[False, True, True, True]])
    assert correct_among_ties([ties], ties[:1], hidden).tolist() == [1]


def test_float_entropy_matches_the_learners_and_beats_the_simple_rules(scenes):
    training, test = scenes
    found = contest(fit(training).relations, training, test, hide_at_random(test, 4))
    assert found.mean(GUESSING) == pytest.approx(1, abs=0.15)
    for method in (FLOAT_ENTROPY, MEDIAN, NEIGHBOURS, NETWORK):
        assert found.mean(method) == pytest.approx(3, abs=0.3)
    assert found.mean(COMMONEST) < 2


def test_table_3_draws_the_papers_figure_2():
    (nodes,), (states,) = (
        draw(mason2019()).marks for draw in (drawings.node_graph, drawings.state_graph)
    )
    assert (len(nodes.solid), len(nodes.dashed)) == (12, 8)
    assert (sorted(states.solid), sorted(states.dashed)) == (
        [(0, 1), (1, 2), (2, 3)],
        [(0, 2), (1, 3)],
    )


def test_the_layout_of_table_3_is_the_grid():
    points = layout(mason2019().R)
    assert neighbour_auc(-np.linalg.norm(points[:, None] - points, axis=2), grid_positions(3)) == 1


def test_r_puts_a_shuffled_patch_back_together():
    jigsaw = finish(iter_jigsaw(read_photographs(sampling=PATCHES).data))
    original, shuffled, restored = jigsaw.pictures(jigsaw.telling_rows(1)[0])
    assert jigsaw.placed == 64
    assert np.array_equal(original, restored) and not np.array_equal(original, shuffled)


def test_probes_show_the_grid_under_local_wiring_alone():
    local, random = (probe(Network(preset(name).description)) for name in ("2a", "1a"))
    assert local.neighbour_auc > 0.8 and not local.hardly_varies
    assert local.held_out.efe < local.shuffled.efe
    assert random.hardly_varies and random.distinct <= 4


def test_the_eight_tuples_count_as_the_oracle(rng):
    own, tuples = random_relations(rng, 9, 3, 8), random_relations(rng, 8, 3, 8)
    data = random_data(rng, 12, 9, 3)
    expected = oracle.multi_relational_counts(
        *(table.tolist() for each in (own, tuples) for table in (each.R, each.U)),
        data.codes.tolist(),
    )
    assert MultiRelational(data, [EIGHT_TUPLES]).counts([own, tuples], data).tolist() == expected


@pytest.mark.parametrize("count", [0, 1, 3])
def test_any_number_of_conditions_count_and_complete_by_the_definition(count, rng):
    conditions = [
        Condition(
            "abcd", "012", lambda codes, k=k: (codes[:, :4] + np.roll(codes, k, 1)[:, :4]) % 3
        )
        for k in range(1, count + 1)
    ]
    relations = [random_relations(rng, nodes, 3, 8) for nodes in (5, *[4] * count)]
    every = TypicalData(np.array(list(np.ndindex((3,) * 5))))
    views = [every.codes, *(condition.derive(every.codes) for condition in conditions)]
    own = np.array(
        [
            [oracle.distance(r.R, r.U, row) for row in view]
            for r, view in zip(relations, views, strict=True)
        ]
    ).T
    counts = (own[None] <= own[:, None]).all(axis=2).sum(axis=1)
    system = MultiRelational(every, conditions)
    assert np.array_equal(system.counts(relations, every), counts)
    gapped = with_gaps(rng, random_data(rng, 20, 5, 3), 0.5)
    for row, best in zip(gapped.codes, system.completions(relations, gapped), strict=True):
        fits = ((every.codes == row) | (row < 0)).all(axis=1)
        assert np.array_equal(best, every.codes[fits & (counts == counts[fits].min())])


def test_fitting_together_does_no_worse_than_fitting_apart(scenes):
    data = TypicalData(scenes[0].codes[:200] // 2)
    system = MultiRelational(data, [EIGHT_TUPLES])
    apart = [fit(view).relations for view in (data, EIGHT_TUPLES.of(data))]
    assert system.fe(system.fit(data), data).mean() <= system.fe(apart, data).mean()


def test_conditions_refuse_a_system_that_cannot_be_listed(rng):
    with pytest.raises(InputError, match="4,194,304"):
        MultiRelational(random_data(rng, 5, 30, 4), [])


@pytest.mark.parametrize("seed", range(10))
def test_conditional_entropy_is_the_oracles(seed):
    rng = np.random.default_rng(seed)
    relations, data = random_relations(rng, 4, 3, 8), random_data(rng, 150, 4, 3)
    expected = oracle.conditional_entropy(relations.R, relations.U, data.codes.tolist())
    assert conditional_entropy(relations, data) == pytest.approx(expected)


@pytest.mark.parametrize("settings", [{"metric": 2}, {"metric": np.inf}, {"symmetric": False}])
def test_other_fits_beat_a_constant_relation(scenes, settings):
    data = TypicalData(scenes[0].codes[:300, :5])
    flat = Relations.from_weights(np.full((5, 5), 0.5), np.eye(4), metric=settings.get("metric", 1))
    assert fit(data, **settings).efe < score(flat, data).efe
