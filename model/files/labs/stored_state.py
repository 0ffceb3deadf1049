"""Where a run has got to, as JSON. The setup that is stored beside it holds the rest."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from ...arrays import UNDRAWN
from ...errors import InputError
from ...network.setup import Setup
from ...network.state import State, Step
from ...settings import Settings
from .stored_setup import layer_from_text, layer_text


class _StoredStep(Settings):
    image: str | None
    control: Literal[0, 1]
    glanced: bool


class StoredState(Settings):
    state: str
    step: int = Field(ge=0, lt=2**62)
    input_is_new: bool
    last: _StoredStep | None = None
    seed: int | None = Field(None, ge=0, lt=2**63)

    def on(self, setup: Setup) -> State:
        size, last = setup.description.size, None
        if self.last:
            image = None if self.last.image is None else layer_from_text(self.last.image, size)
            last = Step(image, self.last.control, self.last.glanced)
        pixels = layer_from_text(self.state, size)
        if (pixels == UNDRAWN).any():
            raise InputError("the stored state is damaged")
        held, coins = (setup.image, setup.control), (self.step, setup.run_number)
        return State(pixels, *held, *coins, self.input_is_new, setup.start, last, self.seed)


def setup_at(setup: Setup, state: State | None) -> Setup:
    """The setup with the input, C and number that its run has by now."""
    if state is None:
        return setup
    return replace(setup, image=state.image, control=state.control, run_number=state.run_number)


def state_data(state: State) -> dict[str, Any]:
    last = state.last and _StoredStep(
        image=None if state.last.image is None else layer_text(state.last.image),
        control=state.last.control,
        glanced=state.last.glanced,
    )
    pixels = layer_text(state.pixels)
    stored = StoredState(
        state=pixels, step=state.step, input_is_new=state.input_is_new, last=last, seed=state.seed
    )
    return stored.model_dump()
