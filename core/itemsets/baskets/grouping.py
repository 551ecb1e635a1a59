"""Finding from a table's values, whatever its headings, which columns make baskets of its lines."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Rows
from ...tables import Column, Table
from ...tables.layout import has_digit
from .headings import id_score, is_measure, item_score
from .tally import agreement, distinct, joined
from .visits import are_single, basket_numbers, is_date

LINES_SAMPLED, CELLS_SAMPLED, MOST_COLUMNS = 50_000, 200, 30
LEAST_IDS, LEAST_ITEMS, MOST_LINES = 8, 5, 100
LEAST_VARIETY = 0.8  # Of a basket's lines, the share that name an item for the first time.
BEYOND_CHANCE, LEAST_PAIRS = 3, 10
_DECIMAL = re.compile(r"\D{0,4}\d+[.,]\d{1,3}\D{0,4}")
_MEASURED = re.compile(r"\d{1,2}|(19|20)\d\d|\d+0|\d+ ?[-–] ?\d\d")  # An age, a year, a salary or a band.


@dataclass(frozen=True)
class Grouping:
    """The lines with the same `ids` are a basket of `item`. It `is_sure` if chance cannot explain that."""

    ids: tuple[str, ...]
    item: str
    is_sure: bool


def find_grouping(table: Table, id: Column | None = None, item: Column | None = None) -> Grouping | None:
    """`id` and `item` are the columns that are known already."""
    lines = np.arange(min(len(table), LINES_SAMPLED), dtype=np.int32)
    used = dict.fromkeys([*table.columns[:MOST_COLUMNS], *filter(None, (id, item))])
    columns = {c.name: c.take(lines) for c in used if c.is_filled()[lines].sum() > 0.9 * len(lines)}
    dates = [column for column in columns.values() if is_date(column)]
    naming = [c for c in columns.values() if c not in dates and _share(c, _DECIMAL.fullmatch) < 0.5]
    naming = [
        column for column in naming if not (is_measure(column.name) and _share(column, has_digit) > 0.9)
    ]
    items = [c for c in naming if LEAST_ITEMS <= distinct(c.codes) < 0.8 * len(lines)]
    items = sorted((c for c in items if not item or c.name == item.name), key=_as_item, reverse=True)
    firsts = [c for c in (*naming, *dates) if (c.name == id.name if id else distinct(c.codes) >= LEAST_IDS)]
    found = [
        ranked
        for first in firsts
        for ids in ((first,), *((first, date) for date in dates[:2] if first not in dates))
        for ranked in _judged(ids, [column for column in items if not _share_values(column, first)], dates)
    ]
    return max(found, key=lambda ranked: ranked[0])[1] if found else None


def _judged(
    ids: Sequence[Column], items: Sequence[Column], dates: Sequence[Column]
) -> Iterator[tuple[tuple[int, ...], Grouping]]:
    """The grouping by `ids` with its rank, if it could be one."""
    first, baskets = ids[0], basket_numbers(ids)
    size, count = len(baskets), distinct(baskets)
    if are_single(baskets) or size > MOST_LINES * count or (ids[1:] and count < 1.05 * distinct(first.codes)):
        return
    item = next((column for column in items if _fills(baskets, column)), None)
    if item is None:
        return
    has_ids = bool(id_score(first.name)) or (
        _share(first, has_digit) > 0.9 > _share(first, _MEASURED.fullmatch)
    )
    has_ids &= first not in dates
    together = _pairs(baskets)
    if ids[1:]:  # A person's lines fall on the same day.
        by_chance = _pairs(first.codes) * _likeness(basket_numbers(ids[1:]))
        is_bunched = together > 1.5 * by_chance + LEAST_PAIRS
    else:  # An order's lines stand together, or have one date.
        days = [date.codes for date in dates if date is not first and _likeness(date.codes) < 0.5]
        in_runs = int(np.count_nonzero(np.diff(baskets) == 0)) > 0.9 * (size - count)
        is_bunched = together > LEAST_PAIRS and (in_runs or any(agreement(baskets, d) > 0.95 for d in days))
    # So do an interviewer's, but among those an answer is repeated as often as chance would have it.
    twice, expected = _pairs(joined(baskets, item.codes)), together * _likeness(item.codes)
    avoids_repeats = expected > BEYOND_CHANCE * twice + LEAST_PAIRS
    may_avoid = bool(item_score(item.name)) or twice <= expected / 2
    is_sure = avoids_repeats or (is_bunched and may_avoid and (has_ids or len(ids) > 1))
    if is_sure or has_ids or (is_bunched and len(ids) > 1):
        rank = is_sure, first not in dates, is_bunched, has_ids, count
        yield rank, Grouping(tuple(column.name for column in ids), item.name, is_sure)


def _fills(baskets: Rows, item: Column) -> bool:
    """Whether it varies within baskets, and does not just count their lines."""
    if distinct(joined(baskets, item.codes)) < LEAST_VARIETY * len(baskets):
        return False
    order = np.argsort(baskets, kind="stable")
    places = np.arange(len(order)) - np.searchsorted(baskets[order], baskets[order])
    return _share(item, has_digit) < 0.9 or agreement(item.codes[order], places.astype(np.int32)) < 0.95


def _share_values(first: Column, second: Column) -> bool:
    """As the places in a row of items do."""
    own, other = set(first.values.tolist()), set(second.values.tolist())
    return len(own & other) > max(len(own), len(other)) / 2


def _as_item(column: Column) -> tuple[int, bool, bool, int]:
    """Names come before codes, and products before their categories."""
    is_worded = _share(column, lambda cell: sum(map(str.isalpha, cell)) > len(cell) / 2) > 0.5
    is_code = _share(column, _MEASURED.fullmatch) < 0.9
    return item_score(column.name), is_worded, is_code, distinct(column.codes)


def _share(column: Column, test: Callable[[str], object]) -> float:
    cells = [column[line] for line in range(0, len(column), len(column) // CELLS_SAMPLED + 1)]
    return sum(bool(test(cell)) for cell in cells) / len(cells)


def _pairs(values: Rows) -> int:
    """How many pairs of lines have the same value."""
    counts = np.bincount(values)
    return int((counts * (counts - 1)).sum()) // 2


def _likeness(values: Rows) -> float:
    """The chance that two lines have the same value."""
    return 2 * _pairs(values) / (len(values) * (len(values) - 1))
