"""The evidence that two groups are one person: from their fields, or from their distance alone."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...arrays import Floats, Rows, Words
from ..scoring.belief_propagation import MOST_POINTS
from ..scoring.fitting import Model
from ..scoring.frequencies import Frequencies, count_values
from ..scoring.patterns import describe
from ..scoring.sides import Sides, by_owner
from ..scoring.similarity import compare_fields
from ..search.plan import Metric, pack, unpack
from .group_odds import GroupOdds, Members
from .merging import Evidence

PAIRS_PER_STEP = 50_000
LEAST_ODDS = 2.0**-100


@dataclass
class GroupJudge(ABC):
    """`start` are the people before any merge, and `sources` has the source of each."""

    start: Sides
    sources: Rows
    flat: GroupOdds

    def __post_init__(self) -> None:
        self.odds = self.flat

    def weigh(self, groups: Rows, pairs: Words) -> Evidence:
        # Few groups are still in question, so only those are laid out.
        is_wanted = np.zeros(len(groups), bool)
        for ends in unpack(pairs):
            is_wanted[ends] = True
        numbers = is_wanted.cumsum(dtype=np.int32) - np.int32(1)
        people = np.flatnonzero(is_wanted[groups])
        starts, order = by_owner(numbers[groups[people]])
        members = Members(starts, self.sources[people[order]])
        side = self.start.a.gathered(people[order], starts)
        weigh = partial(self._weigh_step, replace(self.start, a=side, b=side), members)
        renamed = pack(*(numbers[ends] for ends in unpack(pairs)))
        with ThreadPoolExecutor(2) as threads:  # The other workers are as a rule idle by now.
            parts = threads.map(weigh, np.array_split(renamed, len(pairs) // PAIRS_PER_STEP + 1))
            return Evidence._make(map(np.concatenate, zip(*parts, strict=True)))

    def _weigh_step(self, sides: Sides, members: Members, pairs: Words) -> Evidence:
        return self.evidence(sides, pairs, self.odds.points(members, *unpack(pairs)))

    @abstractmethod
    def evidence(self, sides: Sides, pairs: Words, prior: Floats) -> Evidence:
        """`prior` is each pair's score before its values are compared."""


@dataclass
class ByFields(GroupJudge):
    """A pair with more than `most_odds_of_kin` is never merged."""

    model: Model
    frequencies: Frequencies
    most_odds_of_kin: float = np.inf

    def learn(self, groups: Rows) -> None:
        is_named = groups == np.arange(len(groups))
        starts, people = by_owner((is_named.cumsum(dtype=np.int32) - np.int32(1))[groups])
        side = self.start.a.gathered(people, starts)
        self.frequencies = count_values(replace(self.start, a=side, b=side), [self.frequencies.values[0]])

    def evidence(self, sides: Sides, pairs: Words, prior: Floats) -> Evidence:
        patterns = describe(sides, self.frequencies, pairs)
        scored = self.model.score(patterns)
        lost = np.log2(
            patterns.support + (1 - patterns.support) * np.exp2(-np.maximum(scored.field_points, 0) - 2)
        )
        prior = prior + (lost * (scored.field_points > 0)).sum(axis=1)
        odds = scored.odds(np.exp2(np.minimum(scored.points + prior, MOST_POINTS)))
        odds = np.where(scored.other_odds > self.most_odds_of_kin, np.minimum(odds, 1), odds)
        return Evidence(np.log2(odds + LEAST_ODDS), patterns.percent, patterns.swapped, scored.field_points)


@dataclass
class ByDistance(GroupJudge):
    """On the mean distance between the groups' records, since the least would let chains grow."""

    points_at: Callable[[Floats], Floats]

    def evidence(self, sides: Sides, pairs: Words, prior: Floats) -> Evidence:
        points = self.points_at(sides.mean_distance(pairs, Metric(sides.settings.word_bounds, 1)))
        percent, swapped, *_ = compare_fields(sides, pairs)
        by_field = np.repeat(points[:, None] / percent.shape[1], percent.shape[1], axis=1)
        return Evidence(points + prior, percent, swapped, by_field.astype(np.float32))
