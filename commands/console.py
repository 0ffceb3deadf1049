"""What every command shares: its common options, its progress bar and its outcome."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image


@dataclass(frozen=True)
class Outcome:
    """`data` is printed under --json, and `text` otherwise."""

    data: dict[str, Any]
    text: str


def runs(parser: ArgumentParser, run: Callable[[Namespace], Outcome]) -> None:
    """Make `run` the work of this command."""
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=run)


def add_seed(parser: ArgumentParser, default: int | None = 1) -> None:
    parser.add_argument(
        "--seed", type=_seed, default=default, help="decides everything that is random"
    )


def add_threads(parser: ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, help="default: one a core; never changes a result")


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="also replace a file that iconlab did not write"
    )


def add_include_sources(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--include-sources",
        action="store_true",
        help="put your own pictures, and their names, in what is written",
    )


def input_files(arguments: Namespace) -> list[Path]:
    """Every file that the command was given, and every picture in a folder that it was given."""
    files: list[Path] = []
    pictures = Image.registered_extensions()
    for key, value in vars(arguments).items():
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, Path) and key != "out":
                held = (path for path in each.glob("*") if path.suffix.lower() in pictures)
                files += [each, *held]
    return files


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**63:
        raise ArgumentTypeError(f"must be a whole number from 0 to 2^63 - 1, not {text!r}")
    return int(text)
