"""Networks for the tests and benchmarks of Φ, in the oracle's form."""

import json
from pathlib import Path

import numpy as np

from iconlab.model.integration.small_network import Node, SmallNetwork
from iconlab.model.network.description import TwoStage, Wiring
from iconlab.model.network.memory import Memory
from iconlab.model.network.network import Network
from tests.model.network.networks import twin
from tests.oracles import phi as oracle
from tests.oracles import weightless

PUBLISHED = json.loads(Path(oracle.__file__).with_name("phi_cases.json").read_text())["networks"]


def published(*quantities):
    """(nodes, check) for every published value of these quantities."""
    return [
        (case["nodes"], check)
        for case in PUBLISHED.values()
        for check in case["checks"]
        if check["quantity"] in quantities
    ]


def built(nodes):
    return SmallNetwork([Node(**node) for node in nodes])


def random_nodes(rng, count, inputs=None, levels=None):
    """With `levels`, chances are drawn from them. With no `inputs`, wires vary and may repeat."""
    nodes = []
    for _ in range(count):
        if inputs is None:
            sources = rng.integers(0, count, rng.integers(0, 5))
        else:
            sources = rng.choice(count, inputs, replace=False)
        entries = 2 ** len(sources)
        table = rng.random(entries) if levels is None else rng.choice(levels, entries)
        nodes.append({"inputs": sources.tolist(), "p_on": table.tolist()})
    return nodes


def reached_state(rng, nodes):
    previous = rng.integers(0, 2, len(nodes)).tolist()
    return [int(rng.random() < oracle.p_on(node, previous)) for node in nodes]


def random_system(seed, count, inputs=None, levels=None):
    rng = np.random.default_rng(seed)
    nodes = random_nodes(rng, count, inputs, levels)
    return nodes, reached_state(rng, nodes)


def random_layer(seed, size, wiring, memories=3, **settings):
    """A weightless network, and an input with some pixels undrawn if it has an input layer."""
    rng = np.random.default_rng(seed)
    pictures = [Memory.of_layer(str(m), rng.integers(0, 2, size)) for m in range(memories)]
    network = Network(size=size, wiring=wiring, memories=pictures, seed=seed, **settings)
    image = rng.choice(np.uint8([0, 1, 0, 1, 2]), size) if network.description.two_stage else None
    return network, image


def literal_nodes(network, image, control):
    """Every neuron's whole table, from the weightless oracle. Input neurons come last."""
    count, stage, literal = (
        network.description.neurons,
        network.description.two_stage,
        twin(network),
    )
    shown = weightless.lines(np.zeros(count), None if image is None else image.ravel(), control)
    nodes = []
    for neuron, wires in enumerate(literal.wiring):
        inputs = sorted({int(j) for j in wires if j < 2 * count and shown[j] != 2})
        table = []
        for pattern in range(2 ** len(inputs)):
            lines = shown.copy()
            lines[inputs] = [pattern >> bit & 1 for bit in range(len(inputs))]
            table.append(literal.chance_of_white(lines)[neuron])
        nodes.append({"inputs": inputs, "p_on": table})
    return nodes + [{"inputs": [], "p_on": [0.5]}] * (count if stage else 0)


LAYERS = [
    {"size": (3, 4), "wiring": "random:5"},
    {"size": (3, 4), "wiring": "random:3", "memories": 9},
    {"size": (2, 5), "wiring": "local:3", "memories": 4},
    {"size": (3, 3), "wiring": "random:6", "radius": 1},
    {"size": (3, 3), "wiring": Wiring(random=4).edited(0, 0, True), "radius": 0, "memories": 1},
    {"size": (2, 3), "wiring": "random:4", "two_stage": TwoStage(control_lines=4)},
    {
        "size": (2, 4),
        "wiring": "local:3",
        "two_stage": TwoStage(input_lines=1, control_lines=1, noise_starts=1),
        "radius": 2,
    },
    {
        "size": (2, 3),
        "wiring": "random:3",
        "two_stage": TwoStage(control_lines=1, noise_starts=1, input_wires=3),
    },
    {"size": (3, 3), "wiring": "random:4", "memories": 4, "rule": "hebb"},
    {"size": (2, 4), "wiring": "local:3", "memories": 6, "rule": "dense:0.5", "radius": 3},
    *(
        {
            "size": (2, 3),
            "wiring": "random:3",
            "two_stage": TwoStage(input_lines=1, noise_starts=1, input_wires=2),
            "rule": rule,
        }
        for rule in ("hebb", "dense:0.7")
    ),
]
