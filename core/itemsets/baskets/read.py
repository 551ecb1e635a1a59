"""Reading a basket file of any shape."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, compress, islice
from pathlib import Path

from ...errors import VeilmatchError
from ...tables import Texts, open_rows
from ...tables.options import FIXED_WIDTH
from ...tables.problems import counted, listed
from . import guess
from .fimi import read_fimi
from .headings import is_heading
from .itemsets import Baskets
from .names import lookalikes, number_items
from .one_hot import read_one_hot
from .orders import read_orders
from .reader import Reader
from .rows import read_rows
from .source import BasketFile, BasketOptions, Inspection, Shape

HEAD_ROWS = 500
FEW_BASKETS = 20
SHOWN_ROWS, SHOWN_COLUMNS = 100, 60
_READERS = {
    Shape.ROWS: read_rows,
    Shape.FIMI: read_fimi,
    Shape.ORDERS: read_orders,
    Shape.ONE_HOT: read_one_hot,
}


def inspect_baskets(path: Path, options: BasketOptions | None = None) -> Inspection:
    """Read as much as can be read, and say how."""
    reader = Reader(path, options or BasketOptions())
    file, problem = None, ""
    try:
        file = _read(reader)
    except VeilmatchError as error:
        problem = str(error)
    head = tuple(tuple(row[:SHOWN_COLUMNS]) for row in reader.head[:SHOWN_ROWS])
    return Inspection(reader.options, reader.sheets, reader.columns, head, file, problem)


def _read(reader: Reader) -> BasketFile:
    path, asked = reader.path, reader.options
    raw = open_rows(path, asked.read, is_heading, keeps_ticks=True)
    reader.sheets, reader.options = raw.sheets, replace(asked, read=raw.options)
    if raw.variables:  # These have no title to skip.
        asked = reader.options
    reader.head = [
        [cell.strip() for cell in row] for row in islice(raw.rows, (asked.read.skip_rows or 0) + HEAD_ROWS)
    ]
    reader.rows = chain(reader.head, raw.rows)
    if not any(map(any, reader.head[asked.read.skip_rows or 0 :])):
        raise _no_baskets(path)
    shape = asked.shape or _guess_shape(reader, asked)
    reader.options = replace(reader.options, shape=shape)
    if shape is not Shape.ORDERS:  # That is read again as a table, with these notes.
        reader.notes += [f"{note[0].upper()}{note[1:]}." for note in raw.notes]

    found = _READERS[shape](reader)
    baskets, is_filled = number_items(found.owners, found.codes, found.spellings, found.count)
    if not len(baskets):
        raise _no_baskets(path)
    if len(baskets) < found.count:
        reader.notes.append(f"Left out {counted(found.count - len(baskets), 'basket')} with no items.")
    reader.notes += _doubts(baskets, shape)
    ids = None if found.ids is None else Texts.of(compress(found.ids, is_filled.tolist()))
    # Excel takes UTF-8 for what it is only after a byte order mark, so a file that had one keeps it.
    delimiter = raw.options.delimiter
    encoding = "utf-8-sig" if raw.has_mark or not delimiter else raw.options.encoding or "utf-8"
    delimiter = delimiter if delimiter and delimiter != FIXED_WIDTH else ","
    layout = replace(found.layout, delimiter=delimiter, encoding=encoding)
    return BasketFile(path, raw.sha256, baskets, ids, layout, tuple(reader.notes))


def _doubts(baskets: Baskets, shape: Shape) -> Iterator[str]:
    """What suggests that the file was misread, or needs tidying."""
    supports = baskets.item_supports
    if baskets.rows.lengths.max() == 1:
        yield "Every basket holds one item. Check the shape and the separator."
    elif shape is Shape.ROWS and len(baskets) > FEW_BASKETS:
        first = baskets.rows[0]
        if supports[list(first)].max() == 1 and (supports == 1).sum() < 0.1 * supports.sum():
            yield (
                f"The first row counts as a basket, though “{baskets.names[first[0]][:80]}” never comes "
                "again. If it is a title or a header, skip it."
            )
        if supports.max() >= len(baskets) - 1:
            yield (
                f"“{baskets.names[supports.argmax()][:80]}” is in just about every basket. If it is not an "
                "item, delete its column."
            )
    if groups := lookalikes(baskets.names):
        more = f", as in {counted(len(groups) - 1, 'more case')}" if len(groups) > 1 else ""
        yield (
            f"{listed([f'“{name}”' for name in groups[0][:3]])} differ only in capitals or punctuation, but "
            f"count as different items{more}. If they are one item, spell them alike in the file."
        )


def _guess_shape(reader: Reader, asked: BasketOptions) -> Shape:
    rows = reader.head[asked.read.skip_rows or 0 :]
    if asked.item_column:
        return Shape.ORDERS
    delimiter = reader.options.read.delimiter
    # FIMI items may be lined up too, but have no header.
    is_bare = delimiter == FIXED_WIDTH and not guess.has_basket_header(
        guess.filled_rows(rows[guess.table_start(rows) :])
    )
    lines = [[" ".join(row).strip()] for row in rows] if is_bare else rows
    if delimiter and not asked.read.delimiter and guess.is_fimi(lines, reader.path.name):
        return Shape.FIMI
    if guess.is_one_hot(rows):
        return Shape.ONE_HOT
    return Shape.ORDERS if guess.is_orders(rows) else Shape.ROWS


def _no_baskets(path: Path) -> VeilmatchError:
    return VeilmatchError(f"{path.name} holds no baskets. Choose another file, or correct how it is read.")
