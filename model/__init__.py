"""The science and the files. Nothing here imports Qt.

The names that scripts use are listed in library/names.py. They are loaded when the first is asked
for, so that a command loads only the parts that it needs.
"""

import warnings
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .library.names import *  # noqa: F403
else:

    def __getattr__(name):
        # Tools ask any module for the likes of __wrapped__, which should not load the library.
        if (name.startswith("_") and name != "__all__") or name not in __dir__():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        if "__all__" not in globals():
            with warnings.catch_warnings():  # NumPy and Numba would add filters of their own.
                names = import_module(".library.public", __name__).public_names()
            globals().update(names, __all__=sorted(names))
        return list(globals())
