"""Guessing a basket file's shape from its first rows, whose cells are trimmed."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest

from ...tables.layout import Row, find_start
from .headings import (
    BLANKS,
    TICKS,
    id_score,
    is_amount,
    is_heading,
    is_line_id,
    is_quantity,
    item_score,
    ticked,
)

MOST_TITLE_ROWS = 10
BY_CHANCE = 1e-4
_NUMBERED = re.compile(r"(\D*)([0-9]{1,18})")
_SLOT = re.compile(r"(\D*)([0-9]{1,3})(\D*)")
_NUMBERS = re.compile(r"-?\d+([ \t]+-?\d+)*")


def filled_rows(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if any(row)]


def columns_of(rows: Sequence[Row]) -> list[Row]:
    return list(zip_longest(*rows, fillvalue=""))


def is_fimi(rows: Sequence[Row], name: str) -> bool:
    """Lines that no separator splits. In a file named .csv, words with spaces between are one item."""
    lines = [row for row in filled_rows(rows) if not is_comment(row[0])]
    if not lines or sum(len(row) > 1 for row in lines) > len(lines) // 50:
        return False
    if sum(bool(_NUMBERS.fullmatch(row[0])) for row in lines) > 0.9 * len(lines):
        return True
    return not re.search(r"\.[ct]sv", name.lower()) and any(" " in row[0] for row in lines)


def is_comment(line: str) -> bool:
    return line.startswith(("@", "# ", "% ", "```")) or line in ("#", "%")


def is_one_hot(rows: Sequence[Row]) -> bool:
    columns = [column for column in columns_of(filled_rows(rows[table_start(rows) :])[1:]) if any(column)]
    tick_columns = sum(map(holds_ticks, columns))
    return tick_columns >= 2 and tick_columns > len(columns) - tick_columns and not _repeats_ids(rows)


def _repeats_ids(rows: Sequence[Row]) -> bool:
    header, *records = filled_rows(rows[table_start(rows) :])
    named = list(zip(header, columns_of(records), strict=False))
    has_items = any(item_score(heading) and not holds_ticks(column) for heading, column in named)
    return has_items and any(id_score(heading) and _comes_in_runs(column) for heading, column in named)


def holds_ticks(column: Row) -> bool:
    """Ticks, or quantities of which most are zero. A stray cell is reported when the file is read."""
    cells = Counter(cell.casefold() for cell in column)
    marks = sum(count for cell, count in cells.items() if cell in TICKS or cell in BLANKS)
    zeros = cells["0"] + cells["0.0"]
    if marks >= 0.9 * len(column) and marks - cells[""] >= len(column) - marks:
        return True
    return zeros >= len(column) / 3 and all(ticked(cell) is not None for cell in cells)


def table_start(rows: Sequence[Row]) -> int:
    return find_start(rows, is_heading)


def is_orders(rows: Sequence[Row]) -> bool:
    table = filled_rows(rows[table_start(rows) :])
    if len(table) < 2 or numbered_places(table[0], table[1:]):
        return False
    header, columns = table[0], columns_of(table[1:])
    full = [place for place, column in enumerate(columns) if sum(map(bool, column)) >= 0.9 * len(column)]
    is_named = not any(cell in column for cell, column in zip(header, columns, strict=False) if cell)
    if is_named and any(map(id_score, header)) and any(map(item_score, header)):
        order, item = guess_order_columns(header, columns)
        is_one_each = len(set(columns[order])) == len(columns[order])
        return not (inner_separator(columns[item]) and (is_one_each or any(brackets(columns[item]))))
    if len(full) < 2 or len({len(row) for row in table[1:]}) > 2:
        return False
    order, item = guess_order_columns([""] * len(columns), columns)
    if item == 0 and starts_with_ids(table[1:]):  # Rows of items, sorted by their first.
        return False
    ids, items = set(columns[order]), set(columns[item])
    is_apart = len(ids & items) <= len(ids) // 10 or all(map(str.isdigit, ids))
    return order in full and item in full and is_apart and _comes_in_runs(columns[order])


def names_orders(rows: Sequence[Row]) -> bool:
    header = filled_rows(rows[table_start(rows) :])[0]
    return any(map(id_score, header)) and any(map(item_score, header))


def has_varied_runs(rows: Sequence[Row]) -> bool:
    """Any table that is sorted comes in runs. In orders, items come again, but seldom within a run."""
    header, *records = filled_rows(rows[table_start(rows) :])
    columns = columns_of(records)
    order, item = guess_order_columns(header, columns)
    lines = len(set(zip(columns[order], columns[item], strict=True)))
    return lines > 0.8 * len(records) > len(set(columns[item]))


def _comes_in_runs(column: Row) -> bool:
    """Each value fills a few rows in a row, and seldom comes back."""
    runs, distinct = sum(1 for _ in groupby(column)), len(set(column))
    return max(2, len(column) / 100) <= distinct and runs <= min(1.1 * distinct, 0.85 * len(column))


def guess_order_columns(header: Row, columns: Sequence[Row]) -> tuple[int, int]:
    """The places of the order and the item column, among two or more."""
    places = range(len(columns))
    headings = [*header, *[""] * len(columns)]

    def as_order(place: int) -> tuple[int, bool, int]:
        has_runs = _comes_in_runs(columns[place])
        return id_score(headings[place]), has_runs, len(set(columns[place])) if has_runs else 0

    order = max(places, key=as_order)

    def as_item(place: int) -> tuple[bool, bool, bool, int, bool, bool, int]:
        column = columns[place]
        varies = len(set(zip(columns[order], column, strict=False))) > 0.9 * len(column)
        has_words = sum(any(map(str.isalpha, cell)) for cell in column) > len(column) / 2
        score = item_score(headings[place])
        counts_lines = 0 < score < 3 and (is_line_id(headings[place]) or len(set(column)) == len(column) > 50)
        return score > 0, any(column), not counts_lines, score, varies, has_words, len(set(column))

    return order, max((place for place in places if place != order), key=as_item)


def inner_separator(cells: Row) -> str:
    """What separates the items, if each cell holds a whole basket."""
    for separator in ",;|":
        split = [cell for cell in cells if separator in cell]
        parts = {part.strip() for cell in split for part in cell.split(separator)}
        # Names such as "Milk, whole" split into parts too, but a catalogue has few ways to combine them.
        if len(split) > 0.3 * len(cells) and (len(cells) < 30 or len(set(split)) > len(parts) / 2):
            return separator + " " * all(separator + " " in cell for cell in split)
    return ""


def baskets_start(rows: Sequence[Row]) -> int:
    """The number of title rows above ragged baskets: short ones, of phrases that never come again."""
    uses = Counter(cell for row in rows for cell in row)
    start, has_phrase = 0, False
    for place, row in enumerate(rows[:MOST_TITLE_ROWS]):
        cells = [cell for cell in row if cell]
        if not cells:
            start = place + 1 if has_phrase or start == place else start
        elif cells[0].startswith(("```", "# ")) and uses[cells[0]] <= 2:
            start = place + 1
        elif numbered_places(row, rows[place + 1 :]) or (_names_ids_and_items(row) and uses[cells[0]] == 1):
            return place
        elif len(cells) > 2 or uses[cells[0]] > 1:
            break
        else:
            has_phrase |= " " in cells[0] or ":" in cells[0]
    return start if any(map(any, rows[start:])) else 0


def _names_ids_and_items(row: Row) -> bool:
    headings = list(filter(is_heading, row))
    return any(map(id_score, headings)) and any(map(item_score, headings))


def has_basket_header(rows: Sequence[Row]) -> bool:
    first, *below = rows
    headings = [cell for cell in first if cell]
    uses = Counter(cell for row in below if row != first for cell in row if cell)
    if any(uses[heading] for heading in headings):
        return False
    if numbered_places(first, below) or all(map(is_heading, headings)) or _names_ids_and_items(first):
        return True
    if not below:
        return any(map(id_score, headings))
    is_widest = len(first) >= max(map(len, below), default=0)
    return is_widest and _rarity(uses) ** len(headings) < BY_CHANCE


def item_slots(header: Row) -> list[tuple[int, ...]]:
    """In "Item 1, Qty 1, Item 2, Qty 2", the place of each item, followed by those that describe it."""
    series: dict[str, dict[int, int]] = {}
    for place, cell in enumerate(header):
        if match := _SLOT.fullmatch(cell):
            series.setdefault(f"{match[1]} {match[3]}", {})[int(match[2])] = place
        elif item_score(cell):  # An order table may have two descriptions and two prices.
            return []
    figures = {stem for stem in series if is_quantity(stem) or is_amount(stem)}
    best = max((stem for stem in series if stem not in figures), key=item_score, default="")
    if not item_score(best) or len(series[best]) < 2:
        return []
    others = [stem for stem in series if stem != best and series[stem].keys() == series[best].keys()]
    if figures.isdisjoint(others):
        return []
    return [tuple(series[stem][number] for stem in (best, *others)) for number in series[best]]


def numbered_places(row: Row, below: Sequence[Row]) -> list[int]:
    """Where a header has "Item 1, Item 2, Item 3" or the like, above items that are not named in that way."""
    if slots := item_slots(row):
        return [slot[0] for slot in slots]
    found = {
        place: match for place, cell in enumerate(row) if (match := _NUMBERED.fullmatch(cell.casefold()))
    }
    stems = {match[1] for match in found.values()}
    if len(found) < max(2, sum(map(bool, row)) / 2) or len(stems) > 1:
        return []
    stem, numbers = stems.pop(), [int(match[2]) for match in found.values()]
    is_counting = numbers[0] <= 2 and all(b == a + 1 for a, b in pairwise(numbers))
    items = [cell for cells in below for cell in cells[min(found) or 1 : max(found) + 1]]
    return list(found) if (is_counting or item_score(stem)) and _share_like(stem, items) < 0.5 else []


def list_place(header: Row, rows: Sequence[Row]) -> int | None:
    """The column headed "Items" or the like, if each of its cells lists a whole basket."""
    columns = columns_of(rows)[: len(header)]
    named = [place for place in range(len(columns)) if item_score(header[place])]
    return next((place for place in named if inner_separator(columns[place])), None)


def brackets(cells: Row) -> tuple[str, str]:
    """What opens and closes each list, as in R's {jam,tea} and Python's ['jam', 'tea']."""
    filled = list(filter(None, cells))
    for start, end in (("[", "]"), ("{", "}")):
        if filled and all(cell.startswith(start) and cell.endswith(end) for cell in filled):
            [(second, _)] = Counter(cell[1] for cell in filled).most_common(1)
            quote = second if start == "[" and second in "'\"" else ""
            return start + quote, quote + end
    return "", ""


def _share_like(stem: str, cells: Row) -> float:
    found = [_NUMBERED.fullmatch(cell.casefold()) for cell in cells if cell]
    return sum(match is not None and match[1] == stem for match in found) / max(1, len(found))


def _rarity(uses: Counter[str]) -> float:
    """The chance that one more cell holds something not seen before (Good and Turing)."""
    return (1 + sum(count == 1 for count in uses.values())) / (1 + uses.total())


def starts_with_ids(rows: Sequence[Row]) -> bool:
    """Whether the first cell of each row names the basket."""
    firsts = [row[0] for row in rows]
    if len(rows) < 3 or not all(firsts) or len(set(firsts)) < len(firsts):
        return False
    uses = Counter(cell for row in rows for cell in row[1:] if cell)
    found = [match for cell in firsts if (match := _NUMBERED.fullmatch(cell.casefold()))]
    if uses and len(found) == len(firsts) and len({match[1] for match in found}) == 1:
        is_counting = len(rows) >= 8 and all(int(b[2]) == int(a[2]) + 1 for a, b in pairwise(found))
        if is_counting or _share_like(found[0][1], list(uses)) < 0.5:
            return True
    return uses.keys().isdisjoint(firsts) and _rarity(uses) ** len(rows) < BY_CHANCE**2


def padding(rows: Sequence[Row]) -> str | None:
    """What fills short rows to one width: a blank, or a word such as NA. None if rows are ragged."""
    if len({len(row) for row in rows}) > 1:
        return None
    doubled = Counter(row[-1] for row in rows if len(row) > 2 and row[-1] == row[-2])
    fillers = [cell for cell, _ in doubled.most_common() if cell.casefold() in BLANKS]
    if fillers and all(
        set(row[row.index(fillers[0], 1) :]) == {fillers[0]} for row in rows if fillers[0] in row[1:]
    ):
        return fillers[0]
    return None if all(map(all, rows)) else ""
