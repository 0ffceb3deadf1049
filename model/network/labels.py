"""What a network's settings are called, in comparisons, sweeps and tables of results."""

SETTING_LABELS = {
    "size": "Layer size",
    "rule": "Rule",
    "wiring": "Wiring",
    "random": "Random wires, Nf",
    "patch": "Local patch",
    "radius": "Match tolerance",
    "seed": "Random seed",
    "input_lines": "Input lines, Ni",
    "control_lines": "Control lines, Nc",
    "input_wires": "Input wires",
    "noise_starts": "Noise starts",
    "glance": "Glance",
}
