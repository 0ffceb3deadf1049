"""Model unity: our reading of the introduction of Mason (2021), Entropy 23, 1444."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...errors import InputError, require_memory
from ...jobs import Job, Progress
from ...result import Result
from ...threads import map_chunks
from ...wording import abridged
from ..typical import TypicalData
from .held_out import Split
from .nearness import correlation, diffused
from .recording import FEWEST_ROWS

EVERY_DIVISION_NODES, LIKELY_DIVISIONS = 8, 9
SURROGATES = 8

Partition = list[list[int]]


@dataclass(frozen=True, eq=False)
class Unity(Result):
    """Every figure is in bits, on held-out blocks of rows.

    Attributes
    ----------
    parts : the names of each part's nodes
    part_efes, whole_efe : each under relations of its own
    surrogates : the unity after shifting the parts against each other in time, several times
    divisions : how many divisions were tried for the weakest; 0 if the parts were given
    every_division : whether those were all the divisions in two

    Examples
    --------
    >>> from iconlab.model import simulated_ring, unity
    >>> len(unity(simulated_ring(cells=4, rows=200)[0], "1,2/3,4").part_efes)
    2
    """

    parts: Sequence[Sequence[str]]
    part_efes: Sequence[float]
    whole_efe: float
    surrogates: Sequence[float]
    divisions: int = 0
    every_division: bool = False
    notes: Sequence[str] = ()

    @property
    def unity(self) -> float:
        return sum(self.part_efes) - self.whole_efe

    @property
    def surrogate(self) -> float:
        return float(np.mean(self.surrogates))

    @property
    def above_surrogates(self) -> bool:
        """Whether the unity is beyond what 95% of surrogates would reach, if they are normal."""
        from scipy.special import stdtrit

        count = len(self.surrogates)
        if count < 2:
            return False
        reach = stdtrit(count - 1, 0.95) * np.std(self.surrogates, ddof=1) * (1 + 1 / count) ** 0.5
        return bool(self.unity > self.surrogate + reach)

    def __str__(self) -> str:
        kind = "The weakest division" if self.divisions else "Parts"
        if self.divisions and not self.every_division:
            kind += f" of {self.divisions} likely ones (a weaker may exist)"
        gain = self.unity - self.surrogate
        verdict = (
            f"The parts are bound: the unity is {gain:.2f} bits above the surrogate's."
            if self.above_surrogates
            else "The parts show no more unity than when they are shifted apart in time."
        )
        lines = [
            f"{kind}: {' / '.join(', '.join(part) for part in self.parts)}",
            f"Unity: {self.unity:+.2f} bits",
            f"Surrogate: {self.surrogate:+.2f} bits ({min(self.surrogates):+.2f} to "
            f"{max(self.surrogates):+.2f} in {len(self.surrogates)} shifts)",
        ]
        return "\n".join([*self.notes, *lines, verdict])

    def to_dict(self) -> dict[str, Any]:
        """For JSON."""
        derived = {key: getattr(self, key) for key in ("unity", "surrogate", "above_surrogates")}
        return derived | vars(self)


def iter_unity(
    data: TypicalData,
    parts: Sequence[Sequence[str]] | None = None,
    *,
    seed: int = 1,
    threads: int | None = None,
) -> Job[Unity]:
    """The result comes with the first surrogate, and gains one with each chunk after it."""
    if parts is not None:
        given = _places(parts, data.nodes)
        nodes = sorted(node for part in given for node in part)
        data = TypicalData(data.codes[:, nodes], [data.nodes[i] for i in nodes], data.states)
    if len(data.nodes) < 2:
        raise InputError("unity needs two nodes or more")
    require_memory("fitting these relations", 48 * (len(data.nodes) * len(data.states)) ** 2)
    # A gap's best completion would favour the whole, which has more cells to choose it by.
    whole_rows = np.flatnonzero(~data.gaps.any(axis=1))
    if (count := len(whole_rows)) < FEWEST_ROWS:
        raise InputError(f"unity needs {FEWEST_ROWS} rows without gaps, and there are {count}")
    notes = [f"Left out {len(data) - count:,} rows with gaps."] * (count < len(data))
    data = data.take(whole_rows)
    divisions = _partitions(data) if parts is None else [_places(parts, data.nodes)]
    everything, split = tuple(range(len(data.nodes))), Split.in_blocks(data)
    subsets = [everything, *(tuple(part) for division in divisions for part in division)]
    total, efes = len(subsets) + SURROGATES, dict[tuple[int, ...], float]()
    for efe in map_chunks(lambda nodes: split.among(list(nodes)).efe(seed), subsets, threads):
        efes[subsets[len(efes)]] = efe
        yield Progress(len(efes), total)

    weakest = min(divisions, key=lambda division: sum(efes[tuple(part)] for part in division))
    found = Unity(
        [[data.nodes[node] for node in part] for part in weakest],
        [efes[tuple(part)] for part in weakest],
        efes[everything],
        surrogates=[],
        divisions=len(divisions) if parts is None else 0,
        every_division=parts is None and len(everything) <= EVERY_DIVISION_NODES,
        notes=notes,
    )

    def surrogate(index: int) -> float:
        """A part keeps its own rows, and so its efe. Parts stay well apart in time."""
        rng, shares = np.random.default_rng([seed, index]), np.zeros(len(everything))
        for place, part in enumerate(weakest[1:], 1):
            shares[part] = (place + rng.uniform(-0.4, 0.4) / (len(weakest) - 1)) / len(weakest)
        return sum(found.part_efes) - split.shifted(shares.tolist()).efe(seed)

    for value in map_chunks(surrogate, range(SURROGATES), threads):
        found = replace(found, surrogates=[*found.surrogates, value])
        yield Progress(len(subsets) + len(found.surrogates), total, found)


def _places(parts: Sequence[Sequence[str]], nodes: Sequence[str]) -> Partition:
    """A node is given by its name, or by its number among the nodes, from 1."""
    known = {str(place + 1): place for place in range(len(nodes))}
    known |= {node.casefold(): place for place, node in enumerate(nodes)}
    known |= {node: place for place, node in enumerate(nodes)}

    def place_of(name: str) -> int:
        if (place := known.get(name, known.get(name.casefold()))) is None:
            raise InputError(f"there is no node {name!r}; the nodes are {abridged(nodes, 6)}")
        return place

    if len(parts) < 2 or not all(len(part) for part in parts):
        raise InputError("there must be two parts or more, none of them empty, as in A,B/C,D")
    places = [[place_of(str(name)) for name in part] for part in parts]
    node, uses = Counter(node for part in places for node in part).most_common(1)[0]
    if uses > 1:
        raise InputError(f"{nodes[node]} is named {uses} times, and can be in only one part")
    return places


def _partitions(data: TypicalData) -> list[Partition]:
    """Every division in two or, among many nodes, the cuts that part the fewest correlated."""
    count = len(data.nodes)
    if count <= EVERY_DIVISION_NODES:
        sides = [(2 * mask >> np.arange(count)) % 2 == 1 for mask in range(1, 2 ** (count - 1))]
    else:
        related = np.abs(correlation(data.codes.astype(float))) - np.eye(count)
        near = diffused(related)
        centred = near - near.mean(axis=0) - near.mean(axis=1)[:, None] + near.mean()
        ranks = np.linalg.eigh(centred)[1][:, -1].argsort().argsort()
        cuts = [(ranks < size) != (ranks[0] < size) for size in range(1, count)]
        cuts.sort(key=lambda side: related[side][:, ~side].mean())
        sides = cuts[:LIKELY_DIVISIONS]
    return [[np.flatnonzero(~side).tolist(), np.flatnonzero(side).tolist()] for side in sides]
