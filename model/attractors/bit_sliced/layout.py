"""A network laid out for the bit-sliced step, which networks that serves, and what it costs."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from threading import get_ident

import numpy as np

from ...arrays import Array
from ...errors import MAX_JOB_BYTES
from ...kernels.lanes import LANES, packed, unpacked, zeros
from ...network.network import Network
from ...network.rule import FAR
from ...network.runs.settling import MAX_STEPS
from ...network.wires.gathering import reader
from ...network.wires.routing import Routes
from ..ends import WINDOW, layer_rows
from ..starts import Starts
from .contenders import Contenders, find_contenders, hebb_voters
from .patches import BOX_PLANES, STRIP_PLANES, PatchSums
from .scores import PackedWires

HISTORY_BYTES = 2**29  # A batch forgets its oldest states beyond this, and later makes them again.
LAYOUT_BYTES = 2**30
CONTENDERS_BYTES = 2**28
_LEAST_SUMMED = 7  # A smaller patch is quicker as listed wires.
_PLANES = 6, 10, 16  # Each is compiled apart.
_LEAST_HISTORY = 7  # States: the last three, and those that the checks for drift need.
SAMPLES = 16  # Of forgotten states. Each is an eighth of a layer.
_OTHER_LAYERS = 9 + 2 * WINDOW.bit_length()  # Frames, ends, the input, samples, and activities.

Biased = tuple[Contenders, Array | None]  # With each neuron's bias, under Hebb's rule.


def serves(starts: Starts) -> bool:
    """The kernel knows the weightless rule, and Hebb's with no radius.

    Only the weightless rule's own pixel can read another input in each run.
    """
    network, description = starts.network, starts.network.description
    slots = description.wiring.most_inputs - _summed_patch(network) ** 2
    a_neuron = 4 * slots + description.exemplar_count * (6 + 8 * -(-slots // 64))
    is_hebb = description.rule == "hebb" and description.radius is None
    return (
        (description.rule == "weightless" or (is_hebb and _most_votes(network) < 2 ** _PLANES[-1]))
        and not ((network.input_wires or is_hebb) and isinstance(starts.images, str))
        and a_neuron * description.neurons * (4 if is_hebb else 1) <= LAYOUT_BYTES
        and batch_bytes(network) <= MAX_JOB_BYTES
    )


def _most_votes(network: Network) -> int:
    """More than either colour's sum can reach under Hebb's rule."""
    description, patch = network.description, _summed_patch(network)
    listed = description.wiring.most_inputs - patch**2
    return description.exemplar_count * (4 * listed + patch**2 + description.inputs)


def layer_bytes(network: Network) -> int:
    return layer_rows(network) * LANES // 8


def batch_bytes(network: Network) -> int:
    """The most that a batch can hold."""
    layer, description = layer_bytes(network), network.description
    history = max(min(HISTORY_BYTES, MAX_STEPS * layer), _LEAST_HISTORY * layer)
    sums = description.exemplar_count * network.shape[1] * bool(_summed_patch(network))
    return history + _OTHER_LAYERS * layer + sums * len(STRIP_PLANES + BOX_PLANES) * LANES // 8


def break_even(network: Network, contenders: float | None = None) -> int:
    """About how many runs, stepped alone, cost as much as a sliced step.

    `contenders` is their mean number for a neuron, and all the exemplars by default. Alone, more
    exemplars cost little, and a small layer costs mostly Python. The costs are in ns a neuron.
    """
    description, patch = network.description, _summed_patch(network)
    exemplars, wiring = description.exemplar_count, description.wiring
    contenders = exemplars if contenders is None else contenders
    listed = wiring.most_inputs - patch**2
    together = 2 + contenders * (listed + 20) * 0.5 + exemplars * 30 * bool(patch)
    alone = wiring.random * (0.1 if Routes.serve(description.neurons) else 0.4)
    alone += exemplars * (0.1 + wiring.random / 300 + bool(wiring.patch) * 0.2)
    return min(LANES, int(together / (3 + alone + 20_000 / description.neurons)))


def _summed_patch(network: Network) -> int:
    """The side of the patch, if it is a running sum; 0 if its wires are listed like the others."""
    wires = network.wires
    return wires.patch if wires.patch >= _LEAST_SUMMED and not len(wires.irregular) else 0


class SlicedNetwork:
    """What all the batches of a census share, on any thread.

    Runs are stepped in sets that share an input, so that it is part of their contenders. But where
    inputs differ and only the own pixel reads them, they are `mixed`: all are one set.
    """

    def __init__(self, starts: Starts) -> None:
        self.starts, self.network = starts, starts.network
        network, description = self.network, self.network.description
        self.rows, self._patch = layer_rows(network), _summed_patch(network)
        self.history = HISTORY_BYTES // layer_bytes(network)
        self.break_even = cache(lambda count: break_even(network, count / description.neurons))
        images = starts.images
        differ = images is not None and (isinstance(images, str) or len(images) > 1)
        self._votes = description.rule == "hebb"
        self.mixed = differ and not (network.input_wires or self._votes)

        wires, own_lines = network.wires, network.own_pixel.weight * self.mixed
        is_listed = wires.patch == self._patch and not len(wires.irregular)
        table = wires.random if is_listed else wires.table()
        slots, read = table.shape[1], reader(table, description.neurons)
        patterns = np.zeros(
            (description.neurons, description.exemplar_count, -(-slots // 64) * 4), "<u2"
        )
        for exemplar, state in enumerate(network.exemplars.states):
            patterns[:, exemplar, : slots // 16] = read(state).T
        changes = patterns.view(np.uint64)
        changes ^= changes[:, :1].copy()
        lowest_first = read.wires.reshape(len(table), -1, 16)[..., ::-1].reshape(table.shape)
        self._wire_counts = np.count_nonzero(table != wires.none, axis=1).astype(np.uint16)
        if description.radius is None and not self._votes:
            # A wire on which all exemplars agree need not be fetched.
            used = unpacked(np.bitwise_or.reduce(changes, axis=1))[:, :slots]
            lowest_first = np.where(used, lowest_first, lowest_first.dtype.type(wires.none))

        self._widest, self._unlisted = slots, self._patch**2 + own_lines
        if description.radius is None:
            self._widest = int(np.bitwise_count(changes).sum(axis=2, dtype=np.uint16).max())
        behind = slots + self._unlisted if description.two_stage else 0
        highest = (
            _most_votes(network) if self._votes else 2 * self._widest + self._unlisted + behind
        )
        planes = next(planes for planes in _PLANES if highest < 2**planes)
        self.taught = PackedWires(lowest_first, changes, own_lines, (0,) * planes)

        pixels = np.zeros((len(network.memories), self.rows), bool)
        pixels[:, : description.neurons] = network.memories.reshape(len(pixels), -1)
        self.memories = packed(pixels)
        self._contenders: dict[tuple[int, int], Biased] = {}
        self._room = CONTENDERS_BYTES
        self._spare: dict[int, list[Array]] = defaultdict(list)  # By thread, for its own cache.

    def contenders(self, pick: int, control: int) -> Biased | None:
        """Under the input with this index, and C. None once there is no room for more."""
        if (pick, control) not in self._contenders and (self._room > 0 or not pick):
            found = self._contenders[pick, control] = self._find(pick, control)
            self._room -= sum(array.nbytes for array in (*found[0], found[1]) if array is not None)
        return self._contenders.get((pick, control))

    def _find(self, pick: int, control: int) -> Biased:
        network, images, changes = self.network, self.starts.images, self.taught.changes
        image = images[pick] if isinstance(images, np.ndarray) and not self.mixed else None
        held, groups = network.held(image, control), network.exemplars.group_of
        if self._votes:
            counts = self._wire_counts, network.line_counts(image)
            return hebb_voters(changes, network.exemplar_outputs, held[groups], *counts)
        (neurons, count, _), slots = changes.shape, self.taught.wires.shape[1]
        found = Contenders(
            np.empty(neurons, np.uint8),
            np.zeros(neurons, np.uint16),
            np.zeros(2 * neurons + 1, np.uint32),
            np.empty(neurons * count, np.uint32),
            np.empty(neurons * count, np.uint16),
        )
        sizes = slots, self._widest, self._unlisted, network.rule.radius
        least = np.full((2, neurons), FAR, np.uint16)
        find_contenders(changes, groups, network.outputs, held, *sizes, least, found)
        # A slot with no wire matches every exemplar, but is not counted among those that agree.
        np.add(found.limits, slots - self._wire_counts, out=found.limits, where=found.limits > 0)
        used = slice(found.bounds[-1])
        exemplars, bases = found.exemplars[used].copy(), found.bases[used].copy()
        return found._replace(exemplars=exemplars, bases=bases), None

    def patches(self) -> PatchSums | None:
        """Room for one batch's running sums, if it needs any."""
        if not self._patch:
            return None
        exemplars = self.network.exemplars.states.reshape(-1, *self.network.shape)
        sums = len(exemplars) * exemplars.shape[2]
        strips, boxes = zeros(sums * len(STRIP_PLANES)), zeros(sums * len(BOX_PLANES))
        return PatchSums(exemplars, self._patch // 2, strips, boxes)

    def layer(self) -> Array:
        """Its padding is zero, and the rest is anything. Reuse spares the system's page faults."""
        spare = self._spare[get_ident()]
        return spare.pop() if spare else zeros(self.rows)

    def give_back(self, layers: Iterable[Array]) -> None:
        self._spare[get_ident()] += layers
