"""Pairs within one file, which show how alike different people can be.

Across the files, members of one household could pass for one person with a new first name.
Within a file they are plainly two people, unless the file holds duplicates.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Words
from ..encoding.scheme import Scheme
from ..search.plan import pack
from .background import sample_strangers
from .frequencies import Frequencies
from .pattern_counts import Tally, tally
from .patterns import CLOSE, NO_LEVEL, Patterns, describe
from .weights import Weights, weigh

LEAST_CLEAN_SHARE = 0.15
DUPLICATE_ALLOWANCE = 1.5


class Neighbours(NamedTuple):
    """Sampled pairs from both files, likeliest duplicates first, and how many pairs each stands for."""

    patterns: Patterns
    counts: Floats
    clean_duplicates: float

    def without_duplicates(self, clean_share: float) -> Tally:
        """Take the duplicates off the front. They are as often clean as true pairs are: `clean_share`."""
        duplicates = DUPLICATE_ALLOWANCE * self.clean_duplicates / max(clean_share, LEAST_CLEAN_SHARE)
        return tally(self.patterns, np.clip(self.counts.cumsum() - duplicates, 0, self.counts))


def share_of_clean(clean_pairs: float, true_pairs: float) -> float:
    return (clean_pairs + 5) / (true_pairs + 10)


def is_clean(patterns: Patterns) -> Bools:
    """Whether every field that both records have is at least close."""
    return np.asarray(patterns.level.min(axis=1, initial=NO_LEVEL) >= CLOSE)


def sample_neighbours(filters: Words, scheme: Scheme, own: Frequencies, seed: int) -> tuple[Patterns, Floats]:
    """Pairs within one file, and how many each stands for."""
    rows = np.arange(len(filters))
    pairs, counts = sample_strangers(own, pack(rows, rows), seed, scale=0.5)
    # Across the files a record does not add to its partner's count, so here it must not either.
    others = np.maximum(own.counts_a - 1, 1)
    return describe(filters, filters, scheme, own._replace(counts_a=others, counts_b=others), pairs), counts


def rank_neighbours(samples: list[tuple[Patterns, Floats]], weights: Weights, larger_file: int) -> Neighbours:
    described, counted = zip(*samples, strict=True)
    patterns = Patterns._make(map(np.concatenate, zip(*described, strict=True)))
    points, counts = np.round(weigh(patterns, weights), 3), np.concatenate(counted)
    is_duplicate = is_clean(patterns) & (points > np.log2(larger_file))
    order = np.lexsort((-points, ~is_duplicate))
    return Neighbours(patterns.take(order), counts[order], float(counts[is_duplicate].sum()))
