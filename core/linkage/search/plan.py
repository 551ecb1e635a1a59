"""What a search is asked to do, and what it finds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Sequence

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Distances are tested in whole numbers, so that every machine keeps exactly the same pairs.
SIMILARITY_SCALE = 10_000
FULL_WEIGHT = 4

LANES = 128  # Min-hashes computed in one sweep over a filter.
LAST_RANK = 255  # Later ranks are merged, which can only add collisions.
VECTOR_WORDS = 8
STRIP = 256  # Filters that the compiled search compares with one other at a time,
LEAST_STRIP = 64  # in blocks with at least this many.
KEY_MULTIPLIER = 0x9E3779B97F4A7C15


class TooManyPairs(Exception):
    """More pairs lie within ϑ than the plan allows."""


class Metric(NamedTuple):
    """The Jaccard distance 1 − a/(a + b + c), and its limit ϑ.

    Bits of a field that is blank in the other record count `blank_weight / FULL_WEIGHT` each, and
    the denominator is at least `least_union`. The defaults give the paper's plain distance.
    """

    word_bounds: tuple[int, ...]
    threshold: float
    blank_weight: int = FULL_WEIGHT
    least_union: int = 1

    @property
    def least_similarity(self) -> int:
        return round((1 - self.threshold) * SIMILARITY_SCALE)


@dataclass(frozen=True, eq=False)
class Pass:
    """Compares these rows in `groups` blocking groups (Λ), keyed by `k` min-hashes (K) of the bits given.

    With `k` = 0 and one group, every row gets the same key: all pairs are compared. If it
    `is_within`, both sides are the same rows of the same filters, and a searcher need find each pair only
    one way round.
    """

    rows_a: NDArray[np.int32]
    rows_b: NDArray[np.int32]
    bits: NDArray[np.int32]
    k: int
    groups: int
    seed: int
    is_within: bool = False

    def batches(self) -> list[range]:
        """The groups, split evenly into runs whose keys one call of `block_keys` can make."""
        count = -(-self.groups // (LANES // max(self.k, 1)))
        return [range(i * self.groups // count, (i + 1) * self.groups // count) for i in range(count)]

    def ranks(self, groups: range, words: int) -> NDArray[np.uint8]:
        """Each bit's place in the permutations of these groups, one permutation a column.

        They come from integer hashing, since numpy's generators may change between versions.
        """
        numbers = np.arange(groups.start * self.k, groups.stop * self.k, dtype=np.uint64)
        streams = scramble(scramble(np.full(1, self.seed, np.uint64)) + numbers)
        draws = scramble(streams[:, None] + self.bits.astype(np.uint64))
        firsts = self.bits[np.argsort(draws, axis=1)[:, :LAST_RANK]]  # No ties: `scramble` is one-to-one.
        ranks = np.full((words * 64, LANES), LAST_RANK, np.uint8)
        ranks[firsts, np.arange(len(numbers))[:, None]] = np.arange(firsts.shape[1])
        return ranks


@dataclass(frozen=True, eq=False)
class SearchPlan:
    metric: Metric
    passes: tuple[Pass, ...]
    max_pairs: int


class Blocks(NamedTuple):
    """Block i pairs `rows_a[spans[i, 0]:spans[i, 1]]` with `rows_b[spans[i, 2]:spans[i, 3]]`."""

    rows_a: NDArray[np.int32]
    rows_b: NDArray[np.int32]
    spans: NDArray[np.int64]

    @classmethod
    def single(cls, rows_a: NDArray[np.int32], rows_b: NDArray[np.int32]) -> Blocks:
        return cls(rows_a, rows_b, np.array([[0, len(rows_a), 0, len(rows_b)]], np.int64))

    @property
    def comparisons(self) -> int:
        return int((self.spans[:, 1] - self.spans[:, 0]) @ (self.spans[:, 3] - self.spans[:, 2]))


class Found(NamedTuple):
    """The distinct pairs within ϑ, packed and ascending, and how many distances were computed."""

    pairs: NDArray[np.uint64]
    comparisons: int


def merge(parts: Sequence[Found], max_pairs: int) -> Found:
    """Join what several tasks found; their pairs may repeat and be in any order."""
    pairs = distinct(np.concatenate([np.empty(0, np.uint64), *(part.pairs for part in parts)]))
    if len(pairs) > max_pairs:
        raise TooManyPairs
    return Found(pairs, sum(part.comparisons for part in parts))


def distinct(pairs: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Sort in place and drop repeats: several times faster than `np.unique`."""
    pairs.sort()
    is_first = np.ones(len(pairs), bool)
    is_first[1:] = pairs[1:] != pairs[:-1]
    return pairs[is_first]


def unordered(one: NDArray[Any], other: NDArray[Any]) -> NDArray[np.uint64]:
    """The distinct pairs of different numbers, each with its lower number first."""
    return distinct(pack(np.minimum(one, other), np.maximum(one, other))[one != other])


def pack(high: NDArray[Any], low: NDArray[Any]) -> NDArray[np.uint64]:
    """Two 32-bit numbers in one, such as a row of A and a row of B."""
    packed = high.astype(np.uint64)
    packed <<= np.uint64(32)
    packed |= low.astype(np.uint32)
    return packed


def unpack(pairs: NDArray[np.uint64]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    return (pairs >> np.uint64(32)).astype(np.int32), pairs.astype(np.int32)


def padded_words(words: int) -> int:
    return -(-words // VECTOR_WORDS) * VECTOR_WORDS


def padded(filters: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The filters in rows of whole vectors, as the kernels need them."""
    extra = padded_words(filters.shape[1]) - filters.shape[1]
    return np.pad(filters, ((0, 0), (0, extra))) if extra else np.ascontiguousarray(filters)


def scramble(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The SplitMix64 mixing function."""
    mixed: NDArray[np.uint64] = numbers * np.uint64(KEY_MULTIPLIER) + np.uint64(KEY_MULTIPLIER)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed
