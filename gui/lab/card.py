"""An experiment's card: what to do, what the paper found, and what we measure."""

import html

from PySide6.QtWidgets import QFrame, QTextBrowser

from ...model.experiments.presets import Preset
from ..widgets.controls import described


class Card(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setTabChangesFocus(True)
        described(self, "Experiment card", "The experiment that this lab began as")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setProperty("role", "card")
        self.document().setDocumentMargin(6)
        self.preset: Preset | None = None

    def show_preset(self, preset: Preset | None) -> None:
        if preset is not self.preset and preset:
            card = preset.card
            paragraphs = (
                (preset.title + ".", card.do),
                ("The paper:", card.paper),
                ("We measure:", card.measured),
            )
            self.setHtml(
                "".join(
                    f'<p style="margin: 0 0 3px"><b>{html.escape(head)}</b> {html.escape(text)}</p>'
                    for head, text in paragraphs
                )
            )
        self.preset = preset
        self.setVisible(preset is not None)
