"""From a state-by-state transition matrix to a state-by-node one."""

import numpy as np

from ..arrays import Array, Floats
from ..errors import InputError

MAX_STATE_BY_STATE_NODES = 12
ROUNDING = 1e-6  # What arithmetic, even in single precision, can do to a probability.


def rounding_of(tpm: Array) -> float:
    """How far a sum of a row's entries may be off, if they were written with a few decimals."""
    for decimals in range(3, 9):
        if np.array_equal(tpm[:64].round(decimals), tpm[:64]):
            return max(float(np.sqrt(len(tpm))) / 10**decimals, ROUNDING)
    return ROUNDING


def state_by_node(tpm: Floats) -> Floats:
    """(2**n, n) from (2**n, 2**n), in which [i, j] is the chance of going from state i to j."""
    count, slack = len(tpm).bit_length() - 1, rounding_of(tpm)
    for value in tpm[~((tpm >= -ROUNDING) & (tpm <= 1 + ROUNDING))]:
        raise InputError(f"tpm: a probability must be from 0 to 1, not {value}")
    tpm = tpm.clip(0, 1)
    for row in np.flatnonzero(np.abs(tpm.sum(axis=1) - 1) > slack).tolist():
        hint = "; its columns do, so transpose it" * np.allclose(tpm.sum(axis=0), 1, atol=slack)
        raise InputError(
            f"tpm: each row of a state-by-state matrix must sum to 1, and that of state "
            f"{_bits(row, count)} sums to {tpm[row].sum():.6g}{hint}"
        )
    is_on = (np.arange(len(tpm))[:, None] >> np.arange(count) & 1).astype(float)
    on, off = tpm @ is_on, tpm @ (1 - is_on)
    p_on: Floats = on / (on + off)

    independent = np.ones((len(tpm), 1))
    for chances in p_on.T[:, :, None]:
        independent = np.hstack([independent * (1 - chances), independent * chances])
    row, column = divmod(int(np.abs(independent - tpm).argmax()), len(tpm))
    if abs(independent[row, column] - tpm[row, column]) > slack:
        raise InputError(
            "tpm: the nodes are not conditionally independent, given the previous state, as both "
            f"measures need: from state {_bits(row, count)} to {_bits(column, count)} the chance "
            f"is {tpm[row, column]:.6g}, but the nodes' own chances multiply to "
            f"{independent[row, column]:.6g}"
        )
    return p_on


def _bits(state: int, count: int) -> str:
    return ",".join(str(state >> node & 1) for node in range(count))
