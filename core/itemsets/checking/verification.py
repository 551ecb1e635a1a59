"""Checking a release by mining it again. Nothing here trusts the search that made it."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from ...arrays import Bools, Integers, Words
from ..baskets.itemsets import Baskets, Itemset, Itemsets
from ..mining.borders import non_sensitive, revised_positive_border
from ..mining.frequent import frequent
from ..mining.index import count
from ..mining.mined import ITEMSET_LIMIT, Kind, TooManyItemsets
from ..mining.thresholds import least_count
from .findings import Changes, Verification

LISTING_LIMIT = 1_000_000


def verify(
    baskets: Baskets,
    release: Itemsets,
    support: Fraction,
    sensitive: Sequence[Itemset],
    limit: int = LISTING_LIMIT,
) -> Verification:
    original = baskets.rows
    least_before, least_after = least_count(support, len(original)), least_count(support, len(release))

    def changes(itemsets: Itemsets) -> Changes:
        return Changes(itemsets, count(original, itemsets), count(release, itemsets))

    try:
        kept, before = frequent(original, least_before, limit=limit)
        wanted = non_sensitive(kept, sensitive)
        kept, before = kept.take(wanted), before[wanted]
        found, counts = frequent(release, least_after, limit=limit)
        after, unexpected = _match(kept, found, counts, len(baskets.names))
        after[after == 0] = count(release, kept.take(after == 0))
        found, complete = found.take(unexpected), True
    except TooManyItemsets:
        # If any itemset is lost, so is a maximal one above it. The same holds for ghosts.
        kept = revised_positive_border(
            frequent(original, least_before, Kind.MAXIMAL)[0], sensitive, ITEMSET_LIMIT
        )
        before, after = count(original, kept), count(release, kept)
        found, complete = frequent(release, least_after, Kind.MAXIMAL)[0], False

    lost = np.flatnonzero(after < least_after)
    lost = lost[np.argsort(-before[lost], kind="stable")]
    shifts = np.abs(after * len(original) / (before * len(release)) - 1)
    return Verification(
        support=support,
        rows_before=len(original),
        rows_after=len(release),
        sensitive=changes(Itemsets.of(sensitive)),
        lost=Changes(kept.take(lost), before[lost], after[lost]),
        ghosts=changes(found.take(count(original, found) < least_before)),
        kept=len(kept),
        mean_shift=float(shifts.mean()) if len(kept) else 0.0,
        largest_shift=float(shifts.max(initial=0)),
        complete=complete,
    )


def _match(kept: Itemsets, found: Itemsets, counts: Integers, items: int) -> tuple[Integers, Bools]:
    """Each kept itemset's count among those found (or 0), and which of those found are not kept."""
    codes = np.random.default_rng(0).integers(1 << 64, size=items, dtype=np.uint64)

    def fingerprints(itemsets: Itemsets) -> Words:
        return np.add.reduceat(codes[itemsets.items], itemsets.offsets[:-1])

    _, here, there = np.intersect1d(fingerprints(kept), fingerprints(found), return_indices=True)
    after, unexpected = np.zeros(len(kept), np.int64), np.ones(len(found), np.bool_)
    after[here], unexpected[there] = counts[there], False
    return after, unexpected
