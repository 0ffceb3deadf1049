"""iconlab ei: a census of a network's attractors."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

from ..model.attractors.balance import balance
from ..model.attractors.batches import require_runs
from ..model.attractors.binding import Binding, binding
from ..model.attractors.census import RUNS, Census, census
from ..model.attractors.net_ei import net_ei
from ..model.files.pictures import read_picture
from ..model.jobs import follow
from ..model.network.drawing import as_cue
from ..model.network.network import Network
from ..model.wording import and_more
from .console import Outcome, picked, set_action, sublist
from .network import add_network, add_place, chosen_lab, require_input_layer

_MOST_LINES = 20


def configure(parser: ArgumentParser) -> None:
    add_network(parser)
    parser.add_argument(
        "--input",
        default="memories",
        metavar="memories|random|PICTURE",
        help="what an input layer shows each run (default: one of the memories)",
    )
    add_place(parser)
    parser.add_argument("--control", type=int, choices=(0, 1), default=1, help="C (default 1)")
    parser.add_argument("--runs", type=int, default=RUNS, metavar="N", help=f"default {RUNS}")
    parser.add_argument("--balance", action="store_true", help="even the memories' basins first")
    parser.add_argument("--net", action="store_true", help="also measure ei net of the coins")
    set_action(parser, run, "--threads")


def run(arguments: Namespace) -> Outcome:
    require_runs(arguments.runs)
    setup, threads = chosen_lab(arguments).setup, arguments.threads
    description, shown = setup.description, arguments.input
    require_input_layer(setup, arguments.control, shown != "memories")
    if shown not in ("memories", "random"):
        shown = as_cue(read_picture(shown), description, arguments.place)
    data: dict[str, Any] = {}
    notes = []
    if arguments.balance:
        balancing = balance.job(description, shown, arguments.control, threads=threads)
        balanced = follow(balancing, "Balancing")
        description = balanced.description
        data["white_shares"] = {memory.name: memory.white_share for memory in description.memories}
        data["not_balanced"] = balanced.obstacle
        notes.append(f"Not balanced: {balanced.obstacle}." if balanced.obstacle else "Balanced.")
    network = follow(Network.iter_train(description), "Training")
    counting = census.job(network, arguments.runs, shown, arguments.control, threads=threads)
    counted = follow(counting, "Census")
    if description.wiring.cuts and counted.settled:
        bound = binding(counted)
        data["binding"] = _binding_data(bound)
        notes += ["", str(bound), *_mismatched_lines(bound)]
    if arguments.net:
        net = follow(net_ei.job(counted, threads=threads), "Net of the coins")
        data |= {"net_ei": net.ei, "net_ei_interval": net.interval}
        notes.append(f"Net of the coins: {net}")
    return Outcome(_data(counted) | data, "\n".join([*_lines(counted), *notes]))


def _data(census: Census) -> dict[str, Any]:
    of_each = "memory", "name", "kind", "runs", "share", "ei", "ei_interval", "lower_bound"
    return {
        **picked(census, "runs", "unsettled", "compared", "mean_ei", "mean_ei_interval"),
        **picked(census, "lower_bound", "maximum_ei", "never_reached"),
        "seed": census.network.description.seed,
        "attractors": [picked(each, *of_each) for each in census.attractors],
    }


def _binding_data(bound: Binding) -> dict[str, Any]:
    return {
        **picked(bound, "crossing", "mutual_information", "mutual_information_interval"),
        **picked(bound, "matched_share", "matched_interval"),
        "sides": [asdict(side) for side in bound.sides],
        "whole": asdict(bound.whole),
        "pairs": [picked(pair, "sides", "matched", "runs", "share") for pair in bound.pairs],
    }


def _mismatched_lines(bound: Binding) -> list[str]:
    pairs = bound.mismatched
    lines = [f"{pair.share:6.1%}  {pair.name}" for pair in pairs[:_MOST_LINES]]
    return [f"Mismatched pairs: {len(pairs):,}", *sublist(lines, len(pairs))]


def _lines(census: Census) -> list[str]:
    listed = census.commonest(_MOST_LINES)
    width = max((len(each.name) for each in listed), default=0)
    lines = [f"{each.name:{width}}  {each.share:6.1%}  {each.ei_text}" for each in listed]
    lines = and_more(lines, census.distinct)
    if census.never_reached:
        lines.append(f"Never reached: {', '.join(census.never_reached)}")
    return [
        *lines,
        f"{census.runs:,} runs, of which {census.unsettled:,} did not settle",
        f"Mean ei: {census.mean_ei_text}",
        f"Equation 5's maximum: {census.maximum_ei:.2f} bits",
    ]
