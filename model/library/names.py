"""The names that `iconlab.model` offers. `name as name` tells a type checker that it is meant."""

# isort: skip_file
from ..arrays import BLACK as BLACK, UNDRAWN as UNDRAWN, WHITE as WHITE
from ..attractors.attractor import Attractor as Attractor
from ..attractors.balance import Balance as Balance, balance as balance
from ..attractors.binding import Binding as Binding, binding as binding
from ..attractors.census import Census as Census, census as census
from ..attractors.net_ei import NetEi as NetEi, net_ei as net_ei
from ..errors import InputError as InputError
from ..experiments.presets import preset as preset
from ..experiments.report import Report as Report, reproduce as reproduce
from ..files.circuits import (
    example_circuit as example_circuit,
    read_circuit as read_circuit,
    write_circuit as write_circuit,
)
from ..files.exports.figures import write_figure as write_figure
from ..files.exports.frames import (
    write_comparison as write_comparison,
    write_frames as write_frames,
)
from ..files.labs.lab_file import read_lab as read_lab, write_lab as write_lab
from ..files.labs.saved_lab import SavedLab as SavedLab
from ..files.exports.rendering import FrameExport as FrameExport
from ..files.photos import Photographs as Photographs, read_photographs as read_photographs
from ..files.memories import faces as faces, read_memories as read_memories
from ..files.pictures import read_picture as read_picture
from ..files.relation_files import (
    SavedRelations as SavedRelations,
    read_relations as read_relations,
    write_relations as write_relations,
)
from ..files.small_networks import (
    read_small_network as read_small_network,
    write_small_network as write_small_network,
)
from ..files.tables.arguments import as_table as as_table
from ..files.tables.options import TableOptions as TableOptions
from ..files.tables.writing import (
    write_completed as write_completed,
    write_table as write_table,
)
from ..files.tables.table import Table as Table, read_table as read_table
from ..float_entropy.completion.completing import (
    Completion as Completion,
    complete as complete,
    completions as completions,
)
from ..float_entropy.completion.contest import (
    Contest as Contest,
    contest as contest,
    hide_at_random as hide_at_random,
)
from ..float_entropy.conditions import (
    EIGHT_TUPLES as EIGHT_TUPLES,
    Condition as Condition,
    MultiRelational as MultiRelational,
)
from ..float_entropy.fit.fitting import Fit as Fit, fit as fit
from ..float_entropy.geometry.charts import geometry_charts as geometry_charts
from ..float_entropy.geometry.comparison import Comparison as Comparison
from ..float_entropy.geometry.positions import Positions as Positions
from ..float_entropy.geometry.recording import Recording as Recording
from ..float_entropy.geometry.recovery import Geometry as Geometry, Recovered as Recovered
from ..float_entropy.geometry.simulation import simulated_ring as simulated_ring
from ..float_entropy.geometry.unity import Unity as Unity
from ..float_entropy.relation import Relations as Relations, mason2019 as mason2019
from ..float_entropy.sampling import Sampling as Sampling
from ..float_entropy.score.cells import (
    conditional_entropy as conditional_entropy,
    partition as partition,
)
from ..float_entropy.score.histogram import Histogram as Histogram, histogram as histogram
from ..float_entropy.score.scoring import Score as Score, efe as efe, score as score
from ..float_entropy.typical import MISSING as MISSING, TypicalData as TypicalData
from ..integration.chosen_neurons import (
    ChosenNeurons as ChosenNeurons,
    chosen_neurons as chosen_neurons,
)
from ..integration.circuit import Circuit as Circuit, Unit as Unit, Wire as Wire
from ..integration.held_neurons import HeldNeurons as HeldNeurons, held_neurons as held_neurons
from ..integration.iit4.complexes import Exclusion as Exclusion, phi_s_complexes as phi_s_complexes
from ..integration.iit4.system import SystemIntegration as SystemIntegration, phi_s as phi_s
from ..integration.liveliness import (
    Liveliness as Liveliness,
    layer_liveliness as layer_liveliness,
    liveliness as liveliness,
)
from ..integration.phi2008.complexes import (
    Complex as Complex,
    Complexes as Complexes,
    complexes as complexes,
)
from ..integration.phi2008.phi import Integration as Integration, phi as phi
from ..integration.phi2008.repertoires import (
    Unreachable as Unreachable,
    effective_information as effective_information,
    repertoire as repertoire,
)
from ..integration.phi_map import PhiMap as PhiMap, phi_map as phi_map
from ..integration.small_network import Node as Node, SmallNetwork as SmallNetwork
from ..jobs import Progress as Progress
from ..network.description import (
    Cut as Cut,
    Description as Description,
    Region as Region,
    TwoStage as TwoStage,
    Wiring as Wiring,
)
from ..network.drawing import (
    as_cue as as_cue,
    part as part,
    placed as placed,
    with_noise as with_noise,
)
from ..network.memory import Crop as Crop, Memory as Memory
from ..network.network import Network as Network, Run as Run
from ..network.runs.comparison import NetworkComparison as NetworkComparison, compare as compare
from ..network.runs.recall import Recalled as Recalled, recall as recall
from ..network.runs.history import Frame as Frame
from ..network.runs.verdict import Verdict as Verdict
from ..network.setup import Setup as Setup
from ..network.state import State as State
from ..one_step.ei import OneStep as OneStep, one_step_ei as one_step_ei
from ..pictures.picture import Picture as Picture
from ..plots.charts import Chart as Chart
from ..probes import Probed as Probed, Probes as Probes, probe as probe, probe_unity as probe_unity
from ..recordings import compare_geometry as compare_geometry, geometry as geometry, unity as unity
from ..sweep.plots import sweep_chart as sweep_chart
from ..sweep.recipe import Recipe as Recipe, read_recipe as read_recipe
from ..sweep.results import Results as Results, Summary as Summary, read_results as read_results
from ..sweep.running import run_sweep as run_sweep
