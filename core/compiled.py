"""The settings that every compiled kernel shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache the result.

    The cache misses a change to a callee in another file, so keep callers and callees together.
    """
    return cast(
        Function, numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    )
