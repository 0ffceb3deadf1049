"""Censuses that answer to a cue."""

from typing import Any

import numpy as np

from ..arrays import UNDRAWN, Pixels
from ..network.network import Network
from ..network.setup import Setup


def through_cue(network: Network, cue: Pixels) -> dict[str, Any]:
    """Settings for a census whose runs are shown each memory in turn, where the cue is drawn.

    A blank cue so gives the network's own basins, and a whole one the paper's log2(memories) bits.
    The memories go to the input layer or, if there is none, to the starting state.
    """
    shown = np.where(cue == UNDRAWN, np.uint8(UNDRAWN), network.memories)
    return {"input" if network.description.two_stage else "start": shown}


def uncued_input(setup: Setup, shown: str) -> str:
    """`census`'s input for "cue", "memories" or "random", where the cue is to play no part."""
    return "random" if shown == "random" and setup.image is not None else "memories"


def census_settings(network: Network, setup: Setup, shown: str) -> dict[str, Any]:
    """For a census under a setup's C, whose runs are shown the "cue", "memories" or "random"."""
    if shown == "cue":
        return {"control": setup.control, **through_cue(network, setup.drawing)}
    return {"control": setup.control, "input": uncued_input(setup, shown)}
