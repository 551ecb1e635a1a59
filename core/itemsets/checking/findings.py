"""What the checks find. It passes between processes, so it needs no kernel to be imported."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ...arrays import Bools, Integers
from ..baskets.itemsets import Itemset, Itemsets, Sensitive
from ..mining.mined import Rules
from ..mining.thresholds import least_count

TELLING_SHORTFALL = 3  # Chance leaves about one itemset in 700 so many standard deviations short.
TELLING_FALL = 0.95  # In dense data a few baskets are many standard deviations, and yet no gap.
LEAST_HEAP = 10
ODDEST_FEW, ODDEST_SHARE = 5, 0.05  # As many as a recipient would look through.
RECOGNISABLE, EASY_TO_SPOT = 0.65, 0.85


@dataclass(frozen=True, eq=False)
class Changes:
    """Itemsets, with the number of rows that hold each before and after."""

    itemsets: Itemsets
    before: Integers
    after: Integers

    def __len__(self) -> int:
        return len(self.itemsets)


@dataclass(frozen=True, eq=False)
class RuleChanges:
    """The same rules, counted before and after."""

    before: Rules
    after: Rules

    def __len__(self) -> int:
        return len(self.before)


@dataclass(frozen=True, eq=False)
class RuleEffects:
    """Of `kept` rules that should stay, the `lost` ones fell under the minimum support or confidence."""

    lost: RuleChanges
    ghosts: RuleChanges
    kept: int


@dataclass(frozen=True)
class Gap:
    """How far a hidden itemset falls short of the count that its parts predict.

    A lift is the count over that prediction, and a shortfall their difference in standard deviations.
    Among `peers` itemsets of its size, `rank` 1 is the one that falls shortest. Hiding lowered `heap`
    itemsets of that size to just its count, which `level` of the peers have too.
    """

    itemset: Itemset
    lift_before: float
    lift: float
    shortfall_before: float
    shortfall: float
    rank: int
    peers: int
    heap: int
    level: int

    @property
    def is_heaped(self) -> bool:
        """Whether the heap stands out from the counts next to it."""
        return self.heap >= max(LEAST_HEAP, TELLING_SHORTFALL * math.sqrt(2 * self.level))

    @property
    def shows(self) -> bool:
        """Whether hiding opened a gap that points at the itemset."""
        is_new = self.shortfall >= self.shortfall_before + 1 and self.lift <= TELLING_FALL * self.lift_before
        is_wide = self.shortfall >= TELLING_SHORTFALL
        return is_new and is_wide and self.rank <= max(ODDEST_FEW, ODDEST_SHARE * self.peers)


@dataclass(frozen=True, eq=False)
class Verification:
    """What mining the sanitised data again found.

    `kept` counts the itemsets that should stay frequent, and the shifts are the relative changes in their
    supports. Unless `complete`, there were too many to list, and all figures are of maximal itemsets alone.
    `rules` are the sensitive ones. `rule_effects` is None without a `confidence`, or with too many rules.
    """

    support: Fraction
    confidence: Fraction | None
    rows_before: int
    rows_after: int
    sensitive: Changes
    rules: RuleChanges
    lost: Changes
    ghosts: Changes
    rule_effects: RuleEffects | None
    gaps: tuple[Gap, ...]
    found_by_name: tuple[Sensitive, ...]
    kept: int
    mean_shift: float
    largest_shift: float
    complete: bool

    @property
    def added(self) -> int:
        return self.rows_after - self.rows_before

    def unconfident(self, margin: Fraction = Fraction(0)) -> Bools:
        """Which sensitive rules are hidden by their confidence, whatever their support."""
        if self.confidence is None:
            return np.zeros(len(self.rules), np.bool_)
        return ~self.rules.after.are_confident(self.confidence * (1 - margin))

    def keeps(self, margin: Fraction) -> bool:
        rules = self.rules.after.counts[~self.unconfident(margin)]
        highest = max(self.sensitive.after.max(initial=0), rules.max(initial=0))
        return bool(highest < least_count(self.support * (1 - margin), self.rows_after))

    @property
    def hidden(self) -> bool:
        return self.keeps(Fraction(0))

    @property
    def clean(self) -> bool:
        return self.hidden and not self.lost and not self.ghosts


@dataclass(frozen=True)
class Detectability:
    """For each clue, how often it picks the added row out of one real and one added: 0.5 is a guess."""

    clues: tuple[tuple[str, float], ...]

    @property
    def strongest(self) -> tuple[str, float]:
        return max(self.clues, key=lambda clue: clue[1], default=("none", 0.5))

    @property
    def verdict(self) -> str:
        chance = self.strongest[1]
        if chance < RECOGNISABLE:
            return "hard to pick out"
        return "partly recognisable" if chance < EASY_TO_SPOT else "easy to pick out"
