"""One-step ei of the present state."""

from PySide6.QtWidgets import QWidget

from .lab import Lab
from .layers import Layers


class OneStepSection(QWidget):
    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__()
