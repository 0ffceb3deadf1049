"""The science and the files. Nothing here imports Qt. These are the names that scripts use."""

from .arrays import BLACK, UNDRAWN, WHITE
from .attractors.balance import balance
from .attractors.census import census
from .attractors.net_ei import net_ei
from .errors import InputError
from .experiments.presets import preset
from .experiments.report import reproduce
from .files.circuits import example_circuit, read_circuit, write_circuit
from .files.exports.figures import write_figure
from .files.exports.frames import write_frames
from .files.labs.lab_file import SavedLab, read_lab, write_lab
from .files.photos import read_photographs
from .files.pictures import as_cue, faces, read_memories, read_picture
from .files.relation_files import read_relations, write_relations
from .files.small_networks import read_small_network, write_small_network
from .files.tables.arguments import as_table
from .files.tables.measures import (
    complete,
    completions,
    conditional_entropy,
    contest,
    efe,
    fit,
    hide_at_random,
    histogram,
    partition,
    score,
)
from .files.tables.output.writing import write_completed, write_table
from .files.tables.table import read_table
from .float_entropy.conditions import EIGHT_TUPLES, Condition, MultiRelational
from .float_entropy.geometry.charts import geometry_charts
from .float_entropy.geometry.positions import Positions
from .float_entropy.geometry.recording import Recording
from .float_entropy.geometry.simulation import simulated_ring
from .float_entropy.relation import Relations, mason2019
from .float_entropy.sampling import Sampling
from .float_entropy.typical import MISSING, TypicalData
from .integration.chosen_neurons import chosen_neurons
from .integration.circuit import Circuit, Unit, Wire
from .integration.held_neurons import held_neurons
from .integration.iit4.complexes import phi_s_complexes
from .integration.iit4.system import phi_s
from .integration.liveliness import layer_liveliness, liveliness
from .integration.phi2008.complexes import complexes
from .integration.phi2008.phi import phi
from .integration.phi2008.repertoires import Unreachable, effective_information, repertoire
from .integration.phi_map import phi_map
from .integration.small_network import Node, SmallNetwork
from .network.description import Cut, Description, Region, TwoStage, Wiring
from .network.drawing import part, placed, with_noise
from .network.memory import Crop, Memory
from .network.network import Network
from .network.runs.recall import recall
from .one_step.ei import one_step_ei
from .probes import Probes, probe, probe_unity
from .recordings import compare_geometry, geometry, unity
from .sweep.plots import sweep_chart
from .sweep.recipe import Recipe, read_recipe
from .sweep.results import read_results
from .sweep.running import run_sweep

__all__ = [
    "BLACK",
    "EIGHT_TUPLES",
    "MISSING",
    "UNDRAWN",
    "WHITE",
    "Circuit",
    "Condition",
    "Crop",
    "Cut",
    "Description",
    "InputError",
    "Memory",
    "MultiRelational",
    "Network",
    "Node",
    "Positions",
    "Probes",
    "Recipe",
    "Recording",
    "Region",
    "Relations",
    "Sampling",
    "SavedLab",
    "SmallNetwork",
    "TwoStage",
    "TypicalData",
    "Unit",
    "Unreachable",
    "Wire",
    "Wiring",
    "as_cue",
    "as_table",
    "balance",
    "census",
    "chosen_neurons",
    "compare_geometry",
    "complete",
    "completions",
    "complexes",
    "conditional_entropy",
    "contest",
    "efe",
    "effective_information",
    "example_circuit",
    "faces",
    "fit",
    "geometry",
    "geometry_charts",
    "held_neurons",
    "hide_at_random",
    "histogram",
    "layer_liveliness",
    "liveliness",
    "mason2019",
    "net_ei",
    "one_step_ei",
    "part",
    "partition",
    "phi",
    "phi_map",
    "phi_s",
    "phi_s_complexes",
    "placed",
    "preset",
    "probe",
    "probe_unity",
    "read_circuit",
    "read_lab",
    "read_memories",
    "read_photographs",
    "read_picture",
    "read_recipe",
    "read_relations",
    "read_results",
    "read_small_network",
    "read_table",
    "recall",
    "repertoire",
    "reproduce",
    "run_sweep",
    "score",
    "simulated_ring",
    "sweep_chart",
    "unity",
    "with_noise",
    "write_circuit",
    "write_completed",
    "write_figure",
    "write_frames",
    "write_lab",
    "write_relations",
    "write_small_network",
    "write_table",
]
