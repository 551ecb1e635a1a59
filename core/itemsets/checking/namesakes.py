"""What someone finds who mines by name, where several product codes bear one name."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from ...arrays import Bools
from ..baskets.itemsets import Baskets, Itemset, Itemsets, Rule, Sensitive, items_of
from ..mining.thresholds import least_count


def found_by_name(
    baskets: Baskets, release: Itemsets, sensitive: Sequence[Sensitive], support: Fraction,
    confidence: Fraction | None,
) -> tuple[Sensitive, ...]:  # fmt: skip
    """Those of `sensitive` that have such a name, and are found once any of its codes will do."""
    # An item's usual name comes before its others.
    namesakes = {item: items for items in reversed(list(baskets.aliases.values())) for item in items}
    shared = {item: items for item, items in namesakes.items() if len(items) > 1}

    @cache
    def holders(item: int) -> Bools:
        return release.counting(np.isin(release.items, shared.get(item, item))) > 0

    def count(itemset: Itemset) -> int:
        return int(np.logical_and.reduce(list(map(holders, itemset))).sum())

    def is_found(one: Sensitive) -> bool:
        least = least_count(support, len(release))
        if confidence and isinstance(one, Rule):
            least = max(least, least_count(confidence, count(one.given)))
        return count(items_of(one)) >= least

    return tuple(one for one in sensitive if not shared.keys().isdisjoint(items_of(one)) and is_found(one))
