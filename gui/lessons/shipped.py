"""The lessons that ship with iconlab. `scripts/lessons` builds each from the text beside it."""

import tomllib
from pathlib import Path

from ...model.files.labs.lab_file import SUFFIX
from ...resources import RESOURCES


def shipped_lessons() -> dict[str, Path]:
    """The lab files, by title."""
    return {
        tomllib.loads(source.read_text(encoding="utf-8"))["title"]: source.with_suffix(SUFFIX)
        for source in sorted(RESOURCES.glob("lessons/*.toml"))
    }
