"""Censuses that answer to a cue."""

from typing import Any

import numpy as np

from ..arrays import UNDRAWN, Pixels
from ..network.network import Network


def through_cue(network: Network, cue: Pixels) -> dict[str, Any]:
    """Settings for a census whose runs are shown each memory in turn, where the cue is drawn.

    A blank cue so gives the network's own basins, and a whole one the paper's log2(memories) bits.
    The memories go to the input layer or, if there is none, to the starting state.
    """
    shown = np.where(cue == UNDRAWN, np.uint8(UNDRAWN), network.memories)
    return {"input" if network.description.two_stage else "start": shown}
