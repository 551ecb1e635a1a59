"""Bit tricks for the kernels. A change here needs numba's caches cleared."""

from typing import Any

import numpy as np

from ..compiled import kernel

ZERO, ONE, FULL = np.uint64(0), np.uint64(1), ~np.uint64(0)


@kernel
def ones(word: Any) -> Any:
    """The number of set bits. LLVM knows this form, and uses the processor's own instruction."""
    word -= (word >> ONE) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel
def lowest(word: Any) -> Any:
    """The place of the lowest set bit."""
    return ones(~word & (word - ONE))


@kernel
def bit(place: Any) -> Any:
    return ONE << np.uint64(place & 63)
