"""The Sweep workspace: many trials measured, with error bars."""

import json
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from time import localtime, strftime

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu

from ...model.errors import InputError
from ...model.jobs import Job, Progress, TimeEstimate, stage
from ...model.network.description import Description
from ...model.network.setup import Setup
from ...model.sweep.plan import Plan
from ...model.sweep.recipe import Recipe, read_recipe, ready_recipes
from ...model.sweep.results import PLAN_FILE, Results, read_results
from ...model.sweep.running import run_sweep
from ...model.sweep.timing import iter_estimate
from ...model.threads import thread_count
from ...model.wording import duration_text
from ..analysis import Analysis, ProgressLine, job_button, wait_for
from ..lab.document.lab import Lab
from ..places import data_folder, made_folder, preferences
from ..watch import Watch
from ..widgets.controls import menu_button
from ..widgets.dialogs import folder_path, open_path
from ..widgets.labels import label, menu_text
from ..widgets.layouts import as_widget, column, row, scrolling
from ..widgets.saving import file_stem
from ..workspace import Workspace
from .recipe_form import RecipeForm
from .results_view import ResultsView
from .typed_values import USUAL_VALUES, typed_values

_FOLDER, _LAST = "sweeps", "last sweep"
_MOST_EARLIER = 12


class SweepWorkspace(Workspace):
    """Results are on disk as they arrive, in a folder named after their plan. So the same recipe
    always resumes, and the last sweep is there at the next start."""

    name, title = "sweep", "Sweep"

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._has_opened = lab, False
        self._make_plan: Callable[[Recipe, Description], Plan] = Plan.of
        self._resumed: Results | None = None  # Until the form is edited, Run goes on with these.
        self._pace = TimeEstimate()
        self.form, self.view = RecipeForm(), ResultsView()
        self.source, self.estimate = label(role="strong", wrap=True), label(role="quiet", wrap=True)
        self.sweeping = Analysis(self, lambda results: self._show_progress(Progress(1, 1, results)))
        tip = "Start the sweep, or stop it. It resumes."
        self.run = job_button(self.sweeping, "Run", tip, self._run, "primary")
        self._estimating = Analysis(self, self.estimate.setText, self.estimate.setText)
        self.recipes = menu_button("Recipe", "Start from a recipe, or resume a sweep", self._list)
        running = self.run, ProgressLine("Sweep", self.sweeping), self.estimate
        controls = column(self.recipes, self.source, self.form, *running, None, margin=8)
        self.setLayout(row(scrolling(as_widget(controls), width=19), self.view, spacing=0))

        self._estimates = Watch(
            self, lambda: lab.setup, [lab.network_changed], self._estimate, delay_ms=300
        )
        self._redraw = QTimer(self, singleShot=True, interval=400)
        self._redraw.timeout.connect(lambda: self.view.show_results(self._resumed))
        self.sweeping.progress.connect(self._show_progress)
        self.sweeping.busy_changed.connect(self._show_state)
        self.form.changed.connect(self._outdate)
        self.view.chosen.connect(self._open_point)
        self.use_lab()

    def use_lab(self) -> None:
        usual = Recipe(vary={"nf": typed_values("nf", USUAL_VALUES["nf"])})
        self.use_recipe("This lab's network", usual)

    def use_recipe(self, name: str, recipe: Recipe) -> None:
        """One that names no network is of this lab's."""
        own = bool(recipe.preset or recipe.file)
        self._make_plan = lambda recipe, network: Plan.of(recipe, None if own else network)
        self._show_recipe(recipe.title or name, recipe)

    def offer(self, recipe: Recipe) -> None:
        """Come to the front with this recipe, and not with the last sweep."""
        self._has_opened = True
        self.use_recipe("This lab's network", recipe)
        self.wanted.emit()

    def open_results(self, folder: Path) -> None:
        if results := wait_for(self, partial(read_results, folder)):
            self._make_plan = lambda recipe, _: results.plan.with_recipe(recipe)
            self._show_recipe(results.plan.recipe.title or "An earlier sweep", results.plan.recipe)
            self._show_progress(Progress(results.done, results.total, results))
            self._show_state()

    def drop(self, paths: list[Path]) -> None:
        path = paths[0]
        if path.is_dir() or path.name == PLAN_FILE:
            self.open_results(path if path.is_dir() else path.parent)
        elif recipe := wait_for(self, partial(read_recipe, path)):
            self.use_recipe(path.stem, recipe)

    def showEvent(self, event: QShowEvent) -> None:
        last = Path(str(preferences().value(_LAST, "")), PLAN_FILE)
        if not self._has_opened and last.is_absolute() and last.is_file():
            QTimer.singleShot(0, self, partial(self.open_results, last.parent))
        self._has_opened = True

    def _list(self, menu: QMenu) -> None:
        menu.addAction("Sweep this lab's network", self.use_lab)
        menu.addSeparator()
        for name, recipe in ready_recipes().items():
            menu.addAction(recipe.title, partial(self.use_recipe, name, recipe))
        menu.addSeparator()
        menu.addAction("Open a recipe…", self._choose_recipe)
        menu.addAction("Open a folder of results…", self._choose_results)
        plans = list(data_folder(_FOLDER).glob(f"*/{PLAN_FILE}"))
        plans.sort(key=lambda plan: -plan.stat().st_mtime)
        menu.addSeparator()
        for plan in plans[:_MOST_EARLIER]:
            begun = strftime("%d %b %Y, %H:%M", localtime(plan.stat().st_mtime))
            name = plan.parent.name.rpartition("-")[0].replace("-", " ") or "one network"
            menu.addAction(menu_text(f"{begun}: {name}"), partial(self.open_results, plan.parent))

    def _choose_recipe(self) -> None:
        if path := open_path(self, "Open a recipe", "Recipes (*.toml)"):
            self.drop([path])

    def _choose_results(self) -> None:
        if folder := folder_path(self, "Open a folder of results"):
            self.open_results(folder)

    def _show_recipe(self, source: str, recipe: Recipe) -> None:
        self.sweeping.cancel()
        self.source.setText(source)
        self.form.show_recipe(recipe)
        self.view.show_results(None)
        self._outdate()

    def _outdate(self) -> None:
        self._resumed = None
        self._redraw.stop()
        self.status.emit("")
        self._show_state()

    def _planner(self) -> Callable[[], Plan]:
        """For the background. A fault in the form is raised here."""
        if resumed := self._resumed:
            return lambda: resumed.plan
        return partial(self._make_plan, self.form.recipe(), self._lab.setup.description)

    def _estimate(self, _setup: Setup) -> None:
        if self.sweeping.busy:
            return
        left = 1 - self._resumed.done / self._resumed.total if self._resumed else 1
        try:
            make_plan = self._planner()
        except InputError as error:
            self.estimate.setText(str(error))
            return

        def words() -> Job[str]:
            plan = make_plan()
            seconds = yield from stage(iter_estimate(plan, thread_count(None)), 0, 1)
            count = round(left * plan.recipe.trials)
            yield Progress(1, 1, f"{count:,} trials to measure: {duration_text(left * seconds)}.")

        if left:
            self._estimating.start(words)

    def _run(self) -> None:
        try:
            make_plan, folder = self._planner(), self._resumed and self._resumed.folder
        except InputError as error:
            self._lab.failed.emit(error)
            return

        def work() -> Job[Results]:
            plan = make_plan()
            yield from run_sweep.job(plan, folder or _folder_for(plan))

        self.sweeping.start(work)

    def _show_progress(self, progress: Progress[Results]) -> None:
        if (results := progress.result) is None:
            return
        if results is not self._resumed:
            preferences().setValue(_LAST, str(results.folder.resolve()))
        self._resumed = results
        done = round(results.total * progress.done / progress.total)
        self.status.emit(f"{done:,} of {results.total:,} trials measured")
        if not self._redraw.isActive():
            self._redraw.start()
            self._show_time_left(done, results.total)
        if not self.sweeping.busy:
            self._show_state()

    def _show_time_left(self, done: int, total: int) -> None:
        if (seconds := self._pace.seconds_left(done, total)) is not None:
            self.estimate.setText(f"At this pace, {duration_text(seconds)} more.")

    def _show_state(self) -> None:
        self._pace = TimeEstimate()
        busy, resumed = self.sweeping.busy, self._resumed
        finished = bool(resumed and not busy and resumed.done == resumed.total)
        self.form.setEnabled(not busy)
        self.run.setText("Stop" if busy else "Done" if finished else "Resume" if resumed else "Run")
        self.run.setEnabled(not finished)
        self._estimating.cancel()
        if not busy:
            self.estimate.clear()
            self._estimates.outdate()

    def _open_point(self, plan: Plan, point: int, mean: str) -> None:
        self._lab.load("Open a sweep's network", plan.setup(point))
        self._lab.noted.emit(f"{plan.place(point)}. {mean}")


def _folder_for(plan: Plan) -> Path:
    stem = file_stem(plan.recipe.title or " ".join(plan.recipe.vary) or "one network")
    digest = sha256(json.dumps([version("iconlab"), plan.record()]).encode()).hexdigest()
    return made_folder(_FOLDER) / f"{stem}-{digest[:8]}"
