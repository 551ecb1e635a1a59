"""The file as accounts: which rows are lines of which basket, and what each adds to a total."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations

import numpy as np

from ....arrays import Bools, Floats, Integers
from ....tables import Column
from ....tables.gather import gather_columns
from ...baskets.returns import number_in
from ...baskets.source import Shape
from ..own_file.original import Original
from .figures import Figures

NEARLY_ALL, MOST = 0.95, 0.8
FEWEST_CASES = 3  # Of a relation, before it is believed.
MOST_FACTORS = 10  # Columns that are multiplied in pairs.
# Narrow, as a product may be called Dim Sum or Total Care.
TOTAL_LABEL = re.compile(
    r"\W*((grand|order|invoice|basket|receipt|daily|net|gross|\S*\d) )?"
    r"(sub[- ]?total|totals?|totale|totaal|sum|(zwischen|gesamt)?summe|gesamt|итого|合计)"
    r"(\W*|[: ]\D{0,16}\d[\d\W]*|:.*)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Giveaway:
    """`what` gives removals away in so many `baskets`, by the columns at `places`.

    One that `reveals` tells which item went, and not only that one did.
    """

    what: str
    baskets: int
    places: tuple[int, ...] = ()
    is_mendable: bool = False
    reveals: bool = False


@dataclass(frozen=True, eq=False)
class Measure:
    """What each row adds to a sum, in the file and in the export. It comes from the columns at `places`."""

    before: Floats
    after: Floats
    places: tuple[int, ...] = ()
    is_priced: bool = False


class Ledger:
    """`orders` has each row's basket, or -1 unless it is a line. A basket of returns alone counts too.

    Rows that lose an item are `touched`, and those left out of the export `gone`. `mends` gathers the new
    cells, by row and place, and `moved` the rows from which a column's cells pass to another line.
    """

    def __init__(self, original: Original, drops_returns: bool) -> None:
        self.original, self.is_long = original, original.shape is Shape.ORDERS
        self.columns = _columns(original)
        size = len(next(iter(self.columns.values())))
        self.touched, self.gone, is_record = np.zeros((3, size), np.bool_)
        self.touched[original.rows[original.goes]] = is_record[original.rows] = True
        self.gone[original.returns], is_record[original.returns] = drops_returns, True
        self.gone |= self.touched & self.is_long
        self.figures = {place: Figures.of(column, is_record) for place, column in self.columns.items()}
        self.item_places = original.places(
            original.file.options.item_column, original.file.options.name_column
        )
        self.mends: dict[tuple[int, int], str] = {}
        self.moved: dict[int, Integers] = {}
        self.sent = {place: figures.values.copy() for place, figures in self.figures.items()}
        self.owners = self._owners(is_record)
        self.count = int(self.owners.max()) + 1
        self.orders = np.where(self._are_totals(is_record), -1, self.owners)
        self.lines = np.flatnonzero(self.orders >= 0)
        self.sizes = np.bincount(self.orders[self.lines], minlength=self.count)

    def name(self, place: int) -> str:
        return self.original.names[place]

    def per_order(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.orders[self.lines], values[self.lines], self.count).astype(np.float64)

    def count_orders(self, rows: Integers) -> int:
        """Of the baskets in which these rows lose an item."""
        return len(np.unique(self.orders[rows[self.touched[rows]]]))

    def tells_items(self, measure: Measure) -> bool:
        """Whether items differ in the least that they add, as they do in price but not in quantity."""
        if not self.is_long:
            return measure.is_priced
        least, added = (
            np.full(len(self.original.file.baskets.names), np.nan),
            measure.before[self.original.rows],
        )
        np.fmin.at(least, self.original.mentions.items, np.where(added > 0, added, np.nan))
        return commonest_share(least) < MOST

    def mend(self, place: int, rows: Integers, values: Floats) -> None:
        figures, column = self.figures[place], self.columns[place]
        values = figures.rounded(values)
        differs = np.abs(values - figures.values[rows]) > figures.tolerance
        self.sent[place][rows[differs]] = values[differs]
        for row, value in zip(rows[differs].tolist(), values[differs].tolist(), strict=True):
            self.mends[row, place] = figures.written(value, column[row])

    @cached_property
    def numeric(self) -> list[int]:
        """The places of numbers, other than IDs and items."""
        places = (p for p in self.columns if p not in (*self.original.id_places, *self.item_places))
        return [
            place
            for place in places
            if np.isfinite(self.figures[place].values[self.lines]).sum()
            > MOST * self.columns[place].is_filled()[self.lines].sum()
        ]

    @cached_property
    def levels(self) -> dict[int, Floats]:
        """For the numeric columns that have one value for a whole basket, each basket's."""
        levels = {}
        for place in self.numeric:
            if place in self.original.other_places or self.is_long:
                lowest, highest = np.full((2, self.count), np.nan)
                for extreme, into in ((np.fmin, lowest), (np.fmax, highest)):
                    extreme.at(into, self.orders[self.lines], self.figures[place].values[self.lines])
                telling = self.is_telling & np.isfinite(lowest)
                if telling.any() and (lowest == highest)[telling].mean() >= NEARLY_ALL:
                    levels[place] = highest
        return levels

    @cached_property
    def is_telling(self) -> Bools:
        """The baskets whose total differs from a line's. Credit notes follow rules of their own."""
        has_sales = np.isin(np.arange(self.count), self.orders[self.original.rows])
        return has_sales & (self.sizes > self.is_long)

    def column_measure(self, place: int) -> Measure:
        if (code := _emptied_columns(self.original).get(place)) is not None:
            return self.by_mention(self.weights[-1] * (self.original.mentions.codes == code))
        before, after = self.figures[place].values, self.sent[place]
        return self._measure(np.nan_to_num(before), np.nan_to_num(after), place)

    def measures(self) -> Iterator[Measure]:
        """What a total may add up. The first counts lines or, where a basket is one row, its items."""
        if not self.is_long:
            yield from map(self.by_mention, self.weights)
            return
        ones = np.ones(len(self.orders))
        yield self._measure(ones, ones)
        _, firsts = np.unique(self.orders << 32 | self.columns[self.item_places[0]].codes, return_index=True)
        distinct = np.bincount(firsts, minlength=len(ones)).astype(np.float64)
        yield self._measure(distinct, distinct)
        # A quantity that is nearly always 1 is level too.
        varied = {p for p, values in self.levels.items() if commonest_share(values[self.is_telling]) < MOST}
        places = [place for place in self.numeric if place not in varied]
        yield from map(self.column_measure, places)
        for one, other in combinations(places[:MOST_FACTORS], 2):
            product = np.nan_to_num(self.figures[one].values * self.figures[other].values)
            yield self._measure(product, product, one, other)

    def by_mention(self, weights: Floats) -> Measure:
        rows, stays, size = self.original.rows, ~self.original.goes, len(self.orders)
        before, after = (np.bincount(rows, w, size).astype(np.float64) for w in (weights, weights * stays))
        return self._measure(before, after)

    @cached_property
    def weights(self) -> list[Floats]:
        """For each mention 1 and, in a one-hot table, its quantity."""
        original, mentions = self.original, self.original.mentions
        ones = np.ones(len(original.rows))
        if original.shape is not Shape.ONE_HOT:
            return [ones]
        places, number = original.places(*mentions.spellings), cache(number_in)
        rows = enumerate(original.all_rows())
        row, cells = next(rows)
        quantities = []
        for wanted, code in zip(original.rows.tolist(), mentions.codes.tolist(), strict=True):
            while row < wanted:
                row, cells = next(rows)
            quantities.append(number(cells[places[code]].strip()))
        return [ones, np.nan_to_num(quantities, nan=1)]

    def _measure(self, before: Floats, after: Floats, *places: int) -> Measure:
        is_line = self.orders >= 0
        return Measure(before * is_line, after * (is_line & ~self.gone), places)

    def _owners(self, is_record: Bools) -> Integers:
        """The basket that each row names, numbered in order of first appearance."""
        keys, is_named = np.arange(len(is_record)), is_record
        if self.is_long:
            keys = np.zeros(len(is_record), np.int64)
            for place in self.original.id_places:
                keys = np.unique(keys << 32 | self.columns[place].codes, return_inverse=True)[1]
            is_named = np.isin(keys, keys[is_record])
        _, firsts, codes = np.unique(keys[is_named], return_index=True, return_inverse=True)
        owners = np.full(len(keys), -1)
        owners[is_named] = np.argsort(np.argsort(firsts))[codes]
        return owners

    def _are_totals(self, is_record: Bools) -> Bools:
        """Rows of an order that sum it up: by their label, or as they come with most orders and add up."""
        if not self.is_long:
            return np.zeros(len(is_record), np.bool_)
        items, is_owned = self.columns[self.item_places[0]], self.owners >= 0
        are_totals = (self.labels != "") & (
            ~is_record | np.any([self._labels_in(p) != "" for p in self.item_places], axis=0)
        )
        for code in np.flatnonzero(np.bincount(items.codes[is_owned]) > self.count / 2).tolist():
            own = is_owned & (items.codes == code)
            if not code or any(
                self._adds_up(own, is_owned & ~own & ~are_totals, f) for f in self.figures.values()
            ):
                are_totals |= own
        result: Bools = are_totals & ~self.touched
        return result

    def _adds_up(self, own: Bools, others: Bools, figures: Figures) -> bool:
        owners = self.owners[others]
        sums = np.bincount(owners, np.nan_to_num(figures.values[others]), self.count)[self.owners[own]]
        is_several = np.bincount(owners, minlength=self.count)[self.owners[own]] > 1
        matches = (np.abs(sums - figures.values[own]) <= figures.tolerance)[is_several & (sums != 0)]
        return len(matches) >= FEWEST_CASES and bool(matches.mean() >= MOST)

    @cached_property
    def labels(self) -> np.ndarray:
        """For each row, the words by which it calls itself a total, if any."""
        labels = np.full(len(self.touched), "", object)
        for place in self.columns:
            labels = np.where(labels == "", self._labels_in(place), labels)
        return labels

    def _labels_in(self, place: int) -> np.ndarray:
        column = self.columns[place]
        words = [
            "".join(filter(str.isalpha, t)) if TOTAL_LABEL.fullmatch(t) else ""
            for t in column.values.tolist()
        ]
        return np.array(words, object)[column.codes]


def commonest_share(values: Floats) -> float:
    counts = np.unique(values[np.isfinite(values)], return_counts=True)[1]
    return float(counts.max(initial=0) / max(counts.sum(), 1))


def _columns(original: Original) -> dict[int, Column]:
    """Where a basket is one row, the cells that name items are of no use here, unless a line adds them up."""
    places = set(range(len(original.names)))
    if original.shape is not Shape.ORDERS:
        places = {0, *original.id_places, *original.other_places, *_emptied_columns(original)}
    kept = sorted(places - original.hidden)
    rows = original.all_rows()
    if len(kept) < len(original.names):
        rows = ([cells[place] if place < len(cells) else "" for place in kept] for cells in rows)
    return dict(zip(kept, gather_columns(rows, len(kept)).columns, strict=True))


def _emptied_columns(original: Original) -> dict[int, int]:
    """The places in a one-hot table that lose ticks, each with the code of its spelling."""
    mentions = original.mentions
    codes = np.unique(mentions.codes[original.goes]).tolist() if original.shape is Shape.ONE_HOT else []
    return {original.names.index(mentions.spellings[code]): code for code in codes}
