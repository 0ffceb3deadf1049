"""What every result can do. What each one shows is its view, in library/views/."""

from functools import singledispatch
from typing import Any


class Result:
    """A record with a short `repr`, a form for notebooks, a table and a plot."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # @dataclass writes one that lists every field, unless the class has one of its own.
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return str(view_of(self).line(type(self).__name__))

    def _repr_html_(self) -> str:
        return str(view_of(self).html(type(self).__name__))

    def to_pandas(self) -> Any:
        """The result as a new DataFrame. It needs pandas."""
        import pandas

        return pandas.DataFrame(view_of(self).columns(), copy=True)

    def plot(self, ax: Any = None) -> Any:
        """The result as a Matplotlib Figure, which a notebook shows and `savefig` writes.

        To draw in a figure of your own, give `ax`: one Axes, or one for each panel.
        """
        return view_of(self).figure(ax)


@singledispatch
def view_of(result: Result) -> Any:
    """The result's `View`."""
    raise NotImplementedError(f"library/views/ has no view of {type(result).__name__}")
