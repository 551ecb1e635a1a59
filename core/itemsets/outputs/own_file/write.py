"""Writing the edited file in the format that its name asks for, and checking it by reading it back."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np

from ....errors import VeilmatchError
from ....tables import Table
from ....tables.cells import Typed
from ....tables.formats import FileFormat, format_at
from ....tables.layout import column_names
from ....tables.sheets import read_sheet
from ....tables.write import is_for_statistics, table_of, write_rows, write_spreadsheet, write_table
from ...baskets.itemsets import Itemsets, item_codes
from ...baskets.names import item_key
from ...baskets.read import read_with_mentions
from ...baskets.source import BasketOptions, Shape
from ..release import packed_by_name
from .original import Cells, Edits, Original
from .text import copy_text

_PLAIN_NUMBER = re.compile(r"(-?(0|[1-9]\d{0,14})(\.\d+)?)?")


def write_own_file(path: Path, original: Original, edits: Edits, verified: Itemsets) -> None:
    """`path` is a draft, which must be thrown away if this fails."""
    format, layout = format_at(original.file.path), original.file.layout
    is_sheet = path.suffix.lower() == ".xlsx"
    if is_for_statistics(path):
        _write_variables(path, original, edits)
    elif is_sheet:
        rows = _sheet_rows if format is FileFormat.WORKBOOK else _typed_rows
        write_spreadsheet(
            path, None, _shown(original, rows(original, edits)), original.file.options.read.sheet
        )
    else:
        with packed_by_name(path) as file:
            if format is FileFormat.TEXT:
                copy_text(file, original, edits)
            else:
                file.write("".encode(layout.encoding))  # The mark, by which Excel knows UTF-8.
                sent = _shown(original, _edited(original.all_rows(), edits))
                write_rows(lambda line: file.write(line.encode()), sent)
    # Variables are named anew, and a FIMI line becomes cells, so the same options would not read them.
    if not is_for_statistics(path) and not (is_sheet and layout.shape is Shape.FIMI):
        _read_back(path, original, verified, is_copy=format is FileFormat.TEXT and not is_sheet)


def _edited(rows: Iterable[Cells], edits: Edits) -> Iterator[Cells]:
    sent = (edits.get(row, cells) for row, cells in enumerate(rows))
    return (cells for cells in sent if cells is not None)


def _shown(original: Original, rows: Iterator[Cells]) -> Iterator[Cells]:
    for row, cells in enumerate(rows):
        left_out = original.left_out if row >= original.start else original.hidden
        yield [cell for place, cell in enumerate(cells) if place not in left_out] if left_out else cells


def _as_cells(original: Original, edits: Edits) -> Iterator[Cells]:
    rows = _edited(original.all_rows(), edits)
    return (" ".join(cells).split() for cells in rows) if original.shape is Shape.FIMI else rows


def _numeric_places(original: Original, edits: Edits) -> set[int]:
    """The columns of plain numbers. IDs and items are codes, however they look."""
    options = original.file.options
    places = set(range(len(original.names)))
    if original.shape in (Shape.ROWS, Shape.FIMI):
        places = set(original.other_places)
    places -= {*original.id_places, *original.places(options.item_column, options.name_column)}
    records = set(original.rows.tolist()) | set(original.returns.tolist())
    for row, cells in enumerate(original.all_rows()):
        if row in records:
            sent = edits.get(row) or cells
            places -= {p for p in places if p < len(sent) and not _PLAIN_NUMBER.fullmatch(sent[p].strip())}
    return places


def _typed_rows(original: Original, edits: Edits) -> Iterator[Cells]:
    numeric = _numeric_places(original, edits)
    for row, cells in enumerate(_as_cells(original, edits)):
        is_record = row >= original.first_record
        yield [
            Typed.of(float(cell)) if is_record and place in numeric and _is_number(cell) else cell
            for place, cell in enumerate(cells)
        ]


def _is_number(cell: str) -> bool:
    return bool(cell.strip() and _PLAIN_NUMBER.fullmatch(cell.strip()))


def _sheet_rows(original: Original, edits: Edits) -> Iterator[Cells]:
    """Values alone, from the one sheet that was read."""
    file = original.file
    rows = list(read_sheet(original.data(), file.path.name, file.options.read.sheet, Typed.of).rows)
    moved = {(place, cell): cell for row in edits for place, cell in enumerate(rows[row])}

    def retyped(old: Cells, new: Cells) -> Cells:
        pairs, own = enumerate(zip_longest(new, old[: len(new)], fillvalue="")), {cell: cell for cell in old}
        return [
            was if cell == was else own.get(cell) or moved.get((p, cell)) or _like(was, cell)
            for p, (cell, was) in pairs
        ]

    return _edited(rows, {row: new and retyped(rows[row], new) for row, new in edits.items()})


def _like(was: str, cell: str) -> str:
    if isinstance(was, Typed):
        with suppress(ValueError):
            return Typed.of(cell == "TRUE" if cell in ("TRUE", "FALSE") else float(cell))
    return cell


def _write_variables(path: Path, original: Original, edits: Edits) -> None:
    """Such a file has no place for a title, and every column needs a name."""
    rows = [cells for cells in islice(_as_cells(original, edits), original.first_record, None) if any(cells)]
    names, width = original.names, max(map(len, rows))
    if original.shape in (Shape.ROWS, Shape.FIMI):
        header = original.head[original.start] if original.file.options.read.header else []
        names = [
            heading.strip() or ("id" if place in original.id_places else f"item_{place + 1}")
            for place, heading in enumerate([*header, *[""] * (width - len(header))])
        ]
    table = table_of([*names, *[""] * (width - len(names))], rows)
    numeric = (table.columns[place] for place in _numeric_places(original, edits))
    fit = [column.name for column in numeric if all(map(_PLAIN_NUMBER.fullmatch, column.values.tolist()))]
    shown = (column for place, column in enumerate(table.columns) if place not in original.left_out)
    write_table(path, Table(tuple(shown)), numeric=fit)


def _options_as_sent(original: Original) -> BasketOptions:
    """Columns without headings are known by their places, which change when one is left out."""
    options = original.file.options
    if options.read.header:
        return options
    kept = [name for place, name in enumerate(original.names) if place not in original.left_out]
    now = dict(zip(kept, column_names([], len(kept)), strict=True))
    columns = {
        key: now[name] for key, name in vars(options).items() if key.endswith("_column") and name in now
    }
    further = tuple(now[name] for name in options.further_id_columns)
    return replace(options, further_id_columns=further, **columns)  # type: ignore[arg-type]


def _read_back(path: Path, original: Original, verified: Itemsets, is_copy: bool) -> None:
    """Items are matched by code or spelling, since the commonest name, which labels one, can change."""
    options, mentions = _options_as_sent(original), original.mentions
    if not is_copy:
        options = replace(options, read=replace(options.read, sheet=None, encoding=None, delimiter=","))
    codes, firsts = np.unique(mentions.codes, return_index=True)
    spelt = (item_key(mentions.spellings[code]) for code in codes.tolist())
    numbers, unknown = (
        dict(zip(spelt, mentions.items[firsts].tolist(), strict=True)),
        len(original.file.baskets.names),
    )
    with suppress(VeilmatchError):
        (file, found), marks = read_with_mentions(path, options), item_codes(unknown + 1)
        aliases = original.file.baskets.aliases
        for label, (_, code) in file.layout.products.items():
            numbers |= {item_key(label): aliases[code][0]} if code in aliases else {}
        items = np.array([numbers.get(item_key(spelling), unknown) for spelling in found.spellings])
        baskets = Itemsets.from_pairs(found.baskets, items[found.codes], len(file.baskets))
        if options.name_column:  # A line with no name is not read once it is alone in its order.
            baskets, verified = (some.take(some.lengths > 1) for some in (baskets, verified))
        if np.array_equal(np.sort(baskets.fingerprints(marks)), np.sort(verified.fingerprints(marks))):
            return
    raise VeilmatchError(
        f"Read back, {path.name} did not give the baskets that were verified, so nothing was exported. "
        "Export in another format, or save your file as a plain CSV and hide again."
    )
