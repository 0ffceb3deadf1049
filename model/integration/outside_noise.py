"""One neuron's chance of white, given some of its lines, with the others as noise.

A line adds one distance to each stored pattern when it is off, and another when it is on. So all
that the known lines do is add a vector of distances, and the noise is a distribution over such
vectors. Few of them differ when lessons are few, and then the noise is summed out exactly.
"""

from collections.abc import Generator
from dataclasses import dataclass
from math import comb
from typing import NamedTuple, TypeVar

import numpy as np

from ..arrays import Array, Floats, Pixels
from ..errors import require_memory
from ..kernels.hashing import Stream, random_pixels
from ..network.rule import CHANCE_OF_WHITE, FAR, Rule

BATCHES, BATCH_SAMPLES = 8, 4096
_MOST_VECTORS = 1 << 20
_MOST_DISTANCES = 1 << 24
_MOST_COMPARISONS = 1 << 29
_CHUNK_ANSWERS = 1 << 19

Pause = TypeVar("Pause")


class Chances(NamedTuple):
    """The chance of white is `white[batch, kinds[pattern]]`. An exact sum is a single batch."""

    kinds: Array
    white: Floats


@dataclass(frozen=True, eq=False)
class SplitNeuron:
    """`known` and `noisy` are (lines, 2, patterns): the distances that a line adds, off and on.

    `fixed` and `outputs` are (patterns,).
    """

    known: Array
    noisy: Array
    fixed: Array
    outputs: Pixels
    rule: Rule
    lines: int

    def chances(self, seed: int, neuron: int, pause: Pause) -> Generator[Pause, None, Chances]:
        """Yields `pause` between chunks. `seed` and `neuron` pick any samples."""
        vectors, kinds = self.fixed[None].astype(np.uint16), np.zeros(1, np.uint8)
        for line in self.known:
            require_memory("Φ of these neurons", 32 * vectors.size)
            vectors, merged = self._merged(vectors + line[:, None])
            kinds = merged.astype(np.min_scalar_type(len(vectors))).reshape(2, -1)[:, kinds].ravel()
            yield pause
        exact = yield from self._every_noise(len(vectors), pause)
        first = 1 + neuron * BATCHES
        batches = (self._sampled_noise(seed, first + batch) for batch in range(BATCHES))
        white = []
        for noise, weights in [exact] if exact else batches:
            answers = min(_CHUNK_ANSWERS, _MOST_DISTANCES // max(1, len(self.outputs)))
            by_pattern, step = np.ascontiguousarray(noise.T), -(-answers // len(noise))
            for start in range(0, len(vectors), step):
                white.append(self._white(vectors[start : start + step], by_pattern, weights))
                yield pause
        return Chances(kinds, np.concatenate(white).reshape(-1, len(vectors)))

    def _every_noise(
        self, kinds: int, pause: Pause
    ) -> Generator[Pause, None, tuple[Array, Floats] | None]:
        """Each vector that the noise can add, and its weight; None if there are too many."""
        patterns = len(self.outputs)
        vectors, weights = np.zeros((1, patterns), np.uint16), np.ones(1)
        # Noise is symmetric, so lines that are alike but for a swap of off and on form one group.
        swapped = np.any(self.noisy[:, :1, :1], axis=2, keepdims=True)
        lines = np.where(swapped, self.noisy[:, ::-1], self.noisy)
        for (off, on), size in zip(*np.unique(lines, axis=0, return_counts=True), strict=True):
            count = len(vectors) * (size + 1)
            if count > _MOST_VECTORS or count * patterns > _MOST_DISTANCES:
                return None
            ons = np.arange(size + 1)[:, None, None]
            added = (ons * on + (size - ons) * off).astype(np.uint16)
            binomial = [comb(size, k) / 2 ** int(size) for k in range(size + 1)]
            vectors, merged = self._merged(vectors + added)
            weights = np.bincount(merged, np.outer(binomial, weights).ravel()).astype(float)
            yield pause
        cheap = len(vectors) <= BATCHES * BATCH_SAMPLES or kinds * vectors.size <= _MOST_COMPARISONS
        return (vectors, weights) if cheap else None

    def _sampled_noise(self, seed: int, index: int) -> tuple[Array, Floats]:
        require_memory("Φ of these neurons", 12 * BATCH_SAMPLES * len(self.outputs))
        coins = random_pixels(seed, Stream.NOISE, index, BATCH_SAMPLES * len(self.noisy))
        off, on = self.noisy.astype(np.float32).transpose(1, 0, 2)
        vectors = off.sum(axis=0) + coins.reshape(BATCH_SAMPLES, -1) @ (on - off)
        return vectors.astype(np.uint16), np.ones(BATCH_SAMPLES)

    def _merged(self, vectors: Array) -> tuple[Array, Array]:
        """(a, b, patterns) as distinct rows, and the row that each of the a·b became."""
        vectors = vectors.reshape(len(vectors) * vectors.shape[1], -1)
        if self.rule.heeds_only_differences:
            vectors = vectors - vectors.min(axis=1, keepdims=True, initial=FAR)
        base, patterns = int(vectors.max(initial=1)) + 1, vectors.shape[1]
        if patterns >= 63 or base**patterns >= 2**63:  # With so many patterns, few rows are alike.
            return vectors, np.arange(len(vectors))
        keys, merged = np.unique(vectors @ base ** np.arange(patterns), return_inverse=True)
        example = np.empty(len(keys), np.int64)
        example[merged] = np.arange(len(vectors))
        return vectors[example], merged

    def _white(self, vectors: Array, noise: Array, weights: Floats) -> Floats:
        distances = (known[:, None] + noisy for known, noisy in zip(vectors.T, noise, strict=True))
        shape = len(vectors), len(weights)
        answers = self.rule.answers(distances, self.outputs, shape, self.lines)
        # Summed apart, so that a certain answer has a chance of exactly 0 or 1.
        black, white = (
            (chance[answers] * weights).sum(axis=1)
            for chance in (1 - CHANCE_OF_WHITE, CHANCE_OF_WHITE)
        )
        return np.asarray(white / (white + black))
