"""Finding where a table starts, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from string import ascii_uppercase, digits

MOST_TITLE_ROWS = 50
LEAST_PROOFS, ENOUGH_PROOFS = 2, 3
_DIGIT = re.compile(r"\d")

Row = Sequence[str]
Hint = Callable[[str], int]  # 1 for a word known as a heading, -1 for one known as a value, else 0.


def find_start(rows: Sequence[Row], hint: Hint) -> int:
    """The number of title rows and blank rows above the table."""
    filled = [(index, count) for index, row in enumerate(rows) if (count := sum(map(bool, row)))]
    if not filled:
        return 0
    counts = sorted(count for _, count in filled)
    usual = counts[len(counts) // 2]
    # A header is at least about as full as a record, and fuller than any title above it.
    fullest = 0
    for index, count in filled[:MOST_TITLE_ROWS]:
        is_wide = count > fullest and count >= max(min(2, usual), 0.75 * usual)
        fullest = max(fullest, count)
        if is_wide and _header_votes(rows[index], rows[index + 1 :], hint) > 0:
            below = next((other for other, _ in filled if other > index), index)
            is_outdone = sum(map(hint, rows[below])) > max(1, sum(map(hint, rows[index])))
            is_header = is_outdone and _header_votes(rows[below], rows[below + 1 :], hint) > 0
            return below if is_header else index
    return next(index for index, count in filled if count >= min(2, usual))


def has_header(rows: Sequence[Row], hint: Hint, is_presumed: bool) -> bool:
    """A lone row is a header too, unless it looks like a record. Being rare is no evidence: names are too."""
    votes = _header_votes(rows[0], rows[1:], hint)
    return votes >= 0 if is_presumed or len(rows) == 1 else votes > 0


def is_plain_header(rows: Sequence[Row], hint: Hint) -> bool:
    """Whether no record could look like the first row, as one with an odd cell or two might."""
    cells = [cell for cell in rows[0] if cell]
    votes = dict(zip(cells, _votes(rows[0], rows[1:], hint), strict=True)).values()
    proofs, doubts = sum(vote >= 1 for vote in votes), sum(vote < 0 for vote in votes)
    least = min(max(len(cells) // 2 + 1, LEAST_PROOFS), ENOUGH_PROOFS)
    # Beside a cell that looks like a value, words above numbers may be a record's “refused” or “awaited”.
    known = sum(hint(cell) > 0 for cell in set(cells))
    return _counts_columns(rows[0]) or (proofs >= least + doubts and known >= doubts)


def has_digit(text: str) -> bool:
    return bool(_DIGIT.search(text))


def are_numbers(values: Sequence[str]) -> bool:
    """Whether nearly all have a digit, as IDs, dates and postcodes do."""
    return sum(map(has_digit, values)) > 0.8 * len(values)


def column_names(header: Row, width: int) -> list[str]:
    """Distinct names: a column without one is "Column 3", and a repeat is "name (2)"."""
    names: dict[str, None] = {}
    for index in range(width):
        base = " ".join(header[index].split()) if index < len(header) else ""
        name = base = base or f"Column {index + 1}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)


def _header_votes(first: Row, below: Sequence[Row], hint: Hint) -> float:
    """Above zero if `first` is unlike the rows below, as a header is; below zero if it is one of them."""
    return 1 if _counts_columns(first) else sum(_votes(first, below, hint))


def _votes(first: Row, below: Sequence[Row], hint: Hint) -> list[float]:
    records = [row for row in below if row != first]
    return [
        _vote(cell, [row[index] for row in records if index < len(row) and row[index]], hint)
        for index, cell in enumerate(first)
        if cell
    ]


def _counts_columns(row: Row) -> bool:
    """As programs do when they know no names: 0, 1, 2 or A, B, C, or V1, V2, V3 perhaps after an ID."""
    if len(row) < 3:
        return False
    if list(row) in ([str(number) for number in range(len(row))], list(ascii_uppercase[: len(row)])):
        return True
    stem = row[-1].rstrip(digits)
    endings = [cell.removeprefix(stem) for cell in row[1:] if stem and cell.startswith(stem)]
    return any(endings == [str(start + step) for step in range(len(row) - 1)] for start in range(3))


def _vote(cell: str, values: Sequence[str], hint: Hint) -> float:
    if cell in values:
        return -2
    if known := hint(cell):
        return 2 if known > 0 else -1
    if not values:
        return -cell[0].isdecimal()
    if are_numbers(values):
        if not has_digit(cell):
            return 1 if any(map(str.isalpha, cell)) else 0
        return -1 if not cell[0].isalpha() or any(len(value) == len(cell) for value in values) else 0
    case, count = Counter(map(_case, values)).most_common(1)[0]
    return 0.5 if count > 0.9 * len(values) and _case(cell) != case else 0


def _case(text: str) -> tuple[bool, bool]:
    return text.isupper(), text.islower()
