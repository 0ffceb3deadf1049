"""The science and the files. Nothing here imports Qt. These are the names that scripts use."""

from . import dependencies  # noqa: F401
from .arrays import BLACK, UNDRAWN, WHITE
from .attractors.attractor import Attractor
from .attractors.balance import Balance, balance
from .attractors.binding import Binding, binding
from .attractors.census import Census, census
from .attractors.net_ei import NetEi, net_ei
from .errors import InputError
from .experiments.presets import preset
from .experiments.report import Report, reproduce
from .files.circuits import example_circuit, read_circuit, write_circuit
from .files.exports.figures import write_figure
from .files.exports.frames import write_comparison, write_frames
from .files.labs.lab_file import SavedLab, read_lab, write_lab
from .files.photos import Photographs, read_photographs
from .files.pictures import as_cue, faces, read_memories, read_picture
from .files.relation_files import SavedRelations, read_relations, write_relations
from .files.small_networks import read_small_network, write_small_network
from .files.tables.arguments import as_table
from .files.tables.output.writing import write_completed, write_table
from .files.tables.table import Table, read_table
from .float_entropy.completion.completing import Completion, complete, completions
from .float_entropy.completion.contest import Contest, contest, hide_at_random
from .float_entropy.conditions import EIGHT_TUPLES, Condition, MultiRelational
from .float_entropy.fit.fitting import Fit, fit
from .float_entropy.geometry.charts import geometry_charts
from .float_entropy.geometry.comparison import Comparison
from .float_entropy.geometry.positions import Positions
from .float_entropy.geometry.recording import Recording
from .float_entropy.geometry.recovery import Geometry, Recovered
from .float_entropy.geometry.simulation import simulated_ring
from .float_entropy.geometry.unity import Unity
from .float_entropy.relation import Relations, mason2019
from .float_entropy.sampling import Sampling
from .float_entropy.score.cells import conditional_entropy, partition
from .float_entropy.score.histogram import Histogram, histogram
from .float_entropy.score.scoring import Score, efe, score
from .float_entropy.typical import MISSING, TypicalData
from .integration.chosen_neurons import ChosenNeurons, chosen_neurons
from .integration.circuit import Circuit, Unit, Wire
from .integration.held_neurons import HeldNeurons, held_neurons
from .integration.iit4.complexes import Exclusion, phi_s_complexes
from .integration.iit4.system import SystemIntegration, phi_s
from .integration.liveliness import Liveliness, layer_liveliness, liveliness
from .integration.phi2008.complexes import Complex, Complexes, complexes
from .integration.phi2008.phi import Integration, phi
from .integration.phi2008.repertoires import Unreachable, effective_information, repertoire
from .integration.phi_map import PhiMap, phi_map
from .integration.small_network import Node, SmallNetwork
from .library.public import publish
from .network.description import Cut, Description, Region, TwoStage, Wiring
from .network.drawing import part, placed, with_noise
from .network.memory import Crop, Memory
from .network.network import Network, Run
from .network.runs.comparison import NetworkComparison, compare
from .network.runs.recall import Recalled, recall
from .network.runs.recording import Frame
from .network.runs.verdict import Verdict
from .network.setup import Setup
from .one_step.ei import OneStep, one_step_ei
from .pictures.picture import Picture
from .plots.charts import Chart
from .probes import Probed, Probes, probe, probe_unity
from .recordings import compare_geometry, geometry, unity
from .sweep.plots import sweep_chart
from .sweep.recipe import Recipe, read_recipe
from .sweep.results import Results, Summary, read_results
from .sweep.running import run_sweep

__all__ = [
    "BLACK",
    "EIGHT_TUPLES",
    "MISSING",
    "UNDRAWN",
    "WHITE",
    "Attractor",
    "Balance",
    "Binding",
    "Census",
    "Chart",
    "ChosenNeurons",
    "Circuit",
    "Comparison",
    "Completion",
    "Complex",
    "Complexes",
    "Condition",
    "Contest",
    "Crop",
    "Cut",
    "Description",
    "Exclusion",
    "Fit",
    "Frame",
    "Geometry",
    "HeldNeurons",
    "Histogram",
    "InputError",
    "Integration",
    "Liveliness",
    "Memory",
    "MultiRelational",
    "NetEi",
    "Network",
    "NetworkComparison",
    "Node",
    "OneStep",
    "PhiMap",
    "Photographs",
    "Picture",
    "Positions",
    "Probed",
    "Probes",
    "Recalled",
    "Recipe",
    "Recording",
    "Recovered",
    "Region",
    "Relations",
    "Report",
    "Results",
    "Run",
    "Sampling",
    "SavedLab",
    "SavedRelations",
    "Score",
    "Setup",
    "SmallNetwork",
    "Summary",
    "SystemIntegration",
    "Table",
    "TwoStage",
    "TypicalData",
    "Unit",
    "Unity",
    "Unreachable",
    "Verdict",
    "Wire",
    "Wiring",
    "as_cue",
    "as_table",
    "balance",
    "binding",
    "census",
    "chosen_neurons",
    "compare",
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
    "write_comparison",
    "write_completed",
    "write_figure",
    "write_frames",
    "write_lab",
    "write_relations",
    "write_small_network",
    "write_table",
]

publish(globals())
