"""What mining is asked for, and what it returns."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

import numpy as np

from ...arrays import Bools, Floats, Integers
from ...errors import VeilmatchError
from ..baskets.itemsets import Baskets, Itemset, Itemsets, Rule
from .thresholds import least_counts

ITEMSET_LIMIT = 2_000_000


class Kind(StrEnum):
    ALL = "all"
    CLOSED = "closed"
    MAXIMAL = "maximal"  # The positive border.
    NEGATIVE_BORDER = "negative-border"  # Infrequent, though every subset is frequent.


class TooManyItemsets(VeilmatchError):
    """Mining was stopped early. Maximal itemsets, or a higher threshold, give fewer."""


@dataclass(frozen=True)
class MineRequest:
    baskets: Baskets
    support: Fraction
    kind: Kind = Kind.ALL
    limit: int = ITEMSET_LIMIT


@dataclass(frozen=True, eq=False)
class Mined:
    """Itemsets with the number of rows that hold each: the commonest first, then the shortest."""

    itemsets: Itemsets
    counts: Integers
    rows: int

    def __len__(self) -> int:
        return len(self.itemsets)

    def __getitem__(self, index: int) -> Itemset:
        return self.itemsets[index]


@dataclass(frozen=True)
class RuleRequest:
    baskets: Baskets
    support: Fraction
    confidence: Fraction
    limit: int = ITEMSET_LIMIT


@dataclass(frozen=True, eq=False)
class Rules:
    """Rule i is `given[i]` → `then[i]`. Of all `rows`, `counts[i]` hold both sides."""

    given: Itemsets
    then: Itemsets
    counts: Integers
    given_counts: Integers
    then_counts: Integers
    rows: int

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, index: int) -> Rule:
        return Rule(self.given[index], self.then[index])

    @property
    def itemsets(self) -> Itemsets:
        """Both sides of each rule together."""
        owners = np.concatenate([self.given.owners, self.then.owners])
        return Itemsets.from_pairs(owners, np.concatenate([self.given.items, self.then.items]), len(self))

    @property
    def confidences(self) -> Floats:
        """The share of the rows with the first side that have the second too."""
        return self.counts / np.maximum(self.given_counts, 1)

    @property
    def lifts(self) -> Floats:
        """How many times more often the sides meet than they would by chance."""
        return self.confidences * self.rows / np.maximum(self.then_counts, 1)

    def take(self, which: Integers | Bools) -> "Rules":
        counts = self.counts[which], self.given_counts[which], self.then_counts[which]
        return Rules(self.given.take(which), self.then.take(which), *counts, self.rows)

    def are_confident(self, confidence: Fraction) -> Bools:
        return self.counts >= np.maximum(least_counts(confidence, self.given_counts), 1)
