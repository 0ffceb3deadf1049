"""Hebb's rule and the dense associative memory, on the weightless neuron's wires and distances.

Each exemplar within the radius votes for its colour with a weight f(distance). The larger total
wins, and equal totals toss a coin.
"""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Context, Decimal
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import WHITE, Array, Floats, Pixels
from ..kernels.compiling import inlined, kernel
from .coins import COIN
from .rule import FAR, UNLIMITED, Rule

_GAPS = 4096  # More than any two distances within the radius can differ by.
HEBB, DENSE = range(2)  # How a kernel is told the rule.


@inlined
def sign_answer(total: Any) -> np.uint8:
    return np.uint8(COIN) if total == 0 else np.uint8(total > 0)


@inlined
def hebb_vote(distance: Any, output: Any, lines: Any, radius: Any) -> np.int32:
    """The matching lines less the others, for white if it is positive."""
    overlap = np.int32(lines - 2 * distance if distance <= radius else 0)
    return overlap if output == WHITE else np.int32(-overlap)


@inlined
def dense_total(distances: Array, outputs: Pixels, decay: float, radius: int) -> float:
    """A number with the sign of Σ ±decay ** distance, for white if it is positive.

    Votes at one distance cancel as integers before they are weighed, so a tie is exactly 0. The
    sum starts at the least distance where they do not cancel, so nothing that counts underflows.
    """
    total, weight, at = 0.0, 1.0, -1
    while abs(total) <= weight * decay * len(distances):  # Or the rest cannot overturn it.
        following, net = FAR, 0
        for exemplar in range(len(distances)):
            following = min(following, distances[exemplar] if distances[exemplar] > at else FAR)
        if following > radius:
            break
        for exemplar in range(len(distances)):
            net += (distances[exemplar] == following) * (1 if outputs[exemplar] == WHITE else -1)
        weight = weight * decay ** (following - at) if total else 1.0
        total, at = total + net * weight, following
    return total


@inlined
def voted_answer(
    compiled: tuple[int, float], distances: Array, outputs: Pixels, lines: Any, radius: int
) -> np.uint8:
    """Inside a kernel: one neuron's answer, under the rule whose `compiled` form this is."""
    kind, decay = compiled
    if kind == DENSE:
        return sign_answer(dense_total(distances, outputs, decay, radius))
    total = 0
    for exemplar in range(len(distances)):
        total += int(hebb_vote(distances[exemplar], outputs[exemplar], lines, radius))
    return sign_answer(total)


@dataclass(frozen=True)
class Voting(Rule):
    @property
    @abstractmethod
    def compiled(self) -> tuple[int, float]:
        """The rule's branch in `voted_answer`, and the number that the branch takes."""

    @abstractmethod
    def vote(self, distances: Array, outputs: Pixels, lines: Array) -> Pixels:
        """The answers in many situations: two arrays of (exemplars, count), and one of (count,)."""

    @abstractmethod
    def weights(self, distances: Array, lines: int) -> Floats:
        """f of distances that are within the radius, up to a factor that they share."""

    def answers(
        self, distances: Iterable[Array], outputs: Pixels, shape: Any, lines: int
    ) -> Pixels:
        count = int(np.prod(shape))
        stacked = np.empty((len(outputs), count), np.uint16)
        for row, distance in zip(stacked, distances, strict=True):
            row.reshape(shape)[:] = distance
        colours = np.repeat(outputs[:, None], count, axis=1)
        return self.vote(stacked, colours, np.full(count, lines, np.int16)).reshape(shape)

    def deciding(self, distances: Array, outputs: Pixels) -> Array:
        return np.asarray(distances <= self.radius)


@dataclass(frozen=True)
class Hebb(Voting):
    """f(d) = K − 2d on K lines, which is Hopfield's (1982) network on these wires."""

    @property
    def compiled(self) -> tuple[int, float]:
        return HEBB, 0.0

    def vote(self, distances: Array, outputs: Pixels, lines: Array) -> Pixels:
        return _hebb_answers(distances, outputs, lines, self.radius)

    def weights(self, distances: Array, lines: int) -> Floats:
        return np.asarray(lines - 2.0 * distances)

    @property
    def heeds_only_differences(self) -> bool:
        return False


@dataclass(frozen=True)
class Dense(Voting):
    """f(d) = exp(−βd) (Krotov and Hopfield, 2016; Demircigil et al., 2017)."""

    beta: float = 1.0

    @cached_property
    def decay(self) -> float:
        """exp(−β), rounded alike on every system."""
        return float(Context(40).exp(Decimal(-self.beta)))

    @property
    def compiled(self) -> tuple[int, float]:
        return DENSE, self.decay

    @cached_property
    def _powers(self) -> Floats:
        return np.cumprod([1.0, *[self.decay] * _GAPS], dtype=np.float64)

    def vote(self, distances: Array, outputs: Pixels, lines: Array) -> Pixels:
        rounded = (self._powers * (2**30 // max(1, len(distances)))).astype(np.int32)
        return _dense_answers(distances, outputs, rounded, self.decay, self.radius)

    def weights(self, distances: Array, lines: int) -> Floats:
        return np.asarray(self._powers[distances - distances.min(initial=UNLIMITED)])

    @property
    def heeds_only_differences(self) -> bool:
        return self.radius == UNLIMITED


@kernel
def _hebb_answers(distances: Array, outputs: Pixels, lines: Array, radius: int) -> Pixels:
    totals, reach = np.zeros(len(lines), np.int32), np.uint16(radius)
    for exemplar in range(len(distances)):
        distance, output = distances[exemplar], outputs[exemplar]
        for i in range(len(totals)):
            totals[i] += hebb_vote(distance[i], output[i], lines[i], reach)
    answers = np.empty(len(totals), np.uint8)
    for i in range(len(totals)):
        answers[i] = sign_answer(totals[i])
    return answers


@kernel
def _dense_answers(
    distances: Array, outputs: Pixels, rounded: Array, decay: float, radius: int
) -> Pixels:
    """Each `rounded` weight is out by less than 1, so a total beyond the exemplars has the right
    sign. Only the few others need `dense_total`."""
    (exemplars, count), reach = distances.shape, np.uint16(radius)
    least, totals = np.full(count, FAR, np.uint16), np.zeros(count, np.int32)
    for exemplar in range(exemplars):
        distance = distances[exemplar]
        for i in range(count):
            least[i] = min(least[i], distance[i])
    weights = np.empty(count, np.int32)
    for exemplar in range(exemplars):
        distance, output = distances[exemplar], outputs[exemplar]
        for i in range(count):
            weights[i] = rounded[np.uint16(distance[i] - least[i]) & np.uint16(_GAPS - 1)]
        for i in range(count):
            weight = weights[i] if distance[i] <= reach else np.int32(0)
            totals[i] += weight if output[i] == WHITE else np.int32(-weight)
    answers = np.empty(count, np.uint8)
    for i in range(count):
        answers[i] = totals[i] > 0
    for i in range(count):
        if abs(totals[i]) <= exemplars:
            answers[i] = sign_answer(dense_total(distances[:, i], outputs[:, i], decay, radius))
    return answers
