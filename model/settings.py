"""Frozen, validated settings whose errors name the key at fault."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from .errors import InputError


class Settings(BaseModel):
    """A value that can be compared, copied with changes, and stored as JSON or TOML."""

    # A validator is built when it is first used, so that a command starts sooner.
    model_config = ConfigDict(
        frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True
    )

    def __init__(self, /, *unnamed: object, **settings: Any) -> None:
        if unnamed:
            keys = ", ".join(type(self).model_fields)
            raise InputError(f"{type(self).__name__} takes its settings by name: {keys}")
        try:
            super().__init__(**settings)
        except ValidationError as error:
            raise InputError(_first_fault(error)) from None

    def but(self, **changes: Any) -> Self:
        """A validated copy with some settings changed."""
        return type(self)(**{**dict(self), **changes})


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
    elif fault["type"] == "extra_forbidden":
        cause = "there is no such setting"
    elif fault["type"] == "missing":
        cause = "is missing"
    else:
        cause = f"{fault['msg'].removeprefix('Input ')}, not {repr(fault['input'])[:60]}"
    key = ".".join(map(str, fault["loc"]))
    return f"{key}: {cause}" if key else cause
