"""The EFE panel."""

from .panel import Panel


class EfePanel(Panel):
    name, title = "efe", "EFE"
