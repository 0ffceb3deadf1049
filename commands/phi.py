"""iconlab phi"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import numpy as np

from ..model.arrays import Array
from ..model.errors import InputError
from ..model.files.circuits import example_names, example_path
from ..model.files.labs.lab_file import SUFFIX
from ..model.files.small_networks import (
    read_small_network,
    require_network_path,
    write_small_network,
)
from ..model.integration.choosing import grown, with_bits
from ..model.integration.chosen_neurons import ChosenNeurons, chosen_neurons
from ..model.integration.held_neurons import HELD, held_neurons
from ..model.integration.iit4.report import iter_phi_s_report
from ..model.integration.liveliness import Liveliness, layer_liveliness, liveliness
from ..model.integration.phi2008.repertoires import require_partition
from ..model.integration.phi2008.report import iter_ei_across, iter_phi_report
from ..model.integration.phi_map import MeasureName
from ..model.integration.small_network import MAX_PHI_NODES, SmallNetwork
from ..model.jobs import follow
from ..model.network.network import Network, Run
from ..model.network.runs.recall import recall
from .console import Outcome, input_files, set_action
from .network import CHANGES, add_network, chosen_lab, require_input_layer
from .phi_output import (
    cut_text,
    exact_or_estimate,
    listed,
    phi_data,
    phi_lines,
    phi_s_data,
    phi_s_lines,
)

_LAYER_OPTIONS = ("preset", "file", *CHANGES, "steps", "control", "grow")

_Told = tuple[dict[str, Any], list[str]]


@dataclass(frozen=True, eq=False)
class _System:
    """What is measured. `data` and `lines` tell where it came from."""

    network: SmallNetwork
    state: Array
    nodes: Sequence[int] | None
    lively: Liveliness | None
    data: dict[str, Any] = field(default_factory=dict)
    lines: Sequence[str] = ()
    settings: dict[str, Any] = field(default_factory=dict)


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", type=Path, metavar="FILE", help=".json, .npz, .npy, .csv, or a lab file")
    add("--example", choices=example_names(), help="a published network, in place of FILE")
    measures = get_args(MeasureName)
    add("--measure", choices=measures, default="2008", help="Φ of 2008, or IIT 4.0's φ_s")
    add("--state", type=_numbers, metavar="0,0,1", help="the state entered, a bit a node")
    add("--nodes", type=_numbers, metavar="0,1,4-7", help="the system; default: every node")
    add("--all-partitions", action="store_true", help="default: bipartitions and the total one")
    add("--complexes", action="store_true", help="search the system for complexes")
    add("--partition", type=_blocks, metavar="0,1/2,3", help="also give the ei across these blocks")
    add("--liveliness", action="store_true", help="also count the whole network's lively links")
    add("--out", type=Path, metavar="FILE", help="write the network and state as .npz or .json")
    add_network(parser)
    add = parser.add_argument_group("neurons of a preset or lab file").add_argument
    add("--grow", type=int, metavar="N", help="grow --nodes along the wires, to N neurons")
    add("--steps", type=int, metavar="N", help="run first; default: 1, or as the lab was saved")
    add("--control", type=int, choices=(0, 1), help="C, which is held at this value")
    set_action(parser, run, "--force", "--threads")


def run(arguments: Namespace) -> Outcome:
    if arguments.out:
        require_network_path(arguments.out, arguments.force, input_files(arguments))
    if arguments.measure == "iit4" and arguments.partition:
        raise InputError("--partition gives an ei of the 2008 measure, and cannot go with iit4")
    system = _system(arguments)
    network, state = system.network, system.state
    positions = network.positions(system.nodes)
    labels, bits = [network.labels[position] for position in positions], state[positions].tolist()
    if arguments.measure == "iit4":
        measured, told = _phi_s(system, labels, arguments)
    else:
        measured, told = _phi(system, labels, arguments)
    data = {
        "measure": arguments.measure,
        "nodes": labels,
        "state": bits,
        "exact": not isinstance(network, ChosenNeurons) or network.exact,
        **system.data,
        **measured,
    }
    lines = [f"Nodes {listed(labels)} in state {listed(bits)}", *system.lines, *told]
    if lively := system.lively:
        sizes, values = lively.cluster_sizes.tolist(), lively.cluster_liveliness.tolist()
        clusters = [{"size": n, "liveliness": v} for n, v in zip(sizes, values, strict=True)]
        data |= {"links": lively.links, "lively_links": lively.lively_links, "clusters": clusters}
        lines.append(str(lively))
    if arguments.out:
        write_small_network(arguments.out, network, state, force=arguments.force, **system.settings)
    return Outcome(data, "\n".join(lines))


def _phi(system: _System, labels: list[int], arguments: Namespace) -> _Told:
    network, state, blocks = system.network, system.state, arguments.partition
    if blocks:
        require_partition(blocks, labels)
    job = iter_phi_report(
        network, state, labels, arguments.all_partitions, arguments.complexes, arguments.threads
    )
    report = follow(job, "Φ")
    data, lines = phi_data(report), phi_lines(report)
    if blocks:
        across = interval = None
        if report.integration:
            across, interval = follow(iter_ei_across(network, state, labels, blocks), "ei")
            lines.append(f"ei across {cut_text(blocks)}: {exact_or_estimate(across, interval)}")
        data |= {"partition_ei": across, "partition_ei_interval": interval}
    return data, lines


def _phi_s(system: _System, labels: list[int], arguments: Namespace) -> _Told:
    network = system.network
    job = iter_phi_s_report(network, system.state, labels, arguments.complexes, arguments.threads)
    report = follow(job, "φ_s")
    background = [label for label in network.labels if label not in labels]
    lines = [f"Background: {listed(background)}"] * bool(background)
    return {"background": background, **phi_s_data(report)}, lines + phi_s_lines(report)


def _system(arguments: Namespace) -> _System:
    path = arguments.path
    if arguments.example:
        if path:
            raise InputError(f"--example cannot go with {path}")
        path = example_path(arguments.example)
    if path and path.suffix.lower() == SUFFIX and not (arguments.preset or arguments.file):
        arguments.file, path = path, None
    given = [option for option in _LAYER_OPTIONS if getattr(arguments, option) is not None]
    if not path:
        if not given and not arguments.nodes:
            raise InputError("name a FILE, or a network such as --preset mini-3x4")
        return _neurons(arguments)
    if misplaced := [option for option in given if option != "seed"]:
        named = arguments.path or "--example"
        option = misplaced[0].replace("_", "-")
        raise InputError(f"--{option} is for a preset or lab file, and cannot go with {named}")
    network, state = read_small_network(path)
    if arguments.state is not None:
        state = network.checked_state(arguments.state)
    if state is None:
        raise InputError(f"{path}: has no state; give one with --state")
    lively = liveliness(network, state) if arguments.liveliness else None
    return _System(network, state, arguments.nodes, lively)


def _neurons(arguments: Namespace) -> _System:
    run = _run(arguments)
    layer, (image, control), neurons = run.network, run.moment.measured, arguments.nodes
    if arguments.grow is not None:
        if not 1 <= arguments.grow <= MAX_PHI_NODES:
            raise InputError(f"--grow must be from 1 to {MAX_PHI_NODES}, not {arguments.grow}")
        neurons = grown(layer, neurons or (), arguments.grow, image)
    chosen: SmallNetwork
    data: dict[str, Any] = {"step": run.steps, "control": control}
    if arguments.measure == "iit4":
        chosen = held = follow(
            held_neurons.job(layer, run.state, neurons, image, control), "Tables"
        )
        state, line = held.checked_state(held.state), HELD
        data["held"] = True
    else:
        job = chosen_neurons.job(layer, neurons, image, control)
        chosen = noisy = follow(job, "Summing out noise")
        state, data["share_inside"] = noisy.state(run.state, image), noisy.share_inside
        inside = f"{noisy.wires_inside:,} of {noisy.wires:,} ({noisy.share_inside:.0%})"
        line = f"Wires inside the set: {inside}"
    pixels = run.state
    if arguments.state is not None:  # In the order in which the neurons were given.
        bits = chosen.checked_state(arguments.state)
        pixels, image = with_bits(pixels, image, neurons or chosen.labels, bits)
        state = bits[np.argsort(neurons or chosen.labels)]
    lively = None
    if arguments.liveliness:
        lively = follow(layer_liveliness.job(layer, pixels, image, control), "Liveliness")
    settings = data | {"layer": layer.description.model_dump(mode="json", exclude={"memories"})}
    return _System(chosen, state, None, lively, data, [line], settings)


def _run(arguments: Namespace) -> Run:
    """The run, at the step that is to be measured."""
    lab = chosen_lab(arguments)
    require_input_layer(lab.setup, arguments.control)
    network = follow(Network.iter_train(lab.setup.description), "Training")
    resumes = arguments.steps is None and lab.moment and lab.moment.step
    run = lab.resume(network) if resumes else lab.setup.begin(network)
    if arguments.control is not None:
        run.moment = run.moment.under(arguments.control)
    if not resumes:
        follow(recall.job(run, 1 if arguments.steps is None else arguments.steps), "Running")
    return run


def _numbers(text: str) -> list[int]:
    numbers: list[int] = []
    for item in text.split(","):
        match = re.fullmatch(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*", item)
        if not match:
            raise ArgumentTypeError(f"must be whole numbers with commas between, not {text!r}")
        span = range(int(match[1]), int(match[2] or match[1]) + 1)
        if not 1 <= len(span) <= MAX_PHI_NODES:
            raise ArgumentTypeError(f"a range must hold 1 to {MAX_PHI_NODES} nodes, not {item}")
        numbers += span
    return numbers


def _blocks(text: str) -> list[list[int]]:
    return [_numbers(block) for block in text.split("/")]
