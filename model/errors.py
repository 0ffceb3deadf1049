"""The one error that users are meant to see, and the limit on memory that raises it."""

MAX_JOB_BYTES = 4 * 2**30


class InputError(ValueError):
    """Bad input. The message is one line that names the file or setting, and the cause.

    Examples
    --------
    >>> from iconlab.model import census
    >>> census("1a", runs="many")
    Traceback (most recent call last):
    iconlab.model.errors.InputError: runs: must be a whole number, not 'many'
    """


def require_memory(job: str, estimate: float) -> None:
    """Refuse a job before it allocates, if its estimate in bytes is over the limit."""
    if estimate > MAX_JOB_BYTES:
        raise InputError(
            f"{job} would need about {estimate / 2**30:,.1f} GiB of memory; "
            f"the limit is {MAX_JOB_BYTES // 2**30} GiB"
        )
