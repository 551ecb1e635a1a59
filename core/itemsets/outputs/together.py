"""Which items go together: the strongest pairs, and an order for their items that keeps each pair close."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ..baskets.itemsets import Baskets

PAIRS_KEPT = 200


class Pair(NamedTuple):
    first: int
    second: int
    baskets: int


def strongest_pairs(baskets: Baskets, least: int) -> list[Pair]:
    """The frequent pairs that are in the most baskets beyond chance (their leverage). It needs a worker."""
    from ..mining.smallest import partners

    supports, best = baskets.item_supports, np.zeros((4, 0), np.int64)
    for item, others, counts in partners(baskets, np.arange(len(supports)), least):
        excess = counts * len(baskets) - supports[item] * supports[others]
        found = np.stack([excess, np.full_like(others, item), others, counts])
        best = np.hstack([best, found[:, excess > 0]])
        best = best[:, np.argsort(-best[0], kind="stable")[:PAIRS_KEPT]]
    return [Pair(*pair) for pair in best[1:].T.tolist()]


def fitting(pairs: Iterable[Pair], most_items: int, most_pairs: int) -> list[Pair]:
    """The first of `pairs` that there is room for."""
    items: set[int] = set()
    taken: list[Pair] = []
    for pair in dict.fromkeys(pairs):
        if len(taken) < most_pairs and len(wider := items | {pair.first, pair.second}) <= most_items:
            items = wider
            taken.append(pair)
    return taken


def lined_up(pairs: Sequence[Pair]) -> list[int]:
    """Each pair in turn joins the runs of its two items, whichever way round makes the lines shortest."""

    def length(run: list[int]) -> int:
        places = {item: place for place, item in enumerate(run)}
        return sum(abs(places[a] - places[b]) for a, b, _ in pairs if a in places and b in places)

    runs = [[item] for item in dict.fromkeys(item for pair in pairs for item in pair[:2])]
    for pair in pairs:
        joining = [run for run in runs if pair.first in run or pair.second in run]
        if len(joining) == 2:
            upper, lower = joining
            runs.remove(lower)
            upper[:] = min((upper[::a] + lower[::b] for a, b in product((1, -1), repeat=2)), key=length)
    return [item for run in runs for item in run]
