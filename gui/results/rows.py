"""A row of the results table: a trial's figures, then its setup."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...model.arrays import UNDRAWN
from ...model.attractors.census import Census
from ...model.integration.phi_map import MeasureName
from ...model.network.labels import SETTING_LABELS
from ...model.network.runs.verdict import Verdict
from ...model.network.setup import Setup
from ...model.plots.charts import Row
from ...model.probes import Probed

# By heading. None is a figure that was not measured.
ResultRow = dict[str, str | int | float | None]


def result_row(
    setup: Setup,
    step: int,
    verdict: Verdict | None,
    census: Census | None,
    probed: Probed | None,
    integration: Mapping[MeasureName, float | None],
) -> ResultRow:
    description, stages = setup.description, setup.description.two_stage
    low, high = census.mean_ei_interval if census else (None, None)
    ending = (verdict.nearest if verdict.kind == "memory" else verdict.kind) if verdict else None
    return {
        "Ended on": ending,
        "A guess": "yes" if verdict and verdict.guess else None,
        "Steps": verdict.steps if verdict else None,
        "Share off": float(verdict.error) if verdict else None,
        "ei (bits)": census.mean_ei if census else None,
        "ei from": low,
        "ei to": high,
        "ei is a bound": "yes" if census and census.lower_bound else None,
        "ei from the cue": census.cue_ei if census else None,
        "efe (bits)": probed.held_out.efe if probed else None,
        "efe of the cue alone": probed.at_start.efe if probed and probed.at_start else None,
        "efe shuffled": probed.shuffled.efe if probed else None,
        "Φ (bits)": integration.get("2008"),
        "φ_s (bits)": integration.get("iit4"),
        "Wiring": str(description.wiring),
        "Cuts": len(description.wiring.cuts),
        "Rule": description.rule,
        "Size": description.size_text,
        "Memories": len(description.memories),
        "Cue share": float(np.mean(setup.drawing != UNDRAWN)),
        "C": setup.control if stages else None,
        "Ni": stages.input_lines if stages else None,
        "Nc": stages.control_lines if stages else None,
        SETTING_LABELS["input_wires"]: stages.input_wires if stages else None,
        SETTING_LABELS["radius"]: description.radius,
        SETTING_LABELS["seed"]: description.seed,
        "Run": setup.run_number,
        "At step": step,
        "Runs for ei": census.runs if census else None,
    }


def table_of_results(trials: Sequence[Mapping[str, object]]) -> list[Row]:
    """A header and the rows, without the columns that no trial fills."""
    headings = dict.fromkeys(key for each in trials for key in each)
    used = [key for key in headings if any(each.get(key) is not None for each in trials)]
    cells = (("" if each.get(key) is None else each[key] for key in used) for each in trials)
    return [tuple(used), *map(tuple, cells)]
