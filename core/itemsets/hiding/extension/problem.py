"""The hiding problem: which itemsets the added rows must hold often enough, and which seldom enough."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ....arrays import Bools, Integers
from ...baskets.itemsets import Baskets, Itemset, Itemsets
from ...mining.thresholds import least_count, minimum_rows

MOST_ADDED_ITEMS = 50_000_000


@dataclass(frozen=True, eq=False)
class Rules:
    """Itemset i must be in at least `limits[i]` added rows if `keep[i]`, or else in at most that many."""

    itemsets: Itemsets
    keep: Bools
    limits: Integers

    def __len__(self) -> int:
        return len(self.keep)

    def take(self, which: Integers | Bools) -> "Rules":
        return Rules(self.itemsets.take(which), self.keep[which], self.limits[which])

    def binding(self, rows: int) -> Bools:
        """Which rules so many rows could break."""
        return np.where(self.keep, self.limits > 0, self.limits < rows)


@dataclass(frozen=True, eq=False)
class Problem:
    """The revised borders of a data set.

    The search sees only the *core* items, which stay frequent: item i of `itemsets` is `core[i]` in the data.
    A *spare* item can be in no frequent itemset while it is infrequent itself, so it needs no other rule.
    `itemsets` has the revised positive border (`keep`), then the negative one, then the sensitive itemsets.
    """

    baskets: Baskets
    support: Fraction
    margin: Fraction
    sensitive: tuple[Itemset, ...]
    sensitive_counts: Integers
    core: Integers
    itemsets: Itemsets
    counts: Integers
    keep: Bools
    is_sensitive: Bools

    def with_margin(self, margin: Fraction) -> "Problem":
        return replace(self, margin=margin)

    @property
    def minimum_rows(self) -> int:
        return minimum_rows(int(self.sensitive_counts.max()), len(self.baskets), self.support, self.margin)

    @property
    def border_size(self) -> int:
        """The itemsets of both revised borders. Each spare item is in the negative one."""
        return int((~self.is_sensitive).sum() + np.count_nonzero(self.baskets.item_supports)) - len(self.core)

    @property
    def row_limit(self) -> int:
        """The most rows that are ever added, for memory's sake."""
        return MOST_ADDED_ITEMS * len(self.baskets) // len(self.baskets.rows.items)

    def least(self, added: int) -> int:
        """T, once `added` rows (Q) are in."""
        return least_count(self.support, len(self.baskets) + added)

    def least_sensitive(self, added: int) -> int:
        return least_count(self.support * (1 - self.margin), len(self.baskets) + added)

    def rules(self, added: int) -> Rules:
        """The paper's formula 2, in whole rows."""
        limits = self.least(added) - self.counts - ~self.keep
        limits[self.is_sensitive] -= self.least(added) - self.least_sensitive(added)
        return Rules(self.itemsets, self.keep, limits)

    def spare_allowances(self, added: int) -> Integers:
        """How many added rows may hold each item of the data that is not a core item."""
        supports = self.baskets.item_supports
        allowances = np.where(supports > 0, self.least(added) - 1 - supports, 0)
        allowances[self.core] = 0
        for itemset, before in zip(self.sensitive, self.sensitive_counts.tolist(), strict=True):
            spare = np.setdiff1d(itemset, self.core)
            if len(spare):
                scarcest = spare[allowances[spare].argmin()]
                allowances[scarcest] = min(allowances[scarcest], self.least_sensitive(added) - 1 - before)
        return np.maximum(allowances, 0)


@dataclass(frozen=True, eq=False)
class Search:
    """The best rows so far, as core items.

    `clean` keeps `margin`, and `lower_bound` holds at that margin. `fewest` keeps the margin asked for.
    `most_rows` is the limit that was put on a clean answer.
    """

    margin: Fraction
    lower_bound: int
    clean: Itemsets | None = None
    fewest: Itemsets | None = None
    most_rows: int = 0
    variables: int = 0
    constraints: int = 0
    timed_out: bool = False


def round_margin(margin: float) -> Fraction:
    """Down to whole percents, or to tenths of one below 1%."""
    step = 100 if margin >= 0.01 else 1000
    return Fraction(max(0, math.floor(margin * step)), step)
