"""Whether a hidden itemset is now so rare beside its parts that the gap points at it.

It is judged as a recipient could judge it: from the release alone, among others of its size.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers, Rows, runs
from ..baskets.itemsets import Itemset, Itemsets, item_codes
from ..mining.index import count
from .findings import Gap

MOST_PARTS = 80_000  # To count for the peers of one size, which makes 20,000 pairs.
LONGEST = 8  # No recipient looks through longer itemsets that are not frequent.


class Standing(NamedTuple):
    counts: Floats
    shortfalls: Floats
    lifts: Floats


def gaps(
    original: Itemsets, release: Itemsets, hidden: Sequence[Itemset], frequent: Itemsets, counts: Integers
) -> tuple[Gap, ...]:
    """The widest first. `frequent` and `counts` are of the release."""
    sizes = sorted({len(itemset) for itemset in hidden} & set(range(2, LONGEST + 1)))
    own = [np.array([itemset for itemset in dict.fromkeys(hidden) if len(itemset) == size]) for size in sizes]
    peers = [_peers(some, frequent, counts) for some in own]
    before, after = _standings(original, own), _standings(release, own + peers)
    found = []
    for itemsets, old, new, others in zip(own, before, after, after[len(own) :], strict=False):
        # Items that never meet, such as two answers to one question, puzzle nobody.
        usual = np.sort(others.shortfalls[others.counts > 0])
        ranks = len(usual) - np.searchsorted(usual, new.shortfalls) + 1
        heaps, levels = Counter(new.counts[new.counts < old.counts].tolist()), Counter(others.counts.tolist())
        figures = np.c_[old.lifts, new.lifts, old.shortfalls, new.shortfalls].tolist()
        for at, (itemset, now) in enumerate(zip(itemsets.tolist(), new.counts.tolist(), strict=True)):
            lift_before, lift, short_before, short = figures[at]
            rank = int(ranks[at]), len(usual) + 1
            found.append(
                Gap(tuple(itemset), lift_before, lift, short_before, short, *rank, heaps[now], levels[now])
            )
    return tuple(sorted(found, key=lambda gap: -gap.shortfall))


def _peers(own: Integers, frequent: Itemsets, counts: Integers) -> Integers:
    size = own.shape[1]
    is_part = frequent.lengths == size - 1
    parts = frequent.take(is_part).items.reshape(-1, size - 1)
    peers = _joined(parts, counts[is_part], MOST_PARTS // size**2)
    codes = item_codes(int(max(own.max(), peers.max(initial=0))) + 1)
    others: Integers = peers[~np.isin(codes[peers].sum(axis=1), codes[own].sum(axis=1))]
    return others


def _joined(parts: Rows, counts: Integers, most: int) -> Integers:
    """Itemsets one item longer, from two parts that start alike (Apriori's join), of the commonest parts."""
    parts = parts[np.argsort(-counts, kind="stable")]
    starts = item_codes(int(parts.max(initial=0)) + 1)[parts[:, :-1]].sum(axis=1)
    order = np.argsort(starts, kind="stable")
    firsts = np.searchsorted(starts[order], starts)
    commoner = np.argsort(order) - firsts
    commoner[np.cumsum(commoner) > most] = 0
    others = order[runs(firsts, commoner)[1]]
    return np.sort(np.c_[np.repeat(parts, commoner, axis=0), parts[others, -1]], axis=1)


def _standings(rows: Itemsets, groups: Sequence[Integers]) -> list[Standing]:
    """Of itemsets in groups of one size.

    Among the rows with all its other items, two items would meet by chance a hypergeometric number of
    times. Of all choices of the two, the one that makes the itemset look least odd is taken.
    """
    parts = {
        (group, left_out): np.delete(itemsets, left_out, axis=1)
        for group, itemsets in enumerate(groups)
        for number in range(3)
        for left_out in combinations(range(itemsets.shape[1]), number)
    }
    counts = dict(zip(parts, _count_together(rows, list(parts.values())), strict=True))
    found = []
    for group, itemsets in enumerate(groups):
        least, lifts = np.full(len(itemsets), np.inf), np.ones(len(itemsets))
        for a, b in combinations(range(itemsets.shape[1]), 2):
            together, first, second = (counts[group, left_out] for left_out in ((), (a,), (b,)))
            total = np.maximum(counts[group, (a, b)], 2)
            expected = first * second / total
            variance = expected * (total - first) * (total - second) / (total * (total - 1))
            shortfalls = (expected - together) / np.sqrt(np.maximum(variance, 1))
            lifts = np.where(shortfalls < least, together / np.maximum(expected, 1e-9), lifts)
            least = np.minimum(least, shortfalls)
        found.append(Standing(counts[group, ()], least, lifts))
    return found


def _count_together(rows: Itemsets, tables: Sequence[Integers]) -> list[Floats]:
    """The counts of each table's itemsets, in one pass, since arranging the rows is most of the work."""
    each = (
        Itemsets(table.ravel().astype(np.int32), np.arange(len(table) + 1) * table.shape[1])
        for table in tables
    )
    everything = Itemsets.joined(Itemsets.of([]), *each)
    counts, is_filled = np.full(len(everything), float(len(rows))), everything.lengths > 0
    counts[is_filled] = count(rows, everything.take(is_filled))
    return np.split(counts, np.cumsum(list(map(len, tables)), dtype=np.int64))[:-1]
