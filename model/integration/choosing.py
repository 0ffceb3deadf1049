"""Growing a set of neurons along the wires."""

from collections import Counter
from collections.abc import Iterable

from ..arrays import Pixels
from ..network.network import Network
from .chosen_neurons import available_neurons, require_choice, sources_of

_CANDIDATES = 256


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
    require_choice(network, chosen, available)

    def distance(neuron: int) -> int:
        (y, x), (y0, x0) = (divmod(n % count, columns) for n in (neuron, chosen[0]))
        return (y - y0) ** 2 + (x - x0) ** 2

    while len(chosen) < size:
        inside = set(chosen)
        wires = Counter(source for n in chosen for source in sources_of(network, n, available))
        wires.update({n - count: 0 for n in chosen if n >= count})  # It surely reads that input.
        candidates = sorted(wires.keys() - inside, key=lambda n: (-wires[n], distance(n), n))
        if not candidates:
            break
        for candidate in candidates[:_CANDIDATES]:
            wires[candidate] += len(inside.intersection(sources_of(network, candidate, available)))
        chosen.append(min(candidates, key=lambda n: (-wires[n], distance(n), n)))
    return tuple(chosen)
