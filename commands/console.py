"""What every command shares: its common options, its progress bar and its outcome."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..model.files.pictures import pictures_in
from ..model.wording import and_more


@dataclass(frozen=True)
class Outcome:
    """`data` is printed under --json, and `text` otherwise."""

    data: dict[str, Any]
    text: str


_SHARED: dict[str, dict[str, Any]] = {
    "--threads": {"type": int, "help": "default: one a core; never changes a result"},
    "--force": {"action": "store_true", "help": "also replace a file that iconlab did not write"},
    "--include-sources": {
        "action": "store_true",
        "help": "put your own pictures, and their names, in what is written",
    },
    "--json": {"action": "store_true", "help": "print one JSON object"},
}


def set_action(parser: ArgumentParser, run: Callable[[Namespace], Outcome], *shared: str) -> None:
    """Make `run` the work of this command, which takes --json and these other shared options."""
    for option in (*shared, "--json"):
        parser.add_argument(option, **_SHARED[option])
    parser.set_defaults(run=run)


def add_seed(parser: ArgumentParser, default: int | None = 1) -> None:
    meaning = "decides everything that is random"
    parser.add_argument("--seed", type=_seed, default=default, help=meaning)


def picked(record: object, *names: str) -> dict[str, Any]:
    """Some attributes of a result or of the arguments, by name."""
    return {name: getattr(record, name) for name in names}


def sublist(lines: Sequence[str], total: int) -> list[str]:
    """The first lines of a list of `total`, indented under its heading."""
    return [f"  {line}" for line in and_more(lines, total)]


def input_files(arguments: Namespace) -> list[Path]:
    """Every file that the command was given, and every picture in a folder that it was given."""
    given = (value for key, value in vars(arguments).items() if key != "out")
    values = (each for value in given for each in (value if isinstance(value, list) else [value]))
    paths = [each for each in values if isinstance(each, Path)]
    return paths + [held for path in paths if path.is_dir() for held in pictures_in(path)]


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**63:
        raise ArgumentTypeError(f"must be a whole number from 0 to 2^63 - 1, not {text!r}")
    return int(text)
