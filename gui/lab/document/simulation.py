"""The thread in which the network trains and runs."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import Literal

from PySide6.QtCore import QObject, QThread, Signal

from ....model.files.labs.saved_lab import SavedLab
from ....model.jobs import Job
from ....model.network.description import Description
from ....model.network.network import Network
from ....model.network.runs.history import Frame, History
from ....model.network.runs.lockstep import Lockstep
from ....model.network.runs.verdict import Verdict
from ....model.network.setup import Setup
from ....model.network.state import State
from ....model.threads import STACK_BYTES
from ...window_priority import lower_priority, wait_for_window

_NEARBY_FRAMES = 24
_OVERVIEW_FRAMES = 200
_PROGRESS_SECONDS = 0.1

Action = Callable[[Lockstep], object]
Side = Literal["A", "B"]  # The lab's own network is B, whether or not it is compared.


@dataclass(frozen=True, eq=False)
class RunView:
    """All that the window shows of the run. Nothing in it changes, so any thread may read it."""

    setup: Setup
    network: Network
    frame: Frame  # The current one, which is the last unless the user has wound back.
    moment: State
    first_step: int
    last_step: int
    nearby: list[Frame]  # Around `frame`.
    overview: list[Frame]  # Spread over the whole history.
    verdict: Verdict | None
    at_rest: bool
    requests: int  # How many had been carried out.
    pinned: "RunView | None" = None  # In a comparison this view is of B, and that one of A.

    def side(self, side: Side) -> "RunView | None":
        return self.pinned if side == "A" else self

    @property
    def sides(self) -> "tuple[RunView, ...]":
        return (self.pinned, self) if self.pinned else (self,)


class Simulation(QThread):
    """The public methods post requests, which the thread carries out in turn.

    One view is in flight at a time: no other is sent until the window calls `shown`.
    """

    viewed = Signal(object)
    training = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_BYTES)
        self.requests = 0
        self._queue: SimpleQueue[tuple[int, Callable[[], object]]] = SimpleQueue()
        # The rest belongs to the thread.
        self._requests_read = 0
        self._setup: Setup | None = None
        self._pinned: Description | None = None
        self._restart: SavedLab | None = None
        self._networks: list[Network] = []
        self._actions: deque[Action] = deque()
        self._training: tuple[Description, Job[Network]] | None = None
        self._runs: Lockstep | None = None
        self._seconds_a_step: float | None = None
        self._last_step_time = self._progress_time = 0.0
        self._in_flight = self._view_is_old = False

    def change(self, setup: Setup) -> None:
        """Go on from the present state, with a setup of the same size and the same layers."""

        def request() -> None:
            self._setup = setup
            self._actions.append(lambda runs: runs.set_input(setup.drawing, setup.control))

        self._post(request)

    def restart(self, lab: SavedLab) -> None:
        def request() -> None:
            self._setup, self._restart = lab.setup, lab
            self._pinned = lab.pinned.setup.description if lab.pinned else None
            self._actions.clear()

        self._post(request)

    def submit(self, action: Action) -> None:
        """Do something with the runs, in this thread, once the network is trained."""
        self._post(lambda: self._actions.append(action))

    def pace(self, seconds_a_step: float | None) -> None:
        """None pauses, and 0 is flat out."""
        self._post(lambda: setattr(self, "_seconds_a_step", seconds_a_step))

    def shown(self) -> None:
        self._queue.put((self.requests, lambda: setattr(self, "_in_flight", False)))

    def stop(self) -> None:
        self.requestInterruption()
        self.shown()
        self.wait()

    def _post(self, request: Callable[[], object]) -> None:
        self.requests += 1
        self._queue.put((self.requests, request))

    def run(self) -> None:
        lower_priority()
        wait: float | None = None
        while not self.isInterruptionRequested():
            self._read_requests(wait)
            wait_for_window()
            try:
                wait = self._work()
            except Exception as error:
                wait = None if self._training or self._restart else 0
                self._training = self._seconds_a_step = None
                self._setup = self._setup if wait == 0 else None
                self.failed.emit(error)

    def _read_requests(self, wait: float | None) -> None:
        with suppress(Empty):
            while True:
                number, request = self._queue.get(timeout=wait)
                request()
                self._view_is_old |= number != self._requests_read
                self._requests_read, wait = number, 0

    def _work(self) -> float | None:
        """Do one short piece of work. Returns the seconds until the next, or None if idle."""
        if self._setup is None:
            return None
        wanted = [each for each in (self._pinned, self._setup.description) if each]
        if not all(map(self._is_trained, wanted)):
            return 0
        self._networks = list(map(self._trained, wanted))
        runs = self._runs = self._runs_on(self._networks)
        self._training = self._restart = None
        if self._actions:
            self._actions.popleft()(runs)
            return 0
        wait = None
        if self._seconds_a_step is not None and not runs.at_rest:
            wait = max(0, self._last_step_time + self._seconds_a_step - time.monotonic())
            if wait == 0:
                self._last_step_time, self._view_is_old = time.monotonic(), True
                runs.step()
        if self._view_is_old and not self._in_flight:
            self._view_is_old, self._in_flight = False, True
            self.viewed.emit(self._view(self._setup, runs))
        return wait

    def _trained(self, description: Description) -> Network:
        return next(each for each in self._networks if each.description is description)

    def _is_trained(self, description: Description) -> bool:
        """If it is not, this does a piece of its training."""
        if any(each.description is description for each in self._networks):
            return True
        if self._training is None or self._training[0] is not description:
            self._training = description, Network.iter_train(description)
            self._progress_time = time.monotonic()
        progress = next(self._training[1])
        if progress.result:
            self._networks.append(progress.result)
        elif time.monotonic() - self._progress_time > _PROGRESS_SECONDS:
            self._progress_time = time.monotonic()
            self.training.emit(progress)
        return progress.result is not None

    def _runs_on(self, networks: list[Network]) -> Lockstep:
        if self._restart:
            self._last_step_time = time.monotonic()  # So that the start is seen.
            return self._restart.resume_sides(networks)
        assert self._runs, "the first request is a restart"
        pairs = list(zip(self._runs.sides, networks, strict=True))
        if all(each.run.network is network for each, network in pairs):
            return self._runs
        return Lockstep([each.carried_to(network) for each, network in pairs])

    def _view(self, setup: Setup, runs: Lockstep) -> RunView:
        step, first, last = runs.steps, runs.first_step, runs.last_step
        stride = 1 + (last - first) // _OVERVIEW_FRAMES

        def view_of(history: History) -> RunView:
            network = history.run.network
            return RunView(
                setup.with_description(network.description),
                network,
                history.frame,
                history.run.moment,
                first,
                last,
                history.frames(max(first, step - _NEARBY_FRAMES), step + _NEARBY_FRAMES),
                history.frames(first + (last - first) % stride, stride=stride),
                history.verdict,
                runs.at_rest,
                self._requests_read,
            )

        *pinned, own = map(view_of, runs.sides)
        return replace(own, setup=setup, pinned=next(iter(pinned), None))
