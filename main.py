"""iconlab: weightless networks, and what their states mean. With no command, opens the window."""

import argparse
import json
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from iconlab.model.errors import InputError

COMMANDS = {
    "recall": "run a network until it settles, and say what it recalled",
    "ei": "count a network's attractors, and measure their effective information",
    "efe": "expected float entropy: sample, score, fit, histogram, complete",
    "phi": "integrated information of a small network, or of chosen neurons",
    "sweep": "measure many networks, as a recipe says",
    "reproduce": "test the papers' claims, and write a report",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def run_command(name: str, words: Sequence[str]) -> int:
    command = import_module(f"iconlab.commands.{name}")
    parser = Parser(prog=f"iconlab {name}", description=COMMANDS[name])
    command.configure(parser)
    arguments = parser.parse_args(words)
    outcome = arguments.run(arguments)
    print(json.dumps(outcome.data, allow_nan=False) if arguments.json else outcome.text)
    return 0


def open_window(words: Sequence[str]) -> int:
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

    from iconlab.gui.application import launch

    return launch(lab)


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    try:
        if words and words[0] in COMMANDS:
            return run_command(words[0], words[1:])
        return open_window(words)
    except InputError as error:
        print("iconlab:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except MemoryError:
        print("iconlab: this machine has too little free memory for that job", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
