"""The settings that a sweep can fix or vary, and what each does to a network."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from ..arrays import Pixels
from ..errors import InputError
from ..network.description import (
    MAX_INPUTS,
    MAX_NOISE_STARTS,
    MAX_SIDE,
    Description,
    Region,
    Wiring,
    rule_name,
)
from ..network.drawing import cues_of
from ..network.labels import SETTING_LABELS
from ..network.memory import MAX_MEMORIES, Memory
from ..pictures.picture import Shape
from ..settings import Settings

UNLIMITED = "unlimited"

Value = int | float | str
Whole = Annotated[int, Field(strict=True)]
Share = Annotated[float, Field(strict=True, ge=0, le=1)]

CUE_KEYS = ("noise", "cue")
TWO_STAGE_FIELDS = {
    "ni": "input_lines",
    "nc": "control_lines",
    "noise_starts": "noise_starts",
    "input_wires": "input_wires",
}
INPUT_LAYER_KEYS = (*TWO_STAGE_FIELDS, "control")


class Point(Settings):
    """One place in a sweep. A setting that is None stays as the network has it."""

    nf: Whole | None = Field(None, ge=0, le=MAX_INPUTS)
    patch: Whole | None = Field(None, ge=0)
    wiring: str | None = None
    radius: int | Literal["unlimited"] | None = None
    size: Whole | None = Field(None, ge=1, le=MAX_SIDE)
    memories: Whole | None = Field(None, ge=1, le=MAX_MEMORIES)
    ni: Whole | None = Field(None, ge=1, le=MAX_INPUTS)
    nc: Whole | None = Field(None, ge=0, le=MAX_INPUTS)
    noise_starts: Whole | None = Field(None, ge=0, le=MAX_NOISE_STARTS)
    input_wires: Whole | None = Field(None, ge=0, le=MAX_INPUTS)
    noise: Share | None = None
    cue: Share | None = None
    control: Whole | None = Field(None, ge=0, le=1)
    rule: str | None = None
    cut_share: Share | None = None

    @field_validator("rule")
    @classmethod
    def _known(cls, rule: str | None) -> str | None:
        return None if rule is None else rule_name(rule)

    @field_validator("wiring")
    @classmethod
    def _spelled_one_way(cls, wiring: str | None) -> str | None:
        return None if wiring is None else str(Wiring().like(wiring))

    @field_validator("patch")
    @classmethod
    def _centred(cls, patch: int | None) -> int | None:
        return patch and Wiring(patch=patch).patch

    @field_validator("radius", mode="before")
    @classmethod
    def _radius(cls, radius: Any) -> Any:
        if radius in (None, UNLIMITED) or (type(radius) is int and 0 <= radius <= MAX_INPUTS):
            return radius
        raise InputError(f'should be from 0 to {MAX_INPUTS:,}, or "{UNLIMITED}", not {radius!r}')

    @property
    def is_cued(self) -> bool:
        return self.cue is not None or self.noise is not None

    def shape(self, network: Description) -> Shape:
        return network.size if self.size is None else (self.size, self.size)

    def applied(self, network: Description, memories: tuple[Memory, ...], seed: int) -> Description:
        """All changes are made at once, because one may be valid only with another."""
        wiring = network.wiring if self.wiring is None else network.wiring.like(self.wiring)
        if counts := self._given(nf="random", patch="patch"):
            wiring = wiring.but(**counts)
        changes = self._given(radius="radius", rule="rule", cut_share="cut_share")
        if self.radius == UNLIMITED:
            changes["radius"] = None
        if network.two_stage:
            changes["two_stage"] = network.two_stage.but(**self._given(**TWO_STAGE_FIELDS))
        chosen = memories[: self.memories]
        return network.changed(self.size, wiring, memories=chosen, seed=seed, **changes)

    def _given(self, **names: str) -> dict[str, Any]:
        values = {name: getattr(self, key) for key, name in names.items()}
        return {name: value for name, value in values.items() if value is not None}

    def resolved(self, description: Description) -> dict[str, Value]:
        """Every setting as it is in the network that this point made. "" does not apply."""
        two_stage, (rows, columns) = description.two_stage, description.size
        cuts = description.wiring.cuts
        return {
            "nf": description.wiring.random,
            "patch": description.wiring.patch,
            "wiring": str(description.wiring),
            "radius": UNLIMITED if description.radius is None else description.radius,
            "size": rows if rows == columns else f"{rows}x{columns}",
            "memories": len(description.memories),
            **{key: getattr(two_stage, name, "") for key, name in TWO_STAGE_FIELDS.items()},
            "noise": self.noise_level if self.is_cued else "",
            "cue": self.share_shown if self.is_cued else "",
            "control": self.control_signal if two_stage else "",
            "rule": description.rule,
            "cut_share": cuts[0].share if cuts else "",
        }

    def cues(self, memories: Pixels, seed: int) -> Pixels:
        """The left part of each memory, with noise."""
        return cues_of(memories, Region(right=self.share_shown), self.noise_level, seed)

    @property
    def noise_level(self) -> float:
        return self.noise or 0.0

    @property
    def share_shown(self) -> float:
        return 1.0 if self.cue is None else self.cue

    @property
    def control_signal(self) -> int:
        return 1 if self.control is None else self.control


_LABELS = SETTING_LABELS | {
    "memories": "Number of memories",
    "noise": "Noise level of the cue",
    "cue": "Share of the cue shown",
    "control": "Control signal, C",
    "cut_share": "Share of wires that pass the cut",
}
_SETTINGS = {"nf": "random", **TWO_STAGE_FIELDS}
_UNITS = {"patch": " (neurons a side)", "size": " (neurons a side)", "radius": " (bits)"}
LABELS = {key: _LABELS[_SETTINGS.get(key, key)] + _UNITS.get(key, "") for key in Point.model_fields}
