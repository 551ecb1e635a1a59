"""What removal may take out, and what that lowers. It passes between processes, so it needs no kernel."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ....arrays import Bools, Integers, Words
from ...baskets.itemsets import Itemset
from ...mining.thresholds import least_count
from ..interface import HideRequest
from ..progress import MOST_PARTITIONS

WHOLE = 10**9  # A confidence is held in so many parts, rounded down.


class Problem(NamedTuple):
    """A *cell* is an item in a basket, where removing it lowers a *target*: a sensitive itemset or rule.

    Each counted itemset has a bit. Of n targets, target t has bit t, and a rule's first side bit n + t.
    From word `first_kept` on come the kept itemsets that could be lost.
    """

    places: Integers  # Of each cell, in the `items` of the real rows.
    cell_baskets: Integers
    cell_items: Integers
    starts: Integers  # Of each basket's cells.
    room: Integers  # How many cells each basket can lose.
    kinds: Integers  # Of each basket. Those of one kind are alike in all that matters here.
    holds: Words  # The itemsets in each kind of basket.
    has: Words  # The itemsets with each item.
    words: Integers  # Those of `has` that are not zero: item i's before `first_kept`, then its others.
    word_starts: Integers  # Of those two runs, at 2i and 2i + 1.
    first_kept: int
    counts: Integers  # For each bit, its baskets. For a kept itemset, its slack: how many it can spare.
    target_cells: Integers  # The cells that lower each target, shuffled.
    target_starts: Integers
    is_rule: Bools  # Whether each target may be hidden by its confidence.
    most: int  # The baskets that may hold a target that is hidden by its support.
    confidence: int  # What a rule must stay under, in parts of WHOLE.
    minimum: int  # No answer removes fewer cells.

    @property
    def targets(self) -> int:
        return len(self.is_rule)


@dataclass(frozen=True, eq=False)
class Choice:
    """The cells to remove, which hide every target."""

    cells: Integers
    lost: int

    @property
    def cost(self) -> tuple[int, int]:
        """Losing fewer itemsets comes before removing fewer items."""
        return self.lost, len(self.cells)


@dataclass(frozen=True, eq=False)
class Share:
    """Part `place` of `parts`, which decides on the marked `baskets`."""

    baskets: Bools
    place: int
    parts: int

    @classmethod
    def deal(cls, problem: Problem, parts: int, random: np.random.Generator) -> list["Share"]:
        parts = min(parts, len(problem.room), MOST_PARTITIONS)
        dealt = random.permutation(len(problem.room)) % parts
        return [cls(dealt == place, place, parts) for place in range(parts)]

    def of(self, spare: Integers) -> Integers:
        """This part's share of each whole number. The remainders are dealt out, so the shares add up."""
        return (spare + (np.arange(len(spare)) + self.place) % self.parts) // self.parts


def confidence_limit(request: HideRequest) -> int:
    return math.floor((request.confidence or 0) * (1 - request.margin) * WHOLE)


def most_holders(request: HideRequest, given: int | None = None) -> int:
    """The baskets that may hold a hidden itemset, or a hidden rule whose first side is in `given`."""
    by_support = least_count(request.support * (1 - request.margin), len(request.baskets))
    return max(by_support, least_count(Fraction(confidence_limit(request), WHOLE), given or 0)) - 1


def least_removals(needs: Sequence[tuple[Itemset, int]]) -> int:
    """Itemsets that share no item need removals of their own."""
    taken: set[int] = set()
    total = 0
    for itemset, need in sorted(needs, key=lambda pair: -pair[1]):
        if taken.isdisjoint(itemset):
            taken.update(itemset)
            total += need
    return total
