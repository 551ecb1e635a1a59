"""Lines that add up other lines: subtotals, grand totals and counts of rows."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ....arrays import Bools, Floats, Integers
from .ledger import MOST, Giveaway, Ledger, Measure


class _Scopes:
    """What some rows may add up: their order, the lines just above, those since the last such row, or all."""

    def __init__(self, ledger: Ledger, rows: Integers, breaks: Integers) -> None:
        self._ledger, self._rows = ledger, rows
        last_lines = np.append(0, ledger.lines)[np.searchsorted(ledger.lines, rows)]
        self._starts = np.append(0, breaks)[np.searchsorted(breaks, last_lines)], np.append(0, rows[:-1])

    def sums(self, values: Floats | Bools) -> Floats:
        """A row for each scope, from the narrowest."""
        above, owners = np.append(0, np.cumsum(values)), self._ledger.owners[self._rows]
        blocks = [above[self._rows] - above[starts] for starts in self._starts]
        own = np.where(owners >= 0, self._ledger.per_order(values)[owners], blocks[0])
        return np.array([own, *blocks, np.full(len(owners), above[-1])])


def total_lines(ledger: Ledger) -> Iterator[Giveaway]:
    original = ledger.original
    is_other = (ledger.orders < 0) & np.any([np.isfinite(f.values) for f in ledger.figures.values()], axis=0)
    is_other[original.start : original.first_record] = False
    others = np.flatnonzero(is_other)
    for place, figures in ledger.figures.items():
        mended, left = np.zeros((2, len(ledger.orders)), np.bool_)
        reveals = False
        for label in set(ledger.labels[others].tolist()):
            rows = others[(ledger.labels[others] == label) & np.isfinite(figures.values[others])]
            if not len(rows):
                continue
            scopes = _Scopes(ledger, rows, others)
            touched, each = scopes.sums(ledger.touched), np.arange(len(rows))
            holds, scope, measure = _explain(ledger, place, rows, scopes)
            sent = scopes.sums(measure.after)[scope, each]
            # A total of many baskets does not say which of them lost what.
            reveals |= holds.sum() > ledger.count / 2 and ledger.tells_items(measure)
            ledger.mend(place, rows[holds], sent[holds])
            mended[rows] = (
                holds & (touched[scope, each] > 0) & (ledger.sent[place][rows] != figures.values[rows])
            )
            if holds.any() or (label and _may_be_total(ledger, place, rows)):
                left[rows] = ~holds & (touched[0 if len(rows) > 1 else -1] > 0)
        most = ledger.count_orders(ledger.lines)
        for marked, is_mendable in ((mended, True), (left, False)):
            owners = ledger.owners[marked]
            what = f"the total lines in “{ledger.name(place)}”"
            if not is_mendable:
                what += ", which fit no rule"
            baskets = len(set(owners.tolist())) if (owners >= 0).all() else most
            yield Giveaway(what, baskets, (place,), is_mendable, bool(reveals and is_mendable))


def _explain(ledger: Ledger, place: int, rows: Integers, scopes: _Scopes) -> tuple[Bools, Integers, Measure]:
    """Which of the rows add up the measure that most do, over which scope, and that measure."""
    own, figures = ledger.column_measure(place), ledger.figures[place]
    best = np.zeros(len(rows), np.bool_), np.zeros(len(rows), np.int64), own
    for measure in chain([own], ledger.measures()):
        sums = scopes.sums(measure.before)
        matches = (np.abs(sums - figures.values[rows]) <= figures.tolerance) & (sums != 0)
        holds, scope = matches.any(axis=0), matches.argmax(axis=0)
        if holds.mean() >= MOST and holds.sum() > best[0].sum():
            best = holds, scope, measure
    return best


def _may_be_total(ledger: Ledger, place: int, rows: Integers) -> bool:
    """Unlike the order's number or its customer's, which such a line may repeat."""
    is_repeated = ledger.is_long and place in (*ledger.levels, *ledger.original.id_places)
    return not is_repeated and not any(map(str.isalpha, ledger.columns[place][int(rows[0])]))
