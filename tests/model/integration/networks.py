"""Transition matrices for the tests and benchmarks of φ_s, in the oracle's form."""

import json
from pathlib import Path

import numpy as np

from tests.oracles import iit4 as oracle

CASES = json.loads(Path(oracle.__file__).with_name("iit4_cases.json").read_text())["cases"]


def states(count):
    return np.arange(2**count)[:, None] >> np.arange(count) & 1


def logistic(weights, steepness=4):
    return 1 / (1 + np.exp(-steepness * (2 * states(len(weights)) - 1) @ weights))


def _ring(rng, n):
    weights = rng.random(n)
    return logistic(np.array([np.roll(weights, j) for j in range(n)]) / weights.sum())


def _parity(rng, n):
    """Few different gates, so that many causes tie."""
    gates = rng.random((n, 3)) < 0.7
    return states(n) @ gates[:, rng.integers(0, 3, n)] % 2


def _counting(rng, n):
    """Every node does the same, and heeds only how many are on."""
    return np.tile(rng.choice([0, 0.5, 1], n + 1)[states(n).sum(axis=1), None], n)


KINDS = {
    "noisy": lambda rng, n: rng.random((2**n, n)),
    "sharp": lambda rng, n: rng.beta(0.3, 0.3, (2**n, n)).clip(0.01, 0.99),
    "deterministic": lambda rng, n: rng.integers(0, 2, (2**n, n)),
    "coins": lambda rng, n: rng.choice([0, 0.5, 1], (2**n, n)),
    "idle": lambda rng, n: np.where(np.arange(n) == 1, 0.5, rng.random((2**n, n))),
    "logistic": lambda rng, n: logistic(rng.normal(0.3, 1, (n, n)) / n),
    "excitatory": lambda rng, n: logistic(2 * rng.random((n, n)) / n),
    "ring": _ring,
    "parity": _parity,
    "counting": _counting,
    "threshold": lambda rng, n: states(n) @ (rng.random((n, n)) < 0.7) > n // 3,
}


def random_case(kind, seed, count):
    """A matrix, and a state that it reaches in a few steps."""
    rng = np.random.default_rng(seed)
    tpm = KINDS[kind](rng, count).astype(float)
    state = rng.integers(0, 2, count)
    for _ in range(1 + seed % 3):
        state = (rng.random(count) < tpm[state @ 2 ** np.arange(count)]).astype(int)
    return tpm, state.tolist()
