"""Reading JSON, and checking the number of its format."""

import json
from functools import partial
from itertools import islice
from typing import Any, BinaryIO

from ..errors import InputError


def json_object(file: BinaryIO, most_mib: int = 1024) -> dict[str, Any]:
    """The one object that a file holds."""
    blocks = list(islice(iter(partial(file.read, 2**20), b""), most_mib + 1))
    if len(blocks) > most_mib:
        raise InputError(f"is too large: the limit is {most_mib:,} MiB")
    try:
        content = json.loads(b"".join(blocks))
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not JSON, or is damaged or truncated: {error}") from None
    if not isinstance(content, dict):
        raise InputError("must hold one object of JSON, in braces")
    return content


def require_format(number: object, newest: int) -> None:
    if number not in range(1, newest + 1):
        raise InputError(
            f"is in format {number!r}, which needs a newer iconlab; this one reads up to {newest}"
        )
