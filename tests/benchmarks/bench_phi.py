"""Φ against the NumPy baseline, and the memory that the largest systems take."""

from iconlab.model.integration.phi2008.phi import phi
from tests.model.integration.small_networks import built, random_system

from . import baselines
from .measuring import peak_memory, speedup

LARGEST = """
from iconlab.model.integration.phi2008.{measure} import {measure}
from tests.model.integration.small_networks import built, random_system
nodes, state = random_system(1, {count}, inputs=5)
{measure}(built(nodes), state, threads=1)
"""


def measurements():
    nodes, state = random_system(1, 14, inputs=5)
    yield speedup(
        "Φ, 14 five-input nodes",
        lambda: phi(built(nodes), state, threads=1),
        lambda: baselines.phi(nodes, state),
        at_least=300,
        rounds=4,
    )
    yield peak_memory("Φ, 22 five-input nodes", LARGEST.format(measure="phi", count=22), 2048)
    search = LARGEST.format(measure="complexes", count=16)
    yield peak_memory("Complexes, 16 five-input nodes", search, 2048)
