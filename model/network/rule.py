"""A neuron's rule: from its distances to the exemplars, its answer.

The step, the inspector, Φ, liveliness and one-step ei all ask the network's Rule. The weightless
rule is here, and the others are in voting.py.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import BLACK, WHITE, Array, Pixels
from ..kernels.compiling import inlined, kernel
from .coins import COIN

FAR = 2**14  # Beyond every radius, with room to add any distance.
DELETED = 2  # The output of a pattern that was taught both colours.
UNLIMITED = FAR - 1
CHANCE_OF_WHITE = np.array([0, 1, 0.5])  # Indexed by an answer: BLACK, WHITE or COIN.


@inlined
def answer(black: Any, white: Any, radius: Any) -> np.uint8:
    """The colour of the nearer pattern. A coin if they are equally near, or neither is in reach."""
    undecided = (black == white) | (min(black, white) > radius)
    return np.uint8(COIN) if undecided else np.uint8(white < black)


@dataclass(frozen=True)
class Rule(ABC):
    """`radius` is the greatest distance at which a stored pattern still matches."""

    radius: int = UNLIMITED

    @abstractmethod
    def answers(
        self, distances: Iterable[Array], outputs: Pixels, shape: Any, lines: int
    ) -> Pixels:
        """What one neuron does in each of many situations: BLACK, WHITE or COIN.

        For each exemplar there is an output, and an array of distances of this shape. `lines` is
        the neuron's entry in `Network.line_counts`.
        """

    @abstractmethod
    def deciding(self, distances: Array, outputs: Pixels) -> Array:
        """In one situation, the exemplars that have a say in the answer, as a mask."""

    @property
    @abstractmethod
    def heeds_only_differences(self) -> bool:
        """Whether adding one number to every distance changes no answer."""


@dataclass(frozen=True)
class Weightless(Rule):
    """Only the nearest patterns count."""

    def answers(
        self, distances: Iterable[Array], outputs: Pixels, shape: Any, lines: int
    ) -> Pixels:
        nearest = np.full((2, *shape), FAR, np.uint16)
        for distance, colour in zip(distances, outputs, strict=True):
            if colour != DELETED:
                np.minimum(nearest[colour], distance, out=nearest[colour])
        return self.decide(nearest.reshape(2, -1)).reshape(shape)

    def decide(self, nearest: Array) -> Pixels:
        """The same, from the least distances to a black and to a white pattern, as (2, count)."""
        answers = np.empty(nearest.shape[1], np.uint8)
        _decide(nearest, self.radius, answers)
        return answers

    def deciding(self, distances: Array, outputs: Pixels) -> Array:
        matching = (outputs != DELETED) & (distances <= self.radius)
        return np.asarray(matching & (distances == distances.min(initial=FAR, where=matching)))

    @property
    def heeds_only_differences(self) -> bool:
        return self.radius == UNLIMITED


@kernel
def _decide(nearest: Array, radius: int, answers: Pixels) -> None:
    for i in range(len(answers)):
        answers[i] = answer(nearest[BLACK, i], nearest[WHITE, i], np.uint16(radius))
