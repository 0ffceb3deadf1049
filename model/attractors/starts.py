"""What each of many runs begins from, as a pure function of its number."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from ..arrays import Array, Integers, Pixels
from ..errors import InputError
from ..kernels.hashing import random_words
from ..network.drawing import blank
from ..network.memory import checked_layer
from ..network.network import Network, checked_control
from ..network.setup import Setup

BLOCK = 64  # Runs whose coins share a word.
PICK_STREAM, IMAGE_STREAM, BOOTSTRAP_STREAM, BALANCE_STREAM = range(64, 68)  # Clear of `Stream`.


@dataclass(frozen=True, eq=False)
class Starts:
    """Starting states and inputs, each (count, rows, columns). Undrawn state pixels are noise.

    Run k takes the layers numbered k modulo their count or, if `at_random`, a random one.
    `images` is None without an input layer, and "random" for new noise in every run. If
    `repeated`, each block of 64 runs begins as its first does, so they differ only in their coins.
    """

    network: Network
    states: Pixels
    images: Pixels | Literal["random"] | None
    control: int = 1
    at_random: bool = False
    repeated: bool = False

    @classmethod
    def of(
        cls, network: Network, input: Any = "memories", control: int = 1, start: Any = None
    ) -> Self:
        """`input` is "memories", "random" or layers; `start` is layers, or None for noise."""
        if not len(network.memories):
            raise InputError("the network has no memories, so there is nothing to count; add one")
        control = checked_control(control)
        named = input if isinstance(input, str) else None
        if named not in (None, "memories", "random"):
            raise InputError(f"the input must be 'memories', 'random' or a layer, not {named!r}")
        states = _layers(start, "the start", network)
        if network.description.two_stage is None:
            if input is not None and named != "memories":
                raise InputError("this network has no input layer; give it a starting state")
            return cls(network, states, None)
        if named == "memories":
            return cls(network, states, network.memories, control, at_random=True)
        images = _layers(input, "the input", network) if named is None else None
        return cls(network, states, "random" if images is None else images, control)

    def picks(self, block: int, count: int) -> Integers:
        """Which of `count` layers each run of a block takes."""
        words = np.arange(BLOCK * block, BLOCK * (block + 1), dtype=np.uint64)
        if self.at_random and count > 1:
            words = random_words(self.network.description.seed, PICK_STREAM, block, BLOCK)
        picks = (words % count).astype(np.int64)
        return np.full(BLOCK, picks[0]) if self.repeated else picks

    def random_images(self, block: int) -> Array:
        """A word a pixel, with a bit for each run of the block."""
        description = self.network.description
        return random_words(description.seed, IMAGE_STREAM, block, description.neurons)

    def setup(self, number: int) -> Setup:
        """Run `number` by itself."""
        network = self.network
        block, lane = divmod(number, BLOCK)
        lane = 0 if self.repeated else lane
        start = self.states[self.picks(block, len(self.states))[lane]]
        if self.repeated:
            start = network.start(state=start, number=BLOCK * block).state
        return Setup(network.description, self.image(number), start, self.control, number)

    def image(self, number: int) -> Pixels | None:
        """The input of run `number`."""
        block, lane = number // BLOCK, 0 if self.repeated else number % BLOCK
        if isinstance(self.images, str):
            bits = self.random_images(block) >> lane & 1
            return bits.astype(np.uint8).reshape(self.network.shape)
        return (
            None if self.images is None else self.images[self.picks(block, len(self.images))[lane]]
        )


def _layers(pixels: Any, name: str, network: Network) -> Pixels:
    if pixels is None:
        return blank(network.shape)[None]
    several = np.ndim(pixels) == 3 and len(pixels)
    return np.array(
        [checked_layer(one, name, network.shape) for one in (pixels if several else [pixels])]
    )
