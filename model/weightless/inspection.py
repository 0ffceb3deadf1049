"""Looking inside neurons: their stored patterns, and why they answer as they do."""

from dataclasses import dataclass

import numpy as np

from ..arrays import BLACK, WHITE, Array, Integers, Pixels
from ..errors import InputError
from ..jobs import Job, Progress
from .coins import COIN
from .distances import DELETED, FAR
from .network import Network

NO_MEMORY = -1
_COLOURS = {BLACK: "black", WHITE: "white"}


@dataclass(frozen=True, eq=False)
class Explanation:
    """One neuron, faced with one state. Arrays of patterns have a row for each lesson.

    `nearest` marks the patterns that decide: kept, within the radius, and at the least distance.
    """

    sources: Integers  # (wires,)
    seen: Pixels  # (wires,)
    patterns: Pixels  # (lessons, wires)
    distances: Integers  # The input and control lines included.
    outputs: Pixels  # BLACK, WHITE or DELETED.
    nearest: Array
    lessons: tuple[str, ...]

    @property
    def answer(self) -> int:
        """BLACK, WHITE or COIN."""
        colours = np.unique(self.outputs[self.nearest])
        return int(colours[0]) if len(colours) == 1 else COIN

    @property
    def reason(self) -> str:
        if (self.outputs == DELETED).all():
            return "it has no stored pattern"
        if not self.nearest.any():
            return "no stored pattern is within its radius"
        count, first = int(self.nearest.sum()), int(self.nearest.argmax())
        distance = f"at distance {self.distances[first]}"
        if self.answer == COIN:
            return f"its {count} nearest patterns, {distance}, disagree"
        colour = _COLOURS[self.answer]
        if count == 1:
            return f"its nearest pattern ({self.lessons[first]}), {distance}, says {colour}"
        return f"its {count} nearest patterns, {distance}, all say {colour}"


def explain(
    network: Network, neuron: int, state: Pixels, image: Pixels | None = None, control: int = 1
) -> Explanation:
    """What a neuron sees in this state, and how far that is from each of its patterns."""
    description, lessons = network.description, network.lessons
    if not 0 <= neuron < description.neurons:
        raise InputError(f"a {description.size_text} layer has no neuron {neuron}")
    sources = network.wires.of(neuron)
    seen, patterns = state.ravel()[sources], lessons.states[:, sources]
    distances = np.count_nonzero(patterns != seen, axis=1)
    outputs = network.outputs[lessons.group_of, neuron]
    if two_stage := description.two_stage:
        distances += two_stage.control_lines * (lessons.controls[lessons.group_of] != control)
        if image is not None:
            distances += two_stage.input_lines * (outputs == 1 - int(image.flat[neuron]))
    radius = FAR if description.radius is None else description.radius
    matching = (outputs != DELETED) & (distances <= radius)
    nearest = matching & (distances == distances.min(initial=FAR, where=matching))
    return Explanation(sources, seen, patterns, distances, outputs, nearest, _lesson_names(network))


def _lesson_names(network: Network) -> tuple[str, ...]:
    description = network.description
    if description.two_stage is None:
        return description.names
    starts = [f", from noise {n + 1}" for n in range(description.two_stage.noise_starts)]
    taught = (name + start for name in description.names for start in (*starts, ""))
    return (*taught, "copy white", "copy black")


def contradictions(network: Network) -> Array:
    """The neurons that had to delete a pattern, as a mask in the layer's shape."""
    return np.asarray((network.outputs == DELETED).any(axis=0)).reshape(network.shape)


def iter_best_memories(
    network: Network, state: Pixels, image: Pixels | None = None, control: int = 1
) -> Job[Integers]:
    """For each neuron, the memory that taught its nearest pattern, in the layer's shape.

    NO_MEMORY marks a tie between memories, or no memory's pattern within the radius.
    """
    description = network.description
    lines = np.zeros((2, description.neurons), np.uint16)
    if description.two_stage and image is not None:
        lines[BLACK], lines[WHITE] = image.ravel() == WHITE, image.ravel() == BLACK
        lines *= description.two_stage.input_lines
    beyond = FAR if description.radius is None else description.radius + 1
    least, best = np.full(description.neurons, beyond), np.full(description.neurons, NO_MEMORY)
    for memory in range(len(network.memories)):
        distance = (network.nearest(state, control, memory) + lines).min(axis=0)
        best = np.where(distance < least, memory, np.where(distance == least, NO_MEMORY, best))
        least = np.minimum(least, distance)
        yield Progress(memory, len(network.memories))
    yield Progress(1, 1, best.reshape(network.shape))
