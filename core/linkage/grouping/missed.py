"""Estimates of the links that a pool's scores cannot show."""

import numpy as np

from ...arrays import Rows, Words
from ..scoring.cutoffs import expected_true_links
from ..scoring.frequencies import NO_VALUE, Frequencies
from ..search.plan import unpack
from ..tuning.blanks import lenient_metric
from ..tuning.choosing import Tuning
from .pool import Pool

FULL_SHARE = 0.3  # The fullest records of a source, and at least this share of them, set the usual rate.
STANDARD_ERRORS = 2.0


def unseen(pool: Pool, groups: Rows, pairs: Words, keyed: Words, tuning: Tuning) -> float:
    """The links that the search missed, judged by those that it only just found: by a person's one pair."""
    inside = pairs[np.equal(*(groups[ends] for ends in unpack(pairs)))]
    ways = np.bincount(np.concatenate(unpack(inside)), minlength=len(groups))
    lone = inside[np.minimum(*(ways[ends] for ends in unpack(inside))) == 1]
    lone, filters = lone[~np.isin(lone, keyed, assume_unique=True)], pool.sides.a.filters
    distance, _ = pool.sides.closest(lone, lenient_metric(filters, filters, pool.sides.settings))
    return expected_true_links(np.ones(len(lone)), distance, tuning) - len(lone)


def left_for_blanks(pool: Pool, frequencies: Frequencies, groups: Rows) -> float:
    """How many more records with blanks stay alone than if they were as full as the rest of their source."""
    owners, (values, _) = pool.records.owners, frequencies.values
    blanks = np.count_nonzero(values == NO_VALUE, axis=0)
    is_alone = np.bincount(groups[owners])[groups[owners]] == 1
    ends, missed = np.cumsum(np.bincount(pool.sources[owners]))[:-1], 0.0
    for own_blanks, alone in zip(np.split(blanks, ends), np.split(is_alone, ends), strict=True):
        is_full = own_blanks <= np.quantile(own_blanks, FULL_SHARE, method="higher")
        usual, sparse = alone[is_full].mean(), alone[~is_full]
        noise = np.sqrt(usual * (1 - usual) * len(sparse) * len(alone) / np.count_nonzero(is_full))
        excess = sparse.sum() - usual * len(sparse)
        missed += excess * (excess > STANDARD_ERRORS * noise)
    return float(missed)
