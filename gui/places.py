"""Where the window keeps its own files: preferences, and work to recover."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

from ..model.errors import InputError


def data_folder(name: str = "") -> Path:
    """A private folder under the user's application data, or under ICONLAB_HOME if that is set."""
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("ICONLAB_HOME") or Path(shared, "iconlab"), name)


def made_folder(name: str) -> Path:
    """As `data_folder`, and it exists. Raises InputError where it cannot."""
    try:
        data_folder().mkdir(0o700, parents=True, exist_ok=True)
        data_folder(name).mkdir(0o700, exist_ok=True)
    except OSError as error:
        raise InputError(f"{data_folder(name)}: cannot be made: {error.strerror}") from None
    return data_folder(name)


def preferences() -> QSettings:
    return QSettings(str(data_folder("preferences.ini")), QSettings.Format.IniFormat)
