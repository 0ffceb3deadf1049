import pytest

from iconlab.model.float_entropy.geometry import significance
from iconlab.model.float_entropy.geometry.nearness import Effort


@pytest.fixture(autouse=True)
def little_effort(monkeypatch):
    monkeypatch.setattr(Effort, "among", lambda nodes: Effort(steps=40, fits=1, resamples=4))
    monkeypatch.setattr(significance, "MOST_SURROGATES", 39)
