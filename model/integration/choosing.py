"""Choosing a set of a layer's neurons, and growing it along the wires.

Neurons are numbered row by row from 0, and the input layer's follow the dynamic layer's.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import UNDRAWN, Array, Pixels
from ..errors import InputError
from ..network.network import Network
from .small_network import MAX_PHI_NODES, require_at_most

_CANDIDATES = 256


def available_neurons(network: Network, image: Pixels | None) -> Array:
    """For each neuron's number, whether it can be chosen: all but the undrawn input neurons."""
    dynamic = np.ones(network.description.neurons, bool)
    return dynamic if image is None else np.append(dynamic, image != UNDRAWN)


def checked_choice(
    network: Network, neurons: Iterable[int] | None, available: Array, measure: str, limit: int
) -> list[int]:
    """The neurons in ascending order, or for None all that are available."""
    if neurons is None and available.sum() > limit:
        raise InputError(
            f"{measure} is limited to {limit} nodes, and this network has {available.sum():,}; "
            "choose some of its neurons"
        )
    chosen: list[int] = np.flatnonzero(available).tolist() if neurons is None else sorted(neurons)
    require_at_most(limit, len(chosen), measure)
    if not chosen:
        raise InputError("no neurons are chosen")
    for neuron in chosen:
        if not 0 <= neuron < len(available):
            raise InputError(f"there is no neuron {neuron}: they are 0 to {len(available) - 1}")
        if not available[neuron]:
            row, column = divmod(neuron - network.description.neurons, network.shape[1])
            raise InputError(
                f"neuron {neuron} is the input at row {row}, column {column}, "
                "which is undrawn and so has no state"
            )
        if chosen.count(neuron) > 1:
            raise InputError(f"neuron {neuron} is chosen more than once")
    return chosen


def grown(
    network: Network, neurons: Iterable[int], size: int, image: Pixels | None = None
) -> tuple[int, ...]:
    """The set, with neurons added until it has `size` or no wire leads further.

    Each one added is, of those wired to the set, the one that brings most wires inside it.
    Among equals it is the nearest to the first neuron. An empty set begins at the layer's centre.
    """
    count, (rows, columns) = network.description.neurons, network.shape
    chosen = list(neurons) or [rows // 2 * columns + columns // 2]
    available = available_neurons(network, image)
    checked_choice(network, chosen, available, "Φ", MAX_PHI_NODES)

    def sources(neuron: int) -> list[int]:
        numbers = network.lines(neuron).numbers.tolist() if neuron < count else []
        return [number for number in numbers if number < len(available) and available[number]]

    def distance(neuron: int) -> int:
        (y, x), (y0, x0) = (divmod(n % count, columns) for n in (neuron, chosen[0]))
        return (y - y0) ** 2 + (x - x0) ** 2

    while len(chosen) < size:
        inside = set(chosen)
        wires = Counter(source for n in chosen for source in sources(n))
        wires.update({n - count: 0 for n in chosen if n >= count})  # It surely reads that input.
        candidates = sorted(wires.keys() - inside, key=lambda n: (-wires[n], distance(n), n))
        if not candidates:
            break
        for candidate in candidates[:_CANDIDATES]:
            wires[candidate] += len(inside.intersection(sources(candidate)))
        chosen.append(min(candidates, key=lambda n: (-wires[n], distance(n), n)))
    return tuple(chosen)


def with_bits(
    state: Pixels, image: Pixels | None, neurons: Sequence[int], bits: Array
) -> tuple[Pixels, Pixels | None]:
    """The dynamic layer and the input layer, with these neurons set to these bits."""
    layers = np.stack([state] if image is None else [state, image])
    layers.flat[list(neurons)] = bits
    return layers[0], None if image is None else layers[1]
