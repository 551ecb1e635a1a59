"""The search in compiled kernels. Filters must be `padded`; `plain` documents each function."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, TypeVar, cast

import numba
import numpy as np

from .plan import (
    FULL_WEIGHT,
    KEY_MULTIPLIER,
    LANES,
    SIMILARITY_SCALE,
    VECTOR_WORDS,
    Blocks,
    Metric,
    Pass,
    TooManyPairs,
)
from .vectors import STRIP, both_and_either, count_bits, least_ranks, lowest_bit, prefetch, strip_hits

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Words = NDArray[np.uint64]
    Rows = NDArray[np.int32]
    Integers = NDArray[np.int64]

Function = TypeVar("Function", bound=Callable[..., Any])

TILE_BYTES = 32 * 1024  # A tile of B stays in the first-level cache while rows of A stream past.
LEAST_TILED = 8  # With fewer rows on either side, transposing costs more than it saves.
LOOK_AHEAD = 24
KEY_RUN = 256
COARSE_SCALE = 1024  # The tile test has 32-bit lanes, so it uses a coarser, never stricter, threshold.


def _kernel(function: Function) -> Function:
    # On a cluster this module is imported from a zip file, where numba cannot cache.
    return cast(Function, numba.njit(cache=Path(__file__).is_file(), nogil=True)(function))


def block_keys(filters: Words, rows: Rows, search_pass: Pass, groups: range) -> NDArray[np.uint32]:
    ranks = search_pass.ranks(groups, filters.shape[1])
    keys = np.empty((len(groups), len(rows)), np.uint32)
    _fill_keys(_checked(filters), rows, _aligned(ranks), search_pass.k, keys)
    return keys


def form_blocks(keys_a: NDArray[np.uint32], rows_a: Rows, keys_b: NDArray[np.uint32], rows_b: Rows) -> Blocks:
    left, right = _entries(keys_a, rows_a), _entries(keys_b, rows_b)
    left.sort()
    right.sort()
    return Blocks(*_join(left, right))


def compare_blocks(a: Words, b: Words, blocks: Blocks, metric: Metric, max_pairs: int) -> Words:
    tile_strips = max(1, TILE_BYTES // (8 * STRIP * b.shape[1]))
    tile = _aligned(np.zeros((tile_strips, b.shape[1], STRIP), np.uint64))
    room = min(max_pairs, blocks.comparisons)
    pairs = np.empty(room, np.uint64)  # Pages that are never written cost no memory.
    count = _compare_blocks(_checked(a), _checked(b), *blocks, *_settings(metric), tile, pairs)
    if count > room:
        raise TooManyPairs
    return pairs[:count].copy()


def compare_pairs(a: Words, b: Words, pairs: Words, metric: Metric) -> Words:
    shared, union = overlaps(a, b, pairs, metric)
    return pairs[shared * SIMILARITY_SCALE >= union * metric.least_similarity]


def overlaps(a: Words, b: Words, pairs: Words, metric: Metric) -> tuple[Integers, Integers]:
    return _overlaps(_checked(a), _checked(b), pairs, *_settings(metric))


def _checked(filters: Words) -> Words:
    if filters.shape[1] % VECTOR_WORDS or not filters.flags.c_contiguous:
        raise ValueError("The kernels read whole vectors: pass the filters through padded() first.")
    view = np.asarray(filters).view()
    view.flags.writeable = False  # One array type, so each kernel compiles once.
    return view


def _settings(metric: Metric) -> tuple[Integers, tuple[int, int, int]]:
    limits = metric.least_similarity, int(metric.blank_weight), int(metric.least_union)
    return np.array(metric.word_bounds, np.int64), limits


def _aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that starts on a cache line, so that no vector load straddles two."""
    space = np.empty(array.nbytes + 64, np.uint8)
    start = -space.ctypes.data % 64
    copy = space[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


@_kernel
def _fill_keys(
    filters: Words, rows: Rows, ranks: NDArray[np.uint8], k: int, keys: NDArray[np.uint32]
) -> None:
    words = filters.shape[1]
    hashes = np.empty((KEY_RUN, LANES), np.uint8)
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
                keys[group, start + i] = key >> np.uint64(32)


@_kernel
def _entries(keys: NDArray[np.uint32], rows: Rows) -> Words:
    entries = np.empty(len(keys), np.uint64)
    for i in range(len(keys)):
        entries[i] = np.uint64(keys[i]) << np.uint64(32) | np.uint64(rows[i])
    return entries


@_kernel
def _join(left: Words, right: Words) -> tuple[Rows, Rows, Integers]:
    """Merge sorted entries, keeping only the rows whose key both sides have."""
    rows_a, rows_b = np.empty(len(left), np.int32), np.empty(len(right), np.int32)
    spans = np.empty((min(len(left), len(right)), 4), np.int64)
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
    return rows_a[:count_a], rows_b[:count_b], spans[:blocks]


@_kernel
def _overlap(
    a: Words, b: Words, row_a: int, row_b: int, bounds: Integers, limits: tuple[int, int, int]
) -> tuple[int, int]:
    _, blank_weight, least_union = limits
    shared = union = 0
    for field in range(len(bounds) - 1):
        both = in_a = in_b = 0
        for word in range(bounds[field], bounds[field + 1]):
            left, right = a[row_a, word], b[row_b, word]
            both += count_bits(left & right)
            in_a += count_bits(left)
            in_b += count_bits(right)
        shared += both
        union += (in_a + in_b - both) * (FULL_WEIGHT if in_a and in_b else blank_weight)
    return FULL_WEIGHT * shared, max(union, FULL_WEIGHT * least_union)


@_kernel
def _overlaps(
    a: Words, b: Words, pairs: Words, bounds: Integers, limits: tuple[int, int, int]
) -> tuple[Integers, Integers]:
    shared, union = np.empty(len(pairs), np.int64), np.empty(len(pairs), np.int64)
    for i in range(len(pairs)):
        row_a, row_b = int(np.int64(pairs[i] >> np.uint64(32))), int(np.int64(np.uint32(pairs[i])))
        shared[i], union[i] = _overlap(a, b, row_a, row_b, bounds, limits)
    return shared, union


@_kernel
def _keep_if_within(
    a: Words,
    b: Words,
    row_a: int,
    row_b: int,
    bounds: Integers,
    limits: tuple[int, int, int],
    pairs: Words,
    count: int,
) -> int:
    shared, union = _overlap(a, b, row_a, row_b, bounds, limits)
    if shared * SIMILARITY_SCALE < union * limits[0]:
        return count
    if count < len(pairs):
        pairs[count] = np.uint64(row_a) << np.uint64(32) | np.uint64(row_b)
    return count + 1


@_kernel
def _compare_blocks(
    a: Words,
    b: Words,
    rows_a: Rows,
    rows_b: Rows,
    spans: Integers,
    bounds: Integers,
    limits: tuple[int, int, int],
    tile: Words,
    pairs: Words,
) -> int:
    words, (least, blank_weight, _) = a.shape[1], limits
    a_at, b_at = np.int64(a.ctypes.data), np.int64(b.ctypes.data)
    tile_rows = len(tile) * STRIP
    field_bits = np.empty((len(bounds) - 1, tile_rows), np.int32)
    needs = np.empty((2, tile_rows), np.int32)
    count = fetched_a = fetched_b = 0
    for block in range(len(spans)):
        start_a, stop_a, start_b, stop_b = spans[block, 0], spans[block, 1], spans[block, 2], spans[block, 3]
        fetched_a = _fetch(a_at, words, rows_a, max(fetched_a, start_a), min(stop_a, start_a + tile_rows))
        fetched_b = _fetch(b_at, words, rows_b, max(fetched_b, start_b), min(stop_b, start_b + tile_rows))
        if min(stop_a - start_a, stop_b - start_b) >= LEAST_TILED:
            for start in range(start_b, stop_b, tile_rows):
                rows = rows_a[start_a:stop_a], rows_b[start : min(start + tile_rows, stop_b)]
                count = _compare_tile(a, b, rows, bounds, limits, tile, field_bits, needs, pairs, count)
                if count > len(pairs):
                    return count
            continue
        for i in range(start_a, stop_a):
            row_a = int(np.int64(rows_a[np.uint64(i)]))
            for j in range(start_b, stop_b):
                row_b = int(np.int64(rows_b[np.uint64(j)]))
                counts = both_and_either(a_at + 8 * words * row_a, b_at + 8 * words * row_b, words)
                both, either = counts & 0xFFFFFFFF, counts >> 32
                # At best, every bit that is not shared faces a blank.
                least_union = FULL_WEIGHT * both + blank_weight * (either - both)
                if FULL_WEIGHT * both * SIMILARITY_SCALE >= least * least_union:
                    count = _keep_if_within(a, b, row_a, row_b, bounds, limits, pairs, count)
    return count


@_kernel
def _fetch(filters_at: Any, words: int, rows: Rows, start: int, stop: int) -> int:
    """Start loading these rows' filters and some beyond, since small blocks wait mostly on memory."""
    stop = min(stop + LOOK_AHEAD, len(rows))
    for i in range(start, stop):
        for word in range(0, words, VECTOR_WORDS):
            prefetch(filters_at + 8 * (words * rows[np.uint64(i)] + word))
    return max(start, stop)


@_kernel
def _compare_tile(
    a: Words,
    b: Words,
    rows: tuple[Rows, Rows],
    bounds: Integers,
    limits: tuple[int, int, int],
    tile: Words,
    field_bits: Rows,
    needs: Rows,
    pairs: Words,
    count: int,
) -> int:
    """Test `shared * (1 + s) >= s * (bits of a + bits of b - discount for blanks)` a strip at a time."""
    (rows_a, rows_b), words, fields = rows, a.shape[1], len(bounds) - 1
    similarity = limits[0] * COARSE_SCALE // SIMILARITY_SCALE
    per_bit, discount = similarity * FULL_WEIGHT, similarity * (FULL_WEIGHT - limits[1])
    factor = FULL_WEIGHT * (COARSE_SCALE + similarity)
    blank_in_tile = _fill_tile(b, rows_b, bounds, per_bit, tile, field_bits, needs[0])
    a_at, tile_at, needs_at = np.int64(a.ctypes.data), np.int64(tile.ctypes.data), np.int64(needs.ctypes.data)
    for i in range(len(rows_a)):
        row_a = int(np.int64(rows_a[i]))
        row_at = a_at + 8 * words * row_a
        for word in range(0, words, VECTOR_WORDS):
            prefetch(a_at + 8 * (words * rows_a[min(i + 8, len(rows_a) - 1)] + word))
        discounted = 0
        for field in range(fields if discount else 0):
            in_a = 0
            for word in range(bounds[field], bounds[field + 1]):
                in_a += count_bits(a[row_a, word])
            if in_a == 0 or blank_in_tile >> field & 1:
                for j in range(len(rows_b)):
                    in_b = field_bits[field, j]
                    needs[1, j] = needs[discounted, j] - discount * (0 if in_a and in_b else in_a + in_b)
                discounted = 1
        offset = per_bit * (both_and_either(row_at, row_at, words) >> 32)
        for first in range(0, len(rows_b), STRIP):
            bounds_at = needs_at + 4 * (discounted * needs.shape[1] + first)
            hits = strip_hits(row_at, tile_at + 8 * words * first, words, bounds_at, factor, offset)
            hits &= (1 << min(STRIP, len(rows_b) - first)) - 1
            while hits:
                row_b = int(np.int64(rows_b[first + lowest_bit(hits)]))
                count = _keep_if_within(a, b, row_a, row_b, bounds, limits, pairs, count)
                hits &= hits - 1
    return count


@_kernel
def _fill_tile(
    b: Words, rows: Rows, bounds: Integers, per_bit: int, tile: Words, field_bits: Rows, needs: Rows
) -> int:
    """Transpose these rows into the tile and count their bits. Returns a mask of the fields with blanks."""
    blank_fields = 0
    for j in range(len(rows)):
        row, strip, lane, total = np.uint64(rows[j]), np.uint64(j // STRIP), np.uint64(j % STRIP), 0
        for field in range(len(bounds) - 1):
            bits = 0
            for word in range(bounds[field], bounds[field + 1]):
                value = b[row, np.uint64(word)]
                tile[strip, np.uint64(word), lane] = value
                bits += count_bits(value)
            field_bits[field, j] = bits
            blank_fields |= int(bits == 0) << field
            total += bits
        needs[j] = per_bit * total
    return blank_fields
