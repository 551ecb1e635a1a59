"""Telling a line that closes a table from a last record that happens to start with Sum or Total."""

import re
from collections.abc import Sequence

from .layout import Row, are_numbers, has_digit

_LABEL = re.compile(
    r"((grand )?(totals?|totale|totaal|gesamt|итого|合计|(?P<surname>sum|summe)))([: ].*)?", re.IGNORECASE
)
_ROW_COUNT = re.compile(r"\(?\d+ (rows?|records?).*|```", re.IGNORECASE)
_NO_NAME = re.compile(rf".*:.*|\D+ \d[\d,. ]*(\w+)?|{_ROW_COUNT.pattern}", re.IGNORECASE)
_FIGURE = re.compile(r"[-+($€£¥ ]*(\d{1,3}(?:[,.' \xa0]\d{3}){1,5}|\d{1,18})(?:[.,]\d+)?[)%$€£¥ ]*")
TIMES_GREATEST = 2  # A sum of many is at least so many times the greatest of them.


def starts_like_footer(row: Row) -> bool:
    first = next(filter(None, row), "")
    return bool(_LABEL.fullmatch(first) or _ROW_COUNT.fullmatch(first))


def is_footer(row: Row, above: Sequence[Row], records: int) -> bool:
    """For a row that starts like one. The word alone proves nothing: something in the row must be no value.

    `above` are the last of the `records` that come before it.
    """
    (label, labelled), *rest = (
        (cell, [other[place] for other in above if other[place]])
        for place, cell in enumerate(row)
        if cell.strip("-–—")
    )
    if are_numbers(labelled) and not has_digit(label):
        return True
    if not all(_FIGURE.fullmatch(cell) or _counts(cell, records) for cell, _ in rest):
        return False
    if _NO_NAME.fullmatch(label) or any(_is_total(cell, values, records) for cell, values in rest):
        return True
    word = _LABEL.fullmatch(label)
    return not rest and len(row) > 2 and bool(word and not word["surname"])


def _is_total(cell: str, values: Sequence[str], records: int) -> bool:
    """Whether a cell counts the records, adds up its column, or is a number among words."""
    figure = _whole_part(cell)
    if figure is None:
        return _counts(cell, records)
    numbers = [number for value in values if (number := _whole_part(value)) is not None]
    if figure == records or not numbers:
        return figure == records or not any(map(has_digit, values))
    is_sum = sum(numbers) <= figure < sum(numbers) + len(numbers) and len(numbers) > 1
    return is_sum or TIMES_GREATEST * max(numbers) < figure <= records * (max(numbers) + 1)


def _counts(cell: str, records: int) -> bool:
    """As "300 patients" does."""
    count, _, noun = cell.partition(" ")
    return _whole_part(count) == records and noun.isalpha()


def _whole_part(cell: str) -> int | None:
    figure = _FIGURE.fullmatch(cell)
    return int(re.sub(r"\D", "", figure[1])) if figure else None
