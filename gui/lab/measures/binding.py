"""What a cut does to ei and to efe. Each section is visible only while the network has a cut."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from ....model.attractors.binding import Binding, binding
from ....model.attractors.census import Census
from ....model.float_entropy.geometry.unity import Unity
from ....model.network.description import PARTS
from ....model.probes import Probes, probe_unity
from ...analysis import BACKGROUND_THREADS, Analysis, ProgressLine
from ...widgets.controls import Reading
from ...widgets.labels import label, named, sentence
from ...widgets.layouts import column, table_of_widgets
from ..document.lab import Lab
from ..document.simulation import RunView

_SIDES = "One side", "Other side"
_PART_NAMES = {region: name.capitalize() for name, region in PARTS.items()}


class _CutSection(QWidget):
    def __init__(self, lab: Lab, show: Callable[[Any], None]) -> None:
        super().__init__()
        self.remark = label(role="quiet", wrap=True)
        self._lab = lab
        self.found: Binding | Unity | None = None
        self._measuring = Analysis(self, show, lambda error: self.remark.setText(sentence(error)))

    def forget(self) -> None:
        self._measuring.cancel()
        self.found = None
        self.setHidden(not self._lab.setup.description.wiring.cuts)
        self.remark.setText("Measuring…")


class BindingSection(_CutSection):
    """Each side's ei, the whole's and their mutual information, from the panel's census."""

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, self._show)
        tip = "In bits, with 95% intervals. The sides share what their ei exceeds the whole's by."
        named(self, "Binding across the cut", tip)
        self._names = [label(name, "quiet") for name in (*_SIDES, "The whole", "Mutual inf.")]
        named(self._names[-1], "Mutual information", "Mutual information")
        self.values = [label(role="strong", wrap=True) for _ in self._names]
        grid = table_of_widgets(zip(self._names, self.values, strict=True))
        self.setLayout(column(label("ei across the cut", "heading"), grid, self.remark, spacing=2))

    def forget(self) -> None:
        super().forget()
        for value in self.values:
            value.setText("…")

    def measure(self, census: Census) -> None:
        if census.network.description.wiring.cuts:
            self._measuring.run(lambda: _measured(census))

    def _show(self, measured: tuple[Binding, str]) -> None:
        found, remark = measured
        self.found = found
        regions = found.cut.one, found.cut.other
        for name, region, plain in zip(self._names, regions, _SIDES, strict=False):
            name.setText(_PART_NAMES.get(region, plain))
        figures = *found.sides, found.whole, found.mutual_information_text
        for value, figure in zip(self.values, figures, strict=True):
            value.setText(str(figure))
        self.remark.setText(remark)


def _measured(census: Census) -> tuple[Binding, str]:
    found = binding(census)
    first = "first " * (len(census.network.description.wiring.cuts) > 1)
    remark = f"{found.crossing:.1%} of the sides' wires cross the {first}cut. "
    if pairs := found.mismatched:
        share = found.mismatched_share
        return found, f"{remark}{share:.1%} of runs end mismatched, most often as {pairs[0].name}."
    return found, f"{remark}No run ends mismatched."


class UnitySection(_CutSection):
    """Model unity of the probes on the cut's two sides."""

    def __init__(self, lab: Lab, probes: Callable[[], Probes]) -> None:
        super().__init__(lab, self._show)
        self._probes = probes
        tip = (
            "The two sides' efe less the whole's, over runs from noise. The surrogate pairs each "
            "side with the other's state from another run."
        )
        self.reading = Reading("Model unity across the cut", tip)
        progress = ProgressLine("Measuring unity", self._measuring)
        self.setLayout(column(self.reading, self.remark, progress, spacing=1))
        self._measuring.failed.connect(lambda _: self.reading.show_value("none"))
        self._watch = lab.watch(self, [], self._measure, delay_ms=400)

    def forget(self) -> None:
        super().forget()
        self.reading.show_value(None)
        self._watch.outdate()

    def _measure(self, view: RunView) -> None:
        given: dict[str, Any] = {"threads": BACKGROUND_THREADS, "control": self._lab.setup.control}
        self._measuring.start(partial(probe_unity.job, view.network, self._probes(), **given))

    def _show(self, found: Unity) -> None:
        self.found = found
        self.reading.show_value(f"{found.unity:+.2f} bits; surrogate {found.surrogate:+.2f}")
        counts = " and ".join(str(len(part)) for part in found.parts)
        verdict = "The sides are bound" if found.above_surrogates else "No more than chance"
        self.remark.setText(
            f"{verdict}: {len(found.surrogates)} surrogates gave {min(found.surrogates):+.2f} to "
            f"{max(found.surrogates):+.2f}, with {counts} probes a side."
        )
