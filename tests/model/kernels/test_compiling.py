"""Kernels compile on any thread of ours, and whatever the state of the disk."""

import ctypes
import errno
import pickle
import runpy
import sys
import tempfile
import threading
from pathlib import Path

import numba
import pytest
from numba.core import caching, config

from iconlab.model.threads import STACK_BYTES, map_chunks

ROOT = Path(__file__).parents[3]


@pytest.fixture
def started(tmp_path, monkeypatch):
    """Gives a kernel that adds a number, as a new process would find it."""
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))

    def start(number=1):
        path = tmp_path / "adding.py"
        source = "from iconlab.model.kernels.compiling import kernel\n"
        source += f"@kernel\ndef add(x): return x + {number}"
        if not path.exists() or path.read_text() != source:
            path.write_text(source)
        return runpy.run_path(str(path), run_name=__name__)["add"]

    return start


def test_a_damaged_cache_is_made_again(started, tmp_path):
    assert started()(1) == 2
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(b"")
    assert started()(1) == 2
    again = started()
    assert again(1) == 2 and again.stats.cache_hits


@pytest.mark.parametrize("gone", [b"iconlab.model.arrays\nGone", b"iconlab.model.gone\nGone"])
def test_a_cache_that_names_what_an_upgrade_renamed_is_made_again(gone, started, tmp_path):
    assert started()(1) == 2
    for path in tmp_path.rglob("*.nbi"):
        path.write_bytes(pickle.dumps(numba.__version__) + b"c" + gone + b"\n.")
    assert started()(1) == 2
    again = started()
    assert again(1) == 2 and again.stats.cache_hits


def test_a_full_disk_stops_nothing_and_leaves_no_stale_kernel(started, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    assert started(1)(1) == 2
    with monkeypatch.context() as full:
        full.setattr(caching.IndexDataCacheFile, "_save_data", fail)
        assert started(100)(1) == 101
    assert started(100)(1) == 101


def test_a_folder_that_cannot_be_written_is_passed_over_at_once(started, tmp_path, monkeypatch):
    def touch(path):
        if tmp_path / "cache" in path.parents:
            raise PermissionError(errno.EACCES, "Access is denied")
        path.write_bytes(b"")

    monkeypatch.setattr(Path, "touch", touch)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("Windows would hang"))
    add = started()
    assert add(1) == 2 and Path(add.stats.cache_path) == tmp_path / "__pycache__"


@pytest.mark.skipif(sys.platform != "linux", reason="asks Linux for the size of a stack")
def test_our_threads_have_the_stack_to_compile_and_others_keep_theirs():
    def stack_bytes(_):
        system, size = ctypes.CDLL(None), ctypes.c_size_t()
        attributes = ctypes.create_string_buffer(256)
        system.pthread_getattr_np(ctypes.c_ulong(threading.get_ident()), attributes)
        system.pthread_attr_getstacksize(attributes, ctypes.byref(size))
        return size.value

    usual = threading.stack_size(2**19)
    sizes = list(map_chunks(stack_bytes, range(4), threads=2))
    assert threading.stack_size(usual) == 2**19
    assert min(sizes) >= STACK_BYTES == 16 * 2**20


def test_every_pool_of_threads_is_of_that_kind():
    sources = [path for top in ("commands", "gui", "model") for path in (ROOT / top).rglob("*.py")]
    plain = [path.name for path in sources if b"ThreadPoolExecutor" in path.read_bytes()]
    assert plain == ["threads.py"]
