"""Reading a basket file of any shape."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, islice
from pathlib import Path

import numpy as np

from ...errors import VeilmatchError
from ...tables import Texts, open_rows
from ...tables.options import FIXED_WIDTH
from ...tables.problems import counted, listed
from .attributes import read_attributes
from .doubts import find_doubts, title_notes
from .fimi import read_fimi
from .headings import is_heading
from .names import lookalikes, number_items
from .one_hot import read_one_hot
from .orders import read_orders
from .reader import Found, Reader
from .rows import read_rows
from .shapes import DOUBT, guess_shape
from .source import BasketFile, BasketOptions, Inspection, Mentions, Offer, Shape

HEAD_ROWS = 500
SHOWN_ROWS, SHOWN_COLUMNS = 100, 60
_READERS = {
    Shape.ROWS: read_rows,
    Shape.FIMI: read_fimi,
    Shape.ORDERS: read_orders,
    Shape.ONE_HOT: read_one_hot,
    Shape.ATTRIBUTES: read_attributes,
}


def inspect_baskets(path: Path, options: BasketOptions | None = None, is_saved: bool = False) -> Inspection:
    """Read as much as can be read, and say how. Saved options fix a shape that may have been only a guess."""
    reader = Reader(path, options or BasketOptions())
    file, problem = None, ""
    try:
        file, _ = _read(reader, is_saved)
    except VeilmatchError as error:
        problem = str(error)
    head = tuple(tuple(row[:SHOWN_COLUMNS]) for row in reader.head[:SHOWN_ROWS])
    return Inspection(reader.options, reader.sheets, reader.columns, head, file, problem)


def read_mentions(file: BasketFile) -> Mentions:
    """Reads the file again, as these would take more memory than the baskets and are seldom needed."""
    again, mentions = read_with_mentions(file.path, file.options)
    file.check_unchanged(again.sha256)
    return mentions


def read_with_mentions(path: Path, options: BasketOptions) -> tuple[BasketFile, Mentions]:
    file, mentions = _read(Reader(path, options))
    return file, mentions()


def _read(reader: Reader, is_saved: bool = False) -> tuple[BasketFile, Callable[[], Mentions]]:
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
    shape, other = (asked.shape, None) if asked.shape else guess_shape(reader, asked)
    if is_saved and asked.shape in (Shape.ORDERS, Shape.ATTRIBUTES):
        guessed, doubt = guess_shape(reader, BasketOptions(read=asked.read))
        other = doubt if guessed is shape else None
    reader.options = replace(reader.options, shape=shape)
    reader.notes += [f"{note[0].upper()}{note[1:]}." for note in raw.notes]

    found = _READERS[shape](reader)
    merges = asked.merges_spellings and not found.layout.products  # Those are merged already.
    baskets, is_filled, items = number_items(found.owners, found.codes, found.spellings, found.count, merges)
    if not len(baskets):
        raise _no_baskets(path)
    if len(baskets) < found.count:
        reader.notes.append(f"Left out {counted(found.count - len(baskets), 'basket')} with no items.")
    if other:
        reader.offer(other)
        reader.doubts.append(DOUBT)
    for reason, advice in find_doubts(baskets, shape):
        reader.doubts.append(reason)
        reader.notes.append(f"{reason} {advice}")
    reader.notes += title_notes(baskets, shape)
    reader.offer(*_spelling_offers(baskets.names, found, asked.merges_spellings))
    item_of = np.full(len(found.spellings), -1)
    item_of[found.codes] = items

    def spelt(codes: Iterable[int]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(item for code in codes if (item := int(item_of[code])) >= 0))

    others = {name: [code] for code, name in enumerate(found.spellings)} if merges else found.aliases
    baskets = replace(baskets, aliases={name: own for name, codes in others.items() if (own := spelt(codes))})
    groups = {
        column: {value: tuple(sorted(spelt(codes))) for value, codes in values.items()}
        for column, values in found.groups.items()
    }
    ids = None if found.ids is None else Texts.of(compress(found.ids, is_filled.tolist()))
    # Excel takes UTF-8 for what it is only after a byte order mark, so a file that had one keeps it.
    delimiter = raw.options.delimiter
    encoding = "utf-8-sig" if raw.has_mark or not delimiter else raw.options.encoding or "utf-8"
    delimiter = delimiter if delimiter and delimiter != FIXED_WIDTH else ","
    layout = replace(found.layout, delimiter=delimiter, encoding=encoding)

    def mentions() -> Mentions:
        named, numbers = items >= 0, np.cumsum(is_filled, dtype=np.int32) - 1
        owners = numbers[found.owners[named]]
        return Mentions(owners, items[named], found.rows[named], found.codes[named], found.spellings)

    file = BasketFile(
        path, raw.sha256, baskets, ids, layout, reader.options, tuple(reader.notes), groups, found.returns,
        found.return_ids, tuple(reader.offers), tuple(reader.doubts), found.return_marks,
    )  # fmt: skip
    return file, mentions


def _spelling_offers(file_names: Sequence[str], found: Found, merges: bool) -> Iterator[Offer]:
    if merges:
        note = "Names that differ only in capitals, punctuation or spacing count as one item."
        note += " So do codes that share a name." if found.layout.products else ""
        yield Offer(note, "Keep them apart", {"merges_spellings": False})
        return
    products = found.layout.products
    names = [name for name, _ in products.values() if name] if products else file_names
    if groups := lookalikes(names):
        more = f", as in {counted(len(groups) - 1, 'more case')}" if len(groups) > 1 else ""
        spellings = [f"“{name[:80]}”" for name in dict.fromkeys(groups[0])]
        note = (
            f"{listed(spellings[:3])} differ only in capitals, punctuation or spacing, but count"
            if len(spellings) > 1
            else f"{len(groups[0])} codes share the name {spellings[0]}, and count"
        )
        yield Offer(f"{note} as different items{more}.", "Merge them", {"merges_spellings": True})


def _no_baskets(path: Path) -> VeilmatchError:
    return VeilmatchError(f"{path.name} holds no baskets. Choose another file, or correct how it is read.")
