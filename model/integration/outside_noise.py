"""A neuron's chance of white, given some of its lines, with each other line held or noise.

A line adds one distance to each stored pattern when it is off, and another when it is on. So all
that the known lines do is add a vector of distances, and the noise is a distribution over such
vectors. Few of them differ when exemplars are few, and then the noise is summed out exactly.
"""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cache
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np

from ..arrays import BLACK, UNDRAWN, WHITE, Array, Floats, Integers, Pixels
from ..errors import require_memory
from ..jobs import Job, Progress
from ..kernels.compiling import compact, kernel
from ..kernels.hashing import Stream, mix, random_pixels
from ..network.network import Network
from ..network.rule import CHANCE_OF_WHITE, DELETED, FAR, Rule
from ..network.wires.sources import line_values
from .small_network import Node

BATCHES, BATCH_SAMPLES = 8, 4096
_MOST_VECTORS, _ROUGH_VECTORS = 1 << 20, 1 << 13
_MOST_DISTANCES = 1 << 24
_MOST_COMPARISONS = 1 << 29
_CHUNK_ANSWERS = 1 << 19
_NOISE = 3  # On a line, in place of a colour. Like an undrawn pixel, it is opposite to neither.


class LayerNode(NamedTuple):
    """After a pattern on its `inputs`, its chance of white is `white[batch, kinds[pattern]]`.

    An `exact` sum is a single batch. `wires` counts all its lines but C and the undrawn ones.
    """

    inputs: list[int]
    wires: int
    kinds: Array
    white: Floats
    exact: bool = True

    def node(self, left_out: int | None = None) -> Node:
        """From every batch of samples, or every one but this."""
        kept = self.white if self.exact or left_out is None else np.delete(self.white, left_out, 0)
        return Node(self.inputs, (kept.sum(axis=0) / len(kept))[self.kinds])


_INPUT_NEURON = LayerNode([], 0, np.zeros(1, np.uint8), np.array([[0.5]]))


def noise_values(network: Network, image: Pixels | None, control: int) -> Pixels:
    """As `line_values`, with noise on the dynamic layer and on every drawn input pixel."""
    drawn = None if image is None else np.where(image == UNDRAWN, image, _NOISE)
    return line_values(np.full(network.shape, _NOISE, np.uint8), drawn, control)


def iter_layer_nodes(
    network: Network,
    chosen: Sequence[int],
    values: Pixels,
    image: Pixels | None,
    rough: bool = False,
) -> Job[list[LayerNode]]:
    """How each of these ascending neurons depends on them, with `values` on all other lines.

    A `rough` one takes to sampling sooner, and takes a single batch.
    """
    nodes, line_counts = [_INPUT_NEURON] * len(chosen), network.line_counts(image)
    for place, neuron in enumerate(chosen):
        if neuron >= len(line_counts):
            break
        lines, outputs = network.lines(neuron), network.outputs_of(neuron)
        order = lines.numbers.argsort()
        known, inputs = (lines.numbers[order, None] == chosen).nonzero()
        seen = values[lines.numbers]
        wires = np.count_nonzero((seen != UNDRAWN) & (lines.numbers < len(values) - 1))
        seen[order[known]] = UNDRAWN
        fixed = lines.added(seen).sum(axis=1)
        kept = (outputs != DELETED) & (fixed < FAR)
        added = np.array([lines.added(0), lines.added(1)], np.uint16)[:, kept].transpose(2, 0, 1)
        split = _SplitNeuron(
            added.take(order[known], axis=0),
            added.take(order[seen[order] == _NOISE], axis=0),
            fixed[kept],
            outputs[kept],
            network.rule,
            int(line_counts[neuron]),
            rough,
        )
        pause = Progress[Any](place, len(chosen))
        chances = yield from split.chances(network.description.seed, neuron, pause)
        nodes[place] = LayerNode(inputs.tolist(), int(wires), *chances)
    yield Progress(1, 1, nodes)


@dataclass(frozen=True, eq=False)
class _SplitNeuron:
    """`known` and `noisy` are (lines, 2, patterns): the distances that a line adds, off and on.

    `fixed` and `outputs` are (patterns,).
    """

    known: Array
    noisy: Array
    fixed: Array
    outputs: Pixels
    rule: Rule
    lines: int
    rough: bool

    def chances(
        self, seed: int, neuron: int, pause: Progress[Any]
    ) -> Generator[Progress[Any], None, tuple[Array, Floats, bool]]:
        """As in `LayerNode`, with a `pause` between chunks. `seed` and `neuron` pick samples."""
        if self.rule.heeds_only_differences and len(set(self.outputs.tolist())) == 1:
            certain = self.outputs[None, :1].astype(float)
            return np.zeros(1 << len(self.known), np.uint8), certain, True
        if not len(self.noisy):
            return self._answers(), CHANCE_OF_WHITE[None], True
        vectors = self.fixed[None].astype(np.uint16)
        kinds: Array = np.zeros(1, np.uint8)
        for line in self.known:
            require_memory("Φ of these neurons", 12 * vectors.size)
            vectors, merged = _distinct_sums(vectors, line, 1, self.rule.heeds_only_differences)
            merged = merged.astype(np.min_scalar_type(len(vectors)))
            kinds = merged.take(kinds, axis=1).ravel()
        exact = yield from self._every_noise(len(vectors), pause)
        first, count = 1 + neuron * BATCHES, 1 if self.rough else BATCHES
        batches = (self._sampled_noise(seed, first + batch) for batch in range(count))
        white = []
        for noise, weights in [exact] if exact else batches:
            answers = min(_CHUNK_ANSWERS, _MOST_DISTANCES // max(1, len(self.outputs)))
            by_pattern, step = np.ascontiguousarray(noise.T), -(-answers // len(noise))
            for start in range(0, len(vectors), step):
                white.append(self._white(vectors[start : start + step], by_pattern, weights))
                yield pause
        return kinds, np.concatenate(white).reshape(-1, len(vectors)), bool(exact)

    def _answers(self) -> Pixels:
        """After each pattern on the known lines, where there is no noise to make merging pay."""
        require_memory("Φ of these neurons", 4 * len(self.outputs) << len(self.known))
        distances = self.fixed[:, None].astype(np.uint16)
        for off, on in self.known[..., None]:
            distances = np.hstack([distances + off, distances + on])
        return self.rule.answers(distances, self.outputs, distances.shape[1:], self.lines)

    def _every_noise(
        self, kinds: int, pause: Progress[Any]
    ) -> Generator[Progress[Any], None, tuple[Array, Floats] | None]:
        """Each vector that the noise can add, and its weight; None if there are too many."""
        patterns, relative = len(self.outputs), self.rule.heeds_only_differences
        vectors, weights = np.zeros((1, patterns), np.uint16), np.ones(1)
        most = max(BATCHES * BATCH_SAMPLES, _MOST_COMPARISONS // max(1, kinds * patterns))
        most = min(_ROUGH_VECTORS if self.rough else most, _MOST_VECTORS)
        # Noise is symmetric, so lines that are alike but for a swap of off and on form one group.
        swapped = self.noisy[:, :1, :1].any(axis=2, keepdims=True)
        lines = np.where(swapped, self.noisy[:, ::-1], self.noisy)
        groups = Counter(map(np.ndarray.tobytes, lines)).most_common()
        # Sums hardly coincide until there are more groups than the vectors have dimensions.
        if prod(size + 1 for _, size in groups[: patterns - 1]) > 2 * most:
            return None
        for line, size in groups:
            count = len(vectors) * (size + 1)
            if count > _MOST_VECTORS or count * patterns > _MOST_DISTANCES:
                return None
            added = np.frombuffer(bytearray(line), np.uint16).reshape(2, patterns)
            vectors, merged = _distinct_sums(vectors, added, size, relative)
            weights = np.bincount(merged.ravel(), (_binomial(size) * weights).ravel()).astype(float)
            if len(vectors) > most:
                return None
            yield pause
        return vectors, weights

    def _sampled_noise(self, seed: int, index: int) -> tuple[Array, Floats]:
        require_memory("Φ of these neurons", 12 * BATCH_SAMPLES * len(self.outputs))
        coins = random_pixels(seed, Stream.NOISE, index, BATCH_SAMPLES * len(self.noisy))
        off, on = self.noisy.astype(np.float32).transpose(1, 0, 2)
        vectors = off.sum(axis=0) + coins.reshape(BATCH_SAMPLES, -1) @ (on - off)
        return vectors.astype(np.uint16), np.ones(BATCH_SAMPLES)

    def _white(self, vectors: Array, noise: Array, weights: Floats) -> Floats:
        distances = (known[:, None] + noisy for known, noisy in zip(vectors.T, noise, strict=True))
        shape = len(vectors), len(weights)
        return _share_white(self.rule.answers(distances, self.outputs, shape, self.lines), weights)


@cache
def _binomial(tosses: int) -> Floats:
    """As a column."""
    return np.array([[comb(tosses, heads) / 2**tosses] for heads in range(tosses + 1)])


@kernel
def _distinct_sums(
    vectors: Array, line: Array, size: int, relative: bool
) -> tuple[Array, Integers]:
    """The vectors with `size` such lines added, and at [lines on, vector], which sum that became.

    A `relative` sum has its least distance taken off, which makes more of them alike.
    """
    compact()
    count, patterns = vectors.shape
    sums = np.empty(((size + 1) * count, patterns), np.uint16)
    merged, found = np.empty((size + 1, count), np.int64), 0
    slots = np.zeros(2 * len(sums), np.int32)  # A hash table, of each sum's place plus one.
    for on in range(size + 1):
        for row in range(count):
            new, least, key = sums[found], FAR, np.uint64(0)
            for p in range(patterns):
                new[p] = vectors[row, p] + (size - on) * line[0, p] + on * line[1, p]
                least = min(least, new[p])
            for p in range(patterns):
                new[p] -= least * relative
                key = key * np.uint64(8191) + new[p]
            slot = int(np.int64(mix(key) >> np.uint64(32))) * len(slots) >> 32
            while slots[slot]:
                differing = 0
                for p in range(patterns):
                    differing |= new[p] ^ sums[slots[slot] - 1, p]
                if not differing:
                    break
                slot = slot + 1 if slot + 1 < len(slots) else 0
            if not slots[slot]:
                slots[slot] = found = found + 1
            merged[on, row] = slots[slot] - 1
    return sums[:found], merged


@kernel
def _share_white(answers: Pixels, weights: Floats) -> Floats:
    """For each row. The colours are summed apart, so that a certain one has exactly 0 or 1."""
    shares = np.empty(len(answers))
    for row in range(len(answers)):
        black = white = 0.0
        for i in range(len(weights)):
            given = answers[row, i]
            black += weights[i] * (1 + (given == BLACK) - (given == WHITE))
            white += weights[i] * (1 + (given == WHITE) - (given == BLACK))
        shares[row] = white / (white + black)
    return shares
