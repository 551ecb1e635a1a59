"""The people of one source, or of three and more, laid out as one side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Bools, Integers, Rows, Words
from ..encoding.encoded import Records, pooled
from ..encoding.settings import FieldSettings
from ..scoring.result import NO_RIVAL, Links
from ..scoring.sides import Side, Sides
from ..search.plan import Metric, unordered, unpack
from .merging import Merges


@dataclass(frozen=True, eq=False)
class Pool:
    """`people`, `names` and `once` are by source, and `starts` has where each one's rows start."""

    sides: Sides
    records: Records
    starts: Integers
    people: Integers
    names: Sequence[str]
    once: Bools

    @classmethod
    def of(
        cls,
        filters: Words,
        records: Sequence[Records],
        settings: FieldSettings,
        short_forms: Words,
        names: Sequence[str],
        once: Sequence[bool],
    ) -> "Pool":
        together = pooled(records)
        side = Side.of(filters[: len(together.owners)], together.owners)
        starts = np.cumsum([0, *(len(own.of_row) for own in records)])
        people = np.array([own.owners.max() + 1 for own in records], np.int64)
        return cls(Sides(side, side, settings, short_forms), together, starts, people, names, np.array(once))

    @cached_property
    def sources(self) -> Rows:
        """The source of each person."""
        return np.repeat(np.arange(len(self.people), dtype=np.int32), self.people)

    def owners(self, pairs: Words) -> Words:
        """The pairs of people who have these pairs of records."""
        return unordered(*(self.records.owners[ends] for ends in unpack(pairs)))

    def parted(self, one: Integers, other: Integers) -> Sides:
        """Two sides, of these people and of those."""
        return replace(self.sides, a=self.sides.a.only(one), b=self.sides.a.only(other))

    def links(self, merges: Merges) -> Links:
        order = np.argsort(-merges.evidence.score, kind="stable")
        people, evidence = merges.pairs[order], merges.evidence.take(order)
        distance, closest = self.sides.closest(people, Metric(self.sides.settings.word_bounds, 1))
        sources, row_of = [self.sources[own] for own in unpack(people)], self._rows_of_records()
        ends = zip(unpack(closest), sources, strict=True)
        return Links(
            tuple((row_of[records] - self.starts[own]).astype(np.int32) for records, own in ends),
            distance.astype(np.float32),
            evidence.score.astype(np.float32),
            np.zeros(len(order), bool),
            evidence.percent,
            evidence.swapped,
            evidence.points.astype(np.float16),
            np.full((len(order), 2), NO_RIVAL, np.int32),
            np.ones(len(order), bool),
            np.column_stack(sources),
        )

    def _rows_of_records(self) -> Rows:
        """Each record's first row. A variant has none of its own, so its person's first stands for it."""
        _, owners, of_row = self.records
        rows, first_of_person = np.arange(len(of_row), dtype=np.int32)[::-1], np.empty(len(owners), np.int32)
        first_of_person[owners[of_row[rows]]] = rows
        row_of = first_of_person[owners]
        row_of[of_row[rows]] = rows
        return row_of
