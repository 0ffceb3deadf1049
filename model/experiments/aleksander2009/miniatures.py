"""The predictions about Φ in Aleksander and Gamez's Discussion, tested on miniatures."""

from collections.abc import Sequence

import numpy as np

from ...integration.chosen_neurons import chosen_neurons
from ...integration.phi2008.complexes import Complex, complexes
from ...integration.phi2008.phi import phi
from ...jobs import Job, Progress
from ...network.memory import Memory
from ...network.network import Network
from ...pictures.picture import Shape
from ...plots.charts import Bars, Chart
from ..findings import Conditions, Findings, Table, without_control
from ..measuring import Bench, mean_interval, mean_text, share_text

_PRESETS = {"random": "mini-3x4", "local": "mini-3x4-local", "two layers": "mini-two-layer"}
_METHOD = """Each of {seeds} seeds draws a wiring and new random memories in which every pixel \
varies, because a pixel that never does isolates its neuron. Complexes are sought over \
bipartitions, with the network on its first memory, and are exact. A lone neuron that reads \
itself is not counted as one. The layers are 3×4, and \
{two_layers} twice for the two-layer network.

Miniatures cannot settle the claims about 98×98 layers. Here a neuron reads about half of its \
layer whichever way it is wired, so random and local wiring differ little; at full size it reads a \
three-hundredth. Patterns are so short that ties and contradictions are common, where at full size \
they are rare. A prediction that fails here is not true of every size; one that holds here may \
still fail at full size."""


def predictions(conditions: Conditions) -> Job[Findings]:
    seeds = conditions.scaled(50)
    bench = Bench(conditions, seeds * len(_PRESETS))
    found: dict[str, list[tuple[Complex, ...]]] = {kind: [] for kind in _PRESETS}
    with_lone: dict[str, list[int]] = {kind: [] for kind in _PRESETS}
    own = {kind: bench.setup(name, memories=None).description for kind, name in _PRESETS.items()}
    for repeat in range(seeds):
        for kind, name in _PRESETS.items():
            rng = np.random.default_rng([conditions.seed, repeat])
            memories = _varying_memories(rng, len(own[kind].memories), own[kind].size)
            network = bench.network(name, repeat, memories=memories)
            image = network.memories[0] if network.description.two_stage else None
            small = chosen_neurons(network, None, image)
            state = small.state(network.start(image, state=network.memories[0]).step(), image)
            search = complexes.job(small, state, threads=conditions.threads)
            every = yield from bench.do(search)
            with_lone[kind] += [len(each.nodes) for each in every[:1]]
            found[kind].append(tuple(each for each in every if len(each.nodes) > 1))

    whole = own["random"].neurons
    nested = sum(
        any(len(c.nodes) == whole and not c.main for c in each) for each in found["random"]
    )
    pairs = [(r[0], s[0]) for r, s in zip(found["random"], found["local"], strict=True) if r and s]
    sizes = [[len(pair[k].nodes) for pair in pairs] for k in (0, 1)]
    joined = sum(
        max(each[0].nodes) >= own["two layers"].neurons for each in found["two layers"] if each
    )
    couples = Network(bench.setup("figure-1", memories=None).description)
    small = chosen_neurons(couples)
    apart = phi(small, small.state(couples.memories[0]))
    claims = [
        without_control(
            "Two separate couples have no integrated information (Figure 1)",
            "Φ = 0",
            f"Φ = {apart.phi:.3f} bits, of an ei of {apart.ei:.3f} (exact)",
            apart.phi < 1e-9,
            "Φ is 0",
        ),
        without_control(
            "A randomly wired layer is a complex, with smaller complexes of higher Φ inside it",
            "predicted",
            share_text(nested, seeds),
            nested > seeds / 2,
            "so in most miniatures",
        ),
        without_control(
            "Local wiring makes the complexes of highest Φ smaller",
            "predicted",
            f"{mean_text(sizes[1], 'neurons', '.1f')}, against "
            f"{mean_text(sizes[0], 'neurons', '.1f')} "
            "with random wiring; "
            f"if a lone neuron counts as a complex, {mean_text(with_lone['local'], form='.1f')} "
            f"against {mean_text(with_lone['random'], form='.1f')}",
            bool(pairs) and mean_interval(np.subtract(sizes[0], sizes[1]))[1] > 0,
            "those of two or more neurons are smaller, at 95% confidence",
        ),
        without_control(
            "Input neurons stay out of the complexes of highest Φ",
            "predicted",
            f"the top complex holds an input neuron in {share_text(joined, seeds)}",
            joined < seeds / 2,
            "they stay out in most miniatures",
        ),
    ]
    rows = [
        (kind, mean_text([each[0].phi for each in found[kind] if each], "bits")) for kind in found
    ]
    table = Table("The highest Φ of any complex", [("Miniature", "Φ"), *rows])
    method = _METHOD.format(seeds=seeds, two_layers=own["two layers"].size_text)
    yield Progress(
        1,
        1,
        Findings("Integrated information", method, claims, [_sizes_chart(sizes, whole), table]),
    )


def _varying_memories(rng: np.random.Generator, count: int, shape: Shape) -> list[Memory]:
    columns = rng.integers(1, 2**count - 1, shape)  # Neither all black nor all white.
    return [Memory.of_layer(str(index), columns >> index & 1) for index in range(count)]


def _sizes_chart(sizes: Sequence[Sequence[int]], most: int) -> Chart:
    places = np.arange(most + 1)
    bars = [
        Bars(kind, places + shift, np.bincount(each, minlength=most + 1), 0.4, colour=colour)
        for kind, each, shift, colour in zip(
            ("random", "local"), sizes, (-0.2, 0.2), (0, 1), strict=True
        )
    ]
    return Chart("The size of the complex of highest Φ", bars, "neurons", "miniatures")
