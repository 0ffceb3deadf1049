"""How often the `sketch` preset recalls the right memory, beside an observer who sees every pixel.

`ICONLAB_PICTURES` names any folder of pictures; by default it is the shipped faces. If it has
`photos/` and `sketches/`, each sketch is a cue for the photograph of the same name.
"""

import os
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from iconlab.model import Network, as_cue, preset, read_memories
from iconlab.model.pictures.picture import Picture
from iconlab.resources import RESOURCES
from tests.oracles import cues

from .measuring import Measurement

TRIALS = 200
TARGETS = {
    "a memory's own file": {10: 100, 40: 100},
    "10 strokes": {10: 75, 40: 55},
    "25 strokes": {10: 95, 40: 85},
    "an artist's sketch": {10: 95, 40: 85},
    "that sketch, anywhere on a larger page": {10: 85},
}


def pictures_in(folder):
    readable = Image.registered_extensions()
    return {path.stem: path for path in sorted(folder.glob("*")) if path.suffix.lower() in readable}


def on_a_page(path, rng):
    sketch = ImageOps.grayscale(Image.open(path))
    width, height = (round(side * rng.uniform(1.3, 2)) for side in sketch.size)
    page = Image.new("LA", (width, height), (255, 255))
    page.paste(sketch, (rng.integers(width - sketch.width), rng.integers(height - sketch.height)))
    return Picture(np.asarray(page))


def cues_for(network, index, photo, sketch, rng):
    """For each kind of cue, how to make it."""
    description, layer = network.description, network.memories[index]
    yield lambda: as_cue(photo, description)
    yield lambda: cues.strokes(layer, 10, rng)
    yield lambda: cues.strokes(layer, 25, rng)
    if sketch:
        yield lambda: as_cue(sketch, description)
        yield lambda: as_cue(on_a_page(sketch, rng), description)


def trials(photos, sketches, count, rng):
    """Yields the kind of cue, and what came of it."""
    for seed in range(-(-TRIALS // count)):
        names = rng.choice(list(photos), count, replace=False)
        memories = read_memories([photos[name] for name in names])
        network = Network(preset("sketch", memories=memories, seed=seed).description)
        for index, name in enumerate(names):
            makers = cues_for(network, index, photos[name], sketches.get(name), rng)
            for kind, make in zip(TARGETS, makers, strict=False):
                start = time.process_time()
                run = network.start(cue := make(), number=index)
                made = time.process_time()
                run.step(), run.step()  # The glance, then the first step of recall.
                answered = time.process_time()
                verdict = run.settle()
                right = verdict.nearest == memories[index].name and verdict.error < 0.02
                seen = cues.nearest(network.memories, cue) == index
                yield kind, (right, seen, bool(verdict.guess), made - start, answered - made)


def measurements():
    folder = Path(os.environ.get("ICONLAB_PICTURES", RESOURCES / "faces"))
    photos = pictures_in(folder / "photos") or pictures_in(folder)
    sketches, rng = pictures_in(folder / "sketches"), np.random.default_rng(0)
    for count in sorted({min(count, len(photos)) for count in (10, 40)}):
        found = {}
        for kind, outcome in trials(photos, sketches, count, rng):
            found.setdefault(kind, []).append(outcome)
        for kind, outcomes in found.items():
            right, seen, guessed, making, answering = np.array(outcomes).T
            detail = (
                f"the observer {seen.mean():.0%}; called a guess: "
                f"{guessed @ right:.0f} of {right.sum():.0f} right, "
                f"{guessed @ (1 - right):.0f} of {np.sum(1 - right):.0f} wrong"
            )
            name, target = f"{count} memories, {kind}", TARGETS[kind].get(count)
            yield Measurement(name, 100 * right.mean(), "%", detail, at_least=target)
            if kind == "25 strokes":
                name = f"{count} memories, the answer to a stroke"
                yield Measurement(name, 1e3 * np.median(answering), "ms", at_most=100)
            if "page" in kind:
                yield Measurement(f"{count} memories, aligning", np.median(making), "s", at_most=1)
