"""What a linkage found, and the part of it that a cut-off and a reviewer keep."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Bools, Bytes, Floats, Integers, Rows, Singles
from ..options import Balance, LinkOptions
from ..tuning.choosing import Tuning

BLANK = 255
NO_RIVAL = -1
DOUBTFUL_BETWEEN = (0.05, 0.95)


@dataclass(frozen=True, eq=False)
class Links:
    """Possible links, best first and reaching below the cut-off. A link is known by its index here.

    With learned weights a score is log2 of the odds that the link is right: 0 is even odds, and
    each point doubles them. Under the paper's rule it is the Jaccard similarity.
    `similarity`, `swapped` and `evidence` have a column for each filter.
    """

    rows_a: Rows
    rows_b: Rows
    distance: Singles
    score: Singles
    tied: Bools  # One of the two records has another partner that is as good, or nearly.
    similarity: Bytes  # In percent, or BLANK.
    swapped: Bools
    evidence: NDArray[np.float16]  # The points each filter adds to the score; zero under the paper's rule.
    rivals: Rows | None = None  # For a tied link, the rows in A and B of the pair it shut out; else NO_RIVAL.

    def __len__(self) -> int:
        return len(self.score)


@dataclass(frozen=True)
class FieldWeight:
    """What a field contributes, in points of score. The shares are among the links."""

    name: str
    agreeing: float
    differing: float
    mean: float
    agreeing_share: float
    blank_share: float


@dataclass(frozen=True)
class Selection:
    """The links scoring at least `cutoff`, changed by a reviewer's decisions (indices into Links)."""

    cutoff: float
    accepted: frozenset[int] = frozenset()
    rejected: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Estimate:
    """The count is exact. The others are estimates, and None under the paper's rule."""

    links: int
    false_links: float | None
    missed_links: float | None


class Decided(NamedTuple):
    """The part of a LinkResult that comes from scoring the retrieved pairs."""

    links: Links
    cutoffs: dict[Balance, float]
    expected_true: float | None = None
    weights: tuple[FieldWeight, ...] = ()
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class LinkResult:
    options: LinkOptions
    tuning: Tuning
    rows_a: int
    rows_b: int
    comparisons: int  # Every distance computed in the search, repeats included.
    retrieved: int  # Distinct pairs within ϑ.
    search_seconds: float
    links: Links
    cutoffs: dict[Balance, float]
    expected_true: float | None = None  # How many right links there are to find; None under the paper's rule.
    weights: tuple[FieldWeight, ...] = ()
    notices: tuple[str, ...] = ()

    @property
    def is_learned(self) -> bool:
        return self.expected_true is not None

    @property
    def default_selection(self) -> Selection:
        return Selection(self.cutoffs[self.options.balance])

    @cached_property
    def probability(self) -> Floats:
        """The estimated chance that each link is right. It has a meaning with learned weights only."""
        return probability_of(self.links.score)

    def count_above(self, cutoff: float) -> int:
        ascending = self.links.score[::-1]
        return len(ascending) - bisect_left(ascending, np.float32(cutoff))

    def kept(self, selection: Selection) -> Integers:
        """The indices of the selected links, best first."""
        is_kept = np.zeros(len(self.links), bool)
        is_kept[: self.count_above(selection.cutoff)] = True
        is_kept[list(selection.accepted)] = True
        is_kept[list(selection.rejected)] = False
        return np.flatnonzero(is_kept)

    def estimate(self, selection: Selection) -> Estimate:
        """Takes microseconds. A reviewer's decisions count as certain."""
        above = self.count_above(selection.cutoff)
        decided = selection.accepted | selection.rejected
        undecided = above - sum(index < above for index in decided)
        links = undecided + len(selection.accepted)
        if self.expected_true is None:
            return Estimate(links, None, None)
        right = self._right_so_far[above] - sum(self.probability[i] for i in decided if i < above)
        missed = self.expected_true - right - sum(self.probability[index] for index in decided)
        return Estimate(links, max(float(undecided - right), 0), max(float(missed), 0))

    def doubtful(self, cutoff: float, most: int = 2000) -> Integers:
        """The indices of the links worth a look, nearest the cut-off first: ties and uncertain ones."""
        is_doubtful = self.links.tied.copy()
        if self.is_learned:
            low, high = DOUBTFUL_BETWEEN
            is_doubtful &= self.probability > low
            is_doubtful |= (self.probability > low) & (self.probability < high)
        else:
            is_doubtful |= self.links.score < cutoff + 0.05
        indices = np.flatnonzero(is_doubtful)
        return indices[np.argsort(np.abs(self.links.score[indices] - cutoff), kind="stable")[:most]]

    @cached_property
    def _right_so_far(self) -> Floats:
        return np.concatenate([[0], self.probability.cumsum()])


def probability_of(score: Singles | Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp2(-score.astype(float))))
