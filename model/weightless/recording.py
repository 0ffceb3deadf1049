"""A run that remembers its frames, so that it can be wound back, changed and exported."""

from collections import deque
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..arrays import Array, Floats, Pixels
from ..pictures.picture import Shape
from .coins import COIN
from .run import Moment, Run
from .settling import Settling, Verdict

MAX_FRAMES = 10_000
MAX_BYTES = 128 * 2**20


@dataclass(frozen=True, eq=False)
class Frame:
    """A state, with the input and the C of the step that led to it. Layers are kept as bits.

    `errors` holds, for each memory, the share of pixels that differ from it.
    """

    step: int
    shape: Shape
    image: Pixels | None
    control: int
    errors: Floats
    bits: Pixels
    input_is_new: bool
    glanced: bool = False
    bits_before: Pixels | None = None
    bits_tossed: Pixels | None = None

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
            return np.zeros(self.shape, bool)
        return self._unpacked(self.bits_tossed).view(bool)

    def _unpacked(self, bits: Pixels) -> Pixels:
        return np.unpackbits(bits, count=self.shape[0] * self.shape[1]).reshape(self.shape)


class Recording:
    """`frame` is the one on show. A step or a change goes on from it, and drops what followed.

    The oldest frames are dropped to keep within `max_frames` and `max_bytes`.
    """

    frame: Frame

    def __init__(self, run: Run, max_frames: int = MAX_FRAMES, max_bytes: int = MAX_BYTES) -> None:
        self.run, self._max_frames, self._max_bytes = run, max_frames, max_bytes
        self._frames: deque[Frame] = deque()
        self._sizes: deque[int] = deque()
        self._bytes = 0
        self._append(self._captured())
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

    def frames(self, first: int = 0, last: int | None = None, stride: int = 1) -> list[Frame]:
        """The frames from `first` to `last`, both included, as far as they are still kept."""
        stop = None if last is None else max(0, last + 1 - self.first_step)
        return list(islice(self._frames, max(0, first - self.first_step), stop, stride))

    def step(self) -> None:
        self._drop_after(self.frame.step)
        before, run = self.frame.bits, self.run
        self._settling.observe(run.step(), run.last_step_repeats)
        tossed = np.packbits(np.asarray(run.answers) == COIN) if run.tosses else None
        self._append(replace(self._captured(), bits_before=before, bits_tossed=tossed))
        still = run.last_step_repeats and np.array_equal(before, self.frame.bits)
        self.at_rest = still and self.verdict is not None

    def seek(self, step: int) -> None:
        """Show a kept frame. The input and C stay as they now are."""
        step = min(max(step, self.first_step), self.last_step)
        if step != self.frame.step:
            self.frame = frame = self._frames[step - self.first_step]
            is_new = frame.input_is_new or not _same(frame.image, self.run.image)
            self.run.moment = Moment(frame.state, frame.step, is_new)
            self._watch_afresh()

    def set_input(self, image: Pixels | None, control: int) -> None:
        run = self.run
        if control == run.control and _same(image, run.image):
            return
        run.image, run.control = image, control
        self._drop_after(self.frame.step)
        if self.frame.bits_before is None:
            self._recapture()
        self._watch_afresh()

    def set_state(self, state: Pixels) -> None:
        """Undrawn pixels become noise."""
        self.run.state = state
        self._recapture()
        self._watch_afresh()

    def _watch_afresh(self) -> None:
        self._settling = Settling(self.run.network, self.run.state)
        self.at_rest = False  # Whether more steps would only repeat this frame.

    def _captured(self) -> Frame:
        run = self.run
        errors, bits = run.network.errors(run.state), np.packbits(run.state)
        return Frame(
            run.steps,
            run.network.shape,
            run.image,
            run.last_control,
            errors,
            bits,
            run.input_is_new,
            run.glanced,
        )

    def _recapture(self) -> None:
        self._drop_after(self.frame.step - 1)
        self._append(replace(self._captured(), control=self.run.control, glanced=False))

    def _append(self, frame: Frame) -> None:
        size = frame.bits.nbytes * (1 if frame.bits_tossed is None else 2) + frame.errors.nbytes
        if frame.image is not None and not (self._frames and frame.image is self._frames[-1].image):
            size += frame.image.nbytes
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


def _same(one: Pixels | None, other: Pixels | None) -> bool:
    return one is other or (one is not None and other is not None and np.array_equal(one, other))
