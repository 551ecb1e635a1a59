"""What a search costs, in seconds on one core.

The paper counts one unit for each hash and each comparison. Real time also depends on the sizes of the
blocks: small ones wait on memory, and large ones are counted a strip at a time.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ..search.plan import LANES, LEAST_STRIP, STRIP
from .survey import K_VALUES, MIDPOINTS, Gap, Rates, Survey

NO_SURPLUS = np.zeros((len(K_VALUES), 1))
CACHE_BYTES = 30e6
CACHED_FETCH = 0.25  # What a filter in the processor's cache costs, against one in main memory.


class Cost(NamedTuple):
    hashing: Floats
    comparing: Floats

    @property
    def total(self) -> Floats:
        return self.hashing + self.comparing


class Load(NamedTuple):
    """One pass: its rows a side and, by K, how many pairs of each sort share a key in one group."""

    rows: tuple[int, ...]
    strangers: Floats
    matches: Floats
    kept: Floats  # Within ϑ.
    surplus: Floats = NO_SURPLUS  # By K and Λ: the collisions beyond the average, in all groups together.
    is_within: bool = False  # Both sides are the same rows, which are hashed and fetched once.


def main_load(survey: Survey, threshold: float) -> Load:
    in_one_group = (1 - MIDPOINTS) ** K_VALUES[:, None]
    matches = np.minimum(survey.matches, survey.pairs)
    kept = np.where(threshold >= MIDPOINTS, survey.pairs, 0)
    counts = (in_one_group @ pairs for pairs in (survey.pairs - matches, matches, kept))
    tried_k, tried_groups = survey.first_groups.shape
    surplus = np.zeros((len(K_VALUES), tried_groups + 1))
    surplus[1:tried_k, 1:] = (survey.first_groups - survey.collision_rates[:tried_k, None]).cumsum(axis=1)[1:]
    strangers, matches, kept = counts
    ways = 1 + survey.is_pooled  # Among pooled records, a pair meets both ways round.
    surplus *= ways * survey.all_pairs
    return Load(survey.sides, ways * strangers, ways * matches, kept, surplus, survey.is_pooled)


def swapped_load(survey: Survey, threshold: float) -> Load:
    main = main_load(survey, threshold)
    return Load(main.rows, main.strangers, 0 * main.matches, survey.swapped_share * main.kept)


def gap_load(survey: Survey, gap: Gap) -> Load:
    rows = tuple(gap.rows if side == gap.side else size for side, size in enumerate(survey.sides))
    return Load(rows, rows[0] * rows[1] * gap.collision_rates, *np.zeros((2, len(K_VALUES))))


def search_cost(
    survey: Survey, rates: Rates, load: Load, k: ArrayLike, groups: ArrayLike, workers: int = 1
) -> Cost:
    """The time of one pass, for each K and Λ given. K = 0 compares all pairs."""
    k, groups = np.asarray(k), np.asarray(groups, float)
    sweeps = np.ceil(groups / (LANES // np.maximum(k, 1)))
    sorting = sum(rows * np.log2(rows + 1) for rows in load.rows) * rates.sort
    hashing = (sum(load.rows) * sweeps * survey.bits_set * rates.rank + groups * sorting) * (k > 0)
    hashing /= 1 + load.is_within
    usual = groups * _group_seconds(survey, rates, load)[k]
    # A surplus lies in a few very large blocks, which go in strips.
    surplus = load.surplus[k, np.minimum(groups, load.surplus.shape[1] - 1).astype(int)]
    comparing = np.maximum(usual + surplus * survey.bits_set * rates.count / STRIP, usual / 2)
    busy = np.where(k > 0, np.minimum(groups, workers), workers)
    return Cost(hashing / workers, comparing / busy)


def fetch_weight(rows: int, words: int) -> float:
    """How near a fetch among so many filters comes to the price of main memory."""
    size = 8 * words * rows
    return CACHED_FETCH + (1 - CACHED_FETCH) * size / (size + CACHE_BYTES)


def _key_popularity() -> tuple[Floats, Floats]:
    """By K: levels of a key's popularity that average 1, and the share of the records at each.

    A min-hash's rank is geometric, so the log of its value's frequency is about exponential,
    and that of K together follows a gamma distribution.
    """
    surprise = (np.arange(120) + 0.5) / 4
    shares = surprise ** (K_VALUES[:, None] - 1.0) * np.exp(-surprise)
    shares[0] = np.arange(len(surprise)) == 0
    shares /= shares.sum(axis=1, keepdims=True)
    popularity = np.exp(-surprise)
    return popularity / (shares * popularity).sum(axis=1, keepdims=True), shares


_POPULARITY, _SHARES = _key_popularity()


def _group_seconds(survey: Survey, rates: Rates, load: Load) -> Floats:
    """By K: the time to compare the blocks of one group."""
    rows_a, rows_b = load.rows
    chance = np.minimum(load.strangers[:, None] / (rows_a * rows_b) * _POPULARITY, 1)
    in_a, in_b = rows_a * chance, rows_b * chance  # The size of a record's block, by K and popularity.
    fetched = sum(
        rows * (1 - np.exp(-others) * np.maximum(1 - load.matches[:, None] / rows, 0))
        for rows, others in ((rows_a, in_b), (rows_b, in_a))
    )
    fetching = fetched * survey.words * rates.fetch * fetch_weight(rows_a + rows_b, survey.words)
    fetching /= 1 + load.is_within
    one_by_one = rows_a * in_b * survey.words * rates.compare
    strips = np.maximum(in_b / STRIP + 0.5, 1)
    in_strips = survey.bits_set * (rows_a * strips * rates.count + (rows_a + rows_b) / 2 * rates.transpose)
    counting = np.where(in_b >= LEAST_STRIP, in_strips, one_by_one)
    return np.asarray((_SHARES * (fetching + counting)).sum(axis=1) + load.kept * survey.words * rates.keep)
