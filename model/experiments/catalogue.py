"""Every experiment that `iconlab reproduce` can run, in the order of the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module

from ..errors import InputError
from ..jobs import Job
from .findings import Conditions, Findings

ALEKSANDER_GAMEZ = "Aleksander and Gamez (2009)"
MASON = "Mason (2019)"
BEYOND = "Beyond the papers"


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
    # Aleksander and Gamez
    # Their predictions about Φ
    # Mason
    # Beyond the papers
)


def chosen_experiments(names: Sequence[str] = ()) -> tuple[Experiment, ...]:
    """The named experiments in the catalogue's order; all of them if none is named."""
    known = [experiment.name for experiment in CATALOGUE]
    wanted = [name.lower() for name in names] or known
    for name in wanted:
        if name not in known:
            raise InputError(f"there is no experiment {name!r}; choose from {', '.join(known)}")
    return tuple(experiment for experiment in CATALOGUE if experiment.name in wanted)
