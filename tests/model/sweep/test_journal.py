import numpy as np
import pytest
from numpy.testing import assert_array_equal

from iconlab.model.sweep.journal import Journal


@pytest.fixture
def file(tmp_path):
    with (tmp_path / "trials.bin").open("w+b", buffering=0) as file:
        yield file


@pytest.mark.parametrize(("points", "repeats"), [(1, 1), (3, 5), (150, 70), (2, 2500), (4500, 1)])
def test_trials_written_in_any_order_come_back_by_point(file, rng, points, repeats):
    journal = Journal(file, points, repeats, 2)
    wanted = rng.choice([0.0, 1.5, np.nan], (points, repeats, 2))
    finished = rng.random((points, repeats)) < 0.6
    for point, repeat in rng.permutation(np.argwhere(finished)).tolist():
        journal.record(point, repeat, wanted[point, repeat])
    _, done, values = zip(*journal.by_point(), strict=True)
    assert_array_equal(np.concatenate(done), finished)
    assert_array_equal(np.concatenate(values), np.where(finished[..., None], wanted, np.nan))
    assert journal.count_done() == finished.sum()
    assert list(journal.pending()) == [(p, r) for r, p in np.argwhere(~finished.T).tolist()]


def test_a_slot_that_is_cut_short_or_damaged_anywhere_is_not_done(file):
    journal = Journal(file, 2, 1, 2)
    journal.record(0, 0, [1.0, 0.0])
    journal.record(1, 0, [0.25, 7.0])
    file.seek(0)
    whole = file.read()
    for place in range(24, 48):
        flipped = whole[:place] + bytes([whole[place] ^ 0x80]) + whole[place + 1 :]
        for damaged in (whole[:place], flipped):
            file.truncate(file.seek(0))
            file.write(damaged)
            assert list(journal.pending()) == [(1, 0)]
