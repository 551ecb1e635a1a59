"""Comparing a job's filters with whatever this executor has: numba, or numpy alone."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any, Iterator

import numpy as np

from ....core.linkage.search import plain
from ....core.linkage.search.plan import (
    FULL_WEIGHT,
    SIMILARITY_SCALE,
    VECTOR_WORDS,
    Blocks,
    Metric,
    Pass,
    TooManyPairs,
    pack,
    unpack,
)
from .bundle import Data

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Words = NDArray[np.uint64]
    Singles = NDArray[np.float32]

LEAST_TILED = 32
TILE_ROWS = 1024
CACHED_ROWS = 2048  # So many filters stay in the processor's cache between numpy's passes.
SLACK = 1  # In bits; far more than single precision can lose.
_ONES, _TWOS, _FOURS, _BYTES = (np.uint64(0x0101010101010101 * byte) for byte in (0x55, 0x33, 0x0F, 1))


@lru_cache(maxsize=1)
def kernels() -> Any:
    """`fast` if this executor has a numba that can build it, or else `plain`. The user is told which."""
    try:
        from ....core.linkage.search import fast

        filters, rows = np.ones((1, VECTOR_WORDS), np.uint64), np.zeros(1, np.int32)
        [keys] = fast.block_keys(filters, rows, Pass(rows, rows, rows, 1, 1, 0), range(1))
        metric = Metric((0, VECTOR_WORDS), 0.5)
        pairs = fast.compare_blocks(filters, filters, fast.form_blocks(keys, rows, keys, rows), metric, 1)
        fast.compare_pairs(filters, filters, pairs, metric)
    except Exception:
        return plain
    return fast


class Compiled:
    def __init__(self, data: Data) -> None:
        self._a, self._b, self._plan = data

    def in_blocks(self, blocks: Blocks) -> Any:
        return kernels().compare_blocks(self._a, self._b, blocks, self._plan.metric, self._plan.max_pairs)

    def among(self, pairs: Words) -> Any:
        return kernels().compare_pairs(self._a, self._b, pairs, self._plan.metric)


class Screened:
    """Rules most pairs out cheaply, and leaves the decision on the rest to `plain`.

    With s = 1 − ϑ, a pair within ϑ has `shared bits ≥ s/(1 + s) × (bits of a + bits of b − discount)`,
    where the discount is for bits that face a blank field.
    """

    def __init__(self, data: Data) -> None:
        self._a, self._b, self._plan = data
        metric = self._plan.metric
        similarity = metric.least_similarity / SIMILARITY_SCALE
        self._per_bit = np.float32(similarity / (1 + similarity))
        self._discount = np.float32(1 - metric.blank_weight / FULL_WEIGHT)
        self._counts_a, self._counts_b = (_field_counts(side, metric) for side in (self._a, self._b))

    def in_blocks(self, blocks: Blocks) -> Words:
        kept, count = [np.empty(0, np.uint64)], 0
        for pairs in self._candidates(blocks):
            kept.append(plain.compare_pairs(self._a, self._b, pairs, self._plan.metric))
            count += len(kept[-1])
            if count > self._plan.max_pairs:
                raise TooManyPairs
        return np.concatenate(kept)

    def among(self, pairs: Words) -> Words:
        return plain.compare_pairs(self._a, self._b, self._screen(pairs), self._plan.metric)

    def _candidates(self, blocks: Blocks) -> Iterator[Words]:
        start_a, stop_a, start_b, stop_b = blocks.spans.T
        is_tiled = np.minimum(stop_a - start_a, stop_b - start_b) >= LEAST_TILED
        yield from map(self._screen, plain.block_pairs(blocks._replace(spans=blocks.spans[~is_tiled])))
        for span in blocks.spans[is_tiled]:
            for rows_a in _runs(blocks.rows_a[span[0] : span[1]], TILE_ROWS):
                left = np.hstack([_bits(self._a[rows_a]), -self._terms(self._counts_a[rows_a])])
                for rows_b in _runs(blocks.rows_b[span[2] : span[3]], TILE_ROWS):
                    terms = self._terms(self._counts_b[rows_b])
                    right = np.hstack([_bits(self._b[rows_b]), np.roll(terms, terms.shape[1] // 2, axis=1)])
                    down, across = np.nonzero(left @ right.T >= -SLACK)
                    yield pack(rows_a[down], rows_b[across])

    def _terms(self, counts: NDArray[np.uint16]) -> Singles:
        """Each field's bits, then the weight it gives the other record's: their product is the bound."""
        return np.hstack([counts * self._per_bit, 1 - self._discount * (counts == 0)]).astype(np.float32)

    def _screen(self, pairs: Words) -> Words:
        kept = [pairs[:0]]
        ones = np.ones(self._counts_a.shape[1], np.float32)
        for run in _runs(pairs, CACHED_ROWS):
            rows_a, rows_b = unpack(run)
            both = self._a.take(rows_a, axis=0)
            both &= self._b.take(rows_b, axis=0)
            in_a, in_b = self._counts_a.take(rows_a, axis=0), self._counts_b.take(rows_b, axis=0)
            bits = (in_a + in_b).astype(np.float32)
            if self._discount:
                bits *= 1 - self._discount * (np.minimum(in_a, in_b) == 0)
            kept.append(run[np.einsum("ij->i", _count_bits(both)) + SLACK >= self._per_bit * (bits @ ones)])
        return np.concatenate(kept)


def _runs(array: NDArray[Any], size: int) -> Iterator[NDArray[Any]]:
    return (array[start : start + size] for start in range(0, len(array), size))


def _bits(filters: Words) -> NDArray[np.uint8]:
    return np.unpackbits(filters.view(np.uint8), axis=1)


def _field_counts(filters: Words, metric: Metric) -> NDArray[np.uint16]:
    starts = metric.word_bounds[:-1]
    counts = [np.add.reduceat(_count_bits(run.copy()), starts, axis=1) for run in _runs(filters, CACHED_ROWS)]
    return np.concatenate(counts).astype(np.uint16)


def _count_bits(words: Words) -> NDArray[np.int64]:
    """Overwrites each word with its number of bits, adding neighbours in ever wider groups."""
    spare = words >> np.uint64(1)
    spare &= _ONES
    words -= spare
    np.right_shift(words, np.uint64(2), out=spare)
    spare &= _TWOS
    words &= _TWOS
    words += spare
    words += np.right_shift(words, np.uint64(4), out=spare)
    words &= _FOURS
    words *= _BYTES
    words >>= np.uint64(56)
    return words.view(np.int64)
