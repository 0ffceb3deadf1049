"""Random networks with every feature, and their twins in the oracle."""

import numpy as np

from iconlab.model import Cut, Description, Memory, Network, Region, TwoStage, Wiring
from tests.oracles import weightless as oracle


def random_memories(rng, count, shape, alike=0.0):
    """With `alike`, pictures share most pixels, which makes ties and contradictions."""
    base = rng.integers(0, 2, shape)
    return [
        Memory.of_layer(
            f"m{k}", np.where(rng.random(shape) < alike, base, rng.integers(0, 2, shape))
        )
        for k in range(count)
    ]


def random_network(seed, shape=None, **fixed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    shape = shape or (int(rng.integers(5, 14)), int(rng.integers(5, 14)))
    neurons = shape[0] * shape[1]
    cut = Cut(one=Region(right=0.4, bottom=0.7), other=Region(left=0.5, top=0.2))
    wiring = Wiring(
        random=min(pick(0, 2, 5, 16, 17, 24), neurons - 1),
        patch=pick(0, 0, 1, 3, 5),
        cuts=pick((), (), (cut,)),
    )
    for _ in range(pick(0, 0, 6)):
        wiring = wiring.edited(*rng.integers(neurons, size=2).tolist(), pick(True, False))
    two_stage = TwoStage(
        input_lines=pick(1, 2, 5),
        control_lines=pick(0, 3, 30),
        noise_starts=pick(0, 3),
        glance=pick(True, False),
        input_wires=pick(0, 0, 3, 300),
    )
    settings = {
        "size": shape,
        "wiring": wiring,
        "two_stage": pick(None, two_stage),
        "radius": pick(None, None, 0, 2, 9),
        "memories": random_memories(rng, fixed.pop("count", pick(1, 2, 5)), shape, pick(0, 0.7)),
        "seed": seed,
    }
    return Network(Description(**settings | fixed))


def twin(network):
    return oracle.Network(network.description)


def random_input(network, rng):
    return rng.integers(0, 3, network.shape) if network.description.two_stage else None
