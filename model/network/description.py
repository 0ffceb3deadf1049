"""The one description from which a network is built, and the limits on it."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from ..arguments import checked, converter_for
from ..arrays import Array, Pixels
from ..errors import InputError, require_memory
from ..pictures.picture import Shape
from ..result import Result
from ..settings import Settings
from .memory import MAX_MEMORIES, Memory
from .rule import UNLIMITED, Weightless
from .voting import Dense, Hebb, Voting

MAX_SIDE = 2048
MAX_INPUTS = 1024
MAX_CUTS = 16
MAX_NOISE_STARTS = 1000
WIRES_PER_WORD = 16
LEAST_BETA, MOST_BETA = 0.001, 1e6
RULES = "weightless", "hebb", "dense:BETA"


class Region(Settings):
    """A rectangle in shares of the layer's width and height, so that it outlives a resize.

    Examples
    --------
    >>> from iconlab.model import Region
    >>> Region(right=0.5).slices((4, 4))[1].stop
    2
    """

    left: float = Field(default=0.0, ge=0, le=1)
    top: float = Field(default=0.0, ge=0, le=1)
    right: float = Field(default=1.0, ge=0, le=1)
    bottom: float = Field(default=1.0, ge=0, le=1)

    def slices(self, shape: Shape) -> tuple[slice, slice]:
        rows, columns = shape
        return (
            slice(round(self.top * rows), round(self.bottom * rows)),
            slice(round(self.left * columns), round(self.right * columns)),
        )

    def mask(self, shape: Shape) -> Array:
        inside = np.zeros(shape, bool)
        inside[self.slices(shape)] = True
        return inside

    def shifted(self, across: float, down: float) -> Self:
        """Moved as far as the layer's edges allow."""
        across = min(max(across, -self.left), 1 - self.right)
        down = min(max(down, -self.top), 1 - self.bottom)
        left, right = self.left + across, min(1, self.right + across)
        return self.but(
            left=left, right=right, top=self.top + down, bottom=min(1, self.bottom + down)
        )


PARTS = {
    "whole": Region(),
    "top half": Region(bottom=0.5),
    "bottom half": Region(top=0.5),
    "left half": Region(right=0.5),
    "right half": Region(left=0.5),
    "top left": Region(right=0.5, bottom=0.5),
    "top right": Region(left=0.5, bottom=0.5),
    "bottom left": Region(top=0.5, right=0.5),
    "bottom right": Region(left=0.5, top=0.5),
}


class Cut(Settings):
    """Of the wires that would join these two regions, in either direction, only a `share` pass.

    A random wire that is stopped is drawn again, so that its neuron keeps Nf. A wire of a patch, or
    from the input layer, is lost.

    Examples
    --------
    >>> from iconlab.model import Cut, Region, Wiring
    >>> halves = Cut(one=Region(right=0.5), other=Region(left=0.5))
    >>> len(Wiring(random=8, cuts=[halves]).cuts)
    1
    """

    one: Region
    other: Region
    share: float = Field(default=0.0, ge=0, le=1)


TOP_QUADRANTS_CUT = Cut(one=PARTS["top left"], other=PARTS["top right"])


class WireEdit(Settings):
    """One wire added or removed by hand. Neurons are numbered row by row, from 0."""

    neuron: int = Field(ge=0)
    source: int = Field(ge=0)
    present: bool


class Wiring(Settings):
    """Each neuron reads a `patch` × `patch` square around itself, and `random` others (Nf).

    Examples
    --------
    >>> from iconlab.model import Wiring
    >>> print(Wiring(random=8, patch=3))
    random:8+local:3
    """

    random: int = Field(default=0, ge=0, le=MAX_INPUTS)
    patch: int = Field(default=0, ge=0)
    cuts: tuple[Cut, ...] = ()
    edits: tuple[WireEdit, ...] = ()

    if TYPE_CHECKING:  # Validation takes more forms than the fields hold, such as lists.

        def __init__(self, **settings: Any) -> None: ...

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.patch and self.patch % 2 == 0:
            raise InputError(f"a patch needs a centre, so its side must be odd, not {self.patch}")
        if len(self.cuts) > MAX_CUTS:
            raise InputError(f"{len(self.cuts)} cuts are over the limit of {MAX_CUTS}")
        return self

    @checked
    def like(self, text: str) -> Self:
        """This wiring's cuts and edits, with `random:32`, `local:5` or `random:8+local:5`."""
        terms = [
            re.fullmatch(r"(random|local):(\d{1,9})", term.strip())
            for term in text.lower().split("+")
        ]
        counts = {term[1]: int(term[2]) for term in terms if term}
        if len(counts) != len(terms):
            raise InputError(f"wiring {text!r} is not like random:32, local:5 or random:8+local:5")
        return self.but(random=counts.get("random", 0), patch=counts.get("local", 0))

    def edited(self, neuron: int, source: int, present: bool) -> Self:
        others = [edit for edit in self.edits if (edit.neuron, edit.source) != (neuron, source)]
        return self.but(edits=(*others, WireEdit(neuron=neuron, source=source, present=present)))

    def passing(self, share: float) -> Self:
        """With every cut passing this share of the wires."""
        if not self.cuts:
            raise InputError("this network has no cut to pass wires; the preset binding has one")
        return self.but(cuts=[cut.but(share=share) for cut in self.cuts])

    @property
    def most_inputs(self) -> int:
        """No neuron has more wires than this."""
        added = Counter(edit.neuron for edit in self.edits if edit.present)
        return self.random + self.patch**2 + max(added.values(), default=0)

    def __str__(self) -> str:
        terms = [f"random:{self.random}"] * bool(self.random or not self.patch)
        return "+".join(terms + [f"local:{self.patch}"] * bool(self.patch))


class TwoStage(Settings):
    """An input layer and a control signal C, and the training that teaches them.

    `input_lines` (Ni) repeat a neuron's own input pixel, and `control_lines` (Nc) repeat C.
    `input_wires` come from random other input pixels, so that a sparse drawing is felt everywhere.
    With `glance`, the first step after the input changes is taken at C = 0.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information.

    Examples
    --------
    >>> from iconlab.model import Network, TwoStage, faces
    >>> network = Network(memories=faces(), size=16, two_stage=TwoStage())
    >>> run = network.start(image=network.memories[0], control=0)
    >>> bool((run.step() == network.memories[0]).all())
    True
    """

    input_lines: int = Field(default=2, ge=1, le=MAX_INPUTS)
    control_lines: int = Field(default=16, ge=0, le=MAX_INPUTS)
    noise_starts: int = Field(default=20, ge=0, le=MAX_NOISE_STARTS)
    glance: bool = False
    input_wires: int = Field(default=0, ge=0, le=MAX_INPUTS)

    @property
    def control_weight(self) -> int:
        """Each input wire brings one more line from C, so that no input can outweigh C."""
        return self.control_lines + self.input_wires

    @property
    def lines(self) -> int:
        return self.input_lines + self.control_lines + self.input_wires


class Description(Result, Settings):
    """All that decides a network. `size` is a side, or (rows, columns); `wiring` may be text.

    Without `two_stage` there is no input layer, and training is iconic. `radius` is the greatest
    Hamming distance at which a stored pattern still matches; None is unlimited. `white_share` gives
    equal ink to every photograph that has no share of its own. `rule` is "weightless", "hebb", or
    "dense:" and β, as in "dense:0.5".

    Examples
    --------
    >>> from iconlab.model import Description
    >>> Description(size=32, wiring="local:3").but(seed=2)
    <Description: 32×32, local:3, weightless, iconic, 0 memories, seed 2>
    """

    size: tuple[int, int] = (98, 98)
    wiring: Wiring = Wiring(random=32)
    two_stage: TwoStage | None = None
    radius: int | None = Field(default=None, ge=0, le=MAX_INPUTS)
    rule: str = "weightless"
    memories: tuple[Memory, ...] = ()
    white_share: float | None = Field(default=None, gt=0, lt=1)
    seed: int = Field(default=1, ge=0, lt=2**63)

    if TYPE_CHECKING:  # Validation takes more forms than the fields hold, such as lists.

        def __init__(self, **settings: Any) -> None: ...

    @field_validator("size", mode="before")
    @classmethod
    def _square(cls, size: Any) -> Any:
        return tuple(size) if isinstance(size, tuple | list | np.ndarray) else (size, size)

    @field_validator("wiring", mode="before")
    @classmethod
    def _parsed(cls, wiring: Any) -> Any:
        return Wiring().like(wiring) if isinstance(wiring, str) else wiring

    @field_validator("memories", mode="before")
    @classmethod
    def _read(cls, memories: Any) -> Any:
        return converter_for(Sequence[Memory]).of(memories)

    @field_validator("rule")
    @classmethod
    def _known(cls, rule: str) -> str:
        return rule_name(rule)

    @model_validator(mode="after")
    def _check(self) -> Self:
        wiring = self.wiring
        if not 1 <= min(self.size) <= max(self.size) <= MAX_SIDE:
            raise InputError(f"size: a side must be from 1 to {MAX_SIDE:,}, not {self.size_text}")
        require_few_memories(len(self.memories))
        # Input wires have a limit of their own.
        if (inputs := self.inputs - getattr(self.two_stage, "input_wires", 0)) > MAX_INPUTS:
            raise InputError(
                f"wiring: {inputs:,} inputs a neuron are over the limit of {MAX_INPUTS:,}"
            )
        if wiring.random >= self.neurons:
            raise InputError(
                f"wiring: {wiring} needs {wiring.random} other neurons, "
                f"but a {self.size_text} layer has {self.neurons - 1}"
            )
        if any(max(edit.neuron, edit.source) >= self.neurons for edit in wiring.edits):
            raise InputError(f"wiring: an edited wire lies outside the {self.size_text} layer")
        for name, uses in Counter(self.names).items():
            if uses > 1:
                raise InputError(f"memories: {uses} are named {name!r}")
        self.require_memory_for(self.neurons, wiring.random)
        return self

    def require_memory_for(self, neurons: int, wires: int) -> None:
        """Refuse to list this many wires, and the patterns on them, for this many neurons."""
        words = -(-wires // WIRES_PER_WORD)
        listed = neurons * words * (4 * WIRES_PER_WORD + 2 * self.exemplar_count)
        an_exemplar = 1 if self.rule == "weightless" else 4  # Votes keep every distance and output.
        layers = self.neurons * (an_exemplar * self.exemplar_count + 5 * len(self.memories) + 16)
        require_memory(
            f"a {self.size_text} network with {self.exemplar_count:,} training frames",
            listed + layers,
        )

    def changed(
        self,
        size: int | Shape | None = None,
        wiring: Wiring | str | None = None,
        cut_share: float | None = None,
        **others: Any,
    ) -> Self:
        """As `but`, the way users mean it: wiring given as text keeps the cuts and edits, and a
        new size drops the edits, whose neurons are gone. `cut_share` goes to every cut."""
        size = self.size if size is None else self._square(size)
        wiring = self.wiring.like(wiring) if isinstance(wiring, str) else wiring or self.wiring
        if size != self.size and isinstance(wiring, Wiring):  # Or else validation will judge it.
            wiring = wiring.but(edits=())
        if cut_share is not None:
            wiring = wiring.passing(cut_share)
        return self.but(size=size, wiring=wiring, **others)

    def built_rule(self) -> Weightless | Voting:
        radius = UNLIMITED if self.radius is None else self.radius
        name, _, beta = self.rule.partition(":")
        if name == "dense":
            return Dense(radius, float(beta))
        kinds: dict[str, type[Weightless | Voting]] = {"weightless": Weightless, "hebb": Hebb}
        return kinds[name](radius)

    @checked
    def layer(self, memory: Memory) -> Pixels:
        """A memory as it lies on this network's layer."""
        return memory.pixels(self.size, self.white_share)

    @property
    def size_text(self) -> str:
        return f"{self.size[0]}×{self.size[1]}"

    @property
    def neurons(self) -> int:
        return self.size[0] * self.size[1]

    @property
    def middle(self) -> int:
        """The neuron in the middle of the layer."""
        return self.size[0] // 2 * self.size[1] + self.size[1] // 2

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(memory.name for memory in self.memories)

    @property
    def inputs(self) -> int:
        """The most inputs that a neuron has, its input and control lines included."""
        return self.wiring.most_inputs + (self.two_stage.lines if self.two_stage else 0)

    def glances(self, control: int, input_is_new: bool) -> bool:
        """Whether the next step is a glance, taken at C = 0."""
        return bool(input_is_new and control and self.two_stage and self.two_stage.glance)

    @property
    def noise_starts(self) -> int:
        """Hebb's rule is taught none: in its weights they would be nothing but noise."""
        return self.two_stage.noise_starts if self.two_stage and self.rule != "hebb" else 0

    @property
    def exemplar_count(self) -> int:
        if self.two_stage is None:
            return len(self.memories)
        return 2 + len(self.memories) * (self.noise_starts + 1)


def rule_name(text: str) -> str:
    """A rule as users type it, spelled one way."""
    name, colon, number = (part.strip() for part in text.lower().partition(":"))
    if name in RULES and not colon:
        return name
    with suppress(ValueError):
        if name == "dense" and LEAST_BETA <= (beta := float(number)) <= MOST_BETA:
            return f"dense:{beta}".removesuffix(".0")
    raise InputError(
        f"should be {', '.join(RULES[:-1])} or {RULES[-1]}, with BETA from {LEAST_BETA} to "
        f"{MOST_BETA:,.0f} as in dense:0.5, not {text[:40]!r}"
    )


def require_few_memories(count: int) -> None:
    if count > MAX_MEMORIES:
        raise InputError(f"memories: {count:,} are over the limit of {MAX_MEMORIES}")
