"""Taking a scene from the window, and setting the window to one."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ...model.errors import InputError
from ...model.files.labs.saved_lab import Scene
from ...model.sweep.recipe import Recipe
from ..circuits.workspace import CircuitsWorkspace
from ..lab.workspace import LabWorkspace
from ..relations.workspace import RelationsWorkspace
from ..sweep.workspace import SweepWorkspace
from .shown import Shown


class WindowScenes:
    """A scene holds the Lab, and of the other workspaces only the one that it shows."""

    def __init__(
        self,
        laboratory: LabWorkspace,
        relations: RelationsWorkspace,
        sweep: SweepWorkspace,
        circuits: CircuitsWorkspace,
    ) -> None:
        self.laboratory, self._relations, self._sweep = laboratory, relations, sweep
        self._circuits = circuits

    def lab_scene(self, note: str) -> Scene:
        laboratory, lab, display = self.laboratory, self.laboratory.lab, self.laboratory.display
        parts = {part.name: part.snapshot() for part in laboratory.parts}
        panel, overlay = laboratory.sidebar.opened, display.overlays.kind
        shown = Shown(
            panel=panel.name if panel else None,
            overlay=overlay.name if overlay else None,
            traced=display.traced,
            neuron=lab.neuron,
        )
        return Scene(note, lab.saved(parts=parts), shown.model_dump())

    def scene(self, note: str) -> Scene:
        scene = self.lab_scene(note)
        shown, parts = Shown(**scene.shown), dict(scene.lab.parts)
        if self._relations.isVisible():
            shown = Shown(workspace="relations", page=self._relations.page.name)
            parts |= self._relations.shown_parts()
        elif self._sweep.isVisible():
            recipe = _self_contained(self._sweep.form.recipe())
            shown = Shown(workspace="sweep", recipe=recipe.model_dump(mode="json"))
        elif self._circuits.isVisible():
            shown = Shown(workspace="circuits")
            parts[self._circuits.name] = self._circuits.snapshot()
        return Scene(note, replace(scene.lab, parts=parts), shown.model_dump())

    def show(self, scene: Scene) -> None:
        saved = scene.lab
        self.laboratory.lab.load_saved("Go to a scene", saved)
        for part in self.laboratory.parts:
            part.restore(saved.parts.get(part.name, {}))
        self.arrange(scene)
        if scene.shown.get("workspace") == "relations":
            self._relations.take_parts(saved.parts)
        elif scene.shown.get("workspace") == "circuits":
            self._circuits.take(saved.parts.get(self._circuits.name, {}))

    def arrange(self, scene: Scene) -> None:
        """Open the scene's workspace, panel and overlay, without changing what the lab holds."""
        laboratory, lab, display = self.laboratory, self.laboratory.lab, self.laboratory.display
        shown, description = Shown(**scene.shown), lab.setup.description
        laboratory.open(_by_name(shown.panel, laboratory.panels))
        display.overlays.choose(_by_name(shown.overlay, display.overlays.kinds))
        display.trace(shown.traced if shown.traced in description.names else None)
        lab.select(shown.neuron if (shown.neuron or 0) < description.neurons else None)
        if shown.workspace == "relations":
            self._relations.open_named(shown.page)
        elif shown.workspace == "sweep":
            self._sweep.offer(_self_contained(Recipe(**shown.recipe or {})))
        elif shown.workspace == "circuits":
            self._circuits.wanted.emit()


def _self_contained(recipe: Recipe) -> Recipe:
    """A lab gets shared: it must name none of its author's files, and read none of its reader's."""
    if recipe.file or isinstance(recipe.pictures, tuple):
        raise InputError(
            "A scene cannot hold a recipe that reads files. Open its network in the Lab, and sweep "
            "that."
        )
    return recipe


def _by_name(name: str | None, things: Iterable[Any]) -> Any:
    return next((each for each in things if each.name == name), None)
