"""The smallest itemsets of a kind. Hiding those hides all the larger ones."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Integers
from ..baskets.itemsets import Baskets, Itemset, Itemsets
from .borders import non_sensitive
from .index import transposed


def partners(baskets: Baskets, items: Integers, least: int) -> Iterator[tuple[int, Integers, Integers]]:
    """Each of `items`, the others that share `least` baskets with it, and how many. A pair comes once."""
    holders = transposed(baskets.rows, len(baskets.names))
    is_open = np.ones(len(baskets.names), np.bool_)
    for item in items[baskets.item_supports[items] >= least].tolist():
        is_open[item] = False
        rows = baskets.rows.take(holders.items[holders.offsets[item] : holders.offsets[item + 1]])
        shared = np.bincount(rows.items, minlength=len(is_open))
        others = np.flatnonzero(is_open & (shared >= least))
        yield item, others, shared[others]


def smallest_with(
    baskets: Baskets, items: Itemset, alone: bool, least: int, most: int
) -> dict[Itemset, int] | None:
    """The pairs with one of `items`, or those `alone`, that are in `least` baskets. None if over `most`."""
    found: dict[Itemset, int] = {}
    if alone:
        found = {(item,): count for item in items if (count := int(baskets.item_supports[item])) >= least}
    else:
        for item, others, counts in partners(baskets, np.array(items, np.int64), least):
            for other, count in zip(others.tolist(), counts.tolist(), strict=True):
                found[min(item, other), max(item, other)] = count
            if len(found) > most:
                break
    return dict(sorted(found.items(), key=lambda entry: -entry[1])) if len(found) <= most else None


def smallest_among(itemsets: Itemsets, most: int) -> Integers | None:
    """The places of those that contain none of the others. None if there are over `most`."""
    lengths, waiting, found = itemsets.lengths, np.arange(len(itemsets)), np.zeros(0, np.int64)
    while len(waiting):
        shortest = waiting[lengths[waiting] == lengths[waiting].min()]
        found = np.append(found, shortest)
        if len(found) > most:
            return None
        waiting = waiting[non_sensitive(itemsets.take(waiting), itemsets.take(shortest).tolist())]
    return np.sort(found)
