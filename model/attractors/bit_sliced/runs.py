"""Batches of 512 runs, stepped together. Each run is the same, bit for bit, as when alone."""

from collections import defaultdict
from collections.abc import Generator
from threading import get_ident

import numpy as np

from ...arrays import BLACK, UNDRAWN, WHITE, Array, Pixels
from ...kernels.lanes import LANES, WORDS, as_set, members, packed, zeros
from ...network.coins import toss
from ...network.network import Network
from ...network.wires.gathering import reader
from ..ends import layer_rows
from ..starts import BLOCK, Starts
from . import slicing

_WORK_A_CHUNK = 30_000_000  # Wires × lessons, between chances to cancel.

_Step = Generator[None, None, tuple[int, int]]  # Gives the lanes that tossed, and those that moved.


def serves(network: Network) -> bool:
    """The kernel knows the weightless rule, on a neuron's wires, its own input pixel and C."""
    return network.input_wires is None and network.description.rule == "weightless"


def layer_bytes(network: Network) -> int:
    return layer_rows(network) * LANES // 8


def layout_bytes(network: Network) -> int:
    description = network.description
    wires = description.wiring.most_inputs
    return description.neurons * (8 * (wires + 16) + 8 * -(-wires // 64) * description.lessons)


def break_even(network: Network) -> int:
    """About how many runs, stepped alone, cost as much as a sliced step.

    Alone, more lessons cost little, a patch costs little, and a small layer costs mostly Python.
    """
    description = network.description
    lessons, wiring = description.lessons, description.wiring
    together = (lessons + 1) * (wiring.most_inputs + 12) * 0.3
    alone = wiring.random * 0.2 + lessons * (0.1 + wiring.random / 300 + bool(wiring.patch) * 0.5)
    return min(LANES, int(together / (alone + 20_000 / description.neurons)))


class SlicedNetwork:
    """What all the batches of a census share, on any thread."""

    def __init__(self, network: Network) -> None:
        description, lessons = network.description, network.lessons
        self.network, self.rows = network, layer_rows(network)
        radius = description.radius
        wires = network.wires.table()
        slots = wires.shape[1]
        # A reader puts a word's first wire in its top bit, so it is given each 16 in reverse.
        read = reader(np.ascontiguousarray(wires[:, np.arange(slots) ^ 15]), description.neurons)
        patterns = np.zeros((description.neurons, description.lessons, -(-slots // 64) * 4), "<u2")
        for lesson, state in enumerate(lessons.states):
            patterns[:, lesson, : slots // 16] = read(state).T
        first = patterns[:, :1].copy()
        patterns ^= first
        highest = slots + description.inputs + 1
        blacks, whites = ((network.outputs == colour).any(axis=0) for colour in (BLACK, WHITE))
        forced = np.where((blacks != whites) & (radius is None), whites, slicing.UNFORCED)
        self.taught = slicing.Taught(
            wires,
            first[:, 0].view(np.uint8),
            patterns.view(np.uint64),
            slots - np.bitwise_count(patterns).sum(axis=2, dtype=np.uint16),
            lessons.group_of,
            np.array(network.outputs.T, order="C"),
            forced.astype(np.uint8),
            network.own_pixel.weight,
            slicing.UNLIMITED if radius is None else min(radius, description.inputs),
            (0,) * (7 if highest < 2**7 else 12),
        )
        pixels = np.zeros((len(network.memories), self.rows), bool)
        pixels[:, : description.neurons] = network.memories.reshape(len(pixels), -1)
        self.memories = packed(pixels)
        self.few = break_even(network)
        self._spare: dict[int, list[Array]] = defaultdict(list)  # By thread, for its own cache.

    def layer(self) -> Array:
        """Its padding is zero, and the rest is anything. Reuse spares the system's page faults."""
        spare = self._spare[get_ident()]
        return spare.pop() if spare else zeros(self.rows)

    def give_back(self, layers: list[Array]) -> None:
        self._spare[get_ident()] += layers


class SlicedRuns:
    """The runs from number `first`, a multiple of 64. `states` holds every step so far."""

    def __init__(self, sliced: SlicedNetwork, starts: Starts, first: int) -> None:
        self._sliced, self._starts = sliced, starts
        self._description = description = sliced.network.description
        self._blocks = range(first // BLOCK, first // BLOCK + WORDS)
        self._scratch = zeros(slicing.WORD_ROWS * sliced.taught.changes.shape[2])
        self._resting = 0
        self._opposed = zeros(2 * description.neurons if description.two_stage else 1)
        if isinstance(starts.images, str):
            white = np.stack([starts.random_images(block) for block in self._blocks], axis=1)
            self._repeat_first(white)
            self._opposed[BLACK::2], self._opposed[WHITE::2] = white, ~white
        elif starts.images is not None:
            for colour in (BLACK, WHITE):
                self._opposed[colour::2] = self._where(starts.images, 1 - colour)
        self.states = [sliced.layer()]
        noise = self.states[0][: description.neurons]
        slicing.fill_with_coins(noise, slicing.coin_keys(description.seed, self._blocks.start, 0))
        self._repeat_first(noise)
        if (starts.states != UNDRAWN).any():
            noise &= self._where(starts.states, UNDRAWN)
            noise |= self._where(starts.states, WHITE)

    def step(self, wanted: int) -> Generator[None, None, int]:
        """Step at least the wanted lanes. Gives those whose step had no coin and no glance in it.

        A lane that has come to rest needs no work, and the last few are quicker one at a time.
        """
        glances = self._description.glances(self._starts.control, len(self.states) == 1)
        control = 0 if glances else self._starts.control
        moving, following = wanted & ~self._resting, self._sliced.layer()
        if moving.bit_count() > self._sliced.few:
            tossed, moved = yield from self._together(control, following)
        else:
            tossed, moved = yield from self._one_by_one(moving, control, following)
        certain = 0 if glances else ~tossed
        self._resting = certain & ~moved
        self.states.append(following)
        return certain

    def _together(self, control: int, following: Array) -> _Step:
        description, taught, step = self._description, self._sliced.taught, len(self.states)
        keys = slicing.coin_keys(description.seed, self._blocks.start, step)
        given = (
            taught,
            self.states[-1],
            self._opposed,
            self._sliced.network.control_signal.penalties(control),
            keys,
        )
        chunk = 1 + _WORK_A_CHUNK // (description.lessons * (taught.wires.shape[1] + 16))
        marks = np.zeros((2, WORDS), np.uint64)
        for first in range(0, description.neurons, chunk):
            neurons = first, min(first + chunk, description.neurons)
            slicing.step(*given, neurons, self._scratch, following, marks)
            yield
        return as_set(marks[0]), as_set(marks[1])

    def _one_by_one(self, lanes: int, control: int, following: Array) -> _Step:
        description, tossed, moved = self._description, 0, 0
        np.copyto(following, self.states[-1])
        for lane in members(lanes):
            number = BLOCK * self._blocks.start + lane
            state = slicing.read_lane(following, lane, description.neurons)
            answers = self._sliced.network.answers(state, self._starts.image(number), control)
            new, coins = toss(answers, description.seed, number, len(self.states))
            moved |= slicing.change_lane(following, lane, state, new) << lane
            tossed |= bool(coins) << lane
            yield
        return tossed, moved

    def _where(self, layers: Pixels, value: int) -> Array:
        """For each pixel, the lanes whose layer has this value there."""
        picks = np.concatenate([self._starts.picks(block, len(layers)) for block in self._blocks])
        found = zeros(self._description.neurons)
        for pick in np.unique(picks):
            found[layers[pick].ravel() == value] |= packed(picks == pick)
        return found

    def _repeat_first(self, layer: Array) -> None:
        """Where starts are repeated, every lane of a block takes its first lane's bit."""
        if self._starts.repeated:
            np.negative(layer & np.uint64(1), out=layer)
