"""A run that remembers its frames, so that it can be wound back, changed and exported."""

from collections import deque
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...arrays import Array, Floats, Pixels, read_only, shape_of
from ...pictures.picture import Shape
from ...result import Result
from ..coins import COIN
from ..network import Network, Run
from ..state import State, Step
from .settling import Settling
from .verdict import Verdict

MAX_FRAMES = 10_000
MAX_BYTES = 128 * 2**20


@dataclass(frozen=True, eq=False)
class Frame(Result):
    """A State in little room, with the input and the C of the step that led to it.

    `errors` holds, for each memory, the share of pixels that differ from it.

    Examples
    --------
    >>> from iconlab.model import recall
    >>> last = recall("mini-4x4", steps=2).frames[-1]
    >>> last.step, last.state.shape
    (2, (4, 4))
    """

    step: int
    shape: Shape
    image: Pixels | None
    control: int
    errors: Floats
    bits: Pixels
    input_is_new: bool
    stepped: bool  # Whether a step led here.
    glanced: bool
    bits_before: Pixels | None
    bits_tossed: Pixels | None
    start: Pixels  # As in the State.

    @classmethod
    def of(cls, state: State, errors: Floats) -> "Frame":
        image, control = state.measured
        last = state.last or Step(image, control, False)
        return cls(
            state.step,
            shape_of(state.pixels),
            image,
            control,
            errors,
            np.packbits(state.pixels),
            state.input_is_new,
            state.last is not None,
            last.glanced,
            None if last.before is None else np.packbits(last.before),
            np.packbits(np.asarray(last.answers) == COIN) if last.tosses else None,
            state.start,
        )

    def restored(self, now: State) -> State:
        """The run wound back to this frame, with the input and C that it has now."""
        last = Step(self.image, self.control, self.glanced) if self.stepped else None
        then = now._replace(
            pixels=self.state,
            image=self.image,
            step=self.step,
            input_is_new=self.input_is_new,
            start=self.start,
            last=last,
        )
        return then.shown(now.image, now.control)

    @property
    def state(self) -> Pixels:
        return self._unpacked(self.bits)

    @property
    def before(self) -> Pixels | None:
        """The state that led to this one, or None for a start or a state drawn by hand."""
        return None if self.bits_before is None else self._unpacked(self.bits_before)

    @property
    def tossed(self) -> Array:
        """The neurons that tossed a coin in the step that led here, as a mask."""
        if self.bits_tossed is None:
            return read_only(np.zeros(self.shape, bool))
        return self._unpacked(self.bits_tossed).view(bool)

    def _unpacked(self, bits: Pixels) -> Pixels:
        pixels = np.unpackbits(bits, count=self.shape[0] * self.shape[1])
        return read_only(pixels.reshape(self.shape))


class History:
    """`frame` is the current one. A step or a change goes on from it, and drops what followed.

    The oldest frames are dropped to keep within `max_frames` and `max_bytes`.
    """

    frame: Frame

    def __init__(self, run: Run, max_frames: int = MAX_FRAMES, max_bytes: int = MAX_BYTES) -> None:
        self.run, self._max_frames, self._max_bytes = run, max_frames, max_bytes
        self._frames: deque[Frame] = deque()
        self._sizes: deque[int] = deque()
        self._bytes = 0
        self._capture()
        self._watch_afresh()

    @property
    def first_step(self) -> int:
        return self._frames[0].step

    @property
    def last_step(self) -> int:
        return self._frames[-1].step

    @property
    def verdict(self) -> Verdict | None:
        """How the run ended, counting steps from the last change. None until that is known."""
        return self._settling.verdict

    @property
    def at_rest(self) -> bool:
        """Whether the run has settled, so that more steps would show nothing new."""
        return self.verdict is not None and self.verdict.settled

    def frames(self, first: int = 0, last: int | None = None, stride: int = 1) -> list[Frame]:
        """The frames from `first` to `last`, both included, as far as they are still kept."""
        stop = None if last is None else max(0, last + 1 - self.first_step)
        return list(islice(self._frames, max(0, first - self.first_step), stop, stride))

    def step(self) -> None:
        self._drop_after(self.frame.step)
        self.run.step()
        self._settling.observe(self.run.moment)
        self._capture()

    def seek(self, step: int) -> None:
        """Wind to a kept frame. The input and C stay as they now are."""
        step = min(max(step, self.first_step), self.last_step)
        if step != self.frame.step:
            self.frame = self._frames[step - self.first_step]
            self.run.moment = self.frame.restored(self.run.moment)
            self._watch_afresh()

    def set_input(self, image: Pixels | None, control: int) -> None:
        run, old = self.run, self.run.moment
        run.image, run.control = image, control
        if run.control == old.control and run.image is old.image:
            return
        self._drop_after(self.frame.step)
        if not self.frame.stepped:
            self._recapture()
        self._watch_afresh()

    def set_state(self, state: Pixels) -> None:
        """Undrawn pixels become noise."""
        self.run.state = state
        self._recapture()
        self._watch_afresh()

    def carried_to(self, network: Network) -> "History":
        """Go on from the current frame with another network of the same layers."""
        moment = self.run.moment._replace(last=None)
        return History(Run(network, moment), self._max_frames, self._max_bytes)

    def _watch_afresh(self) -> None:
        self._settling = Settling(self.run.network.taught, self.run.moment)

    def _recapture(self) -> None:
        self._drop_after(self.frame.step - 1)
        self._capture()

    def _capture(self) -> None:
        frame = Frame.of(self.run.moment, self.run.network.taught.errors(self.run.state))
        arrays = frame.bits, frame.bits_before, frame.bits_tossed, frame.errors
        size = sum(array.nbytes for array in arrays if array is not None)
        counted = (self._frames[-1].image, self._frames[-1].start) if self._frames else (None, None)
        for layer, earlier in zip((frame.image, frame.start), counted, strict=True):
            size += 0 if layer is None or layer is earlier else layer.nbytes
        self.frame = frame
        self._frames.append(frame)
        self._sizes.append(size)
        self._bytes += size
        while len(self._frames) > 1 and (
            len(self._frames) > self._max_frames or self._bytes > self._max_bytes
        ):
            self._frames.popleft()
            self._bytes -= self._sizes.popleft()

    def _drop_after(self, step: int) -> None:
        while self._frames and self.last_step > step:
            self._frames.pop()
            self._bytes -= self._sizes.pop()
