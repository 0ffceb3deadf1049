"""Fonts for the characters that Matplotlib's own lacks, such as Chinese."""

from contextlib import suppress

_USUAL = "DejaVu Sans"
_REGULAR_WEIGHT = 400


def families_for(text: str) -> list[str]:
    """The usual family, then as few of this machine's as have the rest of the characters."""
    from matplotlib.font_manager import findfont, fontManager

    families = [_USUAL]
    wanted = set(filter(str.isprintable, text))
    missing = wanted - _held(findfont(_USUAL), wanted)
    if not missing:
        return families
    # A font of last resort has every character, as a box.
    fonts = [f for f in fontManager.ttflist if "lastresort" not in f.name.lower().replace(" ", "")]
    fonts.sort(key=lambda f: (f.style != "normal", f.weight != _REGULAR_WEIGHT, f.name, f.fname))
    held: dict[str, set[str]] = {}
    for font in fonts:
        if font.name not in held:
            held[font.name] = _held(font.fname, missing)
    while True:
        best = max(held, key=lambda name: (len(held[name] & missing), "Sans" in name))
        if not held[best] & missing:
            return families
        families.append(best)
        missing -= held[best]


def _held(path: str, characters: set[str]) -> set[str]:
    from matplotlib.ft2font import FT2Font

    with suppress(OSError, RuntimeError):  # Matplotlib's list remembers fonts that have gone.
        font = FT2Font(path)
        return {each for each in characters if font.get_char_index(ord(each))}
    return set()
