"""One basket a row: ragged or padded, or listed in one cell, with or without a header and IDs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...errors import VeilmatchError
from ...tables.layout import Row, are_numbers, column_names
from ...tables.problems import name_columns
from . import guess
from .attributes import is_numeric
from .headings import id_score, is_heading
from .reader import Found, NumberedRow, Reader
from .source import Layout, Shape
from .visits import holds_date

LEAST_ROWS = 20  # To tell a column of numbers from items that happen to be numbers.
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


def read_rows(reader: Reader) -> Found:
    asked = reader.options
    start = reader.first_filled(guess.baskets_start(reader.head))
    head = guess.filled_rows(reader.head[start:])
    has_header = guess.has_basket_header(head) if asked.read.header is None else asked.read.header
    reader.settle_start(start, has_header)
    header, head = (head[0], head[1:]) if has_header else ([], head)
    is_plain = any(map(is_heading, header)) or guess.numbered_places(header, head)
    if has_header and asked.read.header is None and not is_plain:
        reader.notes.append(
            f"Took row {start + 1} as column names, because nothing in it comes again. "
            "If it is a basket, set the first row to data."
        )
    reader.columns = tuple(column_names(header, max(1, len(header))))
    id_place = reader.settle_ids(lambda: _guess_id_place(header, head))
    others = _other_places(header, head, id_place)
    names = column_names(header, max(others, default=0) + 1)
    dropped = tuple(names[place] for place in others)
    if dropped:
        reader.notes.append(f"Not taken as items, because they describe the basket: {name_columns(dropped)}.")
    skipped = {*others} if id_place is None else {*others, id_place}

    def item_cells(row: Row) -> Row:
        return [cell for place, cell in enumerate(row) if place not in skipped] if skipped else row

    head = list(map(item_cells, head))
    layout = Layout(
        Shape.ROWS,
        header=(*(() if id_place is None else header[id_place : id_place + 1]), *item_cells(header)),
        has_header=has_header,
        id_place=None if id_place is None else 0,
        dropped=dropped,
    )
    if not any(any(row[1:]) for row in head):
        layout = _with_lists(layout, [row[0] for row in head if row])
    if not layout.between and (blank := guess.padding(head)) is not None:
        layout = replace(layout, blank=blank, width=len(head[0]) + (id_place is not None))
    if layout.blank:
        reader.notes.append(f"Took “{layout.blank}” as the padding of short rows, not as an item.")
    ids: list[str] = []

    def baskets() -> Iterator[NumberedRow]:
        for number, row in reader.records():
            if id_place is not None:
                ids.append(row[id_place].strip() if id_place < len(row) else "")
            _check_quotes(reader, number, row)
            cells = [cell for cell in item_cells(row) if cell != layout.blank]
            if layout.between:
                cells = [item for cell in cells for item in _listed(cell, layout)]
            yield number, cells

    return Found.of(baskets(), None if id_place is None else ids, layout)


def _guess_id_place(header: Row, rows: Sequence[Row]) -> int | None:
    if any(scores := list(map(id_score, header))):
        return scores.index(max(scores))
    return 0 if guess.starts_with_ids(rows) else None


def _other_places(header: Row, rows: Sequence[Row], id_place: int | None) -> list[int]:
    """Beside "Item 1, Item 2, Item 3", or a column of lists, no other holds items. Nor do dates or totals."""
    listing = guess.list_place(header, rows)
    items = guess.numbered_places(header, rows) or ([] if listing is None else [listing])
    named = [place for place, heading in enumerate(header) if heading and place != id_place]
    if items:
        return [place for place in named if place not in items]
    columns = {place: column for place, column in enumerate(guess.columns_of(rows)) if place != id_place}
    typed = [place for place, column in columns.items() if are_numbers(column) and is_numeric(column)]
    rest = [cell for place, column in columns.items() if place not in typed for cell in column if cell]
    has_words = sum(not is_numeric([cell]) for cell in rest) > 0.9 * len(rest)
    others = [place for place in typed if has_words or all(map(holds_date, filter(None, columns[place])))]
    return others if len(rows) >= LEAST_ROWS and len(others) < len(columns) else []


def _with_lists(layout: Layout, cells: Row) -> Layout:
    start, end = guess.brackets(cells)
    separator = guess.inner_separator(cells) or ("," if start else "")
    return replace(layout, start=start, between=start[1:] + separator + start[1:], end=end)


def _listed(cell: str, layout: Layout) -> list[str]:
    if layout.start[1:]:
        return [single or double for single, double in _QUOTED.findall(cell)]
    return cell.strip().removeprefix(layout.start).removesuffix(layout.end).split(layout.between[0])


def _check_quotes(reader: Reader, number: int, row: list[str]) -> None:
    """A quotation mark that is never closed swallows the rows below it into one cell."""
    delimiter, text = reader.options.read.delimiter, "".join(row)
    if delimiter and ("\n" in text or "\r" in text):
        for lines in map(str.splitlines, row):
            if len(lines) > 3 or any(delimiter in line for line in lines[1:]):
                raise VeilmatchError(
                    f'{reader.path.name} has a quotation mark (") that is not closed in row {number}, so the '
                    "rows below became part of one item. Remove the mark, or close it."
                )
