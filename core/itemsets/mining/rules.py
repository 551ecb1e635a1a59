"""Association rules, from the frequent itemsets (Agrawal and Srikant's ap-genrules).

Moving an item to a rule's right side never raises its confidence, so only confident rules are extended.
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ...arrays import Integers, Words, runs
from ..baskets.itemsets import Itemsets, item_codes
from .frequent import frequent
from .index import count
from .mined import Kind, RuleRequest, Rules, TooManyItemsets
from .thresholds import least_count, least_counts

RULES_AT_ONCE = 100_000


def list_rules(request: RuleRequest, report: Callable[[float], None] = lambda _: None) -> Rules:
    """The most confident first, then the commonest."""
    rows = request.baskets.rows
    try:
        mined = frequent(
            rows, max(1, least_count(request.support, len(rows))), Kind.ALL, request.limit, report
        )
    except TooManyItemsets:
        raise _too_many(request.limit, "") from None
    rules = rules_of(*mined, len(rows), request.confidence, request.limit)
    return rules.take(
        np.lexsort((rules.given.lengths + rules.then.lengths, -rules.counts, -rules.confidences))
    )


def counted_rules(rows: Itemsets, given: Itemsets, then: Itemsets) -> Rules:
    """These rules as they stand in `rows`, frequent or not."""
    sides = count(rows, given), count(rows, then)
    both = Rules(given, then, sides[0], *sides, len(rows)).itemsets
    return Rules(given, then, count(rows, both), *sides, len(rows))


def rules_of(itemsets: Itemsets, counts: Integers, rows: int, confidence: Fraction, limit: int) -> Rules:
    """Every confident way to split one of `itemsets`, which must be all the frequent ones."""
    codes = item_codes(int(itemsets.items.max(initial=0)) + 1)
    prints, lengths = itemsets.fingerprints(codes), itemsets.lengths
    by_print = np.argsort(prints)
    sorted_prints, least = prints[by_print], least_counts(confidence, counts)

    def place_of(wanted: Words) -> Integers:
        return by_print[np.searchsorted(sorted_prints, wanted)]

    def extended(splits: Integers) -> Integers:
        """A split is an itemset, its left side, and the place after the last item that was moved right."""
        whole, left, following = splits
        choices = np.where(lengths[left] > 1, lengths[whole] - following, 0)
        moved = runs(following, choices)[1]
        whole, left = np.repeat(whole, choices), np.repeat(left, choices)
        left = place_of(prints[left] - codes[itemsets.items[itemsets.offsets[whole] + moved]])
        return np.stack([whole, left, moved + 1])[:, counts[whole] >= least[left]]

    everything = np.arange(len(itemsets))
    waiting = [np.stack([everything, everything, np.zeros_like(everything)])]
    found, total = [waiting[0][:, :0]], 0
    while waiting:
        splits = waiting.pop()
        for start in range(0, splits.shape[1], RULES_AT_ONCE):
            found.append(extended(splits[:, start : start + RULES_AT_ONCE]))
            waiting.append(found[-1])
            total += found[-1].shape[1]
            if total > limit:
                raise _too_many(limit, " or confidence")
    whole, left, _ = np.concatenate(found, axis=1)
    right = place_of(prints[whole] - prints[left])
    return Rules(itemsets.take(left), itemsets.take(right), counts[whole], counts[left], counts[right], rows)


def _too_many(limit: int, also: str) -> TooManyItemsets:
    return TooManyItemsets(
        f"There are too many rules to list (the limit is {limit:,}). Raise the minimum support{also}."
    )
