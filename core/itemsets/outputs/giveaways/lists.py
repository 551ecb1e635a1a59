"""Cells that list something for each item of the basket, such as its code, price or quantity."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from .ledger import FEWEST_CASES, MOST, Giveaway, Ledger, commonest_share

BASKETS_TRIED = 2000


def parallel_lists(ledger: Ledger) -> Iterator[Giveaway]:
    """Such a list stays too long. It reveals the item if its entries tell the items apart."""
    original, mentions = ledger.original, ledger.original.mentions
    tried = mentions.baskets < BASKETS_TRIED
    said = (each[tried].tolist() for each in (mentions.baskets, original.rows, mentions.items))
    first_rows: dict[int, int] = {}
    items: dict[int, list[int]] = defaultdict(list)
    for basket, row, item in zip(*said, strict=True):
        items[first_rows.setdefault(basket, row)].append(item)
    sizes = np.array([len(own) for own in items.values()], np.float64)
    if (sizes > 1).sum() < FEWEST_CASES or commonest_share(sizes) >= MOST:  # An address might fit as well.
        return
    for place in sorted(ledger.columns.keys() & set(original.other_places)):
        for separator in "|;, ":
            cells = [ledger.columns[place][row].strip("[]{} ").split(separator) for row in items]
            fitting = [
                pair for pair in zip(cells, items.values(), strict=True) if len(pair[0]) == len(pair[1])
            ]
            if len(fitting) >= MOST * len(items):
                pairs = Counter(
                    (entry.strip(), item) for both in fitting for entry, item in zip(*both, strict=True)
                )
                likeliest = {entry: count for (entry, _), count in reversed(pairs.most_common())}
                reveals = sum(likeliest.values()) > pairs.total() / 2
                what = f"“{ledger.name(place)}”, which has an entry for each item"
                yield Giveaway(what, ledger.count_orders(ledger.lines), (place,), reveals=reveals)
                break
