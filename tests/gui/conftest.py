import gc

import pytest

from iconlab.gui import open_file
from iconlab.gui.analysis import Analysis
from iconlab.gui.widgets import dialogs, saving
from iconlab.gui.window import Window

from .driving import caught_up, messages, pause


@pytest.fixture
def unmeasured():
    """For a test that does not look at ei and EFE: its windows do not work them out."""


@pytest.fixture
def open_window(request, qapp, tmp_path, monkeypatch):
    """Opens windows. No message may be left unread, and no slot may raise."""
    monkeypatch.setenv("ICONLAB_HOME", str(tmp_path / "home"))
    qapp.setStyle("Fusion")
    gc.disable()  # As in the application, garbage is collected in the window's thread alone.
    windows = []

    def open_one(path=None):
        windows.append(window := Window())
        if "unmeasured" in request.fixturenames:
            laboratory = window.laboratory
            ei, efe = laboratory.ei, laboratory.efe
            for part in (ei, ei.card, efe, efe.card, laboratory.timeline):
                for analysis in part.findChildren(Analysis):
                    analysis.stop()
        window.showNormal()
        window.resize(1280, 700)
        window.begin(path)
        caught_up(window)
        return window

    yield open_one
    unread = [box.text() + box.detailedText() for each in windows for box in messages(each)]
    for each in windows:
        each.stop()
        each.deleteLater()
    pause()
    gc.collect()
    gc.enable()
    assert not unread


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def picks(monkeypatch):
    """The paths that the next file dialogs give."""
    paths = []
    monkeypatch.setattr(dialogs, "_chosen", lambda _dialog: [paths.pop(0)])
    return paths


@pytest.fixture
def answers(monkeypatch):
    """The buttons that are pressed for the next questions."""
    pressed = []

    def ask(_parent, _question, *offered, escape=-1):
        assert pressed[0] in offered
        return pressed.pop(0)

    monkeypatch.setattr(open_file, "ask", ask)
    monkeypatch.setattr(saving, "ask", ask)
    return pressed
