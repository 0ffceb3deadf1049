"""Batches of 512 runs, stepped together. Each run is the same, bit for bit, as when alone."""

from collections.abc import Callable, Generator

import numpy as np

from ...arrays import BLACK, UNDRAWN, WHITE, Array, Pixels
from ...kernels.lanes import WORDS, as_set, as_words, members, packed, zeros
from ...network.coins import toss
from ...network.runs.settling import LONG_LAG, SHORT_LAG
from ..starts import BLOCK
from . import slicing
from .layout import Biased, SlicedNetwork
from .scores import WORD_SLOTS, fill_agreeing
from .step import step

_WORK_A_CHUNK = 30_000_000  # Wires × exemplars, between chances to cancel.

_Look = Callable[[int, Array], None]  # At a step's state, before it is forgotten.
_Step = Generator[None, None, tuple[int, int]]  # Gives the lanes that tossed, and those that moved.


class SlicedRuns:
    """The runs from number `first`, a multiple of 64.

    `states` holds, by step, as many of the latest as there is room for, and always those that
    `Settling` looks back at.
    """

    def __init__(self, sliced: SlicedNetwork, first: int) -> None:
        self._sliced, self._starts = sliced, sliced.starts
        self._description = description = sliced.network.description
        self._blocks = range(first // BLOCK, first // BLOCK + WORDS)
        words = sliced.taught.changes.shape[2]
        sources = np.full((words, WORD_SLOTS), WORDS * description.neurons, np.uint32)
        self._scratch = sources, zeros(2 * len(sliced.taught.planes))
        self._patches, self._resting, self.steps = sliced.patches(), 0, 0
        self._opposed = zeros(2 * description.neurons if sliced.mixed else 1)
        self._by_input = {0: -1}  # The lanes that are shown each.
        images, states = self._starts.images, self._starts.states
        if isinstance(images, str):
            white = np.stack([self._starts.random_images(block) for block in self._blocks], axis=1)
            self._repeat_first(white)
            self._opposed[BLACK::2], self._opposed[WHITE::2] = white, ~white
        elif images is not None and sliced.mixed:
            for colour in (BLACK, WHITE):
                self._opposed[colour::2] = self._where(images, 1 - colour)
        elif images is not None:
            self._by_input = self._picking(images)
        self.states = {0: sliced.layer()}
        noise = self.states[0][: description.neurons]
        slicing.fill_with_coins(noise, slicing.coin_keys(description.seed, self._blocks.start, 0))
        self._repeat_first(noise)
        if (states != UNDRAWN).any():
            noise &= self._where(states, UNDRAWN)
            noise |= self._where(states, WHITE)

    def step(self, wanted: int, last_look: _Look | None = None) -> Generator[None, None, int]:
        """Step the wanted lanes. Gives those whose step had no coin and no glance in it.

        A lane that has come to rest needs no work, and the last few are quicker one at a time.
        """
        description, sliced = self._description, self._sliced
        glances = description.glances(self._starts.control, self.steps == 0)
        control = 0 if glances else self._starts.control
        self.steps += 1
        self._forget(last_look)
        others, following = self.states[self.steps - 1], sliced.layer()
        alone, marks = wanted & ~self._resting, np.zeros((2, WORDS), np.uint64)
        for pick, shown in self._by_input.items():
            lanes = alone & shown
            contenders = sliced.contenders(pick, control) if lanes else None
            if contenders and lanes.bit_count() > sliced.break_even(len(contenders[0].exemplars)):
                yield from self._together(lanes, contenders, others, following, marks)
                others, alone = following, alone & ~lanes
        if others is not following:
            np.copyto(following, others)
        tossed, moved = yield from self._one_by_one(alone, control, following)
        certain = 0 if glances else ~(tossed | as_set(marks[0]))
        self._resting = certain & ~(moved | as_set(marks[1]))
        self.states[self.steps] = following
        return certain

    def _forget(self, last_look: _Look | None) -> None:
        if len(self.states) >= self._sliced.history:
            for old in self.states:
                if self.steps - old > (2 if old % SHORT_LAG else LONG_LAG):
                    if last_look:
                        last_look(old, self.states[old])
                    self._sliced.give_back([self.states.pop(old)])
                    break

    def _together(
        self, lanes: int, contenders: Biased, others: Array, following: Array, marks: Array
    ) -> Generator[None, None, None]:
        description, taught = self._description, self._sliced.taught
        keys = slicing.coin_keys(description.seed, self._blocks.start, self.steps)
        given = taught, *contenders, self._patches, self._opposed, keys, as_words(lanes)
        state, agreeing = self.states[self.steps - 1], self._sliced.layer()
        if taught.wires.size:
            fill_agreeing(state, self._sliced.network.exemplars.states[0], agreeing)
        layers = state, agreeing, others, following
        chunk = 1 + _WORK_A_CHUNK // (description.exemplar_count * (taught.wires.shape[1] + 32))
        for first in range(0, description.neurons, chunk):
            neurons = first, min(first + chunk, description.neurons)
            step(*given, layers, neurons, self._scratch, marks)
            yield
        self._sliced.give_back([agreeing])

    def _one_by_one(self, lanes: int, control: int, following: Array) -> _Step:
        description, tossed, moved = self._description, 0, 0
        for lane in members(lanes):
            number = BLOCK * self._blocks.start + lane
            state = slicing.read_lane(following, lane, description.neurons)
            answers = self._sliced.network.answers(state, self._starts.image(number), control)
            new, coins = toss(answers, description.seed, number, self.steps)
            moved |= slicing.change_lane(following, lane, state, new) << lane
            tossed |= bool(coins) << lane
            yield
        return tossed, moved

    def _picking(self, layers: Pixels) -> dict[int, int]:
        """The lanes that take each layer."""
        picks = np.concatenate([self._starts.picks(block, len(layers)) for block in self._blocks])
        return {pick: as_set(packed(picks == pick)) for pick in np.unique(picks).tolist()}

    def _where(self, layers: Pixels, value: int) -> Array:
        """For each pixel, the lanes whose layer has this value there."""
        found = zeros(self._description.neurons)
        for pick, lanes in self._picking(layers).items():
            found[layers[pick].ravel() == value] |= as_words(lanes)
        return found

    def _repeat_first(self, layer: Array) -> None:
        """Where starts are repeated, every lane of a block takes its first lane's bit."""
        if self._starts.repeated:
            np.negative(layer & np.uint64(1), out=layer)
