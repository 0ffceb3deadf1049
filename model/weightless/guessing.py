"""Whether a cue singles out the memory that it recalled."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Guess:
    rivals: tuple[str, ...]


def guess(cue, layers, names, recalled):
    return None
