"""The ei panel."""

from .panel import Panel


class EiPanel(Panel):
    name, title = "ei", "ei"
