"""The rules of `Settling`, applied to 512 runs at once."""

from collections.abc import Generator
from functools import cached_property

import numpy as np

from ...arrays import Array, Integers
from ...kernels.lanes import LANES, WORDS, as_set, as_words, members, packed, unpacked
from ...network.runs import settling
from ...network.runs.settling import LONG_LAG, SHORT_LAG
from ...network.runs.verdict import MEMORY_ERROR
from ..ends import MEMORY, MIXTURE, NOISE, UNSETTLED, WINDOW, Batch, Ends
from . import slicing
from .arrivals import Arrivals
from .layout import SlicedNetwork
from .runs import SlicedRuns


def sliced_ends(sliced: SlicedNetwork, numbers: range, activities: bool) -> Batch:
    runs = SlicedRuns(sliced, numbers.start)
    watch = _SlicedSettling(sliced, runs.states, len(numbers), activities)
    while wanted := watch.wanted:
        certain = yield from runs.step(wanted, watch.forget)
        watch.observe(runs.steps, certain)
    ends = watch.ends(numbers)
    ends.steps[:] = (yield from watch.settling_times(numbers.start))[: len(numbers)]
    sliced.give_back(watch.frames)
    return ends


class _SlicedSettling:
    def __init__(
        self, sliced: SlicedNetwork, states: dict[int, Array], runs: int, activities: bool
    ):
        self._sliced, self._states, self._activities = sliced, states, activities
        self._neurons, self._step = sliced.network.description.neurons, 0
        self.frames = sliced.layer(), sliced.layer()  # Each run's last state, and the one before.
        self._running, self._was_certain = (1 << runs) - 1, 0
        self._averaging: dict[int, int] = {}  # By step, the lanes that settled then and flicker.
        self._kinds, self._ended = np.zeros((2, LANES), np.int64)
        self._flicker = np.zeros(LANES)
        self._arrivals = Arrivals(sliced, self.frames, self._flicker)

    @cached_property
    def _whites(self) -> Array:
        """For each window of the activities, the planes of each pixel's count."""
        return np.zeros((2, WINDOW.bit_length(), self._sliced.rows, WORDS), np.uint64)

    @property
    def wanted(self) -> int:
        """The runs that have no verdict yet, or whose activity is still being averaged."""
        since = self._step + 1 - 2 * WINDOW
        return self._running | sum(
            lanes for step, lanes in self._averaging.items() if step >= since
        )

    @property
    def _settled(self) -> int:
        return as_set(packed(self._kinds == MIXTURE))

    def observe(self, step: int, certain: int) -> None:
        states, self._step = self._states, step
        for settled, lanes in self._averaging.items():
            if (window := (step - settled - 1) // WINDOW) < 2:
                slicing.count_whites(states[step], self._whites[window], as_words(lanes))
        may_repeat, self._was_certain = self._running & certain & self._was_certain, certain
        if may_repeat:
            differing = as_set(slicing.any_difference(states[step], states[step - 2]))
            self._end(may_repeat & ~differing, MIXTURE)
        if settling.checks_drift(step):
            flicker, far, change = (
                slicing.distances(states[step], states[step - lag]) / self._neurons
                for lag in (SHORT_LAG, LONG_LAG, 1)
            )
            steady = self._running & as_set(packed(settling.is_steady(flicker, far)))
            noisy = as_set(packed(settling.is_noise(change)))
            np.copyto(self._flicker, flicker, where=unpacked(as_words(steady)))
            if self._activities and steady & ~noisy:
                self._averaging[step] = steady & ~noisy
            self._end(steady & noisy, NOISE)
            self._end(steady & ~noisy, MIXTURE)
        elif step >= settling.MAX_STEPS:
            self._end(self._running, UNSETTLED)

    def ends(self, numbers: range) -> Ends:
        ends, count = Ends.blank(self._sliced.network, numbers), len(numbers)
        words = ends.frames.view(np.uint64)
        for lag, frame in enumerate(self.frames):
            slicing.by_run(frame, words[:, lag])
        errors = slicing.differing_bits(words, self._sliced.memories) / self._neurons
        ends.nearest[:], ends.errors[:] = errors.argmin(axis=1), errors.min(axis=1)
        ends.kinds[:] = self._kinds[:count]
        ends.kinds[(ends.kinds == MIXTURE) & (ends.errors < MEMORY_ERROR)] = MEMORY
        if lanes := members(sum(self._averaging.values())):
            activities = np.zeros((len(lanes), 2, self._neurons), np.uint8)
            counts = np.empty_like(words)[:, 0]
            for window, plane in np.ndindex(self._whites.shape[:2]):
                slicing.by_run(self._whites[window, plane], counts)
                bits = unpacked(counts[lanes])
                activities[:, window] += bits[:, : self._neurons].view(np.uint8) * np.uint8(
                    2**plane
                )
            ends.flickering.update(zip(lanes, activities, strict=True))
        return ends

    def forget(self, step: int, state: Array) -> None:
        self._arrivals.note(step, state, self._settled, self._running)

    def _end(self, lanes: int, kind: int) -> None:
        if lanes:
            words = as_words(lanes)
            slicing.set_lanes(self._kinds, words, kind)
            slicing.set_lanes(self._ended, words, self._step)
            self._running &= ~lanes
            for lag, frame in enumerate(self.frames):
                slicing.copy_lanes(self._states[self._step - lag], frame, words)

    def settling_times(self, first: int) -> Generator[None, None, Integers]:
        """This uses up the states."""
        self._arrivals.alternate = bool(slicing.any_difference(*self.frames).any())
        for step in list(self._states):
            self.forget(step, self._states[step])
            self._sliced.give_back([self._states.pop(step)])
            yield
        yield from self._arrivals.replay(first, self._settled)
        return np.where(self._kinds == MIXTURE, self._arrivals.times, self._ended)
