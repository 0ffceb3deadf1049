"""iconlab recall"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..model.errors import InputError
from ..model.files.exports.frames import kind_for, require_frames_path, write_frames
from ..model.files.exports.rendering import FrameExport
from ..model.files.pictures import read_picture
from ..model.jobs import follow
from ..model.network.drawing import as_cue, blank
from ..model.network.network import Network
from ..model.network.overlays import OVERLAYS
from ..model.network.runs.recall import recall
from ..model.network.runs.settling import MAX_STEPS
from ..model.network.setup import Setup
from .console import Outcome, input_files, picked, set_action
from .network import add_network, add_place, chosen_lab, require_input_layer


def configure(parser: ArgumentParser) -> None:
    add_network(parser)
    add = parser.add_argument
    add(
        "--input",
        type=Path,
        metavar="PICTURE",
        help="for an input layer; default: the network's own",
    )
    add_place(parser)
    add("--white-is-undrawn", action="store_true", help="in --input and --start")
    add("--control", type=int, choices=(0, 1), help="0 copies; 1 (default) recalls")
    add("--start", metavar="noise|PICTURE", help="default: the network's own")
    add("--run", type=int, dest="run_number", metavar="N", help="picks noise and coins")
    add("--steps", type=int, metavar="N", help="default: until it settles")
    add("--out", metavar="PATH", help="last.png, run.gif, .mp4, .npz or frames/")
    add("--filmstrip", action="store_true", help="put every step in the one PNG")
    add("--layers", choices=("dynamic", "input", "both"), default="dynamic")
    add("--scale", type=int, metavar="N", help="pixels a neuron")
    add("--labels", action="store_true", help="write names, the step and C")
    add("--show-cuts", action="store_true", help="outline the cuts")
    add("--overlay", choices=OVERLAYS, help="tint the dynamic layer")
    add("--fps", type=float, default=4, metavar="N", help="frames a second")
    set_action(parser, run, "--include-sources", "--force")


def run(arguments: Namespace) -> Outcome:
    export = _export(arguments)
    setup = _cued(chosen_lab(arguments).setup, arguments)
    network = follow(Network.iter_train(setup.description), "Training")
    keep = export is not None and export.kind != "frame"
    recalled = follow(recall.job(setup.begin(network), arguments.steps, keep), "Running")
    if export:
        follow(write_frames.job(arguments.out, setup, recalled.frames, **dict(export)), "Writing")
    verdict = recalled.verdict
    data = {
        "nearest": verdict.nearest,
        "error": verdict.error,
        "steps": verdict.steps if arguments.steps is None else arguments.steps,
        "settled": verdict.settled,
        "verdict": verdict.kind,
        "guess": verdict.guess and verdict.guess.fits,
        "rivals": list(verdict.guess.rivals) if verdict.guess else [],
        "last_step": recalled.frames[-1].step,
    }
    return Outcome(data, str(verdict))


def _export(arguments: Namespace) -> FrameExport | None:
    kind = arguments.out and kind_for(arguments.out)
    if arguments.filmstrip and kind != "frame":
        raise InputError("--filmstrip needs --out with a .png")
    if not kind:
        return None
    kind = "filmstrip" if arguments.filmstrip else kind
    keys = "layers", "scale", "labels", "show_cuts", "overlay", "include_sources", "force"
    export = FrameExport(kind=kind, frames_per_second=arguments.fps, **picked(arguments, *keys))
    start = [] if arguments.start in (None, "noise") else [arguments.start]
    steps = range(1 + (MAX_STEPS if arguments.steps is None else arguments.steps))  # At most.
    require_frames_path(arguments.out, export, steps, [*input_files(arguments), *start])
    return export


def _cued(setup: Setup, arguments: Namespace) -> Setup:
    description = setup.description
    require_input_layer(setup, arguments.control, bool(arguments.input))
    placing = arguments.place, arguments.white_is_undrawn
    changes = picked(arguments, "control", "run_number")
    for key, path in (("image", arguments.input), ("start", arguments.start)):
        if path == "noise":
            changes[key] = blank(description.size)
        elif path:
            changes[key] = as_cue(read_picture(path), description, *placing)
    return replace(setup, **{key: value for key, value in changes.items() if value is not None})
