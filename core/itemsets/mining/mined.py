"""What mining is asked for, and what it returns."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from ...arrays import Integers
from ...errors import VeilmatchError
from ..baskets.itemsets import Baskets, Itemsets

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
