"""iconlab: weightless networks, and what their states mean. With no command, opens the window."""

# Nothing slow is imported here, where Ctrl-C would end in a traceback.
import argparse
import atexit
import gc
import io
import json
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from iconlab.model.errors import InputError

COMMANDS = {
    "recall": "run a network until it settles, and say what it recalled",
    "ei": "count a network's attractors, and measure their effective information",
    "efe": "expected float entropy: sample, score, fit, histogram, complete, geometry, unity",
    "phi": "integrated information (2008 or IIT 4.0) of a small network or chosen neurons",
    "sweep": "measure many networks, as a recipe says",
    "reproduce": "test the papers' claims, and write a report",
}
REFUSED, INTERRUPTED = 2, 130
_OBJECTS_A_COLLECTION = 20_000


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def run_command(name: str, words: Sequence[str]) -> int:
    command = import_module(f"iconlab.commands.{name}")
    parser = Parser(prog=f"iconlab {name}", description=COMMANDS[name])
    command.configure(parser)
    arguments = parser.parse_args(words)
    with on_interrupt(unwind):
        outcome = arguments.run(arguments)
    print(json.dumps(outcome.data, allow_nan=False) if arguments.json else outcome.text)
    return 0


def open_window(words: Sequence[str]) -> int:
    from importlib.metadata import version

    parser = Parser(
        prog="iconlab",
        usage="iconlab [LAB] | iconlab COMMAND [options]",
        description=__doc__,
        epilog="commands:\n" + "\n".join(f"  {name:11}{text}" for name, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("lab", nargs="?", type=Path, metavar="LAB", help="a lab file to open")
    parser.add_argument("--version", action="version", version=f"iconlab {version('iconlab')}")
    lab = parser.parse_known_args(words)[0].lab
    if lab and not lab.exists():
        parser.error(f"{lab}: there is no such file or command")
    parser.parse_args(words)

    def give_up(cause: str) -> NoReturn:
        commands = ", ".join(COMMANDS)
        os._exit(refuse(f"the window cannot open: {cause}. These commands need none: {commands}"))

    try:
        from iconlab.gui.screen import connect_to_display
    except ImportError as error:
        give_up(f"Qt cannot be loaded ({error})")
    from iconlab.gui.application import launch

    return launch(connect_to_display(give_up), lab)


def refuse(cause: object) -> int:
    print("iconlab:", " ".join(str(cause).splitlines()), file=sys.stderr, flush=True)
    return REFUSED


@contextmanager
def on_interrupt(handler: Any) -> Iterator[None]:
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def leave_at_once(*_: object) -> NoReturn:
    os._exit(INTERRUPTED)


def unwind(_signal: int, frame: Any) -> NoReturn:
    """Let a job tidy up. But an import or the compiler would swallow the exception, or turn it
    into another, so those are just left: every file is written so as to outlive that."""
    while frame:
        if frame.f_globals.get("__name__", "").startswith(("importlib._", "numba.", "llvmlite.")):
            leave_at_once()
        frame = frame.f_back
    signal.signal(signal.SIGINT, leave_at_once)  # A second Ctrl-C does not wait.
    raise KeyboardInterrupt


def print_any_character() -> None:
    """Redirected output would be in Windows' ANSI code page, which has no Φ."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def collect_garbage_seldom() -> None:
    """Nearly every object is a library's, and lives to the end. Searching them all for garbage,
    as they load and again on the way out, would be a third of a short command's time."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)


def main(words: Sequence[str] | None = None) -> int:
    if words is None:
        words = sys.argv[1:]
        collect_garbage_seldom()
    with on_interrupt(leave_at_once):
        print_any_character()
        try:
            if words and words[0] in COMMANDS:
                return run_command(words[0], words[1:])
            return open_window(words)
        except InputError as error:
            return refuse(error)
        except MemoryError:
            return refuse("this machine has too little free memory for that job")
        except KeyboardInterrupt:
            return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
