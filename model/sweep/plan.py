"""A recipe together with its network: all that decides a sweep's numbers, and needs no file."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

from ...resources import RESOURCES
from ..errors import InputError, naming, require_memory
from ..experiments.presets import preset
from ..files.exports.provenance import Record, made_with
from ..files.json_files import require_format
from ..files.labs.lab_file import read_lab
from ..files.labs.stored_setup import layer_from_text, layer_text
from ..files.memories import faces, read_memories
from ..network.description import Description
from ..network.drawing import blank
from ..network.memory import Memory, random_memories
from ..network.setup import Setup
from ..pictures.picture import Shape
from ..settings import Settings
from .measures import MEASURES, Quantity
from .point import INPUT_LAYER_KEYS, Point
from .recipe import Recipe

FORMAT = 1
_RANDOM_MEMORIES = 4


@dataclass(frozen=True, eq=False)
class Trial:
    """One network to measure: a repeat at a point."""

    description: Description
    point: Point
    runs: int
    measures: tuple[str, ...]


class _Layers(Settings):
    size: Shape
    memories: dict[str, str]


class _Stored(Settings):
    sweep_format: int
    recipe: Recipe
    network: Description
    layers: list[_Layers]


@dataclass(frozen=True, eq=False)
class Plan:
    """Make one with `Plan.of`.

    Memories are held as pixels, at each size that the sweep uses. So no result depends on how
    another machine resizes a picture, and no source photograph is passed on.
    """

    recipe: Recipe
    network: Description
    memories: Mapping[Shape, tuple[Memory, ...]]

    @classmethod
    def of(cls, recipe: Recipe, network: Description | None = None) -> Self:
        """Read what the recipe names, and check every point. `network` replaces its preset or
        file."""
        network = _network_of(recipe, network)
        seed = network.seed if recipe.seed is None else recipe.seed
        recipe = recipe.but(seed=seed)
        shapes = recipe.shapes(network.size)
        available = _RANDOM_MEMORIES if recipe.pictures == "random" else len(network.memories)
        count = max(recipe.values("memories"), default=available)
        if not count:
            raise InputError("memories: the network has none")
        if count > available and recipe.pictures != "random":
            raise InputError(
                f"{recipe.place('memories')}: {count} are asked for, but there are {available}; "
                'take them from more pictures, from "scenes" or from "random"'
            )
        with naming(recipe.place("size")):
            require_memory("the memories", 4 * count * sum(map(math.prod, shapes)))
        memories = {shape: _layers(recipe, network, shape, count) for shape in shapes}
        plan = cls(recipe, network.but(memories=(), seed=seed), memories)
        plan._check()
        return plan

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(key for name in self.recipe.measure for key in MEASURES[name].columns)

    @property
    def quantities(self) -> tuple[Quantity, ...]:
        return tuple(each for name in self.recipe.measure for each in MEASURES[name].quantities)

    def with_recipe(self, recipe: Recipe) -> "Plan":
        """Another sweep of this network. Its memories are read again if the recipe still gives
        them, and are otherwise the largest that this one holds."""
        if (recipe.preset or recipe.file) and self._follows_from_recipe():
            return Plan.of(recipe)
        largest = self.memories[max(self.memories, key=math.prod)]
        return Plan.of(recipe, self.network.but(memories=largest))

    def _follows_from_recipe(self) -> bool:
        """A stored recipe has lost the paths of its pictures, and a preset may have changed."""
        try:
            return self.difference(Plan.of(self.recipe)) is None
        except InputError:
            return False

    def setup(self, point: int) -> Setup:
        """A point's first wiring, with a cue of its first memory if it has one or an input."""
        trial = self.trial(point)
        description, settings, start = trial.description, trial.point, blank(trial.description.size)
        first = description.layer(description.memories[0])
        cue = settings.cues(first[None], description.seed)[0]
        if description.two_stage:
            return Setup(description, cue, start, settings.control_signal)
        return Setup(description, None, cue if settings.is_cued else start)

    def seed(self, repeat: int) -> int:
        """Repeat r has one seed at every point. Sweeps with neighbouring seeds share no wiring."""
        digest = hashlib.sha256(str(self.network.seed).encode()).digest()
        return int.from_bytes(digest[:4]) // 4 + repeat

    def trial(self, point: int, repeat: int = 0) -> Trial:
        recipe = self.recipe
        settings = Point(**recipe.fixed, **recipe.varied(point))
        memories = self.memories[settings.shape(self.network)]
        description = settings.applied(self.network, memories, self.seed(repeat))
        return Trial(description, settings, recipe.runs, recipe.measure)

    def place(self, point: int) -> str:
        return ", ".join(f"{key} = {value}" for key, value in self.recipe.varied(point).items())

    def _check(self) -> None:
        recipe = self.recipe
        if self.network.two_stage is None:
            keys = [recipe.place(key) for key in INPUT_LAYER_KEYS if recipe.values(key)]
            keys += [f"measure: {m}" for m in recipe.measure if MEASURES[m].needs_input_layer]
            for key in keys:
                raise InputError(f"{key}: needs a network with an input layer, such as preset 4a")
        if not self.network.wiring.cuts:
            keys = [recipe.place("cut_share")] if recipe.values("cut_share") else []
            for key in keys + [f"measure: {m}" for m in recipe.measure if MEASURES[m].needs_cut]:
                raise InputError(f"{key}: needs a network with a cut, such as preset binding")
        fewest = min(recipe.values("memories") or map(len, self.memories.values()))
        if "switching" in recipe.measure and fewest < 2:
            raise InputError(f"{recipe.place('memories')}: switching needs at least two")
        # A coarse pass first, so that a mistake late in a large grid is still found at once.
        points = range(recipe.points)
        for point in chain(points[::-101], points):
            with naming(f"vary: at {self.place(point)}" if recipe.vary else ""):
                self.trial(point)

    def difference(self, other: "Plan") -> str | None:
        """The first key that would give the other plan other results."""
        if key := self._recipe_difference(other):
            return key
        if self.network != other.network:
            return "the network"
        return None if self.memories == other.memories else "the memories"

    def asks_the_same_as(self, other: "Plan") -> bool:
        """Whether they differ only in what iconlab decides: what a preset holds, and how a picture
        becomes a layer."""
        mine, theirs = (
            (plan.recipe.preset, [[m.name for m in each] for each in plan.memories.values()])
            for plan in (self, other)
        )
        has_other_lab = self.recipe.file and self.network != other.network
        return mine == theirs and not has_other_lab and not self._recipe_difference(other)

    def _recipe_difference(self, other: "Plan") -> str | None:
        for key in ("seed", "repeats", "runs", "measure", "fixed", "vary"):
            if repr(getattr(self.recipe, key)) != repr(getattr(other.recipe, key)):
                return "a fixed setting" if key == "fixed" else key
        return None

    def record(self) -> Record:
        """For JSON. Paths are left out: the plan needs none, and they may be private."""
        paths = {"file", "pictures"} if isinstance(self.recipe.pictures, tuple) else {"file"}
        return made_with(
            sweep_format=FORMAT,
            recipe=self.recipe.model_dump(mode="json", exclude=paths, exclude_none=True),
            network=self.network.model_dump(mode="json", exclude={"memories"}),
            layers=[
                {"size": shape, "memories": {m.name: layer_text(m.pixels(shape)) for m in memories}}
                for shape, memories in self.memories.items()
            ],
        )

    @classmethod
    def from_record(cls, record: Record) -> Self:
        settings = record.get("settings")
        if not isinstance(settings, dict) or "sweep_format" not in settings:
            raise InputError("is not the record of a sweep")
        require_format(settings["sweep_format"], FORMAT)
        stored = _Stored(**settings)
        pixels = sum(math.prod(each.size) * len(each.memories) for each in stored.layers)
        require_memory("its memories", 4 * pixels)
        memories = {
            layers.size: tuple(
                Memory.of_layer(name, layer_from_text(text, layers.size))
                for name, text in layers.memories.items()
            )
            for layers in stored.layers
        }
        if not all(memories.get(shape) for shape in stored.recipe.shapes(stored.network.size)):
            raise InputError("lacks the memories for a size that it uses")
        return cls(stored.recipe, stored.network, memories)


def _network_of(recipe: Recipe, network: Description | None) -> Description:
    with naming("memories"):
        pictures = _pictures_of(recipe)
    if network is None and recipe.file:
        with naming("file"):
            network = read_lab(recipe.file).setup.description
    if network is None:
        with naming("preset"):
            return preset(recipe.preset or "sketch", memories=pictures).description
    return network if pictures is None else network.but(memories=pictures)


def _pictures_of(recipe: Recipe) -> Sequence[Memory] | None:
    count = max(recipe.values("memories"), default=None)
    if isinstance(recipe.pictures, tuple):
        return read_memories(recipe.pictures[:count])
    if recipe.pictures == "scenes":
        # In name order, neighbours are of one kind of landscape. A stride mixes the kinds.
        paths = sorted((RESOURCES / "scenes").glob("*.jpg"))
        return read_memories([path for start in range(7) for path in paths[start::7]][:count])
    return faces() if recipe.pictures == "faces" else None


def _layers(recipe: Recipe, network: Description, shape: Shape, count: int) -> tuple[Memory, ...]:
    if recipe.pictures != "random":
        memories, share = network.memories[:count], network.white_share
        return tuple(Memory.of_layer(m.name, m.pixels(shape, share)) for m in memories)
    return random_memories(count, shape, recipe.seed or 0)
