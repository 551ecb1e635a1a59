"""How many people each combination of sources shares, and how many rows people have."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Integers, Rows


class Combination(NamedTuple):
    """The people who are in all these sources, and in no other."""

    sides: tuple[int, ...]
    people: int


@dataclass(frozen=True, eq=False)
class Overlaps:
    """`people[i]` are in just the sources that `is_in[i]` marks, most first. `with_rows[n]` have n rows."""

    is_in: Bools
    people: Integers
    with_rows: Integers

    @property
    def total(self) -> int:
        return int(self.people.sum())

    @property
    def shared(self) -> int:
        """The people in more than one source."""
        return int(self.people[self.is_in.sum(axis=1) > 1].sum())

    @property
    def repeated(self) -> int:
        """The people with more than one row."""
        return int(self.with_rows[2:].sum())

    @cached_property
    def in_both(self) -> list[list[int]]:
        """For each two sources, the people who are in both, whatever others they are in."""
        marks = self.is_in.T.copy()
        return [[int(self.people @ (one & other)) for other in marks] for one in marks]

    @property
    def by_sources(self) -> list[int]:
        """The people in 1, 2, 3… sources."""
        return list(map(int, np.bincount(self.is_in.sum(axis=1), self.people)[1:]))

    def largest(self, most: int) -> tuple[list[Combination], int]:
        """At most so many combinations, and the people of all the others."""
        shown = zip(self.is_in[:most], self.people[:most].tolist(), strict=True)
        combinations = [Combination(tuple(np.flatnonzero(marks).tolist()), count) for marks, count in shown]
        return combinations, int(self.people[most:].sum())

    def by_rows(self, most: int) -> list[tuple[str, int]]:
        """The people with 1, 2, 3… rows, in at most so many classes, of which the last may be open."""
        counts = self.with_rows[1:]
        classes = [(str(rows), count) for rows, count in enumerate(counts[:most].tolist(), 1)]
        if len(counts) > most:
            classes[-1] = f"{most}+", int(counts[most - 1 :].sum())
        return classes


NOBODY = Overlaps(np.zeros((0, 0), bool), np.zeros(0, np.int64), np.zeros(0, np.int64))


def count_overlaps(people: Sequence[Rows]) -> Overlaps:
    """`people` has, for each source, the person of each row."""
    rows = np.bincount(np.concatenate(people))
    # Each source in turn splits the combinations so far, so the work does not double with each source.
    labels, count = np.zeros(len(rows), np.int64), 1
    for own in people:
        before = labels[own]
        is_split = np.bincount(before, minlength=count) > 0
        labels[own] = (count - 1 + is_split.cumsum())[before]
        count += int(np.count_nonzero(is_split))
    sizes = np.bincount(labels[rows > 0], minlength=count)
    places = (sizes > 0).cumsum() - 1
    sizes = sizes[sizes > 0]
    is_in = np.zeros((len(sizes), len(people)), bool)
    for side, own in enumerate(people):
        is_in[places[labels[own]], side] = True
    order = np.lexsort((*~is_in.T[::-1], -sizes))
    return Overlaps(is_in[order], sizes[order], np.bincount(rows[rows > 0]))
