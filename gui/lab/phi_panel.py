"""The Φ panel."""

from .panel import Panel


class PhiPanel(Panel):
    name, title = "phi", "Φ"
