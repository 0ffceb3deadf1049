"""Every experiment that `iconlab reproduce` can run, in the order of the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..errors import InputError
from ..jobs import Job
from . import binding
from .aleksander2009 import boundaries, cut, local_wiring, miniatures, random_wiring, two_layers
from .findings import Conditions, Findings
from .mason2019 import compression, further_claims, main_experiment, neural_network

ALEKSANDER_GAMEZ = "Aleksander and Gamez (2009)"
MASON = "Mason (2019)"
OURS = "Our own, in neither paper"


@dataclass(frozen=True)
class Experiment:
    """`cost` is its rough share of the whole job, and paces the progress bar."""

    name: str
    paper: str
    run: Callable[[Conditions], Job[Findings]]
    cost: float


CATALOGUE: tuple[Experiment, ...] = (
    Experiment("1a", ALEKSANDER_GAMEZ, random_wiring.experiment_1a, 10),
    Experiment("1b", ALEKSANDER_GAMEZ, random_wiring.experiment_1b, 1),
    Experiment("2a", ALEKSANDER_GAMEZ, local_wiring.experiment_2a, 1),
    Experiment("2b", ALEKSANDER_GAMEZ, local_wiring.experiment_2b, 1),
    Experiment("3", ALEKSANDER_GAMEZ, cut.experiment_3, 2),
    Experiment("4a", ALEKSANDER_GAMEZ, two_layers.experiment_4a, 1),
    Experiment("4b", ALEKSANDER_GAMEZ, two_layers.experiment_4b, 2),
    Experiment("phi", ALEKSANDER_GAMEZ, miniatures.predictions, 46),
    Experiment("boundaries", ALEKSANDER_GAMEZ, boundaries.prediction, 13),
    Experiment("mason", MASON, main_experiment.relations_and_completion, 9),
    Experiment("network", MASON, neural_network.comparison, 8),
    Experiment("tuples", MASON, further_claims.eight_tuples, 66),
    Experiment("algorithm-1", MASON, further_claims.algorithm_1, 2),
    Experiment("compression", MASON, compression.prediction, 15),
    Experiment("binding", OURS, binding.red_cube, 6),
)


def chosen_experiments(names: Sequence[str] = ()) -> tuple[Experiment, ...]:
    """The named experiments in the catalogue's order; all of them if none is named."""
    known = [experiment.name for experiment in CATALOGUE]
    wanted = [name.lower() for name in ([names] if isinstance(names, str) else names)] or known
    for name in wanted:
        if name not in known:
            raise InputError(f"there is no experiment {name!r}; choose from {', '.join(known)}")
    return tuple(experiment for experiment in CATALOGUE if experiment.name in wanted)
