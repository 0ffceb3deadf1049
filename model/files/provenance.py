"""The record of what made an export: the version, the settings and the network."""

import json
from importlib.metadata import version
from typing import Any

from PIL import PngImagePlugin

from ..errors import InputError
from ..weightless.setup import Setup
from .disk import PathLike, reading
from .stored_setup import setup_data, setup_from_data

KEY = "iconlab"
FORMAT = 1

Record = dict[str, Any]


def made_with(setup: Setup | None = None, **settings: Any) -> Record:
    """A record for JSON. The seed is in the setup's network, or else among the settings."""
    record = {"format": FORMAT, "version": version("iconlab"), "settings": settings}
    return record if setup is None else record | {"setup": setup_data(setup)}


def exported_setup(path: PathLike) -> Setup | None:
    """The network that made an exported PNG, or None for any other file."""
    with reading(path) as file:
        try:
            text = PngImagePlugin.PngImageFile(file).info.get(KEY, "{}")
        except (SyntaxError, OSError, ValueError):
            return None
        try:
            record = json.loads(text)
        except (ValueError, RecursionError):
            raise InputError("its record of the network is damaged") from None
        if not isinstance(record, dict) or "setup" not in record:
            return None
        if record.get("format") != FORMAT:
            raise InputError("was exported by a newer iconlab; upgrade to restore its network")
        return setup_from_data(record["setup"])
