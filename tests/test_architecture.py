"""Imports run one way."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
RANKS = {
    "pictures": -1,
    "weightless": 0,
    "information": 1,
    "relations": 2,
    "files": 3,
    "experiments": 4,
    "sweep": 5,
}


def imports(path):
    package = ".".join(["iconlab", *path.relative_to(ROOT).parts[:-1]])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield resolve_name("." * node.level + (node.module or ""), package)


@pytest.mark.parametrize("folder", ["model", "commands"])
def test_only_the_window_imports_qt(folder):
    found = {name for path in (ROOT / folder).rglob("*.py") for name in imports(path)}
    assert found
    assert not [name for name in found if name.startswith(("PySide", "pyqtgraph", "iconlab.gui"))]


@pytest.mark.parametrize("part", RANKS)
def test_a_part_of_the_model_imports_only_those_under_it(part):
    names = {name for path in (ROOT / "model" / part).rglob("*.py") for name in imports(path)}
    parts = {name.split(".")[2] for name in names if name.startswith("iconlab.model.")}
    assert max(RANKS[each] for each in parts & RANKS.keys()) == RANKS[part]


def test_importing_the_model_loads_nothing_heavy():
    heavy = "{'PySide6', 'sklearn', 'matplotlib', 'dask', 'openpyxl'}"
    script = f"import sys, iconlab.model; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
