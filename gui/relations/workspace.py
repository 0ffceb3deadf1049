"""The Relations workspace."""

from ..lab.lab import Lab
from ..workspace import Workspace


class RelationsWorkspace(Workspace):
    name, title = "relations", "Relations"

    def __init__(self, lab: Lab) -> None:
        super().__init__()
