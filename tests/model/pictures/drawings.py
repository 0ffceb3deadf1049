"""One house, in the ways that people draw, scan and photograph it."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

HOUSE = [(0.2, 0.45), (0.5, 0.12), (0.8, 0.45), (0.8, 0.88), (0.2, 0.88), (0.2, 0.45), (0.8, 0.45)]


def house(side=600, width=3, ink="black", paper="white", mode="RGB", points=HOUSE):
    image = Image.new(mode, (side, side), paper)
    ImageDraw.Draw(image).line([(x * side, y * side) for x, y in points], ink, width)
    return image


def jpeg(image, quality=30):
    image.save(data := BytesIO(), "JPEG", quality=quality)
    return Image.open(data)


def photographed(image, grain=3.0, darkest=0.5, shadow=1.0):
    """A little blurred and grainy, lit from one side, with a shadow over a corner."""
    grey = np.asarray(image.convert("L").filter(ImageFilter.GaussianBlur(0.8)), float)
    y, x = np.indices(grey.shape) / len(grey)
    light = 1 - (1 - darkest) * (0.7 * x + 0.3 * y**2)
    light *= 1 - (1 - shadow) / (1 + np.exp(-60 * (x + y - 1.3)))
    noise = np.random.default_rng(0).normal(0, grain, grey.shape)
    return jpeg(Image.fromarray(np.clip(grey * light + noise, 0, 255).astype(np.uint8)), 85)


def two_inks():
    image = house(ink="yellow")
    image.paste(house().crop((0, 0, 300, 600)))
    return image


def dusty():
    grey = np.array(house(1200, mode="L"))
    grey[np.random.default_rng(0).random(grey.shape) < 1e-4] = 0
    return Image.fromarray(grey).convert("1")


CLEAR = (0, 0, 0, 0)
DARK_INK = {
    "thin lines": lambda: house(1000),
    "hairlines": lambda: house(3000, 1, mode="L"),
    "antialiased": lambda: house(1800, 4).resize((600, 600), Image.Resampling.LANCZOS),
    "jpeg": lambda: jpeg(house()),
    "palette": lambda: house(ink="teal", paper="ivory").convert("P"),
    "pencil on grey": lambda: house(ink=(140, 140, 140), paper=(180, 180, 180)),
    "scanned pencil": lambda: photographed(house(ink=(170, 170, 170), paper="snow"), darkest=1),
    "dusty scan": dusty,
    "phone": lambda: photographed(house(ink=(60, 60, 90), paper=(220, 215, 200))),
    "phone with a shadow": lambda: photographed(house(ink="grey"), shadow=0.6),
    "yellow": lambda: house(ink="yellow"),
    "black and yellow": two_inks,
    "red on an equal green": lambda: house(ink=(0, 130, 0), paper=(255, 0, 0)),
    "blue on transparent": lambda: house(ink="blue", paper=CLEAR, mode="RGBA"),
    "white on transparent": lambda: house(ink="white", paper=CLEAR, mode="RGBA"),
    "soft on transparent": lambda: house(1800, 4, "red", CLEAR, "RGBA").resize((600, 600)),
}
LIGHT_INK = {
    "chalk": lambda: house(ink="white", paper="black"),
    "blackboard": lambda: photographed(house(ink=(220, 220, 220), paper=(50, 70, 60))),
    "mask": lambda: house(3000, 1, ink=1, paper=0, mode="L"),
}
