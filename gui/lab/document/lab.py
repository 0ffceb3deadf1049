"""The open laboratory: its setup, its run, and every way of changing them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal, SignalInstance
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QWidget

from ....model.arrays import Pixels
from ....model.errors import InputError
from ....model.files.exports.provenance import Record, made_with
from ....model.files.labs.pin import Pin
from ....model.files.labs.saved_lab import SavedLab
from ....model.network.description import Wiring
from ....model.network.network import Network
from ....model.network.runs.comparison import require_same_size
from ....model.network.runs.lockstep import Lockstep
from ....model.network.setup import Setup
from ...edits import Edit
from ...watch import Watch
from .painting import StateSwap, paint_states
from .simulation import Action, RunView, Simulation

DEFAULT_STEPS_A_SECOND = 6.0
_FRAME_MS = 33


class Lab(QObject):
    """`setup` changes at once. `view` follows from the simulation's thread, a little later."""

    changed = Signal()  # Anything in the setup.
    network_changed = Signal()  # Its description: `network` is None until the next view.
    cue_changed = Signal()  # Its input, its start or C.
    pinned = Signal()  # `pin`: `network` may be None until the next view.
    viewed = Signal()
    frame_changed = Signal()  # The view shows another frame.
    training = Signal(object)  # Progress.
    pace_changed = Signal()
    played = Signal()  # By the user: Play or Step.
    selected = Signal()
    edited = Signal()  # By the user, so that there is work to save.
    replaced = Signal()  # By another network altogether, as from an experiment.
    switched = Signal()  # To such a network, or back from it: `identity` has changed.
    failed = Signal(object)
    frames_fetched = Signal(object, int)
    noted = Signal(str)  # For the right of the status bar.
    data_sent = Signal(object)  # TypicalData, for the Relations workspace.

    def __init__(self, setup: Setup, undo_stack: QUndoStack) -> None:
        super().__init__(undo_stack.parent())
        self.setup, self.undo_stack = setup, undo_stack
        self.identity = object()  # It outlives edits, but not the loading of another network.
        self.pin: Pin | None = None  # While there is one, the lab's own network is B.
        self.view: RunView | None = None
        self.neuron: int | None = None
        self.playing = False
        self.autoplays = True  # Whether a change is played at once, as far as its verdict.
        self._is_autoplaying = False
        self.steps_a_second: float | None = DEFAULT_STEPS_A_SECOND  # None is flat out.
        self._state_gesture: object = None
        self._restarted = 0, SavedLab(setup)
        self._simulation = Simulation(self)
        self._simulation.viewed.connect(self._show)
        self._simulation.training.connect(self.training)
        self._simulation.failed.connect(self._recover)
        self._restart()

    def start(self) -> None:
        """Begin to train, which may mean compiling. Call this once the window is up."""
        self._simulation.start()

    def stop(self) -> None:
        self._simulation.stop()

    @property
    def network(self) -> Network | None:
        """The trained network of the present setup. While there is one, `view` is of it."""
        return self.view.network if self.view and self._is_current(self.view) else None

    def _is_current(self, view: RunView) -> bool:
        pinned = view.pinned.network.description if view.pinned else None
        is_of_a = pinned is (self.pin.description if self.pin else None)
        return is_of_a and view.network.description is self.setup.description

    @property
    def caught_up(self) -> bool:
        """Whether the view shows the result of every request given."""
        return self.view is not None and self.view.requests == self._simulation.requests

    def saved(self, **others: Any) -> SavedLab:
        """The setup and where the run is, with A's if there is a comparison."""
        (requests, begun), view, setup = self._restarted, self.view, self.setup
        if view is None or view.requests < requests:
            moment, a = begun.moment, begun.pinned.moment if begun.pinned else None
        else:
            moment = view.moment.shown(setup.image, setup.control)
            a = view.pinned.moment if view.pinned else None
        pinned = self.pin.beside(setup, a) if self.pin else None
        fork = self.pin.fork_for(setup) if self.pin else None
        return SavedLab(setup, moment, pinned=pinned, fork=fork, **others)

    def made_with(self, include_sources: bool = False, **settings: Any) -> Record:
        return made_with(self.setup, include_sources=include_sources, **settings)

    def watch(
        self,
        widget: QWidget,
        signals: Iterable[SignalInstance],
        refresh: Callable[[RunView], object],
        forget: Callable[[], object] | None = None,
        delay_ms: int = 0,
    ) -> Watch[RunView]:
        """A Watch that refreshes once the network is trained."""
        made = Watch(widget, self._trained_view, signals, refresh, forget, delay_ms)
        self.viewed.connect(made.schedule)
        return made

    def _trained_view(self) -> RunView | None:
        return self.view if self.network else None

    # Changing the setup

    def edit(self, text: str, setup: Setup, gesture: object = None) -> None:
        """An undoable change. C and the run's number are not part of it."""
        self.undo_stack.push(Edit(text, self._apply_edit, self.setup, setup, gesture))

    def change_network(self, text: str, gesture: object = None, **changes: Any) -> bool:
        """Change settings as `Description.changed` does. A refusal is shown, and gives False."""
        try:
            description = self.setup.description.changed(**changes)
            if self.pin:
                require_same_size(self.pin.description, description)
        except InputError as error:
            self.refuse(error)
            return False
        if description != self.setup.description:
            self.edit(text, self.setup.with_description(description), gesture)
        return True

    def rewire(self, text: str, change: Callable[[Wiring], Wiring], gesture: object = None) -> None:
        try:
            self.change_network(text, gesture, wiring=change(self.setup.description.wiring))
        except InputError as error:
            self.refuse(error)

    def refuse(self, error: InputError) -> None:
        self.failed.emit(error)
        self.changed.emit()  # So that controls go back to the settings that still hold.

    def paint(
        self, text: str, dynamic: bool, change: Callable[[Pixels], Pixels], gesture: object = None
    ) -> None:
        """An undoable change to a layer. What is undrawn in the dynamic one becomes noise."""
        if not dynamic:
            self.edit(text, self.setup.with_drawing(change(self.setup.drawing)), gesture)
            return
        if gesture is None or gesture is not self._state_gesture:
            swap = StateSwap()
            self.undo_stack.push(Edit(text, self.submit, swap, swap))
        self._state_gesture = gesture
        self.submit(partial(paint_states, change))
        self.edited.emit()
        if gesture is None:
            self.autoplay()
        elif self._is_autoplaying:  # Or it would wipe out the stroke while that is being drawn.
            self.play(False)

    def set_control(self, control: int) -> None:
        if self.setup.image is not None:
            self._apply(replace(self.setup, control=control))
            self.autoplay()

    def load(self, text: str, setup: Setup) -> None:
        """Take up another network, paused. It is compared with A if it can be. Undo comes back."""
        fits = self.pin and self.pin.description.size == setup.description.size
        pinned = Pin(self.pin.description).beside(setup) if self.pin and fits else None
        self.load_saved(text, SavedLab(setup, pinned=pinned))

    def load_saved(self, text: str, saved: SavedLab) -> None:
        """As `load`, at the saved moment and with the saved comparison."""
        self.play(False)
        self.replaced.emit()
        self.noted.emit("Undo brings back the last network")
        self._push_switch(text, object(), saved, Pin.of(saved))

    def repin(self, text: str, pin: Pin | None, setup: Setup | None = None) -> None:
        """Begin, change or end a comparison. It can be undone."""
        old, new = (self.pin, self.setup), (pin, setup or self.setup)
        self.undo_stack.push(Edit(text, self._apply_pin, old, new))

    def replay(self, text: str, setup: Setup) -> None:
        """Play this network from another start, input or run number. It can be undone."""
        self.undo_stack.push(Edit(text, partial(self._apply, restart=True), self.setup, setup))
        self.play(True)

    def resume(self, saved: SavedLab) -> None:
        """Take up a saved lab. Nothing before it can be undone."""
        self.play(False)
        self.undo_stack.clear()
        self._take(saved, Pin.of(saved))

    def select(self, neuron: int | None) -> None:
        self.neuron = neuron
        self.selected.emit()

    # Running

    def play(self, playing: bool = True) -> None:
        self.playing, self._is_autoplaying = playing, False
        seconds = 1 / self.steps_a_second if self.steps_a_second else 0
        self._simulation.pace(seconds if playing else None)
        self.pace_changed.emit()

    def play_or_pause(self) -> None:
        """A run that has come to rest is played again."""
        if not self.playing and self.caught_up and self.view and self.view.at_rest:
            self.reset()
        self.played.emit()
        self.play(not self.playing)

    def autoplay(self) -> None:
        if self.autoplays and not self.playing:
            self.play()
            self._is_autoplaying = True

    def set_speed(self, steps_a_second: float | None) -> None:
        self.steps_a_second, was_autoplaying = steps_a_second, self._is_autoplaying
        self.play(self.playing)
        self._is_autoplaying = was_autoplaying

    def step(self) -> None:
        self.play(False)
        self.played.emit()
        self.submit(Lockstep.step)

    def seek(self, step: int) -> None:
        self.play(False)
        self.submit(lambda runs: runs.seek(step))

    def step_back(self) -> None:
        self.play(False)
        self.submit(lambda runs: runs.seek(runs.steps - 1))

    def reset(self, new_noise: bool = False) -> None:
        number = (self.setup.run_number + new_noise) % 2**63
        self._apply(replace(self.setup, run_number=number), restart=True)
        if new_noise:
            self.autoplay()

    def submit(self, action: Action) -> None:
        """Call this with the runs, in the simulation's thread."""
        self._simulation.submit(action)

    def fetch_frames(self) -> None:
        """`frames_fetched` follows, with each side's kept frames, and the current step."""
        self.submit(lambda each: self.frames_fetched.emit(each.frames(), each.steps))

    def _apply_edit(self, setup: Setup) -> None:
        control = 1 if setup.image is None else self.setup.control
        replays = self.autoplays and setup.description != self.setup.description
        if (setup.control, setup.run_number) != (control, self.setup.run_number):
            setup = replace(setup, control=control, run_number=self.setup.run_number)
        self._apply(setup, replays)
        self.edited.emit()
        self.autoplay()

    def _push_switch(self, text: str, identity: object, saved: SavedLab, pin: Pin | None) -> None:
        old = self.identity, SavedLab(self.setup), self.pin
        self.undo_stack.push(Edit(text, self._switch, old, (identity, saved, pin)))

    def _switch(self, network: tuple[object, SavedLab, Pin | None]) -> None:
        self.identity, saved, pin = network
        self._take(saved, pin)
        self.switched.emit()

    def _apply_pin(self, pinned: tuple[Pin | None, Setup]) -> None:
        pin, setup = pinned
        self._take(SavedLab(replace(setup, run_number=self.setup.run_number)), pin)
        self.edited.emit()
        self.autoplay()

    def _take(self, saved: SavedLab, pin: Pin | None) -> None:
        old, self.pin = self.pin, pin
        self._apply(saved.setup, restart=True, saved=saved)
        if pin is not old:
            self.pinned.emit()

    def _apply(self, setup: Setup, restart: bool = False, saved: SavedLab | None = None) -> None:
        old = self.setup
        redescribed = setup.description != old.description
        if not redescribed and setup.description is not old.description:
            # Descriptions are told apart by identity from here on.
            setup = replace(setup, description=old.description)
        self.setup = setup
        if restart or not setup.starts_as(old) or (self.pin and self.pin.starts_anew(old, setup)):
            self._restart(saved)
        else:
            self._simulation.change(setup)
        if setup.description.size != old.description.size:
            self.select(None)
        if redescribed:
            self.network_changed.emit()
        if not setup.is_cued_as(old):
            self.cue_changed.emit()
        self.changed.emit()

    def _restart(self, saved: SavedLab | None = None) -> None:
        """From the saved moments or, without them, from the start or the fork."""
        moment, pinned = (saved.moment, saved.pinned) if saved else (None, None)
        if self.pin:
            pinned = self.pin.beside(self.setup, pinned.moment if pinned else None)
        begun = SavedLab(self.setup, moment, pinned=pinned)
        self._simulation.restart(begun)
        self._restarted = self._simulation.requests, begun

    def _show(self, view: RunView) -> None:
        QTimer.singleShot(_FRAME_MS, self, self._simulation.shown)
        if self._is_current(view):
            old, self.view = self.view, view
            self.viewed.emit()
            if old is None or old.frame is not view.frame:
                self.frame_changed.emit()
            has_verdicts = self._is_autoplaying and all(side.verdict for side in view.sides)
            if self.playing and self.caught_up and (view.at_rest or has_verdicts):
                self.play(False)

    def _recover(self, error: Exception) -> None:
        self.play(False)
        if self.view and self.network is None:
            pin = Pin(self.view.pinned.network.description) if self.view.pinned else None
            last = SavedLab(self.view.setup)
            self._push_switch("Return to the last network", self.identity, last, pin)
        self.failed.emit(error)
