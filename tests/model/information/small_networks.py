"""Networks for the tests and benchmarks of Φ, in the oracle's form."""

import json
from pathlib import Path

import numpy as np

from iconlab.model.information.small_network import Node, SmallNetwork
from tests.oracles import phi as oracle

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
