"""The weightless network, written slowly and literally: the oracle for the fast kernels.

A neuron reads ``lines[wiring[i]]``, where lines = dynamic layer, input layer, C, constant 0.
Layers are flat, row-major arrays: 0 is black, 1 is white, and an input pixel may be UNDRAWN.
"""

import numpy as np

UNDRAWN = 2
U64 = np.uint64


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


def random_wiring(size, inputs, rng):
    """Distinct other neurons, drawn from the whole layer."""
    picks = np.array([rng.choice(size - 1, inputs, replace=False) for _ in range(size)])
    return picks + (picks >= np.arange(size)[:, None])


def local_wiring(side, patch):
    """A square patch with its centre. What falls off the edge reads the constant line."""
    y, x = np.divmod(np.arange(side * side), side)
    dy, dx = np.divmod(np.arange(patch * patch), patch)
    y, x = y[:, None] + dy - patch // 2, x[:, None] + dx - patch // 2
    inside = (y >= 0) & (y < side) & (x >= 0) & (x < side)
    return np.where(inside, y * side + x, 2 * side * side + 1)


def with_input_and_control(feedback, input_lines, control_lines):
    size = len(feedback)
    own_pixel = np.repeat(size + np.arange(size)[:, None], input_lines, axis=1)
    return np.hstack([feedback, own_pixel, np.full((size, control_lines), 2 * size)])


def lines(state, image=None, control=0):
    image = np.zeros_like(state) if image is None else image
    return np.concatenate([state, image, [control, 0]]).astype(np.uint8)


def iconic_lessons(memories):
    """(lines, target) pairs that make each memory its own successor."""
    return [(lines(memory), memory) for memory in memories]


def two_stage_lessons(memories, noise_starts, rng):
    """Copy the input while C = 0; go to the memory shown, and stay there, while C = 1."""
    size = len(memories[0])
    shared = rng.integers(0, 2, size)  # One state for both colours, or C = 0 copies badly.
    lessons = [(lines(shared, flat, 0), flat) for flat in (np.ones(size), np.zeros(size))]
    for memory in memories:
        starts = [*rng.integers(0, 2, (noise_starts, size)), memory]
        lessons += [(lines(start, memory, 1), memory) for start in starts]
    return lessons


class Network:
    def __init__(self, wiring, lessons, radius=None, ignored_when_copying=None):
        self.wiring = wiring
        self.radius = wiring.shape[1] if radius is None else radius
        self.patterns = np.array([shown[wiring] for shown, _ in lessons])
        for pattern, (shown, _) in zip(self.patterns, lessons):
            if ignored_when_copying and shown[-2] == 0:
                pattern[:, ignored_when_copying] = UNDRAWN
        self.outputs = np.array([target for _, target in lessons], np.uint8)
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
        distance = np.where(self.kept, distance, self.radius + 1)
        nearest = (distance == distance.min(axis=0)) & (distance <= self.radius)
        white = (nearest & (self.outputs == 1)).any(axis=0)
        black = (nearest & (self.outputs == 0)).any(axis=0)
        return np.where(white == black, 0.5, white)

    def step(self, shown, seed, run, t):
        chance = self.chance_of_white(shown)
        return np.where(chance == 0.5, coins(seed, run, t, len(chance)), chance).astype(np.uint8)
