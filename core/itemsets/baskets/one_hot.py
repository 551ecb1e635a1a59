"""A one-hot table, read row by row so that only its ticks are held."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import compress

from ...errors import VeilmatchError
from ...tables.layout import Row, column_names
from ...tables.problems import name_columns
from . import guess
from .headings import BLANKS, TICKS, TOTALS, id_score, ticked
from .reader import Found, NumberedRow, Reader
from .source import Layout, Shape


def read_one_hot(reader: Reader) -> Found:
    name, asked = reader.path.name, reader.options
    start = reader.first_filled(_header_place(reader.head))
    head = guess.filled_rows(reader.head[start:])
    has_header = not guess.holds_ticks(head[0][1:]) if asked.read.header is None else asked.read.header
    reader.settle_start(start, has_header)
    header, head = (head[0], [row for row in head if row != head[0]]) if has_header else ([], head)
    head = [row for row in head if row[0].casefold() not in TOTALS]
    width = max(map(len, [header, *head]))
    names, headings = column_names(header, width), [*header, *[""] * width]
    columns = guess.columns_of([[*row, *[""] * (width - len(row))] for row in head]) or [()] * width
    used = [place for place in range(width) if headings[place] or any(columns[place])]
    others = _other_places(columns, used)
    reader.columns = tuple(names)
    id_place = reader.settle_ids(lambda: _guess_id_place(headings, columns, others))
    kept = [place for place in used if place == id_place or place not in others]
    item_places = [place for place in kept if place != id_place]
    if not item_places:
        raise VeilmatchError(f"{name} has no column of ticks, such as 1 and 0. Choose another shape.")
    dropped = tuple(names[place] for place in others if place != id_place)
    if dropped:
        reader.notes.append(
            f"Not taken as items, because they hold more than ticks: {name_columns(dropped)}."
        )

    items = [names[place] for place in item_places]
    meaning = cache(ticked)
    ids: list[str] = []

    def baskets() -> Iterator[NumberedRow]:
        for number, row in reader.records():
            if any(row[width:]):
                raise VeilmatchError(f"{name} has more cells than columns in row {number}. Correct that row.")
            row = row + [""] * (width - len(row))
            if any(row[place].strip().casefold() in TOTALS for place in others):
                reader.notes.append(f"Skipped the totals in row {number}.")
                continue
            ticks = list(map(meaning, map(row.__getitem__, item_places)))
            if None in ticks:
                raise VeilmatchError(
                    f"{name} has neither a tick nor a quantity in row {number}, column "
                    f"“{items[ticks.index(None)]}”. Write 1 or 0 there, or choose another shape."
                )
            if id_place is not None:
                ids.append(row[id_place].strip())
            yield number, list(compress(items, ticks))

    cells = Counter(cell for place in item_places for cell in columns[place])
    if _has_quantities(cells):
        reader.notes.append("Took every quantity above zero as a tick. Only removal keeps the quantities.")
    layout = Layout(
        Shape.ONE_HOT,
        header=tuple(headings[place] if place == id_place else names[place] for place in kept),
        has_header=has_header,
        id_place=None if id_place is None else kept.index(id_place),
        tick=next((cell for cell, _ in cells.most_common() if cell.casefold() in TICKS), "1"),
        blank=next((cell for cell, _ in cells.most_common() if cell.casefold() in BLANKS), "0"),
        dropped=dropped,
    )
    return Found.of(baskets(), None if id_place is None else ids, layout)


def _header_place(rows: Sequence[Row]) -> int:
    """The fullest of the rows above the ticks, and the last of those."""
    above: list[tuple[int, int]] = []
    for place, row in enumerate(rows[: guess.MOST_TITLE_ROWS]):
        cells = [cell for cell in row if cell]
        if cells and sum(cell.casefold() in TICKS | BLANKS for cell in cells) >= len(cells) / 2:
            return max(above, default=(0, 0))[1]
        above.append((len(cells), place))
    return guess.table_start(rows)


def _other_places(columns: Sequence[Row], used: Sequence[int]) -> list[int]:
    """The columns that are not items. In a table of quantities, a best seller is seldom zero."""
    others = [place for place in used if not guess.holds_ticks(columns[place])]
    if not _has_quantities(cell for place in set(used) - set(others) for cell in columns[place]):
        return others

    def is_quantity(column: Row) -> bool:
        meanings = set(map(ticked, column))
        return meanings == {True, False} and len(set(column)) < len(column)

    return [place for place in others if not is_quantity(columns[place])]


def _has_quantities(cells: Iterable[str]) -> bool:
    return any(cell.casefold() not in TICKS and ticked(cell) for cell in set(cells))


def _guess_id_place(headings: Row, columns: Sequence[Row], candidates: Sequence[int]) -> int | None:
    distinct = [place for place in candidates if len(set(columns[place])) == len(columns[place])]
    named = [place for place in distinct if place == 0 or id_score(headings[place])]
    return max(named, key=lambda place: id_score(headings[place]), default=None)
