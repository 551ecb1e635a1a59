"""The settings that every compiled kernel shares."""

import inspect
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache the result.

    The cache misses a change to a callee in another file, so keep callers and callees together.
    """
    # numba unpickles an old cache before it checks it, which fails once a class there has been renamed.
    function.__qualname__ += f"_{zlib.crc32(Path(inspect.getfile(function)).read_bytes()):x}"
    return cast(
        Function, numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    )
