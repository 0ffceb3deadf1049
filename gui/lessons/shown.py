"""What a scene of a lesson shows, beside its network."""

from typing import Any, Literal

from pydantic import Field

from ...model.settings import Settings


class Shown(Settings):
    """Each thing is given by its `name`, which is not its title. Unknown ones are ignored.

    Attributes
    ----------
    panel, overlay, traced, neuron
        In the Lab: the open panel, the overlay, the memory under the cue, and the chosen neuron.
    page : in Relations
    recipe : in Sweep, with the keys of a recipe file. Without a preset, it is of the scene.
    """

    workspace: Literal["lab", "relations", "sweep", "circuits"] = "lab"
    panel: str | None = None
    overlay: str | None = None
    traced: str | None = None
    neuron: int | None = Field(None, ge=0)
    page: str | None = None
    recipe: dict[str, Any] | None = None
