"""Where a search stands. It passes between processes, so it needs no solver to be imported."""

from dataclasses import dataclass
from fractions import Fraction

from ...baskets.itemsets import Itemsets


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
