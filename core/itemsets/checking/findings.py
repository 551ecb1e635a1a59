"""What the checks find. It passes between processes, so it needs no kernel to be imported."""

from dataclasses import dataclass
from fractions import Fraction

from ...arrays import Integers
from ..baskets.itemsets import Itemsets


@dataclass(frozen=True, eq=False)
class Changes:
    """Itemsets, with the number of rows that hold each before and after."""

    itemsets: Itemsets
    before: Integers
    after: Integers

    def __len__(self) -> int:
        return len(self.itemsets)


@dataclass(frozen=True, eq=False)
class Verification:
    """What mining the sanitised data again found.

    `kept` counts the itemsets that should stay frequent, and the shifts are the relative changes in their
    supports. Unless `complete`, there were too many to list, and all figures are of maximal itemsets alone.
    """

    support: Fraction
    rows_before: int
    rows_after: int
    sensitive: Changes
    lost: Changes
    ghosts: Changes
    kept: int
    mean_shift: float
    largest_shift: float
    complete: bool

    @property
    def added(self) -> int:
        return self.rows_after - self.rows_before

    def keeps(self, margin: Fraction) -> bool:
        return self.reappears_at < self.support * (1 - margin)

    @property
    def hidden(self) -> bool:
        return self.keeps(Fraction(0))

    @property
    def clean(self) -> bool:
        return self.hidden and not self.lost and not self.ghosts

    @property
    def reappears_at(self) -> Fraction:
        """The highest threshold at which a sensitive itemset is frequent again."""
        return Fraction(int(self.sensitive.after.max(initial=0)), self.rows_after)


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
        if chance < 0.65:
            return "hard to pick out"
        return "partly recognisable" if chance < 0.85 else "easy to pick out"
