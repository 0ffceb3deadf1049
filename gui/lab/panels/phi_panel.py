"""The Φ panel: integrated information of chosen neurons, and their complexes."""

from PySide6.QtWidgets import QListWidget

from ....model.files.labs.lab_file import Snapshot
from ....model.integration.chosen_neurons import ChosenNeurons, chosen_neurons
from ....model.integration.phi2008.complexes import complexes_seconds
from ....model.integration.phi2008.report import PhiReport, bits_text, iter_phi_report
from ....model.integration.small_network import MAX_COMPLEX_NODES
from ....model.jobs import Job, Progress, stage
from ....model.sweep.timing import duration_text
from ...analysis import BACKGROUND_THREADS, Analysis
from ...widgets.controls import ProgressLine, Reading, button, check, column, described, label, row
from ..canvas.chosen_set import ChosenSet
from ..canvas.layers import Layers
from ..document.lab import Lab
from ..document.simulation import View
from .liveliness import LivelinessSection
from .panel import Panel

Measured = tuple[int, ChosenNeurons, PhiReport]  # With the step that it is of.


class PhiPanel(Panel):
    name, title = "phi", "Integration, Φ"
    icon, tip = "network", "The integrated information of some neurons, and their complexes"

    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__(lab, layers)
        self.chosen = ChosenSet(lab, layers)
        self.tool = self.chosen.tool
        self.report: PhiReport | None = None
        self._found: PhiReport | None = None
        self._built: tuple[tuple[object, ...], ChosenNeurons] | None = None
        self._wants_all = False
        tip = "The ei of the chosen neurons across their minimum information partition"
        self.phi, self.details = Reading("Φ", tip), label(role="quiet", wrap=True)
        self.details.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        tip = "Search every partition, and not only those into two blocks. It is slower."
        self.all_partitions = check("All partitions", tip, lambda _: self.chosen.changed.emit())
        tip = "Find the sets among these neurons that lie in no set of higher Φ"
        self.search = button("Find complexes", tip, self._search)
        self.estimate = label(role="quiet")
        self.complexes = described(QListWidget(), "Complexes", "Click one to see it on the layer")
        self.complexes.setFixedHeight(5 * self.fontMetrics().height() + 8)
        self.complexes.currentRowChanged.connect(self._show_blocks)
        self.liveliness = LivelinessSection(lab, layers)

        self._measuring, self._searching = Analysis(self, quiet=True), Analysis(self)
        self._measuring.finished.connect(self._show)
        self._measuring.failed.connect(self._refused)
        self._searching.finished.connect(self._list_complexes)
        self._searching.busy_changed.connect(
            lambda busy: self.search.setText("Cancel" if busy else "Find complexes")
        )
        self.setLayout(
            column(
                self.chosen,
                self.phi,
                self.details,
                self.all_partitions,
                row(self.search, self.estimate, None),
                ProgressLine("Φ").follow(self._measuring).follow(self._searching),
                self.complexes,
                self.liveliness,
                spacing=4,
                margin=8,
            )
        )
        changes = [lab.described, self.chosen.changed]
        for signal in changes:
            signal.connect(self._forget)
        self.chosen.changed.connect(self._note_edit)
        lab.switched.connect(self._leave_experiment)
        self._watch = lab.watch(self, [*changes, lab.moved], self._measure, delay_ms=40)
        self._forget()

    def snapshot(self) -> Snapshot:
        return {
            "neurons": self.chosen.neurons,
            "size": self.chosen.layer_size,
            "all_partitions": self.all_partitions.isChecked(),
        }

    def restore(self, snapshot: Snapshot) -> None:
        rows, columns = map(int, snapshot.get("size", self.chosen.layer_size))
        self.all_partitions.setChecked(bool(snapshot.get("all_partitions")))
        self.chosen.restore(map(int, snapshot.get("neurons", ())), (rows, columns))
        self.chosen.changed.emit()

    def choose_all(self) -> None:
        """As soon as the network is trained."""
        self._wants_all = True
        self._watch.outdate()

    def _leave_experiment(self) -> None:
        self._wants_all = False

    def _note_edit(self) -> None:
        if self.chosen.neurons and not self._wants_all:
            self.edited.emit()

    def _forget(self) -> None:
        self._measuring.cancel()
        self._searching.cancel()
        self.report = self._found = None
        self.complexes.clear()
        self.complexes.hide()
        self.chosen.show_blocks(())
        count = len(self.chosen.neurons)
        self.phi.show_value(None if count else "choose some neurons", "Φ")
        self.details.setText("" if count else "Pick them on a layer, or press Grow a few times.")
        self.search.setEnabled(2 <= count <= MAX_COMPLEX_NODES)
        self.estimate.setText(f"up to {MAX_COMPLEX_NODES} neurons" * (count > MAX_COMPLEX_NODES))

    def _measure(self, view: View) -> None:
        if self._wants_all:
            self.chosen.choose_all()
            self._wants_all = False
        if self.chosen.neurons:
            given = view, self.chosen.neurons, self.all_partitions.isChecked()
            self._measuring.queue(lambda: self._iter_report(*given, with_complexes=False))

    def _search(self) -> None:
        if self._searching.busy:
            self._searching.cancel()
        elif self.lab.network and self.lab.view:
            self.lab.play(False)
            given = self.lab.view, self.chosen.neurons, self.all_partitions.isChecked()
            self._searching.start(lambda: self._iter_report(*given, with_complexes=True))

    def _iter_report(
        self, view: View, neurons: tuple[int, ...], all_partitions: bool, with_complexes: bool
    ) -> Job[Measured]:
        """In the background. The small network is kept while only the state changes."""
        frame, built = view.frame, self._built
        image = None if frame.image is None else frame.image.tobytes()
        key = view.network, neurons, image, frame.control
        if built is None or built[0] != key:
            job = chosen_neurons.job(view.network, neurons, frame.image, frame.control)
            built = self._built = key, (yield from stage(job, 0, 0.1))
        small, state = built[1], built[1].state(frame.state, frame.image)
        work = iter_phi_report(
            small, state, None, all_partitions, with_complexes, BACKGROUND_THREADS
        )
        yield Progress(1, 1, (frame.step, small, (yield from stage(work, 0.1, 1))))

    def _show(self, measured: Measured) -> None:
        step, small, self.report = measured
        count, found = len(self.chosen.neurons), self.report.integration
        details = f"{small.share_inside:.0%} of their wiring lies inside the set."
        value = "undefined"
        if found:
            value, sizes = bits_text(found.phi, self.report.phi_interval), map(len, found.partition)
            split = f"splits them {' + '.join(map(str, sizes))}, as coloured"
            split = split if len(found.partition) > 1 else "is the total partition"
            ei = bits_text(found.ei, self.report.ei_interval)
            details = f"Their ei is {ei}. The minimum information partition {split}. {details}"
        else:
            details = f"{str(self.report.undefined).capitalize()}. {details}"
        self.phi.show_value(value, f"Φ of {count} neuron{'s' * (count > 1)} at step {step:,}")
        self.details.setText(details)
        if self.search.isEnabled():
            reach = small.wires_inside / count**2
            seconds = complexes_seconds(count, reach, self.all_partitions.isChecked())
            self.estimate.setText(duration_text(seconds))
        self._show_blocks()

    def _refused(self, error: str) -> None:
        self.report = None
        self.phi.show_value("undefined", "Φ")
        self.details.setText(error)
        self._show_blocks()

    def _list_complexes(self, measured: Measured) -> None:
        step, _, self._found = measured
        self.complexes.clear()
        self.complexes.show()
        found = self._found.complexes or ()
        self.complexes.addItem(f"Complexes at step {step:,}: {len(found) or 'none'}")
        for each in found[:500]:
            bits = bits_text(each.phi, self._found.complex_intervals.get(each.nodes))
            self.complexes.addItem(f"{len(each.nodes)} neurons{', main' * each.main}: {bits}")

    def _show_blocks(self, _row: int = 0) -> None:
        """The complex that is chosen in the list, or else the present partition."""
        index, integration = (
            self.complexes.currentRow() - 1,
            self.report and self.report.integration,
        )
        if index >= 0 and self._found and self._found.complexes:
            self.chosen.show_blocks([self._found.complexes[index].nodes])
        else:
            self.chosen.show_blocks(integration.partition if integration else ())
