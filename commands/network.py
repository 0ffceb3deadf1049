"""The options by which every command names a network."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..model.errors import InputError
from ..model.experiments.presets import preset
from ..model.files.labs.lab_file import read_lab
from ..model.files.labs.saved_lab import SavedLab
from ..model.files.memories import read_memories
from ..model.network.description import RULES
from ..model.network.setup import Setup
from ..model.pictures.placing import PLACES
from .console import add_seed, picked

CHANGES = ("memories", "size", "wiring", "rule", "cut_share", "seed")


def add_network(parser: ArgumentParser) -> None:
    """Adds --seed too."""
    group = parser.add_argument_group("the network")
    source = group.add_mutually_exclusive_group()
    source.add_argument(
        "--preset", metavar="NAME", help="1a 1b 2a 2b 3 4a 4b binding sketch (default)"
    )
    source.add_argument("--file", type=Path, metavar="LAB", help="a saved .iconlab file")
    group.add_argument("--memories", nargs="+", type=Path, metavar="PICTURE", help="or folders")
    group.add_argument("--size", type=int, metavar="N", help="the side of a layer")
    group.add_argument("--wiring", help="random:32, local:5 or random:8+local:5")
    group.add_argument("--rule", metavar="|".join(RULES), help="the neurons' rule")
    group.add_argument("--cut-share", type=float, metavar="S", help="of wires that pass: 0 to 1")
    add_seed(parser, default=None)


def add_place(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--place",
        choices=PLACES,
        default="auto",
        help="auto (default) aligns a whole picture to the memories, fill crops it, whole pads it",
    )


def chosen_lab(arguments: Namespace) -> SavedLab:
    """A lab file keeps its run only if its network is left as it is."""
    changes = picked(arguments, *CHANGES)
    changes["memories"] = arguments.memories and read_memories(arguments.memories)
    given = {key: value for key, value in changes.items() if value is not None}
    if not arguments.file:
        return SavedLab(preset(arguments.preset or "sketch", **given))
    lab = read_lab(arguments.file)
    if not given:
        return lab
    return SavedLab(lab.setup.with_description(lab.setup.description.changed(**given)))


def require_input_layer(setup: Setup, control: int | None, has_input: bool = False) -> None:
    """Refuse --control 0 and --input where they could have no effect."""
    if setup.image is None and (has_input or control == 0):
        raise InputError(
            f"{'--input' if has_input else '--control'}: this network has no input layer or "
            "control signal; presets 4a, 4b and sketch have them"
        )
