"""Loads the libraries that would add warning filters, and leaves the filters as they were."""

import warnings

with warnings.catch_warnings():
    import numba  # noqa: F401
