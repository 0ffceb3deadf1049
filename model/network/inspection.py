"""Looking inside neurons: their stored patterns, and why they answer as they do."""

from dataclasses import dataclass

import numpy as np

from ..arrays import BLACK, UNDRAWN, WHITE, Array, Floats, Integers, Pixels
from ..jobs import Job, Progress
from .coins import COIN
from .network import Network
from .rule import DELETED, FAR
from .voting import Voting
from .wires.sources import line_values

NO_MEMORY = -1
_COLOURS = {BLACK: "black", WHITE: "white"}


@dataclass(frozen=True, eq=False)
class Explanation:
    """One neuron, faced with one state. Arrays of patterns have a row for each exemplar.

    `nearest` marks the patterns that decide: kept, within the radius, and at the least distance.
    Under Hebb's rule and the dense one, it marks all that vote, and `votes` holds each exemplar's:
    positive for white, and negative for black. A dense vote is a share of the nearest pattern's.
    """

    sources: Integers  # The neurons that it reads.
    input_sources: Integers  # The input pixels that it reads, drawn or not.
    seen: Pixels  # (lines,): on its wires, then on its drawn input pixels
    patterns: Pixels  # (exemplars, lines), UNDRAWN where an exemplar ignores a line
    distances: Integers  # The input and control lines included.
    outputs: Pixels  # BLACK, WHITE or DELETED.
    nearest: Array
    answer: int  # BLACK, WHITE or COIN.
    exemplars: tuple[str, ...]
    groups: Integers  # Each exemplar's memory, or past those, a colour to copy.
    votes: Floats | None = None

    def nearest_of_each(self) -> list[int]:
        """For each group of exemplars, the one whose pattern is nearest."""
        order = np.lexsort((self.distances, self.groups))
        return list(order[np.unique(self.groups[order], return_index=True)[1]].tolist())

    @property
    def winning(self) -> Array:
        """The patterns that the answer follows: the nearest, or those that voted for it."""
        if self.votes is None:
            return self.nearest
        sign = {BLACK: -1, WHITE: 1}.get(self.answer, 0)
        return np.asarray(self.votes * sign > 0)

    def vote_text(self, exemplar: int) -> str:
        """Like "12 black". Under Hebb's rule a far pattern votes against its own colour."""
        assert self.votes is not None
        if not (vote := self.votes[exemplar]):
            return "no vote"
        size = "<0.01" if abs(vote) < 0.01 else f"{round(abs(vote), 2):g}"
        return f"{size} {_COLOURS[int(vote > 0)]}"

    @property
    def reason(self) -> str:
        if (self.outputs == DELETED).all():
            return "it has no stored pattern"
        if not self.nearest.any():
            return "no stored pattern is within its radius"
        if self.votes is not None:
            return self._count_of(self.votes)
        count, first = int(self.nearest.sum()), int(self.nearest.argmax())
        distance = f"at distance {self.distances[first]}"
        if self.answer == COIN:
            return f"its {count} nearest patterns, {distance}, disagree"
        colour = _COLOURS[self.answer]
        if count == 1:
            return f"its nearest pattern ({self.exemplars[first]}), {distance}, says {colour}"
        return f"its {count} nearest patterns, {distance}, all say {colour}"

    def _count_of(self, votes: Floats) -> str:
        white, black = (abs(votes[side].sum()) for side in (votes > 0, votes < 0))
        count = f"its patterns vote {white:.4g} for white and {black:.4g} for black"
        if self.answer == COIN:
            return f"{count}, a tie"
        if white == black:
            return f"{count}, and the faintest votes tip it to {_COLOURS[self.answer]}"
        most = int(np.argmax(votes if self.answer == WHITE else -votes))
        return (
            f"{count}; the most for {_COLOURS[self.answer]} comes from "
            f"{self.exemplars[most]}, at distance {self.distances[most]}"
        )


def explain(
    network: Network, neuron: int, state: Pixels, image: Pixels | None = None, control: int = 1
) -> Explanation:
    """What a neuron sees in this state, and how far that is from each of its patterns."""
    lines, count = network.lines(neuron), network.description.neurons
    image = None if image is None else np.asarray(image, np.uint8)
    seen, outputs = line_values(state, image, control)[lines.numbers], network.outputs_of(neuron)
    distances = lines.added(seen).sum(axis=1)
    layer, pixel = np.divmod(lines.numbers, count)
    listed = (layer < 2) & (seen != UNDRAWN)
    rule, counted, votes = network.rule, int(network.line_counts(image)[neuron]), None
    deciding = rule.deciding(distances, outputs)
    if isinstance(rule, Voting):
        votes = np.zeros(len(outputs))
        votes[deciding] = rule.weights(distances[deciding], counted) * (2.0 * outputs[deciding] - 1)
    return Explanation(
        pixel[layer == 0],
        pixel[layer == 1],
        seen[listed],
        lines.patterns[:, listed],
        distances % FAR,  # Under a voting rule, C is no part of a distance.
        outputs,
        deciding,
        int(rule.answers(distances[:, None].astype(np.uint16), outputs, (1,), counted)[0]),
        _exemplar_names(network),
        network.exemplars.group_of,
        votes,
    )


def _exemplar_names(network: Network) -> tuple[str, ...]:
    description = network.description
    if description.two_stage is None:
        return description.names
    starts = [f", from noise {n + 1}" for n in range(description.noise_starts)]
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
    neurons, held = network.description.neurons, network.held(image, control)
    least, best = np.full(neurons, network.rule.radius + 1), np.full(neurons, NO_MEMORY)
    for memory in range(len(network.memories)):
        distance = network.feedback.nearest(state, held, memory).min(axis=0)
        best = np.where(distance < least, memory, np.where(distance == least, NO_MEMORY, best))
        least = np.minimum(least, distance)
        yield Progress(memory, len(network.memories))
    yield Progress(1, 1, best.reshape(network.shape))
