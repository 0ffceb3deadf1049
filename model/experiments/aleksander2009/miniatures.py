"""The predictions about Φ in Aleksander and Gamez's Discussion, tested on miniatures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...integration.chosen_neurons import chosen_neurons
from ...integration.iit4.complexes import phi_s_complexes
from ...integration.iit4.system import phi_s
from ...integration.phi2008.complexes import complexes
from ...integration.phi2008.phi import phi
from ...integration.small_network import Node, SmallNetwork
from ...jobs import Job, Progress
from ...network.description import Description
from ...network.memory import Memory
from ...plots.charts import Bars, Chart
from ..findings import Claim, Conditions, Evidence, Figure, Findings, TextTable
from ..intervals import mean_text, mostly
from ..runner import Runner, Stage

_PRESETS = {"random": "mini-3x4", "local": "mini-3x4-local", "two layers": "mini-two-layer"}
_NEURONS = 12  # In each miniature. With two layers, the second half are the input's.
_PARITY = "With each neuron the parity of all the others, whatever the seed"
_METHOD = """Each of {seeds} seeds draws a wiring and new random memories in which every pixel \
varies, because a pixel that never does isolates its neuron. Complexes are sought with the network \
on its first memory, and are exact: under the paper's Φ of 2008, over bipartitions, and under \
the φ_s of IIT 4.0. The layers are 3×4, and 2×3 twice for the two-layer network.

Miniatures cannot settle the claims about 98×98 layers. Here a neuron reads about half of its \
layer whichever way it is wired, so random and local wiring differ little; at full size it reads a \
three-hundredth. Patterns are so short that ties and contradictions are common, where at full size \
they are rare. A prediction that fails here is not true of every size; one that holds here may \
still fail at full size."""


@dataclass(frozen=True)
class _Complexes:
    """`highest` holds the complexes' neurons and bits, highest first. `nested` is whether the
    whole is integrated, and a smaller set more so."""

    highest: list[tuple[tuple[int, ...], float]]
    nested: bool

    def top(self, least: int) -> tuple[int, ...]:
        """The neurons of the highest complex that has at least so many; none if there is none."""
        return next((nodes for nodes, _ in self.highest if len(nodes) >= least), ())


def _under_2008(runner: Runner, network: SmallNetwork, state: Array) -> Stage[_Complexes]:
    found = yield from runner.do(complexes.job(network, state, threads=runner.conditions.threads))
    nested = any(len(each.nodes) == _NEURONS and not each.main for each in found)
    return _Complexes([(each.nodes, each.phi) for each in found], nested)


def _under_iit4(runner: Runner, network: SmallNetwork, state: Array) -> Stage[_Complexes]:
    job = phi_s_complexes.job(network, state, threads=runner.conditions.threads)
    found = yield from runner.do(job)
    ranked = sorted((*found.complexes, *found.tied), key=lambda each: -each.phi_s)
    is_whole = phi_s(network, state, threads=1).phi_s > 0
    nested = bool(is_whole and ranked and len(ranked[0].nodes) < _NEURONS)
    return _Complexes([(each.nodes, each.phi_s) for each in ranked], nested)


@dataclass(frozen=True)
class _Measure:
    """`least` is the fewest neurons that count as a complex. The caveats are the predictions'."""

    name: str
    search: Callable[[Runner, SmallNetwork, Array], Stage[_Complexes]]
    least: int
    caveats: tuple[str, str, str]


_LONE = "A patch includes its centre, so under local wiring a lone neuron is often the highest."
_MEASURES = (
    _Measure("Φ", _under_2008, 2, ("", f"{_LONE} It is not counted here.", "")),
    _Measure(
        "φ_s",
        _under_iit4,
        1,
        (
            "IIT 4.0's complexes never overlap, so the whole need only have a φ_s above 0.",
            f"{_LONE} IIT 4.0 counts it.",
            "No wire leads to an input neuron, so under φ_s this follows from the definition.",
        ),
    ),
)


def predictions(conditions: Conditions) -> Job[Findings]:
    seeds = conditions.scaled(50, 6)
    runner = Runner(conditions, len(_MEASURES) * (seeds * len(_PRESETS) + 1))
    claims, rows = [_couples(runner)], [("Measure", "Miniature", "Highest")]
    figures: list[Figure] = []
    for measure in _MEASURES:
        found: dict[str, list[_Complexes]] = {kind: [] for kind in _PRESETS}
        for kind, name in _PRESETS.items():
            for repeat in range(seeds):
                network, state = _miniature(runner, name, repeat)
                found[kind].append((yield from measure.search(runner, network, state)))
            bits = [each.highest[0][1] for each in found[kind] if each.highest]
            rows.append((measure.name, kind, mean_text(bits, "bits")))
        parity = yield from measure.search(runner, _parity_network(), np.zeros(_NEURONS, np.uint8))
        claims += _claims(measure, found, [parity] * seeds)
        figures.append(_sizes_chart(measure, found))
    figures.append(TextTable("The highest integration of any complex", rows))
    method = _METHOD.format(seeds=seeds)
    yield Progress(1, 1, Findings("Integrated information", method, claims, figures))


def _couples(runner: Runner) -> Claim:
    network = runner.network("figure-1", memories=None)

    def is_unintegrated(neurons: Sequence[int]) -> Evidence:
        small = chosen_neurons(network, neurons)
        found = phi(small, small.state(network.memories[0]))
        measured = f"Φ = {found.phi:.3f} bits, of an ei of {found.ei:.3f} (exact)"
        return Evidence(measured, found.phi < 1e-9)

    return Claim(
        "Two separate couples have no integrated information (Figure 1)",
        "Φ = 0",
        "Φ is 0",
        is_unintegrated(range(4)),
        "With one couple alone",
        is_unintegrated(range(2)),
    )


def _claims(
    measure: _Measure, found: dict[str, list[_Complexes]], parity: list[_Complexes]
) -> list[Claim]:
    name, least, random = measure.name, measure.least, found["random"]
    return [
        Claim(
            f"A randomly wired layer is a complex, with smaller ones of higher {name} inside it",
            "predicted",
            "so in most miniatures",
            _is_nested(random),
            _PARITY,
            _is_nested(parity),
            measure.caveats[0],
        ),
        Claim(
            f"Local wiring makes the complexes of highest {name} smaller",
            "predicted",
            "the top one is smaller than with random wiring in most miniatures",
            _is_smaller(found["local"], random, least),
            _PARITY,
            _is_smaller(parity, random, least),
            measure.caveats[1],
        ),
        Claim(
            f"Input neurons stay out of the complexes of highest {name}",
            "predicted",
            "they stay out in most miniatures that have a complex",
            _leaves_input_out(found["two layers"], least),
            _PARITY,
            _leaves_input_out(parity, least),
            measure.caveats[2],
        ),
    ]


def _is_nested(found: list[_Complexes]) -> Evidence:
    return mostly(sum(each.nested for each in found), len(found))


def _is_smaller(found: list[_Complexes], random: list[_Complexes], least: int) -> Evidence:
    sizes, others = _sizes(found, random, least)
    count = int(np.sum(sizes < others))
    measured = (
        f"smaller in {{}}: {mean_text(sizes, 'neurons', '.1f')}, "
        f"against {mean_text(others, form='.1f')} with random wiring"
    )
    if least > 1:
        lone, others = _sizes(found, random, 1)
        measured += f"; counting lone neurons, smaller in {np.sum(lone < others)} of {len(lone)}"
    return mostly(count, len(sizes), text=measured)


def _leaves_input_out(found: list[_Complexes], least: int) -> Evidence:
    tops = [top for each in found if (top := each.top(least))]
    count = sum(max(top) < _NEURONS // 2 for top in tops)
    return mostly(count, len(tops), text="they stay out of the top complex in {}")


def _sizes(ones: list[_Complexes], others: list[_Complexes], least: int) -> Array:
    """(2, seeds): the sizes of the top complexes, for the seeds that give both kinds one."""
    sizes = np.array([[len(each.top(least)) for each in kind] for kind in (ones, others)])
    return np.asarray(sizes[:, sizes.all(axis=0)])


def _miniature(runner: Runner, name: str, repeat: int) -> tuple[SmallNetwork, Array]:
    own = runner.setup(name, memories=None).description
    rng = np.random.default_rng([runner.conditions.seed, repeat])
    network = runner.network(name, repeat, memories=_varying_memories(rng, own))
    image = network.memories[0] if own.two_stage else None
    small = chosen_neurons(network, None, image)
    return small, small.state(network.start(image, state=network.memories[0]).step(), image)


def _parity_network() -> SmallNetwork:
    """Its only complex is the whole, in any state."""
    parities = [pattern.bit_count() % 2 for pattern in range(2 ** (_NEURONS - 1))]
    others = ([k for k in range(_NEURONS) if k != neuron] for neuron in range(_NEURONS))
    return SmallNetwork([Node(inputs, parities) for inputs in others])


def _varying_memories(rng: np.random.Generator, like: Description) -> list[Memory]:
    count = len(like.memories)
    columns = rng.integers(1, 2**count - 1, like.size)  # Neither all black nor all white.
    return [Memory.of_layer(str(index), columns >> index & 1) for index in range(count)]


def _sizes_chart(measure: _Measure, found: dict[str, list[_Complexes]]) -> Chart:
    sizes, places = _sizes(found["random"], found["local"], measure.least), np.arange(_NEURONS + 1)
    bars = [
        Bars(kind, places + 0.4 * k - 0.2, np.bincount(each, minlength=len(places)), 0.4, colour=k)
        for k, (kind, each) in enumerate(zip(("random", "local"), sizes, strict=True))
    ]
    return Chart(
        f"The size of the complex of highest {measure.name}", bars, "neurons", "miniatures"
    )
