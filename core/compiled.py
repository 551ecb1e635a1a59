"""The settings that every compiled kernel shares, and where compiled code is kept."""

import inspect
import os
import secrets
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import caching

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache the result.

    The cache misses a change to a callee in another file, so keep callers and callees together.
    """
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return cached(function, options, [Path(inspect.getfile(function))])


def cached(function: Function, options: dict[str, Any], sources: list[Path]) -> Function:
    """`numba.njit(**options)`, with a cache for each state of the `sources` and of imported numbers."""
    numbers = [item for item in function.__globals__.items() if isinstance(item[1], int | float | np.number)]
    state = b"".join([*map(Path.read_bytes, sources), repr(numbers).encode()])
    function.__qualname__ += f"_{zlib.crc32(state):x}"
    compiled = numba.njit(**options)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


@cache
def cache_folder(source_folder: Path) -> Path:
    """Beside the source if that can be written, and otherwise in the user's own folder."""
    name = f"{source_folder.name}-{zlib.crc32(os.fsencode(source_folder)):x}"
    beside = source_folder / "__pycache__"
    folders = [beside, platformdirs.user_cache_path("Veilmatch", appauthor=False) / "kernels" / name]
    if numba.config.CACHE_DIR:
        folders.insert(0, Path(numba.config.CACHE_DIR, name))
    # With nowhere to write, what an administrator compiled can still be read.
    return next(filter(_can_write, folders), beside)


def _can_write(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (probe := folder / secrets.token_hex(8)).touch()
        probe.unlink()
    except OSError:
        return False
    return True


class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    def get_cache_path(self) -> str:
        return str(cache_folder(Path(self._py_file).parent))

    def ensure_cache_path(self) -> None:
        """numba tests a folder with `tempfile`, which on Windows keeps trying where it may not write."""

    def get_source_stamp(self) -> int:
        """The name says which source it is. numba's stamp would differ between a bundle's two programs."""
        return 0


class _Storage(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so one that is damaged, full or read-only never stops a job."""

    _impl_class = _Storage

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)
