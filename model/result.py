"""What every result can do. What each one shows is its view, in library/views/."""

from dataclasses import is_dataclass
from functools import singledispatch
from importlib import import_module
from typing import Any

import numpy as np

from .arrays import read_only


class Result:
    """A record with a short `repr`, a form for notebooks, a table and a plot."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # @dataclass writes one that lists every field, unless the class has one of its own.
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copied or unpickled array would be writable again."""
        getattr(super(), "__setstate__", vars(self).update)(state)
        frozen(self)

    def __repr__(self) -> str:
        return str(shown(self).line(type(self).__name__))

    def _repr_html_(self) -> str:
        return str(shown(self).html(type(self).__name__))

    def to_pandas(self) -> Any:
        """The result as a new DataFrame. It needs pandas."""
        import pandas

        view = shown(self)
        return pandas.DataFrame(view.columns(), view.index, copy=True)

    def plot(self, ax: Any = None) -> Any:
        """The result as a Matplotlib Figure, which a notebook shows and `savefig` writes.

        To draw in a figure of your own, give `ax`: one Axes, or one for each panel.
        """
        return shown(self).figure(ax)


def frozen(value: Any, seen: set[int] | None = None) -> Any:
    """Arrays become read-only views, in records and their lists too. A user's own stay writable."""
    seen = set() if seen is None else seen
    if isinstance(value, np.ndarray):
        return read_only(value.view()) if value.flags.writeable else value
    if isinstance(value, tuple) or (type(value) is list and value and type(value[0]) is not str):
        return getattr(value, "_make", type(value))(frozen(each, seen) for each in value)
    if type(value) is dict:
        return {key: frozen(each, seen) for key, each in value.items()}
    if (isinstance(value, Result) or is_dataclass(type(value))) and id(value) not in seen:
        seen.add(id(value))
        fields = [name for name in vars(value) if not name.startswith("_")]
        vars(value).update({name: frozen(vars(value)[name], seen) for name in fields})
    return value


def shown(result: Result) -> Any:
    """The result's `View`. The views are loaded when the first is needed."""
    import_module(".library.views", __package__)
    return view_of(result)


@singledispatch
def view_of(result: Result) -> Any:
    """Each view is registered here."""
    raise NotImplementedError(f"library/views/ has no view of {type(result).__name__}")
