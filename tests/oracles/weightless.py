"""The network under each rule, written slowly and literally: the oracle for the fast kernels.

A neuron reads ``lines[wiring[i]]``, where lines = dynamic layer, input layer, C, constant 0.
Layers are flat, row-major arrays: 0 is black, 1 is white, and an input pixel may be UNDRAWN.
"""

from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import chain, islice

import numpy as np

UNDRAWN = 2
U64 = np.uint64
WIRING, EXEMPLARS, INPUT_WIRING, CUTS = 1, 2, 5, 6


def mix(z):
    """SplitMix64's output function."""
    with np.errstate(over="ignore"):
        z = z + U64(0x9E3779B97F4A7C15)
        z = (z ^ (z >> U64(30))) * U64(0xBF58476D1CE4E5B9)
        z = (z ^ (z >> U64(27))) * U64(0x94D049BB133111EB)
        return z ^ (z >> U64(31))


def coins(seed, run, t, size):
    """One bit a neuron, a pure function of its arguments. t = 0 is a run's noise start."""
    key = mix(mix(mix(U64(seed)) ^ U64(run // 64)) ^ U64(t))
    word = mix(key ^ np.arange(size, dtype=U64))
    return ((word >> U64(run % 64)) & U64(1)).astype(np.uint8)


def words(seed, stream, index, places):
    """The random words of one use of a seed."""
    key = mix(mix(mix(U64(seed)) ^ U64(2**64 - stream)) ^ U64(index))
    return mix(key ^ np.asarray(places, U64))


def noise(seed, index, size):
    bits = (
        f"{byte:08b}"
        for word in words(seed, EXEMPLARS, index, range(size))
        for byte in int(word).to_bytes(8, "little")
    )
    return np.array([int(bit) for bit in islice(chain.from_iterable(bits), size)])


def passing_shares(description):
    """[reader, source]: the least share of the cuts between them, or 1."""
    rows, columns = description.size
    y, x = np.divmod(np.arange(rows * columns), columns)

    def inside(r):
        down = (round(r.top * rows) <= y) & (y < round(r.bottom * rows))
        return down & (round(r.left * columns) <= x) & (x < round(r.right * columns))

    shares = np.ones((len(y), len(y)))
    for cut in description.wiring.cuts:
        between = np.outer(inside(cut.one), inside(cut.other))
        shares[between | between.T] = np.minimum(shares[between | between.T], cut.share)
    return shares


def wires(description):
    """For each neuron, the neurons that it reads, and the other input pixels."""
    (rows, columns), wiring, seed = description.size, description.wiring, description.seed
    everyone, reach = np.arange(rows * columns), wiring.patch // 2
    y, x = np.divmod(everyone, columns)
    ring = np.argsort(words(seed, INPUT_WIRING, 0, everyone)).tolist()
    shifts = 1 + np.argsort(words(seed, INPUT_WIRING, 1, everyone[:-1]))
    shifts = shifts[: description.two_stage.input_wires if description.two_stage else 0].tolist()
    for neuron, shares in enumerate(passing_shares(description)):
        luck = (words(seed, CUTS, 0, neuron << 32 | everyone) >> U64(11)) / 2**53
        passes, near = luck < shares, (abs(y - y[neuron]) <= reach) & (abs(x - x[neuron]) <= reach)
        pool, free = everyone[shares > 0], passes & ~near
        wanted, draws, drawn = min(wiring.random, free.sum()), 64, []
        while len(drawn) < wanted:
            picks = pool[words(seed, WIRING, neuron, np.arange(draws)) % U64(len(pool))]
            drawn, draws = list(dict.fromkeys(picks[free[picks]].tolist()))[:wanted], 4 * draws
        read = {*drawn, *(everyone[near & passes].tolist() if wiring.patch else ())}
        for edit in wiring.edits:
            if edit.neuron == neuron:
                read = read | {edit.source} if edit.present else read - {edit.source}
        place = ring.index(neuron)
        pixels = [ring[(place + shift) % len(ring)] for shift in shifts]
        yield sorted(read), [pixel for pixel in pixels if passes[pixel]]


def lines(state, image=None, control=0):
    image = np.zeros_like(state) if image is None else image
    return np.concatenate([state, image, [control, 0]]).astype(np.uint8)


def iconic_exemplars(memories):
    """(lines, target) pairs that make each memory its own successor."""
    return [(lines(memory), memory) for memory in memories]


def two_stage_exemplars(memories, noise_starts, size, seed):
    """Copy the input while C = 0; go to the memory shown, and stay there, while C = 1."""
    shared = noise(seed, 0, size)  # One state for both colours, or C = 0 copies badly.
    exemplars = [(lines(shared, flat, 0), flat) for flat in (np.ones(size), np.zeros(size))]
    for number, memory in enumerate(memories):
        first = 1 + number * (noise_starts + 1)
        starts = [*(noise(seed, first + k, size) for k in range(noise_starts)), memory]
        exemplars += [(lines(start, memory, 1), memory) for start in starts]
    return exemplars


def padded(rows, size):
    width = max(map(len, rows))
    return np.array([[*row, *[2 * size + 1] * (width - len(row))] for row in rows], int)


class Network:
    """Built from a description's settings and its memories' pixels alone."""

    def __init__(self, description):
        size, stage = description.neurons, description.two_stage
        self.rule, _, self.beta = description.rule.partition(":")
        memories = [description.layer(memory).ravel() for memory in description.memories]
        feedback, across = zip(*wires(description))
        self.wiring, exemplars, self.gated = (
            padded(feedback, size),
            iconic_exemplars(memories),
            False,
        )
        across = padded([[size + pixel for pixel in row] for row in across], size)
        if stage:
            starts = 0 if self.rule == "hebb" else stage.noise_starts
            exemplars = two_stage_exemplars(memories, starts, size, description.seed)
            self.gated = self.rule != "weightless"
            own = np.repeat(size + np.arange(size)[:, None], stage.input_lines, axis=1)
            control_lines = 0 if self.gated else stage.control_lines + stage.input_wires
            control = np.full((size, control_lines), 2 * size)
            self.wiring = np.hstack([across, self.wiring, own, control])
        self.radius = self.wiring.shape[1] if description.radius is None else description.radius
        self.controls = np.array([shown[-2] for shown, _ in exemplars])
        self.patterns = np.array([shown[self.wiring] for shown, _ in exemplars])
        self.patterns[self.controls == 0, :, : across.shape[1]] = UNDRAWN
        self.outputs = np.array([target for _, target in exemplars], np.uint8)
        self.kept = ~np.array(
            [
                ((self.patterns == pattern).all(axis=2) & (self.outputs != output)).any(axis=0)
                for pattern, output in zip(self.patterns, self.outputs)
            ]
        )

    def chance_of_white(self, shown):
        """0, 1/2 or 1 for each neuron."""
        seen = shown[self.wiring]
        distance = ((self.patterns != seen) & (seen != UNDRAWN) & (self.patterns != UNDRAWN)).sum(
            axis=2
        )
        if self.rule == "weightless":
            return self.weightless(distance)
        votes = (2 * self.outputs.astype(int) - 1) * (distance <= self.radius)
        if self.gated:
            votes[self.controls != shown[-2]] = 0
        if self.rule == "hebb":
            count = ((seen != UNDRAWN) & (self.wiring != len(shown) - 1)).sum(axis=1)
            totals = (votes * (count - 2 * distance)).sum(axis=0)
        else:
            totals = (votes * exponentials(self.beta, self.wiring.shape[1])[distance]).sum(axis=0)
        return np.array([0.5 if total == 0 else float(total > 0) for total in totals])

    def weightless(self, distance):
        distance = np.where(self.kept, distance, self.radius + 1)
        nearest = (distance == distance.min(axis=0)) & (distance <= self.radius)
        white = (nearest & (self.outputs == 1)).any(axis=0)
        black = (nearest & (self.outputs == 0)).any(axis=0)
        return np.where(white == black, 0.5, white)

    def step(self, shown, seed, run, t):
        chance = self.chance_of_white(shown)
        return np.where(chance == 0.5, coins(seed, run, t, len(chance)), chance).astype(np.uint8)


@cache
def exponentials(beta, most):
    """exp(−βd) for d up to `most`, scaled to Python's integers, whose sums are exact."""
    decay = Fraction((-Decimal(beta)).exp())
    return np.array(
        [decay.numerator**d * decay.denominator ** (most - d) for d in range(most + 1)], object
    )
