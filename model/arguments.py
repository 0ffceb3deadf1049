"""Checking what a user passes, and converting it, by the annotation of its parameter.

Numbers, text, lists and unions are known here. library/converters.py adds the model's own types,
with all that may stand for each, such as a path or an array for a table.
"""

import inspect
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce, wraps
from numbers import Integral, Real
from operator import or_
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypeAlias,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Floats, Layer, Pixels
from .errors import InputError

Kind = TypeVar("Kind")
Function = TypeVar("Function", bound=Callable[..., Any])

# `Like[Network]` is a network, or whatever is converted to one. A type checker lets any argument
# pass, and still checks the function's own use of it.
Like: TypeAlias = Kind | Any
Framed = Annotated[Like[Array], "framed"]  # Checked but left as it is, for its `column_names`.


class Call(NamedTuple):
    """The argument that is being converted, with all those `given` and the `earlier` converted."""

    argument: str
    given: Mapping[str, Any]
    earlier: Mapping[str, Any]


_ALONE = Call("", {}, {})


class WrongType(Exception):
    """The value is of another kind altogether. One of the right kind, but bad, is an InputError."""


@dataclass(frozen=True)
class Converter:
    """`wanted` ends the sentence "It must be …"."""

    wanted: str
    convert: Callable[[Any, Call], Any]

    def of(self, value: object, call: Call = _ALONE) -> Any:
        try:
            return self.convert(value, call)
        except WrongType:
            raise InputError(f"must be {self.wanted}, not {_described(value)}") from None


def checked(function: Function) -> Function:
    """Convert each argument as its annotation says, or raise an InputError that names it.

    On a class, it is the constructor's arguments.
    """
    if isinstance(function, type):
        function.__init__ = checked(function.__init__)  # type: ignore[misc]
        return function
    parameters = inspect.signature(function).parameters
    by_place = [
        name for name, each in parameters.items() if each.kind <= each.POSITIONAL_OR_KEYWORD
    ]

    @wraps(function)
    def converting(*positional: Any, **keywords: Any) -> Any:
        converters = _converters_of(function)
        given = dict(zip(by_place, positional, strict=False), **keywords)
        earlier: dict[str, Any] = {}
        for name in filter(given.__contains__, parameters):
            value = given[name]
            if value is not parameters[name].default:
                try:
                    value = converters[name].of(value, Call(name, given, earlier))
                except InputError as error:
                    raise InputError(f"{name}: {str(error).removeprefix(f'{name}: ')}") from None
            earlier[name] = value
        placed = [earlier[name] for name in by_place[: len(positional)]]
        named = {name: earlier.get(name, value) for name, value in keywords.items()}
        return function(*placed, *positional[len(placed) :], **named)

    return cast(Function, converting)


def register(converters: Mapping[Any, Converter]) -> None:
    _CONVERTERS.update(converters)
    converter_for.cache_clear()
    _converters_of.cache_clear()


@cache
def _converters_of(function: Callable[..., Any]) -> dict[str, Converter]:
    hints = get_type_hints(function, include_extras=True)
    named = [(name, hints.get(name, Any)) for name in inspect.signature(function).parameters]
    return {name: _SEED if (name, h) == ("seed", int) else converter_for(h) for name, h in named}


@cache
def converter_for(annotation: Any) -> Converter:
    """Unions, sequences and literals are made of their parts. An unknown class takes itself."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if annotation in _CONVERTERS:
        return _either([annotation]) if _is_model(annotation) else _CONVERTERS[annotation]
    if origin in (Union, UnionType):
        return _either(parts)
    if origin is Literal:
        return _one_of(parts)
    if origin in (Sequence, Iterable, list) or (origin is tuple and len(set(parts) - {...}) == 1):
        count = len(parts) if origin is tuple and ... not in parts else None
        return several(converter_for(parts[0]), tuple if origin is tuple else list, count)
    kind = origin or annotation
    wanted = f"{'an' if kind.__name__[0] in 'AEIOU' else 'a'} {kind.__name__}"
    return Converter(wanted, lambda value, _: of_type(value, kind))


def _either(parts: Sequence[Any]) -> Converter:
    """None and the model's own types pass as they are."""
    kinds = [part for part in parts if part not in (NoneType, Any)]
    exact = tuple(part for part in parts if part is NoneType or _is_model(part))
    # `PathLike | None` comes flattened, as three parts.
    whole = _CONVERTERS.get(reduce(or_, kinds))
    converters = [whole] if whole else list(map(converter_for, kinds))

    def convert(value: object, call: Call) -> Any:
        if isinstance(value, exact):
            return value
        faults = []
        for converter in converters:
            try:
                return converter.convert(value, call)
            except WrongType:
                continue
            except InputError as fault:
                faults.append(fault)
        raise faults[0] if faults else WrongType

    return Converter(", or ".join(converter.wanted for converter in converters), convert)


def _is_model(part: Any) -> bool:
    return isinstance(part, type) and part.__module__.startswith("iconlab.")


def _one_of(choices: Sequence[object]) -> Converter:
    by_text = {str(choice): choice for choice in choices}

    def convert(value: object, _: Call) -> object:
        if str(of_type(value, str | Integral)) not in by_text:
            raise WrongType
        return by_text[str(value)]

    return Converter(" or ".join(map(repr, choices)), convert)


def several(each: Converter, holder: type = list, count: int | None = None) -> Converter:
    def convert(values: Any, call: Call) -> Any:
        held = holder(each.convert(value, call) for value in listed(values))
        if count not in (None, len(held)):
            raise WrongType
        return held

    return Converter(f"a list of {count or 'items'}, each {each.wanted}", convert)


def listed(values: Any) -> list[Any]:
    if isinstance(values, str | bytes | Mapping) or not np.iterable(values):
        raise WrongType
    return list(values)


def of_type(value: Any, kinds: Any) -> Any:
    if not isinstance(value, kinds):
        raise WrongType
    return value


def numbers(value: Any, _: object = None) -> Any:
    try:
        array = np.asarray(value)
        if array.dtype == object:  # With None for a gap, or of pandas' nullable types.
            to_numpy = getattr(value, "to_numpy", None)
            array = to_numpy(float, na_value=np.nan) if to_numpy else array.astype(float)
    except (ValueError, TypeError):  # Its rows differ in length, or a cell is no number.
        raise WrongType from None
    if array.dtype.kind not in "biuf" or not array.ndim:
        raise WrongType
    return array


def column_names(value: Any) -> list[Any]:
    """A DataFrame's. Its 0, 1, 2, … are no names, and if reordered still tell the nodes."""
    labels = list(getattr(value, "columns", ()))
    if set(labels) != set(counted := range(len(labels))):
        return labels
    return [] if labels == list(counted) else [f"node {label + 1}" for label in labels]


def _framed(value: Any, _: Call) -> Any:
    array = numbers(value)
    return value if column_names(value) else array


def _whole_number(value: Any, _: Call) -> int:
    """1e4 is one too."""
    if not isinstance(value, Integral | np.bool_) and of_type(value, Real) % 1 != 0:
        raise WrongType
    return int(value)


def _seed(value: Any, call: Call) -> int:
    if not 0 <= (seed := _whole_number(value, call)) < 2**63:
        raise WrongType
    return seed


def _number(value: Any, _: Call) -> Any:
    if of_type(value, Real) != value:  # NaN
        raise WrongType
    return value.item() if isinstance(value, np.generic) else value


def _truth(value: Any, _: Call) -> bool:
    if of_type(value, Integral | np.bool_) not in (0, 1):
        raise WrongType
    return bool(value)


def _names(value: Any, _: Call) -> Sequence[str]:
    if isinstance(value, Sequence) and all(isinstance(each, str) for each in value):
        return value
    return [str(of_type(each, str | int | np.number)) for each in listed(value)]


def _described(value: object) -> str:
    if isinstance(value, str | Real | list | NoneType):
        return reprlib.repr(value)
    return "an array" if isinstance(value, np.ndarray) else type(value).__name__


_NUMBERS = Converter("an array of numbers", numbers)
PATH = Converter("a path", lambda value, _: of_type(value, str | os.PathLike))
_SEED = Converter("a whole number from 0 to 2^63 - 1", _seed)
_CONVERTERS: dict[Any, Converter] = {
    Any: Converter("anything", lambda value, _: value),
    int: Converter("a whole number", _whole_number),
    float: Converter("a number", _number),
    bool: Converter("True or False", _truth),
    str: Converter("text", lambda value, _: of_type(value, str)),
    os.PathLike[str]: PATH,
    str | os.PathLike[str]: PATH,
    Sequence[str]: Converter("a list of names", _names),
    Framed: Converter(_NUMBERS.wanted, _framed),
    **dict.fromkeys((Array, ArrayLike, Floats, Layer, Pixels), _NUMBERS),
}
