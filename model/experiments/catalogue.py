"""Every experiment that `iconlab reproduce` can run, in the order of the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module

from ..errors import InputError
from ..jobs import Job
from .findings import Conditions, Findings

ALEKSANDER_GAMEZ = "Aleksander and Gamez (2009)"
MASON = "Mason (2019)"
OURS = "Our own, in neither paper"


@dataclass(frozen=True)
class Experiment:
    """`function` is `module:function` in this folder, imported only if it is run.

    `cost` is its rough share of the whole job, and paces the progress bar.
    """

    name: str
    paper: str
    function: str
    cost: float = 10

    def run(self, conditions: Conditions) -> Job[Findings]:
        module, name = self.function.split(":")
        measure: Callable[[Conditions], Job[Findings]] = getattr(
            import_module(f"{__package__}.{module}"), name
        )
        return measure(conditions)


CATALOGUE: tuple[Experiment, ...] = (
    Experiment("1a", ALEKSANDER_GAMEZ, "aleksander2009.random_wiring:experiment_1a", 8),
    Experiment("1b", ALEKSANDER_GAMEZ, "aleksander2009.random_wiring:experiment_1b", 2),
    Experiment("2a", ALEKSANDER_GAMEZ, "aleksander2009.local_wiring:experiment_2a", 1),
    Experiment("2b", ALEKSANDER_GAMEZ, "aleksander2009.local_wiring:experiment_2b", 2),
    Experiment("3", ALEKSANDER_GAMEZ, "aleksander2009.cut:experiment_3", 2),
    Experiment("4a", ALEKSANDER_GAMEZ, "aleksander2009.two_layers:experiment_4a", 1),
    Experiment("4b", ALEKSANDER_GAMEZ, "aleksander2009.two_layers:experiment_4b", 1),
    Experiment("phi", ALEKSANDER_GAMEZ, "aleksander2009.miniatures:predictions", 28),
    Experiment("boundaries", ALEKSANDER_GAMEZ, "aleksander2009.boundaries:prediction", 14),
    Experiment("mason", MASON, "mason2019.main_experiment:relations_and_completion", 5),
    Experiment("network", MASON, "mason2019.neural_network:comparison", 6),
    Experiment("tuples", MASON, "mason2019.further_claims:eight_tuples", 50),
    Experiment("algorithm-1", MASON, "mason2019.further_claims:algorithm_1", 3),
    Experiment("compression", MASON, "mason2019.compression:prediction", 8),
    Experiment("binding", OURS, "binding:red_cube", 5),
)


def chosen_experiments(names: Sequence[str] = ()) -> tuple[Experiment, ...]:
    """The named experiments in the catalogue's order; all of them if none is named."""
    known = [experiment.name for experiment in CATALOGUE]
    wanted = [name.lower() for name in names] or known
    for name in wanted:
        if name not in known:
            raise InputError(f"there is no experiment {name!r}; choose from {', '.join(known)}")
    return tuple(experiment for experiment in CATALOGUE if experiment.name in wanted)
