"""The Sweep workspace."""

from ..lab.lab import Lab
from ..workspace import Workspace


class SweepWorkspace(Workspace):
    name, title = "sweep", "Sweep"

    def __init__(self, lab: Lab) -> None:
        super().__init__()
