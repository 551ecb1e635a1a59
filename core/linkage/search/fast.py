"""The search in compiled kernels. Filters must be `padded`; `plain` documents each function."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import comparing
from .blocking import KEY_RUN, fill_entries, fill_keys, join, join_within
from .plan import LANES, SIMILARITY_SCALE, VECTOR_WORDS, Blocks, Metric, Pass, TooManyPairs

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Words = NDArray[np.uint64]
    Rows = NDArray[np.int32]
    Integers = NDArray[np.int64]


def block_keys(filters: Words, rows: Rows, search_pass: Pass, groups: range) -> NDArray[np.uint32]:
    keys = np.empty((len(groups), len(rows)), np.uint32)
    write_keys(filters, rows, search_pass, groups, keys, 0)
    return keys


def write_keys(
    filters: Words, rows: Rows, search_pass: Pass, groups: range, table: NDArray[np.uint32], column: int
) -> None:
    """`block_keys`, straight into a larger table from this column on."""
    ranks = _aligned(search_pass.ranks(groups, filters.shape[1]))
    hashes = np.empty((KEY_RUN, LANES), np.uint8)
    fill_keys(_checked(filters), rows, ranks, search_pass.k, hashes, table[: len(groups)], column)


def form_blocks(keys_a: NDArray[np.uint32], rows_a: Rows, keys_b: NDArray[np.uint32], rows_b: Rows) -> Blocks:
    left, right = _sorted_entries(keys_a, rows_a), _sorted_entries(keys_b, rows_b)
    rows_a, rows_b = np.empty(len(left), np.int32), np.empty(len(right), np.int32)
    spans = np.empty((min(len(left), len(right)), 4), np.int64)
    count_a, count_b, blocks = join(left, right, rows_a, rows_b, spans)
    return Blocks(rows_a[:count_a], rows_b[:count_b], spans[:blocks])


def blocks_within(keys: NDArray[np.uint32], rows: Rows) -> Blocks:
    """Blocks that hold every pair of different rows with one key, and no row that is alone with its key."""
    kept, spans = np.empty(len(rows), np.int32), np.empty((len(rows) // 2, 4), np.int64)
    count, blocks = join_within(_sorted_entries(keys, rows), kept, spans)
    return Blocks(kept[:count], kept[:count], spans[:blocks])


def compare_blocks(a: Words, b: Words, blocks: Blocks, metric: Metric, max_pairs: int) -> Words:
    room = min(max_pairs, blocks.comparisons)
    pairs = np.empty(room, np.uint64)  # Pages that are never written cost no memory.
    limit = comparing.limit_of(metric)
    space = comparing.space_for(limit)
    space = space._replace(strip=_aligned(space.strip))
    count = comparing.compare_blocks(_checked(a), _checked(b), *blocks, limit, space, pairs)
    if count > room:
        raise TooManyPairs
    return pairs[:count].copy()


def compare_pairs(a: Words, b: Words, pairs: Words, metric: Metric) -> Words:
    shared, union = overlaps(a, b, pairs, metric)
    return pairs[shared * SIMILARITY_SCALE >= union * metric.least_similarity]


def overlaps(a: Words, b: Words, pairs: Words, metric: Metric) -> tuple[Integers, Integers]:
    shared, union = np.empty(len(pairs), np.int64), np.empty(len(pairs), np.int64)
    comparing.fill_overlaps(_checked(a), _checked(b), pairs, comparing.limit_of(metric), shared, union)
    return shared, union


def _sorted_entries(keys: NDArray[np.uint32], rows: Rows) -> Words:
    entries = np.empty(len(keys), np.uint64)
    fill_entries(keys, rows, entries)
    entries.sort()
    return entries


def _checked(filters: Words) -> Words:
    if filters.shape[1] % VECTOR_WORDS or not filters.flags.c_contiguous:
        raise ValueError("The kernels read whole vectors: pass the filters through padded() first.")
    view = np.asarray(filters).view()
    view.flags.writeable = False  # One array type, so each kernel compiles once.
    return view


def _aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that starts on a cache line, so that no vector load straddles two."""
    space = np.empty(array.nbytes + 64, np.uint8)
    start = -space.ctypes.data % 64
    copy = space[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy
