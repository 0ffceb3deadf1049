"""`iconlab ei` with default settings, and how soon a census gives the window its first figure.

`ICONLAB_PICTURES` names a folder of photographs. By default they are crops of the shipped faces.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from iconlab.model import Network, census, preset, read_memories
from iconlab.resources import RESOURCES
from tests.oracles import cues

from .bench_recall import pictures_in
from .measuring import Measurement, best_seconds, command_seconds

COUNT = 40


def photographs(scratch):
    if folder := os.environ.get("ICONLAB_PICTURES"):
        found = pictures_in(Path(folder) / "photos") or pictures_in(Path(folder))
        return list(found.values())[:COUNT]
    faces, rng = list(pictures_in(RESOURCES / "faces").values()), np.random.default_rng(0)
    for index in range(COUNT):
        face = Image.open(faces[index % len(faces)])
        corner = rng.uniform(0, 0.3, 2) * face.size
        face.crop((*corner, *(corner + 0.7 * np.array(face.size)))).save(scratch / f"{index}.png")
    return sorted(scratch.iterdir())


def first_figure(name, description, shown="memories"):
    def wait(network):
        next(each for each in census.job(network, input=shown, threads=1) if each.result)

    networks = [Network(description) for _ in range(4)]  # A network remembers its inputs.
    (seconds,) = best_seconds(lambda: wait(networks.pop()), rounds=3, clock=time.thread_time)
    return Measurement(f"first figure, {name}", 1e3 * seconds, "ms", at_most=300)


def measurements():
    with tempfile.TemporaryDirectory() as scratch:
        files = photographs(Path(scratch))
        many = preset("sketch", memories=read_memories(files)).description
        for name, description, options in (
            ("the shipped faces", preset("sketch").description, []),
            (f"{len(files)} photographs", many, ["--memories", *files]),
            ("2B", preset("2b").description, ["--preset", "2b"]),
        ):
            yield first_figure(name, description)
            if description.two_stage:
                drawing = cues.strokes(
                    Network(description).memories[1], 5, np.random.default_rng(0)
                )
                yield first_figure(f"{name}, five strokes", description, drawing)
            command = "ei", *options, "--threads", 1
            seconds = min(command_seconds(*command) for _ in range(2))
            yield Measurement(f"`ei`, {name}", seconds, "CPU s", at_most=3)
            seconds = command_seconds(*command, "--runs", 40_960)
            yield Measurement(f"`ei`, {name}, ten times the runs", seconds, "CPU s")
