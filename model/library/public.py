"""The library's edge: arguments are converted on the way in, and arrays frozen on the way out."""

import inspect
import sys
from collections.abc import Callable
from functools import cache, cached_property, wraps
from types import FrameType
from typing import Any, Self, get_type_hints

import numpy as np

from ..arrays import read_only
from ..errors import InputError
from ..result import Result
from . import views  # noqa: F401  Importing registers them.
from .annotations import Form, form_for
from .forms import FORMS, MEMORIES, SEED

# These hand their keywords on to a Description.
_TAKING_MEMORIES = "Description", "Network", "compare", "preset"


def publish(names: dict[str, Any]) -> None:
    """Put the edge around every function and class in a module's `__all__`."""
    for name in names["__all__"]:
        named = {"memories": MEMORIES} if name in _TAKING_MEMORIES else {}
        if inspect.isclass(value := names[name]):
            _publish_class(value, named)
        elif inspect.isfunction(value):
            names[name] = edged = _edged(value, named)
            edged.__module__ = names["__name__"]  # Where pickle finds it, for a pool of processes.
            if hasattr(value, "job"):
                vars(edged)["job"] = _edged(value.job, named)


def _publish_class(cls: Any, named: dict[str, Form]) -> None:
    members = dict(vars(cls))
    if named:
        members |= {name: getattr(cls, name) for name in ("__init__", "but") if hasattr(cls, name)}
    for name, member in members.items():
        if name.startswith("_") and name != "__init__":
            continue
        if inspect.isfunction(member):
            setattr(cls, name, _edged(member, named, cls))
        elif isinstance(member, classmethod):
            setattr(cls, name, classmethod(_edged(member.__func__, named, cls)))
        elif isinstance(member, property) and member.fget:
            setattr(cls, name, member.getter(_edged(member.fget, named, cls)))
        elif isinstance(member, cached_property):
            member.func = _frozen_once(member.func)


def _edged(function: Any, named: dict[str, Form], owner: Any = None) -> Callable[..., Any]:
    @cache
    def parameters() -> tuple[inspect.Signature, dict[str, Form]]:
        hints = get_type_hints(function, include_extras=True)
        hints.pop("return", None)
        forms = {name: form_for(owner if h is Self else h, FORMS) for name, h in hints.items()}
        seed = {"seed": SEED} if hints.get("seed") is int else {}
        return inspect.signature(function), forms | seed | named

    @wraps(function)
    def edged(*positional: Any, **keywords: Any) -> Any:
        if owner and _is_own(sys._getframe(1)):
            return function(*positional, **keywords)
        if keywords or len(positional) > bool(owner):
            signature, forms = parameters()
            call = signature.bind_partial(*positional, **keywords)
            _convert(call, forms)
            positional, keywords = call.args, call.kwargs
        result = function(*positional, **keywords)
        if function.__name__ == "__init__":
            frozen(positional[0])
        # A plain function's array, such as a cue, is new, and is the user's to draw on.
        return result if isinstance(result, np.ndarray) and not owner else frozen(result)

    return edged


def _is_own(caller: FrameType) -> bool:
    """iconlab shares its classes with users. Its own functions' calls are typed, and some are hot,
    so they pass the edge untouched."""
    in_function = caller.f_code.co_name != "<module>"
    return in_function and caller.f_globals.get("__name__", "").startswith("iconlab.")


def _convert(call: inspect.BoundArguments, forms: dict[str, Form]) -> None:
    given = {"relations as given": call.arguments.get("relations")}
    for name, value in call.arguments.items():
        parameter = call.signature.parameters[name]
        if parameter.kind is parameter.VAR_KEYWORD:
            for key in value.keys() & forms.keys() - {name}:
                if value[key] is not None:
                    value[key] = _converted(key, value[key], forms[key], given)
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            if name in forms and value is not parameter.default:
                value = _converted(name, value, forms[name], given)
            call.arguments[name] = given[name] = value


def _converted(name: str, value: object, form: Form, given: dict[str, Any]) -> Any:
    try:
        return form.of(value, given | {"argument": name})
    except InputError as error:
        raise InputError(f"{name}: {str(error).removeprefix(f'{name}: ')}") from None


def frozen(value: Any) -> Any:
    """Arrays become read-only views, in results and their lists too. A user's own stay writable."""
    if isinstance(value, np.ndarray):
        return read_only(value.view()) if value.flags.writeable else value
    if type(value) in (tuple, list):
        return type(value)(map(frozen, value))
    if type(value) is dict:
        return {key: frozen(each) for key, each in value.items()}
    if isinstance(value, Result):
        for name, held in list(vars(value).items()):
            if not name.startswith("_") and _holds_writable(held):
                vars(value)[name] = frozen(held)
    return value


def _holds_writable(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.flags.writeable
    if type(value) in (tuple, list, dict):
        return any(map(_holds_writable, value.values() if type(value) is dict else value))
    return isinstance(value, Result)


def _frozen_once(getter: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return wraps(getter)(lambda owner: frozen(getter(owner)))
