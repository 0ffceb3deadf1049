import json
import os

import numpy as np
import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def iconlab(capsys):
    """Run a command with --json, and return the object that it prints."""
    from iconlab.main import main

    def run(*words):
        status = main([*map(str, words), "--json"])
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out)

    return run


@pytest.fixture
def refused(capsys):
    """Run a command that must be refused, and return its one line of error."""
    from iconlab.main import main

    def run(*words):
        status = main(list(map(str, words)))
        printed = capsys.readouterr()
        assert (status, printed.out, printed.err.count("\n")) == (2, "", 1)
        return printed.err

    return run
