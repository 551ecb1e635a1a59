"""The people of one selection, and ways to find them. All of it is for a task's thread."""

from collections.abc import Sequence

import numpy as np

from ....core.arrays import Bools, Integers, Rows
from ....core.linkage.encoding.encoded import Encoded
from ....core.linkage.exchange.source import source_names
from ....core.linkage.grouping.odd import giant_warnings
from ....core.linkage.outputs.linkage import Linkage
from ....core.linkage.outputs.pictures import in_both_grid
from ....core.tables.table import Column
from ....workers.pool.monitor import Monitor
from .text_arrays import rows_containing

Values = Sequence[Sequence[Column] | None]  # For each source that has them, a column for each field.


class Roster:
    """A person is known by any of their pooled rows, since their number changes with each decision."""

    def __init__(self, linkage: Linkage) -> None:
        self.linkage, self.selection = linkage, linkage.selection
        self.overlaps, self.odd, self.headcount = linkage.overlaps, linkage.odd, linkage.headcount
        self.in_both = in_both_grid(self.overlaps, source_names(linkage.sources))
        self.giant_warnings = giant_warnings(linkage.result, linkage.people)
        self.people: Rows = np.concatenate(linkage.people)
        self.sizes = np.bincount(self.people)
        self._first_rows = np.zeros(len(self.sizes), np.int64)
        self._first_rows[self.people[::-1]] = np.arange(len(self.people))[::-1]
        self._odd_places = np.full(len(self.sizes), -1, np.int32)
        self._odd_places[self.odd.people] = np.arange(len(self.odd))

    def size(self, row: int) -> int:
        return int(self.sizes[self.people[row]])

    def reason(self, row: int, names: Sequence[str]) -> str:
        """Why the row's person is odd, if they are."""
        place = int(self._odd_places[self.people[row]])
        return self.odd.reason(place, names) if place >= 0 else ""

    def rows_of(self, row: int) -> Integers:
        return np.flatnonzero(self.people == self.people[row])

    def odd_people(self) -> Integers:
        return self._first_rows[self.odd.people]

    def everyone(self) -> Integers:
        """The odd people first, and then those with most rows."""
        others = np.flatnonzero((self.sizes > 0) & (self._odd_places < 0))
        by_size = others[np.argsort(-self.sizes[others], kind="stable")]
        return np.concatenate([self.odd_people(), self._first_rows[by_size]])

    def ruled_people(self) -> Integers:
        """The latest first."""
        return self.distinct([group[0] for ruling in self.selection.rulings[::-1] for group in ruling])

    def distinct(self, rows: Sequence[int] | Rows | Integers) -> Integers:
        """The first row of each of these rows' people, in order of appearance."""
        people = self.people[np.asarray(rows, np.int64)]
        return self._first_rows[people[np.sort(np.unique(people, return_index=True)[1])]]

    def revised(self, listed: Integers, wanted: Integers) -> Integers:
        """A list after a decision: each of its people once, in place, and then the `wanted` that it lacks."""
        rows = np.concatenate([listed, wanted])
        return rows[np.sort(np.unique(self.people[rows], return_index=True)[1])]

    def holding(self, text: str, values: Values, encoded: Sequence[Encoded], monitor: Monitor) -> Integers:
        """The people who have each word of the text somewhere, those with it for an ID first."""
        sources, starts = self.linkage.sources, self.linkage.result.starts
        has_all = self.sizes > 0
        for word in text.split():
            has_word = np.zeros(len(self.sizes), bool)
            for source, own, filters, people in zip(
                sources, values, encoded, self.linkage.people, strict=True
            ):
                has_word[people[rows_with(word, source.ids, own, filters, monitor)]] = True
            has_all &= has_word
        exact = [
            start + np.flatnonzero(source.ids.codes == source.ids.values.find(text))
            for start, source in zip(starts, sources, strict=False)
        ]
        return self.distinct(np.concatenate([*exact, self._first_rows[has_all]]))


def rows_with(
    text: str, ids: Column, values: Sequence[Column] | None, encoded: Encoded, monitor: Monitor
) -> Bools:
    """For each row of one source, whether its ID, a value or a variant of one holds the text."""
    owners = np.concatenate([np.arange(len(ids)), encoded.variant_of])
    has_text = np.zeros(len(ids), bool)
    for column in (ids, *(values or ())):
        monitor.check()
        has_text[owners[np.flatnonzero(rows_containing(column, text))]] = True
    return has_text
