"""The library's edge: arguments are converted on the way in, and arrays frozen on the way out."""

import inspect
from collections.abc import Callable
from contextlib import closing
from functools import wraps
from typing import Any

import numpy as np

from ..arguments import checked, register
from ..errors import InputError
from ..jobs import Job
from ..network.network import Run
from ..network.runs.history import Frame
from ..result import frozen
from . import names
from .converters import CONVERTERS

register(CONVERTERS)

_OPTIONS_IN_PYTHON = (
    "In Python an option is a keyword, as in force=True. A table's go to as_table or read_table, "
    'as in as_table(data, drop=["age"], as_is=True).'
)


def public_names() -> dict[str, Any]:
    """What `iconlab.model` offers. Inside iconlab, functions are called without the edge."""
    listed = {name: value for name, value in vars(names).items() if not name.startswith("_")}
    functions = {
        name: _public(value) for name, value in listed.items() if inspect.isfunction(value)
    }
    return listed | functions


def _public(function: Any) -> Callable[..., Any]:
    converting = _converting(function)

    @wraps(function)
    def public(*positional: Any, **keywords: Any) -> Any:
        try:
            result = converting(*positional, **keywords)
        except InputError as error:
            if " --" in str(error):
                error.add_note(_OPTIONS_IN_PYTHON)
            raise
        # A bare array, such as a cue, is new, and is the user's to draw on.
        return result if isinstance(result, np.ndarray) else frozen(result)

    public.__module__ = "iconlab.model"  # Where pickle finds it, for a pool of processes.
    if hasattr(function, "job"):
        vars(public)["job"] = _public_job(function.job)
    return public


def _public_job(function: Any) -> Callable[..., Job[Any]]:
    converting = _converting(function)

    @wraps(function)
    def begin(*positional: Any, **keywords: Any) -> Job[Any]:
        return _frozen_job(converting(*positional, **keywords))

    return begin


def _frozen_job(job: Job[Any]) -> Job[Any]:
    with closing(job):
        yield from map(frozen, job)


def _converting(function: Any) -> Callable[..., Any]:
    """A run or a frame that is given for the state or the network brings its input and its C."""
    converting: Callable[..., Any] = checked(function)
    signature = inspect.signature(function)
    if not {"network", "image", "control"} <= signature.parameters.keys():
        return converting

    @wraps(function)
    def with_input(*positional: Any, **keywords: Any) -> Any:
        given = signature.bind_partial(*positional, **keywords).arguments
        brought = _input_of(given.get("network")) | _input_of(given.get("state"))
        return converting(**brought | given)

    return with_input


def _input_of(value: object) -> dict[str, Any]:
    if isinstance(value, Run):
        image, control = value.moment.measured
        return {"image": image, "control": control}
    return {"image": value.image, "control": value.control} if isinstance(value, Frame) else {}
