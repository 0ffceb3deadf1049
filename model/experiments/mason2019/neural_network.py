"""Mason's comparison of float entropy with a neural network."""

from collections import defaultdict

import numpy as np

from ...arrays import Array
from ...float_entropy.completion.contest import hide_at_random, with_hidden
from ...float_entropy.completion.rivals import NeuralNetwork, commonest_state
from ...float_entropy.relation import mason2019
from ...jobs import Job, Progress
from ...plots.charts import Bars, Chart
from ..findings import Claim, Conditions, Evidence, Findings
from ..intervals import all_of, error_text, exceeds
from ..runner import Runner, Stage
from .splits import (
    CLEAR_GAIN,
    HIDDEN,
    LEAST_GAIN,
    SHUFFLED,
    Split,
    photographs,
    split_count,
    splits_of,
    splits_text,
)

_MOST_EPOCHS = 1000
_PATIENCE = 6  # Passes without a lower validation error, as in MATLAB's nftool.
_ALL, _UNSEEN, _FLOAT_ENTROPY = "network, all rows", "network, unseen rows", "float entropy"
_COMMONEST = "commonest state"

_Right = dict[str, list[Array]]  # By method and split, the nodes that are right in each row.


def comparison(conditions: Conditions) -> Job[Findings]:
    runner = Runner(conditions, 1 + 2 * split_count(conditions))
    found = yield from photographs(runner)
    splits = splits_of(found.data, conditions)
    right = yield from _measure(runner, splits)
    shuffled = yield from _measure(runner, [split.shuffled() for split in splits])
    claim = Claim(
        "A 36-40-36 neural network completes rows better than float entropy",
        "8.13 of 9 against 7.65, with its training rows scored too",
        f"scored so, it is {LEAST_GAIN} of a cell ahead, and on unseen rows it is "
        f"{CLEAR_GAIN} ahead of the commonest state",
        _network_wins(right),
        SHUFFLED,
        _network_wins(shuffled),
        "The network's figure includes the rows that it learned from, and float entropy's does "
        f"not. On unseen rows the network gets {error_text(_means(right[_UNSEEN]))}.",
    )
    bars = [
        Bars(name, np.arange(10) + 0.28 * (k - 1), _shares(right[name]), 0.28, colour=k)
        for k, name in enumerate((_ALL, _UNSEEN, _FLOAT_ENTROPY))
    ]
    chart = Chart("Figure 5: nodes that are right", bars, "nodes, of 9", "share of rows")
    method = (
        "As in the paper, the network learns each training row with one set of four gaps, must "
        "give all nine nodes, and stops when its error on a validation set stops falling. That set "
        f"is the first half of the test rows. {splits_text(found, splits)}"
    )
    yield Progress(1, 1, Findings("The neural network", method, [claim], [chart]))


def _measure(runner: Runner, splits: list[Split]) -> Stage[_Right]:
    right: _Right = defaultdict(list)
    for split in splits:
        unseen = slice(-((len(split.test) + 1) // 2), None)
        by_network = yield from runner.do(_iter_trained(split))
        by_commonest = commonest_state(split.training, split.gapped) == split.test.codes
        right[_ALL].append(by_network)
        right[_UNSEEN].append(by_network[unseen])
        right[_COMMONEST].append(by_commonest.sum(axis=1)[unseen])
        right[_FLOAT_ENTROPY].append(9 - HIDDEN + split.completed(mason2019())[1])
    return right


def _iter_trained(split: Split) -> Job[Array]:
    """The nodes that are right in the training rows and then the test rows, at the best pass."""
    training = with_hidden(split.training, hide_at_random(split.training, HIDDEN, split.seed))
    gapped = np.concatenate([training.codes, split.gapped.codes])
    whole = np.concatenate([split.training.codes, split.test.codes])
    validation = slice(len(training), len(training) + max(1, len(split.test) // 2))
    network, errors = NeuralNetwork(len(training.states), split.seed), []
    for epoch in range(_MOST_EPOCHS):
        network.learn(training.codes, split.training.codes)
        errors.append(network.error(gapped[validation], whole[validation]))
        if (best := np.argmin(errors)) == epoch:
            right = (network.outputs(gapped) == whole).sum(axis=1)
        elif epoch - best >= _PATIENCE:
            break
        yield Progress(epoch, _MOST_EPOCHS)
    yield Progress(1, 1, right)


def _network_wins(right: _Right) -> Evidence:
    means = {method: _means(rows) for method, rows in right.items()}
    lead = np.subtract(means[_UNSEEN], means[_COMMONEST])
    return Evidence(
        f"{error_text(means[_ALL])} against {error_text(means[_FLOAT_ENTROPY])}; on unseen rows it "
        f"leads the commonest state by {error_text(lead)}",
        all_of(
            exceeds(means[_ALL], means[_FLOAT_ENTROPY], LEAST_GAIN),
            exceeds(means[_UNSEEN], means[_COMMONEST], CLEAR_GAIN),
        ),
    )


def _means(counts: list[Array]) -> list[float]:
    return [float(each.mean()) for each in counts]


def _shares(counts: list[Array]) -> Array:
    every = np.concatenate(counts)
    return np.bincount(every, minlength=10) / len(every)
