"""The search in numpy alone: for executors without numba, and the standard that `fast` is tested against."""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterator

import numpy as np

from .plan import (
    FULL_WEIGHT,
    KEY_MULTIPLIER,
    LAST_RANK,
    SIMILARITY_SCALE,
    Blocks,
    Metric,
    Pass,
    TooManyPairs,
    pack,
    unpack,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

CHUNK = 1 << 14
_BITS_IN = np.unpackbits(np.arange(1 << 16, dtype=np.uint16).view(np.uint8)).reshape(-1, 16).sum(1, np.uint8)


def block_keys(
    filters: NDArray[np.uint64], rows: NDArray[np.int32], search_pass: Pass, groups: range
) -> NDArray[np.uint32]:
    """Key^j of each row (columns) for one of the pass's batches of groups (rows)."""
    ranks, k = search_pass.ranks(groups, filters.shape[1]), search_pass.k
    keys = np.zeros((len(groups), len(rows)), np.uint64)
    for start in range(0, len(rows), CHUNK):
        chunk = filters[rows[start : start + CHUNK]]
        bits = np.unpackbits(chunk.view(np.uint8), axis=1, bitorder="little").T.astype(bool, order="C")
        for lane in range(len(groups) * k):
            key = keys[lane // k, start : start + CHUNK]
            key += _min_hash(bits, ranks[:, lane])
            key *= np.uint64(KEY_MULTIPLIER)
    return (keys >> np.uint64(32)).astype(np.uint32)


def _min_hash(bits: NDArray[np.bool_], ranks: NDArray[np.uint8]) -> NDArray[np.uint8]:
    first = np.zeros(bits.shape[1], np.uint8)
    unseen = np.ones(bits.shape[1], bool)
    ranked = np.flatnonzero(ranks < LAST_RANK)
    for bit in ranked[np.argsort(ranks[ranked])]:
        unseen &= ~bits[bit]
        if not unseen.any():
            break
        first += unseen
    first[unseen] = LAST_RANK
    return first


def form_blocks(
    keys_a: NDArray[np.uint32],
    rows_a: NDArray[np.int32],
    keys_b: NDArray[np.uint32],
    rows_b: NDArray[np.int32],
) -> Blocks:
    """One block for each key that both sides have."""
    sorted_a, rows_a = unpack(np.sort(pack(keys_a, rows_a)))
    sorted_b, rows_b = unpack(np.sort(pack(keys_b, rows_b)))
    sides = sorted_a.view(np.uint32), sorted_b.view(np.uint32)
    common = np.intersect1d(*sides)
    edges = [(np.searchsorted(keys, common), np.searchsorted(keys, common, "right")) for keys in sides]
    return Blocks(rows_a, rows_b, np.stack(edges[0] + edges[1], axis=1).astype(np.int64))


def block_pairs(blocks: Blocks, chunk: int = CHUNK) -> Iterator[NDArray[np.uint64]]:
    """Every pair of the blocks, packed, `chunk` at a time."""
    start_a, stop_a, start_b, stop_b = blocks.spans.T
    widths = stop_b - start_b
    sizes = (stop_a - start_a) * widths
    ends = np.cumsum(sizes)
    total = blocks.comparisons
    for start in range(0, total, chunk):
        numbers = np.arange(start, min(start + chunk, total))
        block = np.searchsorted(ends, numbers, "right")
        down, across = np.divmod(numbers - ends[block] + sizes[block], widths[block])
        yield pack(blocks.rows_a[start_a[block] + down], blocks.rows_b[start_b[block] + across])


def compare_blocks(
    a: NDArray[np.uint64], b: NDArray[np.uint64], blocks: Blocks, metric: Metric, max_pairs: int
) -> NDArray[np.uint64]:
    """The blocks' pairs that lie within ϑ, in no particular order."""
    kept, count = [np.empty(0, np.uint64)], 0
    for pairs in block_pairs(blocks):
        kept.append(compare_pairs(a, b, pairs, metric))
        count += len(kept[-1])
        if count > max_pairs:
            raise TooManyPairs
    return np.concatenate(kept)


def compare_pairs(
    a: NDArray[np.uint64], b: NDArray[np.uint64], pairs: NDArray[np.uint64], metric: Metric
) -> NDArray[np.uint64]:
    """Those of the packed pairs that lie within ϑ."""
    shared, union = overlaps(a, b, pairs, metric)
    return pairs[shared * SIMILARITY_SCALE >= union * metric.least_similarity]


def overlaps(
    a: NDArray[np.uint64], b: NDArray[np.uint64], pairs: NDArray[np.uint64], metric: Metric
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The numerator and denominator of each pair's similarity."""
    shared, union = np.empty((2, len(pairs)), np.int64)
    for start in range(0, len(pairs), CHUNK):
        rows_a, rows_b = unpack(pairs[start : start + CHUNK])
        left, right = a[rows_a], b[rows_b]
        both, in_a, in_b = (_field_counts(words, metric) for words in (left & right, left, right))
        weights = np.where((in_a == 0) | (in_b == 0), metric.blank_weight, FULL_WEIGHT)
        shared[start : start + CHUNK] = FULL_WEIGHT * both.sum(1)
        union[start : start + CHUNK] = (weights * (in_a + in_b - both)).sum(1)
    return shared, np.maximum(union, FULL_WEIGHT * metric.least_union)


def _field_counts(words: NDArray[np.uint64], metric: Metric) -> NDArray[np.int64]:
    starts = 4 * np.array(metric.word_bounds[:-1])
    return np.add.reduceat(_BITS_IN[words.view(np.uint16)], starts, axis=1, dtype=np.int64)
