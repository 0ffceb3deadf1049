from contextlib import suppress

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from iconlab.model import (
    UNDRAWN,
    InputError,
    Unreachable,
    chosen_neurons,
    held_neurons,
    phi,
    phi_map,
    phi_s,
    preset,
)
from tests.model.integration.small_networks import LAYERS, literal_nodes, random_layer
from tests.oracles import phi as oracle

from .networks import states


@pytest.mark.parametrize("settings", LAYERS)
def test_held_neurons_do_what_they_would_in_the_layer_as_it_is(settings, rng):
    network, image = random_layer(1, **settings)
    layer, control = rng.integers(0, 2, network.shape), 1
    nodes = literal_nodes(network, image, control)
    present = np.append(layer, () if image is None else image).astype(int)
    chosen = np.sort(rng.choice(np.flatnonzero(present < 2), 4, replace=False))
    held = held_neurons(network, layer, chosen.tolist(), image, control)
    assert_array_equal(held.state, present[chosen])
    for row, bits in zip(held.matrix(), states(4), strict=True):
        present[chosen] = bits
        assert_array_equal(row, [oracle.p_on(nodes[n], present.tolist()) for n in chosen])


@pytest.mark.parametrize("measure", ["2008", "iit4"])
def test_a_map_holds_each_patchs_measure(measure):
    network, _ = random_layer(2, (5, 6), "local:3", memories=12)
    layer, expected = network.start().step(), np.full((4, 5), np.nan)
    for row, column in np.ndindex(4, 5):
        patch = [6 * row + column + offset for offset in (0, 1, 6, 7)]
        noisy, held = chosen_neurons(network, patch), held_neurons(network, layer, patch)
        with suppress(Unreachable):
            expected[row, column] = (
                phi(noisy, noisy.state(layer)).phi
                if measure == "2008"
                else phi_s(held, held.state).phi_s
            )
    found = phi_map(network, layer, stride=1, measure=measure)
    assert np.nanmax(expected) > 0
    assert_array_equal(found.values, expected)
    assert_array_equal(phi_map(network, layer, measure=measure).values, expected[::2, ::2])
    assert found.overlay()[2, 3] == pytest.approx(np.nanmean(expected[1:3, 2:4]))


def test_a_map_of_two_couples_and_of_neurons_that_no_patch_holds():
    run = preset("figure-1").begin()
    assert phi_map(run.network, run.step(), measure="iit4").values.tolist() == [[0]]
    network, _ = random_layer(2, (3, 3), "local:3")
    assert np.isnan(phi_map(network, network.start().step()).overlay()[2]).all()
    with pytest.raises(InputError, match="from 1 to 3"):
        phi_map(network, np.zeros((3, 3)), side=4)


def test_a_state_with_undrawn_pixels_is_not_measured():
    state = np.ones((4, 4), int)
    state[3, 3] = UNDRAWN
    with pytest.raises(InputError, match="undrawn"):
        held_neurons("mini-4x4", state, [0, 1])
    with pytest.raises(InputError, match="undrawn"):
        phi_map("mini-4x4", state, side=3)
