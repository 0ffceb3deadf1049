"""The rules of `Settling`, applied to 512 runs at once."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Integers
from ...kernels.lanes import LANES, WORDS, as_set, as_words, members, packed, unpacked
from ...network.runs import settling
from ...network.runs.settling import LONG_LAG, SHORT_LAG
from ...network.runs.verdict import MEMORY_ERROR
from ..ends import MEMORY, MIXTURE, NOISE, UNSETTLED, WINDOW, Batch, Ends, ends_alone
from ..starts import Starts
from . import slicing
from .runs import SlicedNetwork, SlicedRuns, layer_bytes

HISTORY_BYTES = 2**29


def sliced_ends(sliced: SlicedNetwork, starts: Starts, numbers: range, portraits: bool) -> Batch:
    runs = SlicedRuns(sliced, starts, numbers.start)
    watch = _Watch(sliced, runs.states, len(numbers), portraits)
    while wanted := watch.wanted:
        if len(runs.states) * layer_bytes(sliced.network) > HISTORY_BYTES:
            runs.states.clear()
            return (yield from ends_alone(starts, numbers, portraits))
        watch.observe((yield from runs.step(wanted)))
    ends = watch.ends(numbers)
    sliced.give_back([*runs.states, *watch.frames])
    return ends


class _Watch:
    def __init__(self, sliced: SlicedNetwork, states: list[Array], runs: int, portraits: bool):
        self._network, self._states, self._portraits = sliced.network, states, portraits
        self._neurons, self._memories = self._network.description.neurons, sliced.memories
        self.frames = sliced.layer(), sliced.layer()  # Each run's last state, and the one before.
        self._running, self._was_certain = (1 << runs) - 1, 0
        self._sittings: dict[int, int] = {}  # By step, the lanes that settled then and flicker.
        self._kinds, self._ended = np.zeros((2, LANES), np.int64)
        self._flicker = np.zeros(LANES)

    @cached_property
    def _whites(self) -> Array:
        """For each window of the portraits, the planes of each pixel's count."""
        return np.zeros((2, WINDOW.bit_length(), len(self._states[0]), WORDS), np.uint64)

    @property
    def wanted(self) -> int:
        """The runs that have no verdict yet, or are sitting for their portraits."""
        since = len(self._states) - 2 * WINDOW
        return self._running | sum(lanes for step, lanes in self._sittings.items() if step >= since)

    def observe(self, certain: int) -> None:
        states, step = self._states, len(self._states) - 1
        for settled, lanes in self._sittings.items():
            if (window := (step - settled - 1) // WINDOW) < 2:
                slicing.count_whites(states[-1], self._whites[window], as_words(lanes))
        may_repeat, self._was_certain = self._running & certain & self._was_certain, certain
        if may_repeat:
            self._end(may_repeat & ~as_set(slicing.any_difference(states[-1], states[-3])), MIXTURE)
        if settling.checks_drift(step):
            flicker, far, change = (
                slicing.distances(states[-1], states[-1 - lag]) / self._neurons
                for lag in (SHORT_LAG, LONG_LAG, 1)
            )
            steady = self._running & as_set(packed(settling.is_steady(flicker, far)))
            noisy = as_set(packed(settling.is_noise(change)))
            np.copyto(self._flicker, flicker, where=unpacked(as_words(steady)))
            if self._portraits and steady & ~noisy:
                self._sittings[step] = steady & ~noisy
            self._end(steady & noisy, NOISE)
            self._end(steady & ~noisy, MIXTURE)
        elif step >= settling.MAX_STEPS:
            self._end(self._running, UNSETTLED)

    def ends(self, numbers: range) -> Ends:
        ends, count = Ends.blank(self._network, numbers), len(numbers)
        words = ends.frames.view(np.uint64)
        for lag, frame in enumerate(self.frames):
            slicing.by_run(frame, words[:, lag])
        errors = slicing.differing_bits(words, self._memories) / self._neurons
        ends.nearest[:], ends.errors[:] = errors.argmin(axis=1), errors.min(axis=1)
        ends.kinds[:], ends.steps[:] = self._kinds[:count], self._settling_times()[:count]
        ends.kinds[(ends.kinds == MIXTURE) & (ends.errors < MEMORY_ERROR)] = MEMORY
        if lanes := members(sum(self._sittings.values())):
            portraits = np.zeros((len(lanes), 2, self._neurons), np.uint8)
            counts = np.empty_like(words)[:, 0]
            for window, plane in np.ndindex(self._whites.shape[:2]):
                slicing.by_run(self._whites[window, plane], counts)
                bits = unpacked(counts[lanes])
                portraits[:, window] += bits[:, : self._neurons].view(np.uint8) * np.uint8(2**plane)
            ends.flickering.update(zip(lanes, portraits, strict=True))
        return ends

    def _end(self, lanes: int, kind: int) -> None:
        if lanes:
            words = as_words(lanes)
            slicing.set_lanes(self._kinds, words, kind)
            slicing.set_lanes(self._ended, words, len(self._states) - 1)
            self._running &= ~lanes
            for lag, frame in enumerate(self.frames):
                slicing.copy_lanes(self._states[-1 - lag], frame, words)

    def _settling_times(self) -> Integers:
        times = np.where(self._kinds == MIXTURE, -1, self._ended)
        phases = self.frames if slicing.any_difference(*self.frames).any() else self.frames[:1]
        for step, state in enumerate(self._states):
            if slicing.note_arrivals(state, phases, self._neurons, self._flicker, step, times):
                break
        return times
