"""Columns that depend on a line's turn: line numbers, running totals, and what only the first line says."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....arrays import Bools, Floats, Integers
from ....tables.problems import name_columns
from .ledger import FEWEST_CASES, MOST, NEARLY_ALL, Giveaway, Ledger, Measure, commonest_share


class _Run(NamedTuple):
    """From each of `rows` to the next, a column grows by `step` times the measure wherever `is_link`."""

    rows: Integers
    is_link: Bools
    step: float
    measure: Measure
    is_count: bool


def running_columns(ledger: Ledger) -> dict[int, Giveaway]:
    found = {}
    for place in ledger.numeric:
        is_candidate = place not in ledger.levels if ledger.is_long else place in ledger.original.other_places
        runs = _runs(ledger, place) if is_candidate else ()
        if run := max(runs, key=lambda run: int(run.is_link.sum()), default=None):
            found[place] = _mend(ledger, place, run)
    return found


def _runs(ledger: Ledger, place: int) -> Iterator[_Run]:
    """Within each order, or through the file. Numbers are followed in their own order, as files vary."""
    figures = ledger.figures[place]
    lines = ledger.lines[np.isfinite(figures.values[ledger.lines])]
    by_order = lines[np.argsort(ledger.orders[lines], kind="stable")]
    totals = () if ledger.is_long else map(ledger.column_measure, ledger.levels)
    for number, measure in enumerate((*ledger.measures(), *totals)):
        is_count, walks = ledger.is_long and not number, (by_order, lines)
        if is_count:
            keys: Floats = figures.values[lines]
            walks = lines[np.lexsort((keys, ledger.orders[lines]))], lines[np.argsort(keys, kind="stable")]
        for rows, is_within in zip(walks, (True, False), strict=True):
            is_judged = (np.diff(ledger.orders[rows]) == 0) | (not is_within)
            if place in measure.places or is_judged.sum() < FEWEST_CASES:
                continue
            rises = np.diff(figures.values[rows])
            step = float(np.median(rises[is_judged])) if is_count else 1.0
            is_link = np.abs(rises - step * measure.before[rows[1:]]) <= figures.tolerance
            is_judged &= rises != 0 if not is_count else True
            if step > 0 and is_judged.sum() >= FEWEST_CASES and is_link[is_judged].mean() >= NEARLY_ALL:
                yield _Run(rows, is_link, step, measure, is_count)


def _mend(ledger: Ledger, place: int, run: _Run) -> Giveaway:
    rows, values = run.rows, ledger.figures[place].values[run.rows]
    is_new_order = np.diff(ledger.orders[rows]) != 0
    runs_on = is_new_order.any() and run.is_link[is_new_order].mean() > 0.5
    starts = np.append(True, is_new_order & ~run.is_link & ((np.diff(values) <= 0) | (not runs_on)))
    chains = np.cumsum(starts) - 1
    losses = run.step * (run.measure.before - run.measure.after)[rows]
    lost = np.cumsum(losses)
    stays = ~ledger.gone[rows]
    # A number that starts anew with each order is a line's. Any other may be looked up elsewhere.
    restarts = not runs_on and commonest_share(values[starts]) >= MOST
    is_bare = all(ledger.columns[place][row].strip().isdecimal() for row in rows[starts].tolist())
    counts_rows = is_bare and run.step == 1 and np.isin(values[starts], (0, 1)).all()
    if is_mendable := bool(not run.is_count or restarts or counts_rows):
        ledger.mend(place, rows[stays], (values - lost + (lost - losses)[starts][chains])[stays])
    # Nothing shows where the last of a chain goes.
    lasts = np.full(chains[-1] + 1, -1)
    np.maximum.at(lasts, chains[stays], np.flatnonzero(stays))
    showing = rows[(np.arange(len(rows)) <= lasts[chains]) & (losses != 0)]
    what = "the gaps" if run.is_count else "the running total"
    what += f" in “{ledger.name(place)}”"
    if not is_mendable:
        what += ", which may be an identifier"
    return Giveaway(
        what, ledger.count_orders(showing), (place,), is_mendable, ledger.tells_items(run.measure)
    )


def details_said_once(ledger: Ledger) -> Iterator[Giveaway]:
    """Some shops give the customer or the total only on an order's first or last line. Mending moves it."""
    ends = [_ends(ledger, ledger.lines[way]) for way in (slice(None), slice(None, None, -1))]
    for place, column in ledger.columns.items():
        is_filled = column.is_filled()
        counts = ledger.per_order(is_filled)
        telling = ledger.is_telling & (counts > 0)
        for old, new in ends if ledger.is_long and telling.sum() >= FEWEST_CASES else ():
            is_once = (counts == 1) & is_filled[old]
            moves = is_once & (new >= 0) & (old != new)
            if is_once[telling].mean() >= NEARLY_ALL and moves.any():
                for source, target in zip(old[moves].tolist(), new[moves].tolist(), strict=True):
                    ledger.mends[target, place] = ledger.mends.get((source, place), column[source])
                ledger.sent[place][new[moves]] = ledger.sent[place][old[moves]]
                ledger.moved[place] = old[moves]
    if places := tuple(place for place in ledger.moved if place not in ledger.original.left_out):
        names, lost = list(map(ledger.name, places)), np.concatenate([ledger.moved[p] for p in places])
        what = f"the loss of {name_columns(names, 3)}, which only one line of an order gives"
        yield Giveaway(what, ledger.count_orders(lost), places, True)


def _ends(ledger: Ledger, lines: Integers) -> list[Integers]:
    """Each order's first among `lines`, in the file and in the export, or -1."""
    ends = []
    for rows in (lines, lines[~ledger.gone[lines]]):
        orders, firsts = np.unique(ledger.orders[rows], return_index=True)
        ends.append(np.full(ledger.count, -1))
        ends[-1][orders] = rows[firsts]
    return ends
