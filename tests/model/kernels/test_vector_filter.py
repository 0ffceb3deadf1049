import numba
import numpy as np
import pytest

from iconlab.model.kernels import vector_filter
from iconlab.model.kernels.lanes import load
from iconlab.model.kernels.vector_filter import REGISTER_BYTES, keep_within


@pytest.mark.parametrize("kind", [np.uint16, np.uint32])
def test_a_processor_without_avx512_keeps_the_same_values(rng, monkeypatch, kind):
    monkeypatch.setattr(vector_filter, "has_feature", lambda name: False)

    @numba.njit
    def keep(values, limit):
        count = 0
        for row in range(values.nbytes // REGISTER_BYTES):
            count = keep_within(load(values, row), limit, values, count)
        return count

    values = rng.integers(0, 2**15, 4096, kind)
    for limit in (0, 3000, 16_000, 2**15 - 2):
        kept = values.copy()
        assert kept[: keep(kept, limit)].tolist() == values[values <= limit].tolist()
