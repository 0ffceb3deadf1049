"""What every command shares: its common options, its progress bar and its outcome."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from PIL import Image
from tqdm import tqdm

from ..model.jobs import Job, Pace, Result, finish
from ..model.kernels.compiling import CompilerWatch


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


class _ProgressBar:
    """On standard error, once the work has taken a second."""

    def __init__(self, bar: "tqdm[NoReturn]") -> None:
        self._bar, self._pace = bar, Pace()
        self.compiler = CompilerWatch(lambda: self.show(bar.n))

    def show(self, share: float) -> None:
        layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
        if self.compiler.busy:
            self._pace = Pace()
            layout = "{desc}: compiling, which only a first run needs, {elapsed}"
        elif (seconds := self._pace.seconds_left(share, 1)) is not None:
            layout += f"<{tqdm.format_interval(seconds)}"
        self._bar.bar_format = layout
        self._bar.update(share - self._bar.n)


def follow(job: Job[Result], title: str) -> Result:
    """Finish a job, with a progress bar."""

    def shown() -> Job[Result]:
        with tqdm(desc=title, total=1.0, delay=1, miniters=0, leave=False) as line:
            bar = _ProgressBar(line)
            with bar.compiler.listening():
                for progress in job:
                    bar.show(min(progress.done / (progress.total or 1), 1))
                    yield progress

    return finish(shown())
