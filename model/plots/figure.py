"""A figure that a notebook shows without pyplot, which would keep it open and show it twice."""

from io import BytesIO

from matplotlib.figure import Figure


class ShownFigure(Figure):
    def _repr_png_(self) -> bytes:
        self.savefig(png := BytesIO(), format="png", dpi=120)
        return png.getvalue()
