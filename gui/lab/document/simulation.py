"""The thread in which the network trains and runs."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue

from PySide6.QtCore import QObject, QThread, Signal

from ....model.jobs import STACK_BYTES, Job
from ....model.network.description import Description
from ....model.network.network import Network, Run
from ....model.network.runs.recording import Frame, Recording
from ....model.network.runs.verdict import Verdict
from ....model.network.setup import Setup
from ....model.network.state import State
from ...window_priority import wait_for_window

_NEARBY_FRAMES = 24
_OVERVIEW_FRAMES = 200
_TRAINING_NEWS_SECONDS = 0.1

Act = Callable[[Recording], object]


@dataclass(frozen=True, eq=False)
class View:
    """All that the window shows of the run. Nothing in it changes, so any thread may read it."""

    setup: Setup
    network: Network
    frame: Frame  # The one on show, which is the last unless the user has wound back.
    moment: State
    first_step: int
    last_step: int
    nearby: list[Frame]  # Around `frame`.
    overview: list[Frame]  # Spread over the whole history.
    verdict: Verdict | None
    at_rest: bool
    orders: int  # How many had been carried out.


class Simulation(QThread):
    """The public methods post orders, which the thread carries out in turn. It answers by signal.

    One view is in flight at a time: no other is sent until the window calls `shown`.
    """

    viewed = Signal(object)
    training = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_BYTES)
        self.orders = 0
        self._mail: SimpleQueue[tuple[int, Callable[[], object]]] = SimpleQueue()
        # The rest belongs to the thread.
        self._orders_read = 0
        self._setup: Setup | None = None
        self._restart: tuple[Setup, State | None] | None = None
        self._acts: deque[Act] = deque()
        self._training: tuple[Description, Job[Network]] | None = None
        self._recording: Recording | None = None
        self._seconds_a_step: float | None = None
        self._last_step_time = self._news_time = 0.0
        self._in_flight = self._view_is_old = False

    def change(self, setup: Setup) -> None:
        """Go on from the present state, with a setup of the same size and the same layers."""

        def order() -> None:
            self._setup = setup
            self._acts.append(lambda recording: recording.set_input(setup.image, setup.control))

        self._post(order)

    def restart(self, setup: Setup, moment: State | None = None) -> None:
        def order() -> None:
            self._setup, self._restart = setup, (setup, moment)
            self._acts.clear()

        self._post(order)

    def act(self, act: Act) -> None:
        """Do something with the recording, in this thread, once the network is trained."""
        self._post(lambda: self._acts.append(act))

    def pace(self, seconds_a_step: float | None) -> None:
        """None pauses, and 0 is flat out."""
        self._post(lambda: setattr(self, "_seconds_a_step", seconds_a_step))

    def shown(self) -> None:
        self._mail.put((self.orders, lambda: setattr(self, "_in_flight", False)))

    def stop(self) -> None:
        self.requestInterruption()
        self.shown()
        self.wait()

    def _post(self, order: Callable[[], object]) -> None:
        self.orders += 1
        self._mail.put((self.orders, order))

    def run(self) -> None:
        wait: float | None = None
        while not self.isInterruptionRequested():
            self._read_mail(wait)
            wait_for_window()
            try:
                wait = self._work()
            except Exception as error:
                wait = None if self._training or self._restart else 0
                self._training = self._seconds_a_step = None
                self._setup = self._setup if wait == 0 else None
                self.failed.emit(error)

    def _read_mail(self, wait: float | None) -> None:
        with suppress(Empty):
            while True:
                number, order = self._mail.get(timeout=wait)
                order()
                self._view_is_old |= number != self._orders_read
                self._orders_read, wait = number, 0

    def _work(self) -> float | None:
        """Do one short piece of work. Returns the seconds until the next, or None if idle."""
        if self._setup is None:
            return None
        network = self._recording.run.network if self._recording else None
        if network is None or network.description is not self._setup.description:
            network = self._train(self._setup.description)
            if network is None:
                return 0
        recording = self._recording = self._recording_on(network)
        self._training = self._restart = None
        if self._acts:
            self._acts.popleft()(recording)
            return 0
        wait = None
        if self._seconds_a_step is not None and not recording.at_rest:
            wait = max(0, self._last_step_time + self._seconds_a_step - time.monotonic())
            if wait == 0:
                self._last_step_time, self._view_is_old = time.monotonic(), True
                recording.step()
        if self._view_is_old and not self._in_flight:
            self._view_is_old, self._in_flight = False, True
            self.viewed.emit(self._view(self._setup, recording))
        return wait

    def _train(self, description: Description) -> Network | None:
        if self._training is None or self._training[0] is not description:
            self._training = description, Network.iter_train(description)
            self._news_time = time.monotonic()
        progress = next(self._training[1])
        if time.monotonic() - self._news_time > _TRAINING_NEWS_SECONDS and not progress.result:
            self._news_time = time.monotonic()
            self.training.emit(progress)
        return progress.result

    def _recording_on(self, network: Network) -> Recording:
        if self._restart:
            setup, moment = self._restart
            self._last_step_time = time.monotonic()  # So that the start is seen.
            return Recording(Run(network, moment) if moment else setup.begin(network))
        assert self._recording, "the first order is a restart"
        old = self._recording
        return old if old.run.network is network else old.carried_to(network)

    def _view(self, setup: Setup, recording: Recording) -> View:
        step, first, last = recording.frame.step, recording.first_step, recording.last_step
        stride = 1 + (last - first) // _OVERVIEW_FRAMES
        return View(
            setup,
            recording.run.network,
            recording.frame,
            recording.run.moment,
            first,
            last,
            recording.frames(step - _NEARBY_FRAMES, step + _NEARBY_FRAMES),
            recording.frames(first + (last - first) % stride, stride=stride),
            recording.verdict,
            recording.at_rest,
            self._orders_read,
        )
