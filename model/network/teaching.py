"""Training, one memory at a time."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Pixels
from ..errors import InputError
from ..jobs import Job, Progress, job, stage
from .description import Description
from .inspection import Explanation, contradictions, explain
from .network import Network
from .rule import DELETED


@dataclass(frozen=True, eq=False)
class Teaching:
    """A network that has just been taught its last memory, with the wires that it will keep.

    `contradicted` marks the neurons that had to delete this memory's pattern: they saw the same
    in an earlier memory, and were then taught the other colour.
    """

    network: Network
    contradicted: Array

    @property
    def memory(self) -> Pixels:
        return np.asarray(self.network.memories[-1])

    @property
    def losses(self) -> int:
        """The neurons that have deleted any pattern so far."""
        return int(contradictions(self.network).sum())

    def explain(self, neuron: int) -> Explanation:
        """What a neuron sees while the memory is taught, and all that it has stored."""
        image = self.memory if self.network.description.two_stage else None
        return explain(self.network, neuron, self.memory, image)


@job
def teaching(description: Description, count: int) -> Job[Teaching]:
    """Teach only the first `count` memories."""
    if not 1 <= count <= len(description.memories):
        raise InputError(f"count must be from 1 to {len(description.memories)}, not {count}")
    so_far = description.but(memories=description.memories[:count])
    network = yield from stage(Network.iter_train(so_far), 0, 1)
    deleted = (network.outputs[count - 1] == DELETED).reshape(network.shape)
    yield Progress(1, 1, Teaching(network, deleted))
