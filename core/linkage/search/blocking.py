"""The kernels that make keys and find the blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .plan import KEY_MULTIPLIER, LANES
from .vectors import kernel, least_ranks

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Words = NDArray[np.uint64]
    Rows = NDArray[np.int32]
    Bytes = NDArray[np.uint8]

KEY_RUN = 256


@kernel
def fill_keys(
    filters: Words, rows: Rows, ranks: Bytes, k: int, hashes: Bytes, keys: NDArray[np.uint32], first: int
) -> None:
    words = filters.shape[1]
    filters_at, ranks_at, hashes_at = filters.ctypes.data, ranks.ctypes.data, hashes.ctypes.data
    for start in range(0, len(rows), KEY_RUN):
        count = min(KEY_RUN, len(rows) - start)
        for i in range(count):
            row_at = np.int64(filters_at) + 8 * words * rows[start + i]
            least_ranks(row_at, words, np.int64(ranks_at), np.int64(hashes_at) + LANES * i)
        for group in range(len(keys)):
            for i in range(count):
                key = np.uint64(0)
                for lane in range(group * k, group * k + k):
                    key = (key + hashes[np.uint64(i), np.uint64(lane)]) * np.uint64(KEY_MULTIPLIER)
                keys[group, np.uint64(first + start + i)] = key >> np.uint64(32)


@kernel
def fill_entries(keys: NDArray[np.uint32], rows: Rows, entries: Words) -> None:
    for i in range(len(keys)):
        entries[i] = np.uint64(keys[i]) << np.uint64(32) | np.uint64(rows[i])


@kernel
def join_within(entries: Words, rows: Rows, spans: NDArray[np.int64]) -> tuple[int, int]:
    """`join` of sorted entries with themselves. All but the last of a run meet all but its first."""
    shift = np.uint64(32)
    start = count = blocks = 0
    for end in range(1, len(entries) + 1):
        if end < len(entries) and entries[np.uint64(end)] >> shift == entries[np.uint64(start)] >> shift:
            continue
        if end - start > 1:
            spans[blocks, 0], spans[blocks, 2] = count, count + 1
            for place in range(start, end):
                rows[count] = np.int32(entries[place])
                count += 1
            spans[blocks, 1], spans[blocks, 3] = count - 1, count
            blocks += 1
        start = end
    return count, blocks


@kernel
def join(
    left: Words, right: Words, rows_a: Rows, rows_b: Rows, spans: NDArray[np.int64]
) -> tuple[int, int, int]:
    """Merge sorted entries, keeping the rows whose key both sides have. Returns the lengths filled."""
    shift = np.uint64(32)
    i = j = count_a = count_b = blocks = 0
    while i < len(left) and j < len(right):
        key, other = left[np.uint64(i)] >> shift, right[np.uint64(j)] >> shift
        if key != other:
            i += int(key < other)
            j += int(key > other)
            continue
        spans[blocks, 0], spans[blocks, 2] = count_a, count_b
        while i < len(left) and left[i] >> shift == key:
            rows_a[count_a] = np.int32(left[i])
            count_a, i = count_a + 1, i + 1
        while j < len(right) and right[j] >> shift == key:
            rows_b[count_b] = np.int32(right[j])
            count_b, j = count_b + 1, j + 1
        spans[blocks, 1], spans[blocks, 3] = count_a, count_b
        blocks += 1
    return count_a, count_b, blocks
