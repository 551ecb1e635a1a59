"""Which columns name a basket together: a customer and a day, or a store and a receipt."""

import re
from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from ...arrays import Bools, Rows
from ...tables import Column
from .headings import id_score, is_order, is_person, words_of
from .tally import agreement, distinct, joined, recoded, spread

CELLS_SAMPLED = 50
NEARLY_ALL, MANY_RETURN = 0.95, 0.2
FEW_SHARED = 0.05  # So few numbers may stand in two places by a slip, or on two days at midnight.
_TIME = re.compile(
    r"(?i)(^|[T\s,:_]+?)\d{1,2}:\d\d(:\d\d([.,]\d+)?)?(\s*[ap]\.?m\.?)?(\s*(z|utc|[+-]\d\d:?\d\d))?"
)
_DATE = re.compile(
    r"\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{1,4}|\d{1,2}[- ]?[^\W\d]{3,9}[- ,.]*\d\d|[^\W\d]{3,9} \d\d?,? \d{4}"
)
_DAY = re.compile(r"\b(\w*date|day|\w*datum|fecha|data|tag|jour|timestamp|datetime)\b")
_OTHER_DAY = re.compile(
    r"\b(ship\w*|deliver\w*|dispatch\w*|due|birth\w*|dob|sign\w*|join\w*|regist\w*|since|expir\w*|updated?|"
    r"modified|paid|pay\w*|return\w*|refund\w*|cancel\w*|required|promised|week|liefer\w*|versand\w*|geburts\w*)\b"
)
_PLACE = re.compile(
    r"(store|shop|branch|outlet|site|location|till|register|terminal|pos|lane|checkout|filiale?|kasse|markt|"
    r"magasin|caisse|tienda|sucursal|caja|negozio|winkel) ?(id|no|nr|num|number|nummer|code|name|key)?"
)


def day_of(cell: str) -> str:
    """A date without its time, also if it is a spreadsheet's serial number or seconds since 1970."""
    if re.fullmatch(r"1\d{9}(\d{3})?", cell):
        return str(int(cell[:10]) // 86_400)
    return cell[:5] if re.fullmatch(r"\d{5}[.,]\d+", cell) else _TIME.sub("", cell).strip()


def is_date(column: Column) -> bool:
    rows = np.flatnonzero(column.is_filled())
    cells = [column[row] for row in rows[:: len(rows) // CELLS_SAMPLED + 1]]
    if _DAY.search(words_of(column.name)):
        return sum(any(map(str.isdigit, day_of(cell))) for cell in cells) > 0.8 * len(cells)
    return sum(map(holds_date, cells)) > 0.8 * len(cells)


def holds_date(cell: str) -> bool:
    return bool(_DATE.search(cell))


def are_single(baskets: Rows) -> bool:
    """Whether nearly every basket has one line."""
    return bool(np.count_nonzero(np.bincount(baskets) == 1) > NEARLY_ALL * distinct(baskets))


def basket_numbers(columns: Sequence[Column]) -> Rows:
    """For each line, a number that rises with the first appearance of its basket."""
    numbers = recoded(columns[0], lambda id: normalize("NFKC", id))
    for column in columns[1:]:
        numbers = joined(numbers, _parts(column))
    return numbers


def basket_names(columns: Sequence[Column], lines: Rows) -> list[str]:
    parts = []
    for place, column in enumerate(columns):
        values, is_day = column.values.tolist(), place > 0 and is_date(column)
        cells = [values[code] for code in column.codes[lines].tolist()]
        parts.append(list(map(day_of, cells)) if is_day else cells)
    return list(map(" · ".join, zip(*parts, strict=True)))


def guess_partners(first: Column, others: Sequence[Column], items: Rows) -> tuple[list[Column], list[Column]]:
    """The columns that name a basket together with `first`, and those that might."""
    dates = [c for c in others if not _OTHER_DAY.search(words_of(c.name)) and is_date(c)]
    if is_person(first.name) or (dates and not is_order(first.name) and _comes_back(first, dates[0])):
        for date in dates:
            if distinct(visits := joined(first.codes, _parts(date))) > distinct(first.codes):
                return [] if are_single(visits) else [date], []
        return [], []
    # A shelf's location goes with the item.
    places = [c for c in others if _PLACE.fullmatch(words_of(c.name)) and agreement(items, c.codes) < 0.95]
    people = [column for column in others if is_person(column.name) and id_score(column.name)]
    clocks = [date for date in dates if _TIME.search(date[0])]
    numbers, sure, unsure = first.codes, list[Column](), list[Column]()
    for column in (*places, *dates[:1]):
        size, is_filled = int(numbers.max()) + 1, column.is_filled()
        if spread(numbers, column.codes, size).max() < 2:
            continue
        parts = _parts(column)
        rest = basket_numbers([first, *(other for other in (*places, *dates[:1]) if other is not column)])
        if are_single(joined(numbers, parts)) or _counts_lines(rest, parts):
            continue
        counts = spread(numbers[is_filled], parts[is_filled], size)
        is_shared = counts > 1
        share = is_shared.sum() / distinct(numbers)
        is_place = column in places
        apart = _told_apart(numbers, parts, is_shared, [*people, *(clocks if is_place else [])])
        if not share or apart is False:
            continue
        if is_place:
            is_reused = apart or share >= FEW_SHARED
        else:
            is_reused = apart or (share >= 0.3 and _restarts(numbers, int(counts.max()), distinct(parts)))
        if is_reused:
            sure.append(column)
            numbers = joined(numbers, parts)
        elif is_place or share >= FEW_SHARED:
            unsure.append(column)
    return sure, unsure


def _comes_back(ids: Column, date: Column) -> bool:
    """As people do on other days, and orders do not."""
    days = spread(ids.codes, _parts(date), int(ids.codes.max()) + 1)
    return bool(np.count_nonzero(days > 1) > MANY_RETURN * distinct(ids.codes))


def _counts_lines(numbers: Rows, parts: Rows) -> bool:
    """Whether `parts` changes on every line, while the rest of what names a basket stays."""
    stays = np.diff(numbers) == 0
    return bool(stays.sum() > 0.3 * len(stays) and (np.diff(parts)[stays] != 0).mean() > NEARLY_ALL)


def _parts(column: Column) -> Rows:
    return recoded(column, day_of) if is_date(column) else column.codes


def _told_apart(numbers: Rows, parts: Rows, is_shared: Bools, witnesses: Sequence[Column]) -> bool | None:
    """Whether the parts of a shared number have different customers or times. None if nothing tells."""
    for witness in witnesses:
        lines = is_shared[numbers] & witness.is_filled()
        is_seen = spread(numbers[lines], parts[lines], len(is_shared)) > 1
        if is_seen.any():
            return bool(
                (spread(numbers[lines], witness.codes[lines], len(is_shared))[is_seen] > 1).mean() > 0.5
            )
    return None


def _restarts(numbers: Rows, most_days: int, days: int) -> bool:
    """A counter that starts again each day has a number on most days. One order may run into a second."""
    is_scattered = np.count_nonzero(np.diff(numbers)) >= 1.2 * distinct(numbers)
    return most_days > days / 2 and (most_days > 2 or bool(is_scattered))
