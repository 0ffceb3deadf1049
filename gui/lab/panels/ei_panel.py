"""The ei panel: a live census of the network's attractors."""

from ....model.arrays import UNDRAWN
from ....model.attractors.attractor import Attractor
from ....model.attractors.balance import Balance, balance
from ....model.attractors.census import RUNS, Census, census
from ....model.attractors.net_ei import net_ei
from ....model.files.labs.lab_file import Snapshot
from ....model.jobs import Progress
from ...analysis import BACKGROUND_THREADS, Analysis
from ...widgets.controls import ProgressLine, Reading, button, choice, column, label, row, stretched
from ...widgets.dialogs import complain
from ..canvas.layers import Layers
from ..document.lab import Lab
from ..document.simulation import View
from .atlas import Atlas
from .one_step import OneStepSection
from .panel import Panel, Watch

_INPUTS = {"memories": "Input: memory", "random": "Input: random"}
_RUNS = (512, RUNS, 32_768, 262_144)
_DRAWING_RUNS = 64
_MOST_LISTED = 24


class EiPanel(Panel):
    name, title = "ei", "ei"

    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__(lab, layers)
        self.census: Census | None = None
        tip = "What the input layer shows each run. The paper's 2 bits assume a random input."
        self.input = choice("Input", tip, _INPUTS.values(), self._choose)
        tip = "Runs from noise in the census; more give narrower intervals"
        self.runs = choice("Runs", tip, (f"{runs:,} runs" for runs in _RUNS), self._choose)
        self.runs.setCurrentIndex(_RUNS.index(RUNS))
        tip = "Adjust the memories' thresholds until their basins are equal. It can be undone."
        self.balance = button("Balance memories", tip, self._balance)
        self.atlas, self.remarks = Atlas(), label(role="quiet", wrap=True)
        self.atlas.chosen.connect(self._replay)
        tip = "The entropy of the attractors' shares. It assumes that the start decides the end."
        self.mean = Reading("Mean ei, as the paper counts it", tip)
        tip = "Equation 1 proper: what the end tells of the start, less what the coins decided"
        self.net = Reading("Net of the coins", tip)
        tip = f"Where {_DRAWING_RUNS} runs end that are given the present drawing"
        self.drawing = Reading("The drawing leads to", tip)
        self.one_step = OneStepSection(lab, layers)

        self._counting, self._netting, self._following = (Analysis(self, True) for _ in range(3))
        self._balancing = Analysis(self)
        progress = ProgressLine("Census").follow(self._counting).follow(self._balancing)
        box = column(
            row(self.input, self.runs),
            progress,
            self.atlas,
            self.remarks,
            self.mean,
            self.net,
            self.balance,
            self.drawing,
            self.one_step,
            spacing=4,
            margin=8,
        )
        self.setLayout(stretched(box, 0, 0, 1))
        self._connect()

    def _connect(self) -> None:
        lab = self.lab
        self._counting.progress.connect(self._sharpen)
        self._counting.finished.connect(self._counted)
        self._counting.failed.connect(self._refused)
        self._netting.progress.connect(lambda step: self.net.show_value(step.result))
        self._netting.finished.connect(self.net.show_value)
        self._netting.failed.connect(lambda _: self.net.show_value("unknown: ends do not repeat"))
        self._following.finished.connect(self._followed)
        self._following.failed.connect(lambda _: self.drawing.show_value("nothing"))
        self._balancing.finished.connect(self._balanced)
        self._balancing.busy_changed.connect(
            lambda busy: self.balance.setText("Stop balancing" if busy else "Balance memories")
        )
        signals = [lab.described, lab.controlled]
        self._watch = Watch(self, lab, signals, self._count, self._forget, delay_ms=30)
        Watch(self, lab, [lab.described, lab.drawn], self._follow, self._forget_drawing, 150)
        Watch(self, lab, [lab.viewed], self._mark, delay_ms=100)
        self._forget()

    def snapshot(self) -> Snapshot:
        return {"input": self._input, "runs": _RUNS[self.runs.currentIndex()]}

    def restore(self, snapshot: Snapshot) -> None:
        self.input.setCurrentIndex(list(_INPUTS).index(snapshot.get("input", "memories")))
        self.runs.setCurrentIndex(_RUNS.index(snapshot.get("runs", RUNS)))
        self._watch.outdate()

    @property
    def _input(self) -> str:
        return list(_INPUTS)[self.input.currentIndex()]

    @property
    def _conditions(self) -> tuple[str, int]:
        setup = self.lab.setup
        return "memories" if setup.image is None else self._input, setup.control

    def _choose(self, _index: int) -> None:
        self._watch.outdate()

    def _forget(self) -> None:
        for analysis in (self._counting, self._netting, self._balancing):
            analysis.cancel()
        self.census = None
        self.input.setVisible(self.lab.setup.image is not None)
        self.atlas.show_attractors(())
        self.remarks.setText("Counting…")
        self.mean.show_value(None)
        self.net.show_value(None)

    def _count(self, view: View) -> None:
        runs, conditions = _RUNS[self.runs.currentIndex()], self._conditions
        self._counting.start(
            lambda: census.job(view.network, runs, *conditions, threads=BACKGROUND_THREADS)
        )

    def _sharpen(self, progress: Progress[Census]) -> None:
        if progress.result and progress.result is not self.census:
            self._show(progress.result)

    def _counted(self, census: Census) -> None:
        self._show(census)
        self._netting.start(lambda: net_ei.job(census, threads=BACKGROUND_THREADS))

    def _refused(self, error: str) -> None:
        self.remarks.setText(error[:1].upper() + error[1:] + ".")

    def _show(self, census: Census) -> None:
        self.census = census
        self.atlas.show_attractors(census.commonest(_MOST_LISTED))
        if self.lab.view:
            self._mark(self.lab.view)
        remarks = [f"{census.runs:,} runs"]
        remarks += [f"{census.unsettled:,} unsettled"] * bool(census.unsettled)
        remarks += [f"{census.distinct:,} different ends kept"] * (census.distinct > _MOST_LISTED)
        text = f"{', '.join(remarks)}. Equation 5's maximum is {census.maximum_ei:.2f} bits."
        if missed := census.never_reached:
            others = f" and {len(missed) - 6} more" if len(missed) > 6 else ""
            text += f" Never reached: {', '.join(missed[:6])}{others}."
        self.remarks.setText(text)
        self.mean.show_value(census.mean_ei_text)

    def _mark(self, view: View) -> None:
        self.atlas.mark(view.frame.state)

    def _replay(self, attractor: Attractor) -> None:
        self.lab.replay("Replay a run", attractor.replay())

    def _forget_drawing(self) -> None:
        self._following.cancel()
        self.drawing.show_value(None)

    def _follow(self, view: View) -> None:
        setup = self.lab.setup
        if setup.image is None and (setup.start == UNDRAWN).all():
            self.drawing.show_value("as above, while nothing is drawn")
            return
        given = setup.image, setup.control, setup.start
        self._following.start(lambda: census.job(view.network, _DRAWING_RUNS, *given, threads=1))

    def _followed(self, found: Census) -> None:
        """A weak drawing can take long to win, and until then the layer seems to disagree."""
        steps = found.mean_settling_time or 0
        self.drawing.show_value(found.outcome + f", in about {steps:.0f} steps" * (steps > 12))

    def _balance(self) -> None:
        description, conditions = self.lab.setup.description, self._conditions
        if self._balancing.busy:
            self._balancing.cancel()
        else:
            self._balancing.start(
                lambda: balance.job(description, *conditions, threads=BACKGROUND_THREADS)
            )

    def _balanced(self, balance: Balance) -> None:
        if balance.obstacle:
            complain(self, f"Nothing was changed: {balance.obstacle}.")
        else:
            self.lab.describe("Balance the memories", memories=balance.description.memories)
