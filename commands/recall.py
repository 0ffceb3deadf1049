"""iconlab recall"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..model.errors import InputError
from ..model.files.exports.footage import FrameExport
from ..model.files.exports.frames import kind_for, require_frames_path, write_frames
from ..model.files.pictures import as_cue
from ..model.jobs import follow
from ..model.network.drawing import blank
from ..model.network.network import Network
from ..model.network.overlays import OVERLAYS
from ..model.network.runs.recall import recall
from ..model.network.setup import Setup
from .console import Outcome, add_force, add_include_sources, input_files, runs
from .network import add_network, add_place, chosen_setup


def configure(parser: ArgumentParser) -> None:
    add_network(parser)
    parser.add_argument("--input", type=Path, metavar="PICTURE", help="default: the network's own")
    add_place(parser)
    parser.add_argument("--white-is-undrawn", action="store_true", help="in --input and --start")
    parser.add_argument("--control", type=int, choices=(0, 1), help="0 copies; 1 (default) recalls")
    parser.add_argument("--start", metavar="noise|PICTURE", help="default: the network's own")
    parser.add_argument("--run", type=int, dest="number", metavar="N", help="picks noise and coins")
    parser.add_argument("--steps", type=int, metavar="N", help="default: until it settles")
    parser.add_argument("--out", metavar="PATH", help="last.png, run.gif, .mp4, .npz or frames/")
    parser.add_argument("--filmstrip", action="store_true", help="put every step in the one PNG")
    parser.add_argument("--layers", choices=("dynamic", "input", "both"), default="dynamic")
    parser.add_argument("--scale", type=int, metavar="N", help="pixels a neuron")
    parser.add_argument("--labels", action="store_true", help="write names, the step and C")
    parser.add_argument("--show-cuts", action="store_true", help="outline the cuts")
    parser.add_argument("--overlay", choices=OVERLAYS, help="tint the dynamic layer")
    parser.add_argument("--fps", type=float, default=4, metavar="N", help="frames a second")
    add_include_sources(parser)
    add_force(parser)
    runs(parser, run)


def run(arguments: Namespace) -> Outcome:
    export = _export(arguments)
    setup = _cued(chosen_setup(arguments), arguments)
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
    options = {key: getattr(arguments, key) for key in keys}
    export = FrameExport(kind=kind, frames_per_second=arguments.fps, **options)
    start = [] if arguments.start in (None, "noise") else [arguments.start]
    require_frames_path(arguments.out, export, [*input_files(arguments), *start])
    return export


def _cued(setup: Setup, arguments: Namespace) -> Setup:
    size = setup.description.size
    if setup.image is None and (arguments.input or arguments.control == 0):
        raise InputError(
            "this network has no input layer or control signal; "
            "give the picture as --start, or use --preset 4b or sketch"
        )
    for key, path in (("image", arguments.input), ("start", arguments.start)):
        if path == "noise":
            setup = replace(setup, start=blank(size))
        elif path:
            cue = as_cue(path, setup.description, arguments.place, arguments.white_is_undrawn)
            setup = replace(setup, image=cue) if key == "image" else replace(setup, start=cue)
    if arguments.control is not None:
        setup = replace(setup, control=arguments.control)
    return setup if arguments.number is None else replace(setup, run_number=arguments.number)
