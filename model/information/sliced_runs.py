"""Batches of 512 runs, stepped together. Each run is the same, bit for bit, as when alone."""

from collections import defaultdict
from collections.abc import Generator
from threading import get_ident

import numpy as np

from ..arrays import BLACK, UNDRAWN, WHITE, Array, Pixels
from ..weightless.coins import random_words, toss
from ..weightless.network import Network
from ..weightless.sight import reader
from . import slicing
from .lanes import LANES, WORDS, as_set, members, packed, zeros
from .starts import BLOCK, Starts

_WORK_A_CHUNK = 30_000_000  # Wires × lessons, between chances to cancel.


def layer_bytes(network: Network) -> int:
    return _rows(network) * LANES // 8


def layout_bytes(network: Network) -> int:
    description = network.description
    words = -(-description.wiring.most_inputs // 16)
    return description.neurons * words * (64 + 2 * description.lessons)


def break_even(network: Network) -> int:
    """About how many runs, stepped alone, cost as much as a sliced step.

    Alone, more lessons cost little, a patch costs little, and a small layer costs mostly Python.
    """
    description = network.description
    lessons, wiring = description.lessons, description.wiring
    together = (lessons + 1) * (wiring.most_inputs + 12) * 0.3
    alone = wiring.random * 0.2 + lessons * (0.1 + wiring.random / 300 + bool(wiring.patch) * 0.5)
    return min(LANES, int(together / (alone + 20_000 / description.neurons)))


def _rows(network: Network) -> int:
    """With at least one row of zeros, for the slots that hold no wire."""
    return (network.description.neurons // 64 + 1) * 64


class SlicedNetwork:
    """What all the batches of a census share, on any thread."""

    def __init__(self, network: Network) -> None:
        description, lessons = network.description, network.lessons
        self.network, self.rows = network, _rows(network)
        two_stage, radius = description.two_stage, description.radius
        wires = network.wires.table()
        read = reader(wires, description.neurons)
        patterns = np.stack([read(state).T for state in lessons.states], axis=1)
        blacks, whites = ((network.outputs == colour).any(axis=0) for colour in (BLACK, WHITE))
        forced = np.where((blacks != whites) & (radius is None), whites, slicing.UNFORCED)
        self.taught = slicing.Taught(
            wires,
            np.ascontiguousarray(patterns),
            lessons.group_of,
            np.array(network.outputs.T, order="C"),
            forced.astype(np.uint8),
            two_stage.input_lines if two_stage else 0,
            1 + min(description.inputs, description.inputs if radius is None else radius),
            (0,) * (7 if description.inputs + 1 < 2**7 else 11),
        )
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
        self._seen = zeros(sliced.taught.wires.shape[1])
        self._resting = 0
        self._opposed = zeros(2 * description.neurons if description.two_stage else 1)
        if isinstance(starts.images, str):
            white = self._as_first([starts.random_images(block) for block in self._blocks])
            self._opposed[BLACK::2], self._opposed[WHITE::2] = white, ~white
        elif starts.images is not None:
            for colour in (BLACK, WHITE):
                self._opposed[colour::2] = self._where(starts.images, 1 - colour)
        neurons, seed = description.neurons, description.seed
        # A run's own coins are a stream whose number is minus its block.
        noise = self._as_first([random_words(seed, -block, 0, neurons) for block in self._blocks])
        if (starts.states != UNDRAWN).any():
            noise &= self._where(starts.states, UNDRAWN)
            noise |= self._where(starts.states, WHITE)
        self.states = [sliced.layer()]
        self.states[0][:neurons] = noise

    def step(self, wanted: int) -> Generator[None, None, int]:
        """Step at least the wanted lanes. Gives those whose step had no coin and no glance in it.

        A lane that has come to rest needs no work, and the last few are quicker one at a time.
        """
        control = self._starts.control
        glances = self._description.glances(control, input_is_new=len(self.states) == 1)
        moving, following = wanted & ~self._resting, self._sliced.layer()
        if moving.bit_count() > self._sliced.few:
            tossed = yield from self._together(0 if glances else control, following)
        else:
            tossed = yield from self._one_by_one(moving, 0 if glances else control, following)
        certain = 0 if glances else ~tossed
        self._resting = certain & ~as_set(slicing.any_difference(following, self.states[-1]))
        self.states.append(following)
        return certain

    def _together(self, control: int, following: Array) -> Generator[None, None, int]:
        description, taught, step = self._description, self._sliced.taught, len(self.states)
        keys = slicing.coin_keys(description.seed, self._blocks.start, step)
        given = (
            taught,
            self.states[-1],
            self._opposed,
            self._sliced.network.penalties[control],
            keys,
        )
        chunk = 1 + _WORK_A_CHUNK // (description.lessons * (taught.wires.shape[1] + 16))
        tossed = np.zeros((1, WORDS), np.uint64)
        for first in range(0, description.neurons, chunk):
            neurons = first, min(first + chunk, description.neurons)
            slicing.step(*given, neurons, self._seen, following, tossed)
            yield
        return as_set(tossed)

    def _one_by_one(self, lanes: int, control: int, following: Array) -> Generator[None, None, int]:
        description, tossed = self._description, 0
        np.copyto(following, self.states[-1])
        for lane in members(lanes):
            number = BLOCK * self._blocks.start + lane
            state = slicing.read_lane(following, lane, description.neurons)
            answers = self._sliced.network.answers(state, self._starts.image(number), control)
            new, coins = toss(answers, description.seed, number, len(self.states))
            slicing.change_lane(following, lane, state, new)
            tossed |= bool(coins) << lane
            yield
        return tossed

    def _where(self, layers: Pixels, value: int) -> Array:
        """For each pixel, the lanes whose layer has this value there."""
        picks = np.concatenate([self._starts.picks(block, len(layers)) for block in self._blocks])
        found = zeros(self._description.neurons)
        for pick in np.unique(picks):
            found[layers[pick].ravel() == value] |= packed(picks == pick)
        return found

    def _as_first(self, words: list[Array]) -> Array:
        """Where starts are repeated, every lane of a block takes its first lane's bit."""
        layer = np.stack(words, axis=1)
        return np.negative(layer & np.uint64(1)) if self._starts.repeated else layer
