"""How two descriptions differ, in words."""

from ...wording import abridged
from ..description import Description

_MOST_NAMED = 3
_TWO_STAGE = {
    "input_lines": "Input lines, Ni",
    "control_lines": "Control lines, Nc",
    "input_wires": "Wires to the input layer",
    "noise_starts": "Noise starts in training",
    "glance": "Glance",
}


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
        "Size": description.size_text,
        "Rule": description.rule,
        "Wiring": str(wiring),
        "Radius": "unlimited" if description.radius is None else description.radius,
        "Input layer": two_stage is not None,
        **{label: getattr(two_stage, key) for key, label in _TWO_STAGE.items() if two_stage},
        "Equal ink": f"{100 * share:g}% white" if (share := description.white_share) else False,
        "Seed of the wires": description.seed,
    }
    cuts = " and ".join(f"one that passes {100 * cut.share:g}%" for cut in wiring.cuts)
    return {
        **{
            label: (value, ("no", "yes")[value] if isinstance(value, bool) else str(value))
            for label, value in plain.items()
        },
        "Cuts": (wiring.cuts, cuts or "none"),
        "Edited wires": (set(wiring.edits), str(len(wiring.edits))),
    }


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
