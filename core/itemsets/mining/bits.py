"""Bit tricks for the kernels. A change here needs numba's caches cleared."""

from typing import Any

import numpy as np

from ...arrays import Words
from ...compiled import kernel
from ..baskets.itemsets import Itemsets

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


@kernel
def draw(state: Any, below: Any) -> Any:
    """A random whole number under `below`, from the one-word generator `state` (SplitMix64)."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    word = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(((word >> np.uint64(32)) * np.uint64(below)) >> np.uint64(32))


def new_state(random: np.random.Generator) -> Words:
    return random.integers(1 << 63, size=1, dtype=np.uint64)


def by_block(rows: Itemsets, items: int) -> Words:
    """Bit r of `[block, item]` says whether row 64 × block + r holds the item."""
    bits = np.zeros(((len(rows) + 63) // 64, items), np.uint64)
    owners = rows.owners
    np.add.at(
        bits.reshape(-1), (owners >> 6) * np.int64(items) + rows.items, ONE << (owners & 63).astype(np.uint64)
    )
    return bits


def from_blocks(bits: Words, rows: int) -> Itemsets:
    blocks, items = np.nonzero(bits)
    flags = np.unpackbits(bits[blocks, items].astype("<u8").view(np.uint8), bitorder="little")
    places = np.flatnonzero(flags)
    return Itemsets.from_pairs(64 * blocks[places >> 6] + (places & 63), items[places >> 6], rows)
