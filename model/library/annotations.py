"""From an annotation to the conversion of what a user passes for it."""

import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np

from ..errors import InputError

Given = Mapping[str, Any]  # The call's earlier arguments, already converted.


class Unfit(Exception):
    """The value is of another kind altogether. One of the right kind, but bad, is an InputError."""


@dataclass(frozen=True)
class Form:
    """`wanted` ends the sentence "It must be …"."""

    wanted: str
    convert: Callable[[Any, Given], Any]

    def of(self, value: object, given: Given) -> Any:
        try:
            return self.convert(value, given)
        except Unfit:
            raise InputError(f"must be {self.wanted}, not {_described(value)}") from None


def _described(value: object) -> str:
    if isinstance(value, str | Real | list | NoneType):
        return reprlib.repr(value)
    return "an array" if isinstance(value, np.ndarray) else type(value).__name__


def fitting(value: Any, kinds: Any) -> Any:
    if not isinstance(value, kinds):
        raise Unfit
    return value


def form_for(annotation: Any, known: Mapping[Any, Form]) -> Form:
    """Unions, sequences and literals are made of their parts. An unknown class takes itself."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if annotation in known:
        return known[annotation]
    if origin in (Union, UnionType):
        return _either(list(parts), known)
    if origin is Literal:
        return _one_of(parts)
    if origin in (Sequence, Iterable, list) or (origin is tuple and len(set(parts) - {...}) == 1):
        count = len(parts) if origin is tuple and ... not in parts else None
        return several(form_for(parts[0], known), tuple if origin is tuple else list, count)
    kind = origin or annotation
    wanted = f"{'an' if kind.__name__[0] in 'AEIOU' else 'a'} {kind.__name__}"
    return Form(wanted, lambda value, _: fitting(value, kind))


def _either(parts: list[Any], known: Mapping[Any, Form]) -> Form:
    classes = tuple(part for part in parts if _is_model(part))
    for alias in known:  # A union within a union, such as `PathLike | None`, comes flattened.
        if get_origin(alias) in (Union, UnionType) and set(get_args(alias)) <= set(parts):
            parts = [part for part in parts if part not in get_args(alias)] + [alias]
    forms = [form_for(part, known) for part in parts if part is not NoneType]

    def convert(value: object, given: Given) -> Any:
        if isinstance(value, classes) or (value is None and NoneType in parts):
            return value
        faults = []
        for form in forms:
            try:
                return form.convert(value, given)
            except Unfit:
                continue
            except InputError as fault:
                faults.append(fault)
        raise faults[0] if faults else Unfit

    return Form(", or ".join(form.wanted for form in forms), convert)


def _is_model(part: Any) -> bool:
    return isinstance(part, type) and part.__module__.startswith("iconlab.")


def _one_of(choices: Sequence[object]) -> Form:
    by_text = {str(choice): choice for choice in choices}

    def convert(value: object, _: Given) -> object:
        if str(fitting(value, str | Integral)) not in by_text:
            raise Unfit
        return by_text[str(value)]

    return Form(" or ".join(map(repr, choices)), convert)


def several(each: Form, holder: type = list, count: int | None = None) -> Form:
    def convert(values: Any, given: Given) -> Any:
        if isinstance(values, str | bytes | Mapping) or not np.iterable(values):
            raise Unfit
        held = holder(each.convert(value, given) for value in values)
        if count not in (None, len(held)):
            raise Unfit
        return held

    return Form(f"a list of {count or 'items'}, each {each.wanted}", convert)


def whole_number(value: Any, _: Given) -> int:
    """1e4 is one too."""
    if not isinstance(value, Integral | np.bool_) and fitting(value, Real) % 1 != 0:
        raise Unfit
    return int(value)


def number(value: Any, _: Given) -> Any:
    if fitting(value, Real) != value:  # NaN
        raise Unfit
    return value.item() if isinstance(value, np.generic) else value


def truth(value: Any, _: Given) -> bool:
    if fitting(value, Integral | np.bool_) not in (0, 1):
        raise Unfit
    return bool(value)


def numbers(value: Any, _: Given) -> Any:
    try:
        array = np.asarray(value)
    except ValueError:  # Its rows differ in length.
        raise Unfit from None
    if array.dtype.kind not in "biuf" or not array.ndim:
        raise Unfit
    return array


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)
