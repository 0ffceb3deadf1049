"""How two descriptions differ, in words."""

from ...wording import abridged
from ..description import Description
from ..labels import SETTING_LABELS

_MOST_NAMED = 3


def differences(a: Description, b: Description) -> tuple[str, ...]:
    """A line for each setting that differs, like "Wiring: random:32 in A, local:5 in B"."""
    of_a, of_b = _settings(a), _settings(b)
    found = []
    for label in (label for label in of_a if label in of_b):
        (value_a, text_a), (value_b, text_b) = of_a[label], of_b[label]
        if value_a != value_b:
            other = " elsewhere" * (text_a == text_b)
            found.append(f"{label}: {text_a} in A, {text_b}{other} in B")
    return (*found, *_memory_differences(a, b))


def _settings(description: Description) -> dict[str, tuple[object, str]]:
    """By label, each setting's value and its text."""
    wiring, two_stage = description.wiring, description.two_stage
    plain: dict[str, object] = {
        "size": description.size_text,
        "rule": description.rule,
        "wiring": str(wiring),
        "radius": "unlimited" if description.radius is None else description.radius,
        "Input layer": two_stage is not None,
        **dict(two_stage or {}),
        "Equal ink": f"{100 * share:g}% white" if (share := description.white_share) else False,
        "Seed of the wires": description.seed,  # The noise and the coins are shared.
    }
    cuts = " and ".join(f"one that passes {100 * cut.share:g}%" for cut in wiring.cuts)
    return {
        **{SETTING_LABELS.get(key, key): (value, _text(value)) for key, value in plain.items()},
        "Cuts": (wiring.cuts, cuts or "none"),
        "Edited wires": (set(wiring.edits), str(len(wiring.edits))),
    }


def _text(value: object) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


def _memory_differences(a: Description, b: Description) -> list[str]:
    of_a, of_b = ({m.name: d.layer(m).tobytes() for m in d.memories} for d in (a, b))
    shared = [name for name in of_a if name in of_b]
    groups = {
        "Memories only in A": [name for name in of_a if name not in of_b],
        "Memories only in B": [name for name in of_b if name not in of_a],
        "Memories whose pixels differ": [name for name in shared if of_a[name] != of_b[name]],
    }
    found = [f"{label}: {abridged(names, _MOST_NAMED)}" for label, names in groups.items() if names]
    if shared != [name for name in of_b if name in of_a]:
        found.append("The memories are in another order")
    return found
