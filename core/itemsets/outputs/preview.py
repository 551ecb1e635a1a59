"""A few rows of the export beside those of the file."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

import numpy as np

from ...tables import open_rows
from ...tables.problems import counted
from ..baskets.source import BasketFile, Shape
from .own_file.edit import OwnFile
from .own_file.original import Cells, Original
from .release import Release, text_rows

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 300, 40, 200
NEIGHBOURS = 2  # Lines of the same order, on each side of one that goes.
OTHER_CHANGES = 20  # Room for changes outside the changed baskets, such as total lines and returns.


class Change(StrEnum):
    NONE = ""
    LEFT_OUT = "left out"  # With its whole column.
    REMOVED = "removed"
    MENDED = "mended"


@dataclass(frozen=True)
class Line:
    """`changes` has one entry for each cell, and `number` is as a spreadsheet shows it."""

    number: int | None = None
    cells: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Side:
    header: tuple[str, ...]
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Preview:
    """After removal, the two sides match line for line."""

    before: Side
    after: Side
    about: str


def preview_added(file: BasketFile, release: Release) -> Preview:
    def side(rows: list[Cells], has_header: bool) -> Side:
        lines = (_line(number, cells[:MOST_COLUMNS]) for number, cells in enumerate(rows[has_header:], 1))
        return Side(tuple(rows[0][:MOST_COLUMNS]) if has_header else (), tuple(lines))

    start = file.options.read.skip_rows or 0
    old = list(islice(open_rows(file.path, file.options.read).rows, start, start + MOST_ROWS))
    new = list(islice(text_rows(release, file.layout), MOST_ROWS))
    about = "The first rows of each. The added baskets are shuffled in, and nothing marks them."
    return Preview(side(old, file.layout.has_header), side(new, file.layout.has_header), about)


def preview_removed(own: OwnFile) -> Preview:
    original, wanted = own.original, _rows_to_show(own)
    rows = enumerate(islice(original.all_rows(), max(wanted, default=-1) + 1))
    pairs = [(row, old, own.edits.get(row, old)) for row, old in rows if row in wanted]
    returns = set(original.returns.tolist())
    pairs.sort(key=lambda pair: pair[0] in returns)  # They would crowd out the changed baskets.
    if original.shape is Shape.FIMI:
        pairs = [(row, " ".join(old).split(), " ".join(new or ()).split()) for row, old, new in pairs]
    marked = [(row, old, new, _removed(own, row, old, new)) for row, old, new in pairs]
    places = _places_to_show(original, [changes for *_, changes in marked])
    sent = [place for place in places if place not in original.left_out]

    def shown(row: int, cells: Cells, changes: list[Change], places: list[int]) -> Line:
        own_places = [place for place in places if place < len(cells)]
        return _line(row + 1, [cells[p] for p in own_places], [changes[p] for p in own_places])

    def header(places: list[int]) -> tuple[str, ...]:
        names = original.names if original.file.options.read.header else []
        return tuple(names[place] for place in places if place < len(names))

    before = tuple(shown(row, old, changes, places) for row, old, _, changes in marked)
    after = tuple(
        shown(
            row,
            new,
            [Change.MENDED if (row, p) in own.mended else Change.NONE for p in range(len(new))],
            sent,
        )
        if new
        else Line()
        for row, _, new, _ in marked
    )
    changed = original.mentions.baskets[original.goes]
    count, seen = (
        len(np.unique(changed)),
        len(np.unique(changed[np.isin(original.rows[original.goes], list(wanted))])),
    )
    about = f"{'The' if seen == count else f'{seen:,} of the'} {counted(count, 'changed basket')}"
    about += (
        ", with the lines around each removal. The order and the item are shown first."
        if original.shape is Shape.ORDERS
        else "."
    )
    return Preview(Side(header(places), before), Side(header(sent), after), about)


def _line(number: int, cells: Cells, changes: list[Change] | None = None) -> Line:
    texts = tuple(cell[:MOST_CHARACTERS] for cell in cells)
    return Line(number, texts, tuple(changes or [Change.NONE] * len(cells)))


def _rows_to_show(own: OwnFile) -> set[int]:
    original, baskets = own.original, own.original.mentions.baskets
    wanted: set[int] = set()
    for at in np.flatnonzero(original.goes)[:MOST_ROWS].tolist():
        rows = np.unique(original.rows[baskets == baskets[at]])
        place = int(np.searchsorted(rows, original.rows[at]))
        around = rows[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS + 1].tolist()
        if len(wanted.union(around)) > MOST_ROWS - OTHER_CHANGES:
            break
        wanted.update(around)
    return wanted.union(
        np.setdiff1d(np.array(list(own.edits), np.int64), original.rows)[:OTHER_CHANGES].tolist()
    )


def _removed(own: OwnFile, row: int, old: Cells, new: Cells | None) -> list[Change]:
    """In a list, the items behind a removed one move up, and so are known by name."""
    if new is None:
        return [Change.REMOVED] * len(old)
    is_list, spare = own.original.shape in (Shape.ROWS, Shape.FIMI), Counter(old) - Counter(new)
    changes = []
    for place, cell in enumerate(old):
        has_left = cell not in new[place : place + 1] and (spare[cell] > 0 or not is_list)
        otherwise = Change.LEFT_OUT if place in own.original.left_out else Change.NONE
        changes.append(Change.REMOVED if has_left and (row, place) not in own.mended else otherwise)
        spare[cell] -= has_left
    return changes


def _places_to_show(original: Original, changes: list[list[Change]]) -> list[int]:
    """In a wide table, the columns with a removal are sure of a place."""
    width = max([0 if original.shape is Shape.FIMI else len(original.names), *map(len, changes)])
    removed = {place for row in changes for place, change in enumerate(row) if change}
    first = removed.union(original.id_places, original.other_places)
    is_table = original.shape in (Shape.ONE_HOT, Shape.ATTRIBUTES)
    most = MOST_COLUMNS if is_table else max(MOST_COLUMNS, min(max(removed, default=0) + 1, MOST_ROWS))
    places = sorted(sorted(range(width), key=lambda place: is_table and place not in first)[:most])
    if original.shape is not Shape.ORDERS:
        return places
    options = original.file.options
    leading = [*original.id_places, *original.places(options.name_column, options.item_column)]
    return list(dict.fromkeys([*leading, *places]))
