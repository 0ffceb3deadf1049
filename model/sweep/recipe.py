"""A recipe: which network, what to vary and what to measure. Errors name the key at fault."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from ...resources import RESOURCES
from ..errors import InputError
from ..files.disk import PathLike, reading
from ..pictures.picture import Shape
from ..settings import Settings
from .measures import MEASURES
from .point import CUE_KEYS, LABELS, Point, Value, Whole

MAX_VALUES = 10_000
MAX_POINTS = 100_000
MAX_REPEATS = 100_000
MAX_TRIALS = 10_000_000
MAX_RUNS = 10_000_000
MAX_RECIPE_BYTES = 2**20
PICTURE_SETS = ("faces", "scenes", "random")
_BACKSLASHES = (
    "a backslash between double quotes is an escape, so put a Windows path in single quotes, "
    r"as in 'C:\labs\mine.iconlab'"
)


class Recipe(Settings):
    """Takes the keys of a recipe file::

        Recipe(preset="1a", repeats=20, size=64, vary={"nf": [6, 8, 16, 32]})

    Settings beside `vary`, such as `size` here, hold at every point and are gathered in `fixed`.
    `memories` is a number of memories, or else where they come from: that is kept in `pictures`.

    Examples
    --------
    >>> from iconlab.model import Recipe
    >>> Recipe(preset="1a", repeats=20, vary={"nf": [6, 8, 16]}).trials
    60
    """

    title: str = ""
    preset: str | None = None
    file: Path | None = None
    pictures: str | tuple[Path, ...] | None = None
    seed: Whole | None = Field(default=None, ge=0, lt=2**63)
    repeats: Whole = Field(default=10, ge=1, le=MAX_REPEATS)
    runs: Whole = Field(default=512, ge=1, le=MAX_RUNS)
    measure: tuple[str, ...] = ("ei", "recall", "settling")
    fixed: dict[str, Value] = Field(default_factory=dict)
    vary: dict[str, tuple[Value, ...]] = Field(default_factory=dict)

    if TYPE_CHECKING:  # Validation takes more forms than the fields hold, such as lists.

        def __init__(self, **settings: Any) -> None: ...

    @model_validator(mode="before")
    @classmethod
    def _gathered(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = _lower_case(given)
        _require_known("", given, [*cls.model_fields, *LABELS])
        if isinstance(given.get("memories"), str | list | tuple):
            given["pictures"] = given.pop("memories")
        fixed = _table("fixed", given.get("fixed", {}))
        fixed |= {key: given.pop(key) for key in LABELS if key in given}
        vary = _table("vary", given.get("vary", {}))
        return given | {
            "fixed": Point(**fixed).model_dump(exclude_none=True),
            "vary": {key: _values(key, values) for key, values in vary.items()},
            "pictures": _pictures(given.get("pictures")),
        }

    @field_validator("measure", mode="before")
    @classmethod
    def _known_measures(cls, given: Any) -> tuple[str, ...]:
        listed = given if isinstance(given, list | tuple) else [given]
        names = tuple(dict.fromkeys(str(name).lower() for name in listed))
        for name in names or [""]:
            if name not in MEASURES:
                raise InputError(f"there is no measure {name!r}; choose from {', '.join(MEASURES)}")
        return names

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.preset and self.file:
            raise InputError("file: give either a preset or a file, not both")
        for key in self.vary.keys() & self.fixed.keys():
            raise InputError(f"vary.{key}: is also given a fixed value; remove one of the two")
        for key in ("nf", "patch"):
            if self.values("wiring") and self.values(key):
                raise InputError(f"{self.place(key)}: wiring sets this too; remove one of the two")
        cued = [name for name, measure in MEASURES.items() if measure.follows_cue]
        for key in CUE_KEYS:
            if self.values(key) and not set(cued) & set(self.measure):
                raise InputError(
                    f"{self.place(key)}: changes nothing that is measured; "
                    f"measure one of {', '.join(cued)}"
                )
        if self.points > MAX_POINTS:
            raise InputError(f"vary: {self.points:,} points are over the limit of {MAX_POINTS:,}")
        if self.trials > MAX_TRIALS:
            raise InputError(f"repeats: {self.trials:,} rows are over the limit of {MAX_TRIALS:,}")
        return self

    @property
    def points(self) -> int:
        return math.prod(map(len, self.vary.values()))

    @property
    def trials(self) -> int:
        """A trial is one repeat at one point, and gives one row."""
        return self.points * self.repeats

    def varied(self, point: int) -> dict[str, Value]:
        """The varied settings at a point. The first setting changes slowest."""
        places = np.unravel_index(point, [len(values) for values in self.vary.values()])
        return {key: self.vary[key][place] for key, place in zip(self.vary, places, strict=True)}

    def values(self, key: str) -> tuple[Any, ...]:
        """Every value that the recipe gives a setting."""
        return (self.fixed[key],) if key in self.fixed else self.vary.get(key, ())

    def shapes(self, usual: Shape) -> list[Shape]:
        """The sizes of layer that it uses, given its network's."""
        return [(side, side) for side in self.values("size")] or [usual]

    def place(self, key: str) -> str:
        return f"vary.{key}" if key in self.vary else key


def _lower_case(table: Mapping[str, Any]) -> dict[str, Any]:
    """The papers write Nf, so letter case is free."""
    for key, uses in Counter(str(key).lower() for key in table).items():
        if uses > 1:
            raise InputError(f"{key}: is given twice")
    return {str(key).lower(): _plain(value) for key, value in table.items()}


def _plain(value: Any) -> Any:
    """NumPy's and pandas' numbers and arrays, as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def _require_known(prefix: str, keys: Iterable[str], known: list[str]) -> None:
    for key in keys:
        if key in known:
            continue
        if key in Recipe.model_fields:
            raise InputError(f"{prefix}{key}: cannot be varied; it belongs above [vary]")
        close = get_close_matches(key, known, 1, 0.7)
        hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
        raise InputError(f"{prefix}{key}: there is no such setting; {hint}")


def _table(name: str, given: Any) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise InputError(f"{name}: should be a table of settings, under [{name}]")
    table = _lower_case(given)
    _require_known(f"{name}.", table, list(LABELS))
    return table


def _values(key: str, given: Any) -> tuple[Value, ...]:
    if isinstance(given, Mapping):
        given = _stepped(key, given)
    if not isinstance(given, list | tuple | range) or not len(given):
        raise InputError(f"vary.{key}: should be a list of values, such as [a, b, c]")
    if len(given) > MAX_VALUES:
        raise InputError(f"vary.{key}: has over {MAX_VALUES:,} values")
    try:
        values = tuple(getattr(Point(**{key: value}), key) for value in map(_plain, given))
    except InputError as error:
        raise InputError(f"vary.{error}") from None
    value, uses = Counter(values).most_common(1)[0]
    if uses > 1:
        raise InputError(f"vary.{key}: lists {value} more than once")
    return values


def _stepped(key: str, span: Mapping[str, Any]) -> list[Value]:
    """Steps are added in decimal, so that three of 0.1 make 0.3."""
    span = {"step": 1, **span}
    numbers = all(type(end) in (int, float) and abs(end) < 2**63 for end in span.values())
    if span.keys() != {"from", "to", "step"} or not numbers:
        raise InputError(f"vary.{key}: a range is like {{ from = 4, to = 32, step = 4 }}")
    first, last, step = (Decimal(str(span[name])) for name in ("from", "to", "step"))
    if step <= 0 or last < first:
        raise InputError(f"vary.{key}: a range must go upward, by a step above 0")
    kind = type(span["from"] + span["step"])
    count = int(min((last - first) / step, Decimal(MAX_VALUES))) + 1
    return [kind(first + place * step) for place in range(count)]


def _pictures(given: Any) -> Any:
    listed = isinstance(given, list | tuple) and given
    if given in (None, *PICTURE_SETS) or (listed and all(isinstance(p, str | Path) for p in given)):
        return given
    sets = ", ".join(f'"{name}"' for name in PICTURE_SETS)
    raise InputError(f"memories: should be a number, a list of pictures, or one of {sets}")


def read_recipe(path: PathLike) -> Recipe:
    """Paths in a recipe are taken from the folder that it is in.

    Examples
    --------
    >>> from iconlab.model import read_recipe
    >>> from pathlib import Path
    >>> _ = Path("recipe.toml").write_text('preset = "1a"')
    >>> read_recipe("recipe.toml").preset
    '1a'
    """
    with reading(path) as file:
        data = file.read(MAX_RECIPE_BYTES + 1)
        try:
            if len(data) > MAX_RECIPE_BYTES:
                raise ValueError("it is over 1 MiB")
            settings = tomllib.loads(data.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            hint = f"; {_BACKSLASHES}" if re.search(rb'(?m)^[^#\n"]*"[^\n]*\\', data) else ""
            raise InputError(f"is not a TOML recipe: {error}{hint}") from None
        recipe = Recipe(**settings)
        folder, pictures = Path(path).parent, recipe.pictures
        if isinstance(pictures, tuple):
            pictures = tuple(_found_from(folder, "memories", picture) for picture in pictures)
        lab = recipe.file and _found_from(folder, "file", recipe.file)
    return recipe.but(file=lab, pictures=pictures)


def _found_from(folder: Path, key: str, path: Path) -> Path:
    """A recipe that was written on Windows works anywhere."""
    if re.search(r"[\x00-\x1f]", str(path)):
        raise InputError(f"{key}: {str(path)!r} holds a control character; {_BACKSLASHES}")
    return folder / Path(str(path).replace("\\", "/")).expanduser()


def ready_recipes() -> dict[str, Recipe]:
    """The recipes that ship with iconlab, by name."""
    paths = sorted((RESOURCES / "recipes").glob("*.toml"))
    return {path.stem: read_recipe(path) for path in paths}
