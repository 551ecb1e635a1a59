"""One basket a row: ragged or padded, with or without a header and a first column of IDs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...errors import VeilmatchError
from ...tables.layout import Row, column_names
from . import guess
from .reader import Found, Reader, name_columns
from .source import NO_COLUMN, Layout, Shape


def read_rows(reader: Reader) -> Found:
    asked = reader.options
    start = reader.first_filled(guess.baskets_start(reader.head))
    head = guess.filled_rows(reader.head[start:])
    has_header = guess.has_basket_header(head) if asked.read.header is None else asked.read.header
    reader.settle_start(start, has_header)
    header, head = (head[0], head[1:]) if has_header else ([], head)
    reader.columns = tuple(column_names(header, 1))
    if asked.id_column is None:
        has_ids = guess.starts_with_ids(header[0] if header else "", head)
    else:
        has_ids = asked.id_column != NO_COLUMN and reader.place_of(asked.id_column) == 0
    reader.options = replace(reader.options, id_column=reader.columns[0] if has_ids else NO_COLUMN)

    others = _other_places(header, head, has_ids)
    dropped = tuple(header[place] for place in others)
    if dropped:
        reader.notes.append(f"Not taken as items, because of their headings: {name_columns(dropped)}.")

    def without_others(row: Row) -> Row:
        return [cell for place, cell in enumerate(row) if place not in others] if others else row

    head = list(map(without_others, head))
    is_one_cell = not any(any(row[has_ids + 1 :]) for row in head)
    between = guess.inner_separator([row[has_ids] for row in head if row[has_ids:]]) if is_one_cell else ""
    blank = guess.padding(head)
    if blank:
        reader.notes.append(f"Took “{blank}” as the padding of short rows, not as an item.")
    ids: list[str] = []

    def baskets() -> Iterator[list[str]]:
        for number, row in reader.records():
            if has_ids:
                ids.append(row[0].strip())
            _check_quotes(reader, number, row)
            cells = [cell for cell in without_others(row)[has_ids:] if cell != (blank or "")]
            yield [item for cell in cells for item in cell.split(between[0])] if between else cells

    layout = Layout(
        Shape.ROWS,
        header=tuple(without_others(header)),
        has_header=has_header,
        id_place=0 if has_ids else None,
        width=0 if blank is None else len(head[0]),
        blank=blank or "",
        between=between,
        dropped=dropped,
    )
    return Found.of(baskets(), ids if has_ids else None, layout)


def _other_places(header: Row, rows: Sequence[Row], has_ids: bool) -> list[int]:
    """Beside "Item 1, Item 2, Item 3", a column headed "Date" holds no items."""
    numbered = guess.numbered_places(header, rows)
    named = [place for place, heading in enumerate(header) if heading and place >= has_ids]
    return [place for place in named if place not in numbered] if numbered else []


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
