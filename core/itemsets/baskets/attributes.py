"""A table of attributes, such as a survey, in which each cell gives an item such as has_loan=yes."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...errors import VeilmatchError
from ...tables import Column
from ...tables.layout import Row, are_numbers
from ...tables.problems import name_columns
from . import guess
from .headings import BLANKS, TICKS, id_score, item_score
from .reader import Found, Reader
from .source import Layout, Shape
from .tally import where
from .visits import holds_date

MOST_NUMBERS = 12  # A rating or a month is an attribute, and an age is not.
LEAST_RECORDS, SHORT_SCALE = 6, 9
FEW_REPEATS = 0.15
MISSING = frozenset({"", "?", "-", "na", "n/a", "nan", "null"})
_PLACE = re.compile(r"(?i)([a-c]|first|second|third|1st|2nd|3rd)$")
_NUMBER = re.compile(r"[^\w<>≤≥]{0,3}\d[\d.,:/ T]*(e[+-]?\d+)?[^\w+]{0,3}|\d{4}-\d\d-\d\d.*|\d\d?-\d\d?-\d+")


def read_attributes(reader: Reader) -> Found:
    loaded = reader.load()
    table = loaded.table
    id_place = reader.settle_ids(lambda: _guess_id_place(table.columns))
    others = [column for place, column in enumerate(table.columns) if place != id_place]
    kept = attribute_columns(others)
    if not kept:
        raise VeilmatchError(
            f"{reader.path.name} has no column with a few values that come again. Choose another shape."
        )
    dropped = tuple(column.name for column in others if column not in kept)
    if dropped:
        reader.notes.append(
            f"Not taken as items, because they hold IDs or too many different values: "
            f"{name_columns(dropped)}. To mine numbers, put them in bands."
        )
    spellings: list[str] = []
    owners, codes = [], []
    for column in kept:
        lines = np.flatnonzero(where(column, lambda cell: cell.casefold() not in MISSING)).astype(np.int32)
        owners.append(lines)
        codes.append(column.codes[lines] + len(spellings))
        spellings += ("" if v.casefold() in MISSING else f"{column.name}={v}" for v in column.values.tolist())
    layout = Layout(Shape.ATTRIBUTES, has_header=bool(loaded.options.header), dropped=dropped)
    ids = None if id_place is None else table.columns[id_place].tolist()
    order = np.argsort(np.concatenate(owners), kind="stable")
    baskets, items = np.concatenate(owners)[order], np.concatenate(codes)[order]
    return Found(baskets, items, loaded.row_numbers[baskets], spellings, len(table), ids, layout)


def attribute_columns(columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if _is_attribute(column.name, _values(column), len(column))]


def _values(column: Column) -> set[str]:
    return {column.values[code] for code in np.unique(column.codes).tolist()}


def _guess_id_place(columns: Sequence[Column]) -> int | None:
    named = (place for place, column in enumerate(columns) if place == 0 or id_score(column.name))
    return next((place for place in named if len(_values(columns[place])) == len(columns[place]) > 1), None)


def _is_attribute(heading: str, cells: set[str], rows: int) -> bool:
    values = {cell for cell in cells if cell.casefold() not in MISSING}
    if len(values) <= MOST_NUMBERS:
        return bool(values) and (len(values) < rows or rows < LEAST_RECORDS)
    is_numeric = sum(bool(_NUMBER.fullmatch(value)) for value in values) > 0.8 * len(values)
    return (
        not is_numeric and not (id_score(heading) and are_numbers(list(values))) and len(values) <= rows / 2
    )


def _headed_columns(rows: Sequence[Row]) -> dict[str, Row]:
    """The columns under a header that names attributes or products, and not places in a basket."""
    header, *records = guess.filled_rows(rows[guess.table_start(rows) :])
    records = [row for row in records if row != header]
    columns = guess.columns_of(records)
    words = {cell for row in records for cell in row if cell}
    if (
        len(records) < LEAST_RECORDS
        or any(map(any, columns[len(header) :]))
        or not words.isdisjoint(header)
        or sum(bool(item_score(heading)) for heading in header) > max(1, len(header) / 3)
        or guess.list_place(header, records) is not None
    ):
        return {}
    return {heading: column for heading, column in zip(header, columns, strict=False) if heading}


def _is_tick_column(column: Row) -> bool:
    cells = {cell.casefold() for cell in column}
    return cells <= TICKS | BLANKS and not cells.isdisjoint(TICKS)


def is_numeric(column: Row) -> bool:
    return all(_NUMBER.fullmatch(cell) for cell in set(column) if cell.casefold() not in MISSING)


def _in_words(columns: dict[str, Row]) -> list[str]:
    """The attributes that are neither ticks nor numbers."""
    return [
        heading
        for heading, column in columns.items()
        if _is_attribute(heading, set(column), len(column)) and not _is_tick_column(column)
        if not is_numeric(column)
    ]


def _answer_questions(ticks: dict[str, Row]) -> bool:
    """Products are ticked with 1 or x. A question is answered with yes or no, or starts with "has"."""
    says_no = any(cell.casefold() in ("no", "nein", "non") for column in ticks.values() for cell in column)
    return says_no or any(re.match(r"(?i:is|has|owns)([_ A-Z])", heading) for heading in ticks)


def is_narrow_one_hot(rows: Sequence[Row]) -> bool:
    """A block of ticks beside as many other columns, or more."""
    columns = _headed_columns(rows)
    ticks = {heading: column for heading, column in columns.items() if _is_tick_column(column)}
    places = [place for place, heading in enumerate(columns) if heading in ticks]
    if len(ticks) < 2 or places[-1] - places[0] >= len(ticks):
        return False
    return not _answer_questions(ticks) and (len(ticks) > 2 or not _in_words(columns))


def is_attributes(rows: Sequence[Row], among_ticks: bool = False) -> bool:
    """`among_ticks` says that most columns hold ticks, so that it could be a one-hot table."""
    columns = _headed_columns(rows)
    ticks = {heading: column for heading, column in columns.items() if _is_tick_column(column)}
    if among_ticks:
        return _answer_questions(ticks) and len(ticks) <= 3 * len(_in_words(columns))
    attributes = [
        heading
        for heading, column in columns.items()
        if _is_attribute(heading, set(column), len(column)) and len(set(column)) <= len(column) / 2
    ]
    if len(attributes) < 2 or any(guess.inner_separator(column) for column in columns.values()):
        return False
    ids = [heading for heading, column in columns.items() if len(set(column)) == len(column)][:1]
    worded = {
        h: column for h, column in columns.items() if h not in (*ticks, *ids) and not is_numeric(column)
    }
    mixed = _mixed_columns(list((worded or ticks or columns).values()))
    if len(mixed) < 2:
        cells = list(zip(*columns.values(), strict=True))
        is_ragged = sum(not row[-1] for row in cells) > 0.3 * len(cells)
        is_counted = (
            guess.numbered_places(list(columns), cells) or sum(map(bool, map(_PLACE.match, columns))) > 1
        )
        return not is_counted and (bool(ticks) or not is_ragged)
    repeats, missing = _repeats(mixed), _missing(mixed)
    answers = {cell for column in mixed for cell in column if cell.casefold() not in missing}
    return repeats > 0.9 or (repeats > FEW_REPEATS and len(answers) <= SHORT_SCALE)


def is_headed(rows: Sequence[Row]) -> bool:
    return bool(_headed_columns(rows))


def has_own_columns(rows: Sequence[Row]) -> bool:
    """Whether columns keep to their kinds, such as IDs, dates and names, as the places in a basket do not."""
    first, *records = guess.filled_rows(rows[guess.table_start(rows) :])
    if len(records) < LEAST_RECORDS or guess.numbered_places(first, records):
        return False
    columns = [column for column in guess.columns_of(records) if any(column) and not _is_tick_column(column)]
    full = [column for column in columns if sum(map(bool, column)) > 0.9 * len(column)]
    worded = [column for column in columns if not is_numeric(column)]
    mixed = _mixed_columns(worded)
    has_dates = any(sum(map(holds_date, column)) > 0.8 * len(column) for column in full)
    return (
        len(full) > 1
        and any(map(are_numbers, full))
        and (bool(worded) or (has_dates and len(_mixed_columns(columns)) < 3))
        and (len(mixed) < 2 or _repeats(mixed) > FEW_REPEATS)
        and not any(guess.inner_separator(column) or any(guess.brackets(column)) for column in worded)
    )


def spreads_items(rows: Sequence[Row]) -> bool:
    """Whether all the words move between columns, as the items in a row do."""
    columns = guess.columns_of(guess.filled_rows(rows[guess.table_start(rows) :])[1:])
    worded = [column for column in columns if not is_numeric(column) and not _is_tick_column(column)]
    mixed = _mixed_columns(worded)
    are_ids = all(are_numbers(column) for column in worded if column not in mixed)
    return len(mixed) > 1 and are_ids and _repeats(mixed) <= FEW_REPEATS


def _missing(columns: Sequence[Row]) -> frozenset[str]:
    return MISSING | {(guess.padding(list(zip(*columns, strict=True))) or "").casefold()}


def _repeats(columns: Sequence[Row]) -> float:
    """Items move between the columns of a basket too, but seldom come twice in one row, as answers do."""
    missing = _missing(columns)
    answers = [[cell for cell in row if cell.casefold() not in missing] for row in zip(*columns, strict=True)]
    return sum(len(set(row)) < len(row) for row in answers) / len(answers)


def _mixed_columns(columns: Sequence[Row]) -> list[Row]:
    """Those with a fair share of values that other columns have too."""
    homes = Counter(cell for column in columns for cell in set(column) if cell.casefold() not in MISSING)
    shared = [[homes[cell] > 1 for cell in column if cell in homes] for column in columns]
    return [column for column, own in zip(columns, shared, strict=True) if sum(own) > 0.3 * len(own)]
