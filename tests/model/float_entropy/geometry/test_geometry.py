from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.spatial.distance import pdist

from iconlab.model import (
    Positions,
    Recording,
    compare_geometry,
    geometry,
    simulated_ring,
)
from iconlab.model.float_entropy.geometry.nearness import baselines_of, diffused
from iconlab.model.float_entropy.geometry.recovery import iter_geometry
from iconlab.model.float_entropy.geometry.significance import iter_p
from iconlab.model.jobs import finish

RING, DIRECTIONS = simulated_ring(cells=12, rows=1200)


def drifting(rng, memory, shape=(300, 6)):
    return lfilter([1], [1, -memory], rng.normal(size=shape), axis=0)


def test_the_ring_is_found_and_scored_by_the_definition():
    found = geometry(RING, DIRECTIONS)
    angles = np.arctan2(*DIRECTIONS.points.T)
    arcs = np.abs(np.angle(np.exp(1j * (angles[:, None] - angles))))
    nearest = [set(row.argsort()[1:3]) for row in arcs]
    near, far = [], []
    for a, b in combinations(range(12), 2):
        (near if a in nearest[b] or b in nearest[a] else far).append(found.nearness[a, b])
    assert found.neighbour_auc == pytest.approx(np.mean([x > y for x in near for y in far]))
    ranks = [each[np.triu_indices(12, 1)].argsort().argsort() for each in (found.nearness, -arcs)]
    assert found.rank_correlation == pytest.approx(np.corrcoef(ranks)[0, 1])
    assert found.neighbour_auc > 0.95 and found.rank_correlation > 0.85 and found.p <= 0.05
    assert np.abs(found.layout - DIRECTIONS.points).mean() < 0.25
    low, high = found.intervals["rank_correlation"]
    assert low < found.rank_correlation < high <= 1
    assert np.allclose(found.baselines["correlation"].nearness, np.corrcoef(RING.values.T))
    assert "Simulated" in str(found)


def test_the_positions_and_the_threads_change_nothing_that_is_found(rng):
    alone = geometry(RING, threads=1)
    misled = geometry(RING, rng.permutation(DIRECTIONS.points), threads=2)
    assert np.array_equal(alone.nearness, misled.nearness) and alone.p == misled.p
    assert np.corrcoef(pdist(alone.layout), pdist(misled.layout))[0, 1] == pytest.approx(1)
    assert abs(misled.rank_correlation) < 0.4
    for name, rival in misled.baselines.items():
        loses = any(rival.scores[key] > own for key, own in misled.scores.items())
        assert (f"loses to {name.replace('_', ' ')} on" in str(misled)) == loses


def test_the_first_picture_comes_before_p_and_the_intervals():
    first = next(iter_geometry(RING, DIRECTIONS)).result
    assert first.neighbour_auc > 0.9 and first.p is None and not first.intervals


@pytest.mark.parametrize("memory", [0.9, 1])
def test_p_is_calibrated_on_independent_columns_that_drift(rng, memory):
    found = np.array([finish(iter_p(Recording(drifting(rng, memory)), rng)) for _ in range(100)])
    assert (found <= 0.05).mean() <= 0.11 and 0.42 < found.mean() < 0.6


def test_p_counts_the_recording_among_its_999_surrogates_so_is_never_0(rng):
    assert finish(iter_p(RING, rng)) >= 1 / 1000


def test_a_signal_that_all_nodes_share_is_no_geometry(rng):
    found = geometry(drifting(rng, 0.5) + 3 * drifting(rng, 0.5, (300, 1)))
    assert found.p > 0.05 and "may be noise" in str(found)


def test_diffusion_orders_the_distant_pairs_of_a_chain():
    assert (np.diff(diffused(np.eye(8, k=1) + np.eye(8, k=-1))[0]) < 0).all()


def test_gaps_are_passed_over_and_a_silent_cell_is_named(rng):
    values = np.where(rng.random(RING.values.shape) < 0.1, np.nan, RING.values)
    values[:, 2] = 0
    found = geometry(Recording(values, RING.nodes), DIRECTIONS)
    assert "cell 3" in found.notes[0] and "cell 3" not in found.nodes
    assert found.neighbour_auc > 0.9


def test_a_channel_that_is_flat_in_a_resample_is_related_to_nothing(rng):
    values = np.column_stack([np.full(30, 0.1), rng.normal(size=(30, 3))])
    for name, related in baselines_of(values).items():
        assert np.abs(related).max() == pytest.approx(1), name
    assert baselines_of(values)["correlation"][0].tolist() == [1, 0, 0, 0]


def test_conditions_share_a_geometry_only_if_both_have_it(rng):
    early, late = np.split(RING.values, 2)
    found = compare_geometry({"early": early, "late": late, "noise": rng.permuted(late, axis=0)})
    assert found.shared("early", "late")["float_entropy"] > 0.7
    assert found.shared("early", "noise")["float_entropy"] < 0.4
    assert found.tails["late"].over_surrogate > 1.5 > 0.7 > abs(found.tails["noise"].over_surrogate)


def test_a_sphere_is_unrolled_about_its_middle():
    around, down = np.tile(np.arange(6) * np.pi / 3, 2), np.repeat([0.5, 1.7], 6)
    outward = np.column_stack([np.cos(around), np.sin(around)])
    head = 0.09 * np.column_stack([np.sin(down)[:, None] * outward, np.cos(down)]) + (0, 0.01, 0.04)
    assert np.allclose(Positions(head).flat, down[:, None] * outward)


def test_no_node_is_listed_as_near_itself_though_others_copy_it(rng):
    values = rng.normal(size=(200, 5))
    found = replace(geometry(values, threads=1), nearness=np.ones((5, 5)))
    for node, others in found.nearest().items():
        assert len(others) == 3 and node not in others
