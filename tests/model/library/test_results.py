"""Every result is exported, and shows itself."""

import inspect
import pickle
from dataclasses import is_dataclass
from functools import cache
from typing import get_args, get_type_hints

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import iconlab.model as m
from iconlab.model.experiments.catalogue import chosen_experiments
from iconlab.model.experiments.findings import Claim, Evidence, Findings
from iconlab.model.result import Result
from iconlab.model.settings import Settings
from iconlab.resources import RESOURCES

PUBLIC = {name: getattr(m, name) for name in m.__all__}
RESULTS = [name for name, v in PUBLIC.items() if inspect.isclass(v) and issubclass(v, Result)]
HOSTILE = '<script>"$x$"&'


@cache
def network():
    return m.Network("mini-4x4")


@cache
def table():
    codes = np.random.default_rng(0).integers(0, 2, (30, 4)).astype(float)
    codes[0, 0] = np.nan
    return m.as_table(pd.DataFrame(codes, columns=[HOSTILE, "b", "c", "d"]))


@cache
def fitted():
    return m.fit(table())


def ring():
    return m.simulated_ring(cells=6, rows=200)


@cache
def compared():
    return m.compare_geometry({HOSTILE: ring()[0], "again": ring()[0]})


def stepped():
    return network().start().step()


def couple(measure):
    return measure([[0, 0], [0, 1], [1, 0], [1, 1]], "01")


def swept(folder):
    recipe = m.Recipe(preset="mini-4x4", repeats=2, runs=8, vary={"nf": [3, 4]})
    return m.run_sweep(recipe, folder / "sweep", threads=1)


def photographs(folder):
    (folder / "a.png").write_bytes((RESOURCES / "faces" / "curie.png").read_bytes())
    return m.read_photographs(folder)


def report(folder):
    claim = Claim(HOSTILE, "1", "it is 1", Evidence("1", True), "none", Evidence("0", False))
    return m.Report(folder, [(chosen_experiments()[0], Findings("Title", "Method", [claim]))])


EXAMPLES = {
    "Attractor": lambda _: m.census(network(), 64).attractors[0],
    "Balance": lambda _: m.balance(m.preset("1a", size=16), trials=1, runs=64),
    "Binding": lambda _: m.binding(m.census("mini-binding", 64)),
    "Census": lambda _: m.census(network(), 64),
    "Chart": lambda folder: m.sweep_chart(swept(folder)),
    "ChosenNeurons": lambda _: m.chosen_neurons(network(), [0, 1]),
    "Circuit": lambda _: m.example_circuit("albantakis-1").with_unit(name=HOSTILE),
    "Comparison": lambda _: compared(),
    "Completion": lambda _: m.complete(fitted(), table()),
    "Complex": lambda _: couple(m.complexes)[0],
    "Complexes": lambda _: couple(m.complexes),
    "Contest": lambda _: m.contest(fitted(), table(), table(), m.hide_at_random(table(), 1)),
    "Description": lambda _: m.Description(size=8),
    "Exclusion": lambda _: couple(m.phi_s_complexes),
    "Fit": lambda _: fitted(),
    "Frame": lambda _: m.recall(network()).frames[0],
    "Geometry": lambda _: compared().conditions["again"],
    "HeldNeurons": lambda _: m.held_neurons(network(), stepped(), [0, 1]),
    "Histogram": lambda _: m.histogram(table(), 20),
    "Integration": lambda _: couple(m.phi),
    "Liveliness": lambda _: couple(m.liveliness),
    "Memory": lambda _: m.faces()[0].but(name=HOSTILE),
    "NetEi": lambda _: m.net_ei(m.census(network(), 256), 4),
    "Network": lambda _: m.Network(memories={HOSTILE: np.eye(8)}, size=8),
    "NetworkComparison": lambda _: m.compare("mini-4x4", rule="hebb", steps=2),
    "OneStep": lambda _: m.one_step_ei(network(), stepped()),
    "PhiMap": lambda _: m.phi_map(network(), stepped()),
    "Photographs": photographs,
    "Picture": lambda _: m.faces()[0].picture,
    "Positions": lambda _: ring()[1],
    "Probed": lambda _: m.probe(m.preset("2a", size=16), m.Probes(grid=2), 64),
    "Recalled": lambda _: m.recall(m.Network(memories={HOSTILE: np.eye(8)}, size=8)),
    "Recording": lambda _: ring()[0],
    "Recovered": lambda _: compared().conditions["again"].baselines["correlation"],
    "Relations": lambda _: m.mason2019(),
    "Report": report,
    "Results": swept,
    "Run": lambda _: m.preset("2b", size=16).begin(),
    "SavedLab": lambda folder: (
        m.write_lab(folder / "a.iconlab", "mini-4x4") or m.read_lab(folder / "a.iconlab")
    ),
    "SavedRelations": lambda _: m.read_relations("mason2019"),
    "Score": lambda _: m.score(fitted(), table()),
    "Setup": lambda _: m.preset("2b", size=16),
    "SmallNetwork": lambda _: m.example_circuit("balduzzi-3").network(),
    "Summary": lambda folder: swept(folder).summary(),
    "SystemIntegration": lambda _: couple(m.phi_s),
    "Table": lambda _: table(),
    "TypicalData": lambda _: table().data,
    "Unity": lambda _: m.unity(ring()[0], "1,2/3,4"),
    "Verdict": lambda _: network().start().settle(),
}


def classes_in(annotation):
    for part in get_args(annotation):
        yield from classes_in(part)
    if inspect.isclass(annotation) and annotation.__module__.startswith("iconlab."):
        yield annotation


def test_whatever_a_public_function_returns_is_an_exported_result():
    hints = [get_type_hints(each) for each in PUBLIC.values() if inspect.isfunction(each)]
    returned = {cls for each in hints for cls in classes_in(each["return"])}
    assert m.Census in returned
    records = {cls for cls in returned if issubclass(cls, Result) or not issubclass(cls, Settings)}
    assert {cls.__name__ for cls in records} - set(RESULTS) == set()


def arrays_in(value, path):
    if isinstance(value, np.ndarray):
        yield path, value
    elif isinstance(value, tuple | list | dict):
        for each in list(value.values() if isinstance(value, dict) else value)[:2]:
            yield from arrays_in(each, path)
    elif is_dataclass(value) and not isinstance(value, Result):
        for name, each in vars(value).items():
            yield from arrays_in(each, f"{path}.{name}")
    elif isinstance(value, Result) and path.count(".") < 2:
        for name in dir(value):
            if not name.startswith(("_", "model_")):
                yield from arrays_in(getattr(value, name), f"{path}.{name}")


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_shows_itself_and_cannot_be_written_to(name, tmp_path):
    result = EXAMPLES[name](tmp_path)
    assert type(result) is PUBLIC[name]
    assert len(repr(result)) < 240
    assert "\n" not in repr(result)
    assert name in result._repr_html_()
    assert repr(copy := pickle.loads(pickle.dumps(result))) == repr(result)
    assert "<script" not in result._repr_html_()
    assert len(result.to_pandas().columns)
    assert any(axes.has_data() for axes in result.plot().axes)
    assert [path for path, array in arrays_in([result, copy], name) if array.flags.writeable] == []


@pytest.mark.parametrize("name", ["Census", "Memory", "Network", "Recalled", "Run"])
def test_pictures_are_shown(name):
    assert '<img alt="' in EXAMPLES[name](None)._repr_html_()


def test_a_name_is_shown_as_it_was_typed():
    assert "&lt;script&gt;&quot;$x$&quot;&amp;" in table()._repr_html_()


def test_a_table_and_a_plot_hold_the_results_own_numbers():
    found = m.census(network(), 256)
    shares = [attractor.share for attractor in found.attractors]
    assert found.to_pandas()["share"].tolist() == shares
    assert [bar.get_height() for bar in found.plot().axes[0].patches] == shares[:16]
    assert table().to_pandas().isna().sum().tolist() == [1, 0, 0, 0]


def test_a_sweeps_table_holds_numbers(tmp_path):
    assert swept(tmp_path).to_pandas()["ei"].dtype == float


def test_a_plot_can_go_on_ones_own_axes():
    axes = Figure().subplots(1, 2)
    assert m.mason2019().plot(axes) is axes[0].figure
    assert [panel.images[0].get_array().shape for panel in axes] == [(9, 9), (4, 4)]
    with pytest.raises(m.InputError, match="ax: "):
        m.mason2019().plot("left")


def test_a_result_can_be_written_as_a_figure(tmp_path):
    assert "R, between nodes" in m.write_figure(tmp_path / "a.svg", m.mason2019()).read_text()


def test_a_networks_memories_cannot_be_corrupted_and_ones_own_arrays_stay_writable():
    with pytest.raises(ValueError, match="read-only"):
        network().memories[0][:2] = 0
    for part in (network().wires, network().exemplars, network().feedback):
        arrays = [each for each in vars(part).values() if isinstance(each, np.ndarray)]
        assert not any(array.flags.writeable for array in arrays)
    own = np.eye(4, dtype=np.uint8)
    assert m.part(own, "left half").flags.writeable
    assert not network().start(state=own).state.flags.writeable
    setup = m.Setup(network().description, None, own)
    own[0, 0] = 0
    assert setup.start[0, 0] == 1
    *_, last = m.score.job("mason2019", np.eye(9))
    assert not last.result.fe.flags.writeable
