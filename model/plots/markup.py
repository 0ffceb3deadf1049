"""Tables and pictures in HTML, for notebooks and for the report of claims."""

from base64 import b64encode
from collections.abc import Iterable
from io import BytesIO

from PIL import Image


def table_html(header: Iterable[str], rows: Iterable[Iterable[str]], css_class: str = "") -> str:
    """The cells are HTML already."""
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    opening = f'<table class="{css_class}">' if css_class else "<table>"
    return f"{opening}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def image_source(kind: str, data: bytes) -> str:
    """For an `img` that holds its picture."""
    return f"data:image/{kind};base64,{b64encode(data).decode()}"


def png_source(picture: Image.Image) -> str:
    picture.save(data := BytesIO(), "PNG")
    return image_source("png", data.getvalue())
