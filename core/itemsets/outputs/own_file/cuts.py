"""Taking items out of a row, so that it looks as if they had never been in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from itertools import islice

import numpy as np

from ...baskets.fimi import MARKS
from ...baskets.guess import item_slots
from ...baskets.headings import ticked
from ...baskets.names import item_key
from ...baskets.source import Layout, Shape
from .original import Cells, Edits, Original

USUAL_SHARE = 0.1  # A hole among the items of so many rows is the file's habit.
_QUOTED = re.compile(r"""('[^']*'|"[^"]*")""")

Said = list[tuple[str, bool]]  # A row's mentions in order: how each is spelt, and whether it goes.
Cut = Callable[[Cells, Said], Cells]


def cut(original: Original) -> Edits:
    changed = np.unique(original.rows[original.goes])
    if original.shape is Shape.ORDERS or not len(changed):
        return dict.fromkeys(changed.tolist())
    said: dict[int, Said] = defaultdict(list)
    mentions = original.mentions
    for at in np.flatnonzero(np.isin(original.rows, changed)).tolist():
        said[int(original.rows[at])].append((mentions.spellings[mentions.codes[at]], bool(original.goes[at])))
    without = _CUTS[original.shape](original)
    rows = enumerate(islice(original.all_rows(), changed[-1] + 1))
    return {row: without(cells, said[row]) for row, cells in rows if row in said}


def _going(said: Said) -> set[str]:
    return {item_key(spelling) for spelling, goes in said if goes}


def _without(pieces: list[str], stays: list[bool]) -> str:
    """`pieces` are gaps and items in turn, with a gap at both ends. The first and last gaps stay."""
    kept = [
        (gap, item) for gap, item, it_stays in zip(pieces[::2], pieces[1::2], stays, strict=False) if it_stays
    ]
    return pieces[0] + "".join(gap + item for gap, item in kept)[len(kept[0][0]) :] + pieces[-1]


def _from_fimi(original: Original) -> Cut:
    has_mark_each = MARKS[0] in original.file.layout.between

    def without(cells: Cells, said: Said) -> Cells:
        # One line can hold several baskets, so an item goes by its turn and not by its name.
        pieces, left = re.split(r"(\S+)", "\t".join(cells)), said[::-1]
        stays: list[bool] = []
        for word in pieces[1::2]:
            if left and word == left[-1][0]:
                stays.append(not left.pop()[1])
            else:
                stays.append(stays[-1] if stays and has_mark_each and word == MARKS[0] else True)
        return _without(pieces, stays).split("\t")

    return without


def _from_list(cell: str, going: set[str], layout: Layout) -> str:
    if layout.start[1:]:
        pieces = _QUOTED.split(cell)
        return _without(pieces, [item_key(item[1:-1]) not in going for item in pieces[1::2]])
    inner = cell.strip().removeprefix(layout.start).removesuffix(layout.end)
    separator = re.escape(layout.between[0])
    pieces = re.split(rf"([^{separator}\s][^{separator}]*)", inner)
    return cell.replace(inner, _without(pieces, [item_key(item) not in going for item in pieces[1::2]]), 1)


def _from_rows(original: Original) -> Cut:
    layout, skipped = original.file.layout, {*original.id_places, *original.other_places}
    if not layout.between and (slots := item_slots(original.names)):
        return _from_slots(slots, layout.blank)
    is_table = layout.width or (layout.has_header and len(set(map(len, original.sample))) == 1)
    keeps_places = _has_fixed_places(original, skipped)

    def without(cells: Cells, said: Said) -> Cells:
        going, new = _going(said), list(cells)
        places = [place for place in range(len(cells)) if place not in skipped]
        if layout.between:
            return [
                c if p in skipped or not c.strip() else _from_list(c, going, layout)
                for p, c in enumerate(cells)
            ]
        if keeps_places:
            return [layout.blank if p in places and item_key(c) in going else c for p, c in enumerate(cells)]
        kept = [cells[place] for place in places if item_key(cells[place]) not in going]
        for place, cell in zip(places, [*kept, *[layout.blank] * len(places)], strict=False):
            new[place] = cell
        is_padded = is_table or any(place > places[len(kept)] for place in skipped)
        return new if is_padded else new[: places[len(kept)]]

    return without


def _from_slots(slots: list[tuple[int, ...]], blank: str) -> Cut:
    """An item's quantity and price go, or move up, with it."""

    def without(cells: Cells, said: Said) -> Cells:
        going, old = _going(said), cells + [blank] * (max(map(max, slots)) + 1 - len(cells))
        new, kept = list(old), [slot for slot in slots if item_key(old[slot[0]]) not in going]
        # A slot that was free shows how this file pads each column.
        free = next((slot for slot in slots if old[slot[0]].strip() in ("", blank)), None)
        for slot, source in zip(slots, [*kept, *[free] * len(slots)], strict=False):
            for turn, place in enumerate(slot):
                new[place] = old[source[turn]] if source else blank
        while len(old) > len(cells) and new[-1] == blank:  # The rows are ragged.
            new.pop()
        return new

    return without


def _has_fixed_places(original: Original, skipped: set[int]) -> bool:
    """Whether an item belongs to its column, so that the others must not move up."""
    blanks = ("", original.file.layout.blank)
    places: dict[str, set[int]] = defaultdict(set)
    holed = 0
    for row in original.sample:
        items = [cell.strip() for place, cell in enumerate(row) if place not in skipped]
        filled = [place for place, cell in enumerate(items) if cell not in blanks]
        holed += bool(filled) and filled[-1] >= len(filled)
        for place in filled:
            places[items[place]].add(place)
    is_table = len(set(map(len, original.sample))) == 1 and all(len(own) == 1 for own in places.values())
    return is_table or holed > USUAL_SHARE * len(original.sample)


def _usual(original: Original, place: int, is_blank: Callable[[str], bool], otherwise: str) -> str:
    cells = Counter(row[place].strip() for row in original.sample if place < len(row))
    return next((cell for cell, _ in cells.most_common() if is_blank(cell)), otherwise)


def _from_one_hot(original: Original) -> Cut:
    keys = list(map(item_key, original.names))

    @cache
    def blank(place: int) -> str:
        return _usual(original, place, lambda cell: ticked(cell) is False, original.file.layout.blank)

    def without(cells: Cells, said: Said) -> Cells:
        going = _going(said)
        return [blank(p) if p < len(keys) and keys[p] in going else cell for p, cell in enumerate(cells)]

    return without


def _from_attributes(original: Original) -> Cut:
    items = set(map(item_key, original.mentions.spellings))

    def key(place: int, cell: str) -> str:
        return item_key(f"{original.names[place]}={cell.strip()}") if place < len(original.names) else ""

    @cache
    def blank(place: int) -> str:
        return _usual(original, place, lambda cell: key(place, cell) not in items, "")

    def without(cells: Cells, said: Said) -> Cells:
        going = _going(said)
        return [blank(place) if key(place, cell) in going else cell for place, cell in enumerate(cells)]

    return without


_CUTS = {
    Shape.FIMI: _from_fimi,
    Shape.ROWS: _from_rows,
    Shape.ONE_HOT: _from_one_hot,
    Shape.ATTRIBUTES: _from_attributes,
}
