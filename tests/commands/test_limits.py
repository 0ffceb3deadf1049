"""Each limit is refused before anything large is allocated."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from iconlab.resources import RESOURCES

resource = pytest.importorskip("resource")

FACE = str(RESOURCES / "faces" / "curie.png")
CASES = {
    "side": (["recall", "--size", "2049"], "2,048"),
    "memories": (["recall", "--memories", *[FACE] * 257], "256"),
    "inputs": (["ei", "--wiring", "random:1025"], "1024"),
    "memory": (["recall", "--size", "2048", "--wiring", "random:900"], "4 GiB"),
    "rows": (["efe", "fit", "long.csv", "--out", "r.json"], "1,000,000"),
    "nodes": (["efe", "histogram", "wide.npy"], "256"),
    "phi": (["phi", "23.json"], "22"),
    "phi_s": (["phi", "17.json", "--measure", "iit4"], "16"),
    "complexes": (["phi", "17.json", "--complexes"], "16"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    (folder / "long.csv").write_text("a,b\n" + "0,1\n" * 1_000_100)
    np.save(folder / "wide.npy", np.zeros((10, 300), int))
    for count in (17, 23):
        nodes = [{"inputs": [(k + 1) % count], "p_on": [0, 1]} for k in range(count)]
        (folder / f"{count}.json").write_text(json.dumps({"nodes": nodes, "state": [0] * count}))
    return folder


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("name", CASES)
def test_a_limit_is_refused_under_a_cap_of_2_gib(name, folder):
    words, limit = CASES[name]
    done = subprocess.run(
        [sys.executable, "-m", "iconlab.main", *words],
        cwd=folder,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert limit in done.stderr.splitlines()[-1]
