"""A verdict says when the cue does not single out its memory."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from iconlab.model import BLACK, UNDRAWN, Memory, Network, part, preset, with_noise
from tests.oracles.cues import strokes


@pytest.fixture(scope="module")
def network():
    return Network(preset("sketch").description)


def test_a_clear_cue_is_no_guess(network, rng):
    for face in network.memories:
        for cue in (face, part(face, "top left"), with_noise(face, 0.6), strokes(face, 40, rng)):
            assert network.start(cue).settle().guess is None


def test_a_smiley_fits_no_memory(network):
    page = Image.new("L", network.shape, UNDRAWN)
    pen = ImageDraw.Draw(page)
    pen.ellipse((10, 10, 88, 88), outline=BLACK, width=3)
    pen.arc((28, 35, 70, 72), 20, 160, fill=BLACK, width=3)
    for x in (34, 64):
        pen.circle((x, 38), 4, fill=BLACK)
    verdict = network.start(np.array(page)).settle()
    assert verdict.guess.fits == "none"
    assert f"{verdict.nearest}, a guess," in str(verdict)


def test_a_stranger_fits_no_memory(network):
    description = network.description
    three = Network(description.but(memories=description.memories[:3]))
    assert three.start(network.memories[3]).settle().guess.fits == "none"


def test_a_part_that_two_memories_share_names_the_other(network):
    one, other = network.memories[:2]
    layers = {"one": one, "twin": np.vstack([one[:49], other[49:]]), "third": network.memories[2]}
    memories = [Memory.of_layer(*named) for named in layers.items()]
    twins = Network(network.description.but(memories=memories))
    verdict = twins.start(part(one, "top half")).settle()
    assert {verdict.nearest, *verdict.guess.rivals} == {"one", "twin"}
    assert twins.start(part(one, "bottom half")).settle().guess is None


def test_a_blank_input_is_a_guess_but_a_run_with_no_input_layer_is_not(network):
    assert network.start().settle().guess.fits == "blank"
    assert Network(preset("1a").description).start().settle().guess is None


def test_a_mixture_is_not_blamed_on_a_cue_that_singles_out_a_memory():
    network = Network("1a", size=32)
    one, other = network.memories[:2]
    cue, mixed = part(one, "left half"), np.hstack([one[:, :8], other[:, 8:]])
    verdict = network.taught.verdict(mixed, 5, "mixture", cue)
    assert (verdict.kind, verdict.nearest, verdict.guess) == ("mixture", "curie", None)
