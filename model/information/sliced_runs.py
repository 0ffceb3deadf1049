"""Batches of 512 runs, stepped together. Each run is the same, bit for bit, as when alone."""

from collections.abc import Generator

import numpy as np

from ..arrays import BLACK, UNDRAWN, WHITE, Array, Pixels
from ..weightless.coins import random_words, step_key
from ..weightless.network import Network
from . import slicing
from .lanes import LANES, WORDS, packed, unpacked, zeros
from .starts import BLOCK, Starts

_WORK_A_CHUNK = 30_000_000  # Wires × lessons, between chances to cancel.


def layer_bytes(network: Network) -> int:
    return _rows(network) * LANES // 8


def layout_bytes(network: Network) -> int:
    description = network.description
    return 4 * _rows(network) * (description.lessons + description.wiring.most_inputs + 16)


def _rows(network: Network) -> int:
    """With at least one row of zeros, for the slots that hold no wire."""
    return (network.description.neurons // 64 + 1) * 64


class SlicedNetwork:
    """What all the batches of a census share, on any thread."""

    def __init__(self, network: Network) -> None:
        description, lessons = network.description, network.lessons
        self.network, self.rows = network, _rows(network)
        two_stage, radius = description.two_stage, description.radius
        fills = np.zeros((len(lessons.states), self.rows), np.int32)
        fills[:, : description.neurons] -= lessons.states
        blacks, whites = ((network.outputs == colour).any(axis=0) for colour in (BLACK, WHITE))
        forced = np.where((blacks != whites) & (radius is None), whites, slicing.UNFORCED)
        self.taught = slicing.Taught(
            network.wires.table().astype(np.uint32),
            fills,
            lessons.group_of,
            np.array(network.outputs.T, order="C"),
            forced.astype(np.uint8),
            two_stage.input_lines if two_stage else 0,
            1 + min(description.inputs, description.inputs if radius is None else radius),
            max(4, (description.inputs + 1).bit_length()),
        )
        self._spare: list[Array] = []

    def layer(self) -> Array:
        """Its padding is zero, and the rest is anything. Reuse spares the system's page faults."""
        try:
            return self._spare.pop()
        except IndexError:
            return zeros(self.rows)

    def give_back(self, layers: list[Array]) -> None:
        self._spare += layers


class SlicedRuns:
    """The runs from number `first`, a multiple of 64. `states` holds every step so far."""

    def __init__(self, sliced: SlicedNetwork, starts: Starts, first: int) -> None:
        self._sliced, self._starts = sliced, starts
        self._description = description = sliced.network.description
        self._blocks = range(first // BLOCK, first // BLOCK + WORDS)
        self._scratch = zeros(3 * sliced.taught.planes)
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

    def step(self) -> Generator[None, None, Array]:
        """Gives a flag for each run: whether its last step had no coin and no glance in it."""
        description, taught, step = self._description, self._sliced.taught, len(self.states)
        two_stage = description.two_stage
        glances = bool(step == 1 and self._starts.control and two_stage and two_stage.glance)
        penalties = self._sliced.network.penalties[0 if glances else self._starts.control]
        keys = np.array([step_key(description.seed, k, step) for k in self._blocks], np.uint64)
        state, following, tossed = self.states[-1], self._sliced.layer(), zeros(1)
        chunk = 1 + _WORK_A_CHUNK // (description.lessons * (taught.wires.shape[1] + 16))
        for first in range(0, description.neurons, chunk):
            span = first, min(first + chunk, description.neurons)
            slicing.step(
                taught,
                state,
                self._opposed,
                penalties,
                keys,
                *span,
                self._scratch,
                following,
                tossed,
            )
            yield
        self.states.append(following)
        return ~(unpacked(tossed[0]) | glances)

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
