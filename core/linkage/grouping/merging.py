"""Merging people two groups at a time, surest first. Groups are then weighed anew as wholes.

So no record bridges two people, as it would in connected components.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ...arrays import Bools, Bytes, Floats, Integers, Rows, Singles, Words
from ..scoring.matching import take_disjoint
from ..search.plan import pack, unpack

HOPELESS = -14.0  # A pair that scores less is not weighed again.
MOST_ROUNDS = 40  # At each bar. A round can double every group.


class Evidence(NamedTuple):
    """By pair of groups. `score` is log2 of the odds that they are one person; the rest are by field too."""

    score: Floats
    percent: Bytes
    swapped: Bools
    points: Singles

    def take(self, places: Integers) -> "Evidence":
        return Evidence._make(array.take(places, axis=0) for array in self)


class Judge(Protocol):
    def learn(self, groups: Rows) -> None:
        """Take these groups as the best guess so far at who the people are."""

    def weigh(self, groups: Rows, pairs: Words) -> Evidence: ...


class Merges(NamedTuple):
    """`origins` are the places, among the first pairs, of the best pair between each merge's groups."""

    origins: Integers
    evidence: Evidence

    @classmethod
    def join(cls, parts: Sequence["Merges"]) -> "Merges":
        evidence = map(np.concatenate, zip(*(part.evidence for part in parts), strict=True))
        return cls(np.concatenate([part.origins for part in parts]), Evidence._make(evidence))


class Merger:
    """A group is named after one of its people, and `groups` has each person's."""

    def __init__(self, judge: Judge, people: int, pairs: Words, evidence: Evidence) -> None:
        self.groups = np.arange(people, dtype=np.int32)
        self._judge, self._first_scores = judge, evidence.score
        self._origins = np.flatnonzero(evidence.score >= HOPELESS)
        self._pairs, self._evidence = pairs[self._origins], evidence.take(self._origins)
        # A score that rests on an earlier merge is no surer than that merge.
        self._most = np.full(len(self._pairs), np.inf)
        self._parts = [Merges(self._origins[:0], evidence.take(self._origins[:0]))]

    @property
    def merges(self) -> Merges:
        return Merges.join(self._parts)

    def merge_down_to(self, bar: float, rounds: int = MOST_ROUNDS) -> None:
        for _ in range(rounds):
            score = np.minimum(self._evidence.score, self._most)
            likely = np.flatnonzero(score >= bar)
            if not len(likely):
                return
            likely = likely[np.argsort(-np.round(score[likely], 3), kind="stable")]
            self._merge(likely[take_disjoint(*unpack(self._pairs[likely]))], score)

    def reconsider(self) -> None:
        """Weigh every pair again, now that the groups show better how common each value is."""
        self._judge.learn(self.groups)
        self._evidence = self._judge.weigh(self.groups, self._pairs)

    def _merge(self, chosen: Integers, score: Floats) -> None:
        self._parts.append(
            Merges(self._origins[chosen], self._evidence.take(chosen)._replace(score=score[chosen]))
        )
        first, second = unpack(self._pairs[chosen])
        names, sureness = np.arange(len(self.groups), dtype=np.int32), np.full(len(self.groups), np.nan)
        names[second] = first
        sureness[first] = score[chosen]
        self.groups = names[self.groups]

        one, other = (names[ends] for ends in unpack(self._pairs))
        rests_on = np.fmin(sureness[one], sureness[other])
        is_open = (one != other) & (self._evidence.score >= HOPELESS)
        same, changed = (np.flatnonzero(is_open & (np.isnan(rests_on) == each)) for each in (True, False))
        pairs = pack(np.minimum(one, other)[changed], np.maximum(one, other)[changed])
        order = np.lexsort((-self._first_scores[self._origins[changed]], pairs))
        changed, pairs = changed[order], pairs[order]
        starts = np.flatnonzero(np.diff(pairs, prepend=~pairs[:1]))
        most = np.maximum(score, np.minimum(rests_on, self._most))[changed]

        weighed = self._judge.weigh(self.groups, pairs[starts])
        self._evidence = Evidence._make(
            map(np.concatenate, zip(self._evidence.take(same), weighed, strict=True))
        )
        self._pairs = np.concatenate([self._pairs[same], pairs[starts]])
        self._origins = np.concatenate([self._origins[same], self._origins[changed[starts]]])
        self._most = np.concatenate([self._most[same], np.maximum.reduceat(most, starts)])
