"""Beginning, forking, swapping and ending a comparison. Each can be undone."""

from ....model.files.labs.pin import Pin
from ..document.lab import Lab


def toggle(lab: Lab) -> None:
    """A run that is paused on its way is forked there. Any other is compared from its start."""
    view = lab.view
    if lab.pin:
        lab.repin("Stop comparing", None)
    elif view and lab.network and view.frame.step and not (lab.playing or view.verdict):
        lab.repin("Compare", Pin(lab.setup.description, (lab.setup, view.moment)))
    else:
        lab.repin("Compare", Pin(lab.setup.description))


def fork_here(lab: Lab) -> None:
    """From now on B takes over A's state at the current step."""
    if lab.pin and lab.network and lab.view and (a := lab.view.pinned):
        fork = (lab.setup, a.moment) if a.frame.step else None
        lab.repin("Fork", Pin(lab.pin.description, fork))


def unfork(lab: Lab) -> None:
    if lab.pin:
        lab.repin("Fork at the start", Pin(lab.pin.description))


def swap(lab: Lab) -> None:
    if lab.pin:
        lab.repin("Swap A and B", Pin(lab.setup.description), lab.pin.setup(lab.setup))
