"""Numba's cache of compiled kernels, made so that no trouble with the disk stops a job."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from numba.core import caching
from numba.core.runtime import rtsys


def _ensure_cache_path(locator: Any) -> None:
    """Numba's own trial is by `tempfile`, which on Windows before Python 3.13 tries name after
    name, almost for ever, in a folder that cannot be written."""
    folder = Path(locator.get_cache_path())
    folder.mkdir(parents=True, exist_ok=True)
    trial = folder / secrets.token_hex(8)
    trial.touch()
    trial.unlink()


class _Places(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """The first that can be written: NUMBA_CACHE_DIR, beside the source, or the user's cache."""

    _locator_classes = tuple(
        type(place.__name__, (place,), {"ensure_cache_path": _ensure_cache_path})
        for place in (
            caching.UserProvidedCacheLocator,
            caching.InTreeCacheLocator,
            caching.UserWideCacheLocator,
        )
    )


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """A kernel that cannot be read or written is compiled again."""

    _impl_class = _Places

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba's own first loads its whole compiler. A compiled kernel needs only the runtime."""
        rtsys.initialize(context)
        with self._emptied_on_failure():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with self._emptied_on_failure():
            super().save_overload(signature, compiled)

    @contextmanager
    def _emptied_on_failure(self) -> Iterator[None]:
        """The index is written first, so it could be left naming an older kernel's file."""
        try:
            yield
        # An older version's index may name a class or a module that has since been renamed.
        except (OSError, EOFError, UnpicklingError, AttributeError, ImportError):
            with suppress(OSError):
                self.flush()
