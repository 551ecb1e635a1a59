"""Merging people two groups at a time, surest first. Groups are then weighed anew as wholes.

So no record bridges two people, as it would in connected components.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Integers, Words
from ..scoring.matching import take_disjoint
from ..search.plan import pack, unpack
from .judges import Evidence, Judge

MOST_ROUNDS = 40  # At each bar. A round can double every group.


class Merges(NamedTuple):
    """`pairs` are, for each merge, the likeliest two people of its two groups."""

    pairs: Words
    evidence: Evidence

    @classmethod
    def join(cls, parts: Sequence["Merges"]) -> "Merges":
        evidence = Evidence.join([part.evidence for part in parts])
        return cls(np.concatenate([part.pairs for part in parts]), evidence)


class Merger:
    """A group is named after one of its people, and `groups` has each person's.

    `hopeful` are the pairs of people that have any chance, with their `first_scores`.
    """

    def __init__(self, judge: Judge, pairs: Words) -> None:
        self.judge, self.groups = judge, np.arange(judge.start.a.size, dtype=np.int32)
        places, self._evidence = judge.weigh(self.groups, pairs)
        self.hopeful, self.first_scores = pairs[places], self._evidence.score
        self._pairs, self._origins = self.hopeful, np.arange(len(places))
        # A score that rests on an earlier merge is no surer than that merge.
        self._most = np.full(len(places), np.inf)
        self._parts = [Merges(pairs[:0], self._evidence.take(places[:0]))]

    @property
    def merges(self) -> Merges:
        return Merges.join(self._parts)

    def merge_down_to(self, *bars: float, rounds: int = MOST_ROUNDS) -> None:
        """All that reaches one bar is merged before the next is tried."""
        for bar in bars:
            for _ in range(rounds):
                score = np.minimum(self._evidence.score, self._most)
                likely = np.flatnonzero(score >= bar)
                if not len(likely):
                    break
                likely = likely[np.argsort(-np.round(score[likely], 3), kind="stable")]
                self._merge(likely[take_disjoint(*unpack(self._pairs[likely]))], score)

    def reconsider(self, judge: Judge, among: Bools | None = None) -> None:
        """Let another judge weigh the open pairs: all, or those `among` the hopeful ones."""
        self.judge = judge
        is_asked = np.ones(len(self._pairs), bool) if among is None else among[self._origins]
        asked, same = np.flatnonzero(is_asked), np.flatnonzero(~is_asked)
        places, weighed = judge.weigh(self.groups, self._pairs[asked])
        self._evidence = Evidence.join([self._evidence.take(same), weighed])
        places = np.concatenate([same, asked[places]])
        self._pairs, self._origins, self._most = (
            self._pairs[places],
            self._origins[places],
            self._most[places],
        )

    def _merge(self, chosen: Integers, score: Floats) -> None:
        evidence = self._evidence.take(chosen)._replace(score=score[chosen])
        self._parts.append(Merges(self.hopeful[self._origins[chosen]], evidence))
        first, second = unpack(self._pairs[chosen])
        names, sureness = np.arange(len(self.groups), dtype=np.int32), np.full(len(self.groups), np.nan)
        names[second], sureness[first] = first, score[chosen]
        self.groups = names[self.groups]

        one, other = (names[ends] for ends in unpack(self._pairs))
        rests_on = np.fmin(sureness[one], sureness[other])
        is_same = np.isnan(rests_on)
        same, changed = np.flatnonzero(is_same), np.flatnonzero(~is_same & (one != other))
        pairs = pack(np.minimum(one, other)[changed], np.maximum(one, other)[changed])
        order = np.lexsort((-self.first_scores[self._origins[changed]], pairs))
        changed, pairs = changed[order], pairs[order]
        starts = np.flatnonzero(np.diff(pairs, prepend=~pairs[:1]))
        most = np.maximum.reduceat(np.maximum(score, np.minimum(rests_on, self._most))[changed], starts)

        places, weighed = self.judge.weigh(self.groups, pairs[starts])
        self._evidence = Evidence.join([self._evidence.take(same), weighed])
        self._pairs = np.concatenate([self._pairs[same], pairs[starts[places]]])
        self._origins = np.concatenate([self._origins[same], self._origins[changed[starts[places]]]])
        self._most = np.concatenate([self._most[same], most[places]])
