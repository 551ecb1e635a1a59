"""Writing the sanitised baskets in the shape of the file they came from.

Real and added baskets go through the same code, so that neither spacing nor the order of items tells
them apart.
"""

import gzip
import hashlib
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np

from ...arrays import Integers
from ...errors import VeilmatchError
from ...files import atomic_write
from ...tables.problems import counted, name_columns, refuse
from ...tables.write import (
    check_ending,
    is_for_statistics,
    table_of,
    write_rows,
    write_spreadsheet,
    write_table,
)
from ..baskets.itemsets import Baskets
from ..baskets.names import item_key, natural_key
from ..baskets.source import BasketFile, Layout, Shape
from ..hiding.interface import Answer
from .ids import invent_ids
from .release_notes import ReleaseNotes

OTHER_WORKBOOKS = (".xls", ".xlsm", ".xlsb", ".ods")


@dataclass(frozen=True, eq=False)
class Release:
    """The baskets to publish, in order. `outside` counts the added IDs that stand out."""

    baskets: Baskets
    ids: list[str] | None
    is_hidden: bool
    outside: int = 0


def arrange(file: BasketFile, answer: Answer, renumber: bool = False) -> Release:
    """Shuffle the added baskets in, under fitting IDs, or with `renumber` under 1, 2, 3 and so on."""
    change, is_hidden = answer.change, answer.verification.hidden

    def in_order(order: Integers) -> Baskets:
        return Baskets(change.rows(file.baskets).take(order), file.baskets.names)

    if file.ids is None or renumber or file.layout.renumbered:
        numbers = None if file.ids is None else list(map(str, range(1, len(change.order) + 1)))
        return Release(in_order(change.order), numbers, is_hidden)
    # One answer always gets the same IDs, since two exports that differed would give the added ones away.
    chance = np.random.default_rng(list(hashlib.sha256(change.order.tobytes()).digest()))
    real = file.ids.tolist()
    new = invent_ids(real, len(change.added), chance, file.return_ids)
    ids = real + [new.ids[place] for place in chance.permutation(len(new.ids))]
    keys = list(map(natural_key, ids))
    if not new.outside and all(a <= b for a, b in pairwise(keys[: len(real)])):
        order = np.array(sorted(range(len(ids)), key=keys.__getitem__))
    else:
        # Real IDs may follow some order of their own, which the added ones would break.
        order = chance.permutation(len(ids))
    return Release(in_order(order), [ids[row] for row in order.tolist()], is_hidden, new.outside)


def release_notes(layout: Layout, release: Release) -> ReleaseNotes:
    columns = (
        f"The export leaves out {name_columns(layout.dropped)}. Blanks there would expose the added "
        "baskets, and copies would give real customers false purchases."
    )
    ids = (
        f"The real IDs have too few gaps, so {counted(release.outside, 'added basket')} must be numbered "
        "after them, and would be easy to cut off."
    )
    said = [columns] if layout.dropped else []
    if layout.renumbered:
        said.append(
            f"Baskets are numbered in place of {name_columns(layout.renumbered)}, since an added basket "
            "cannot have real ones."
        )
    if layout.products:
        said.append("Each product is written with its usual name and code.")
    return ReleaseNotes(" ".join(said), ids if release.outside else "")


def adding_problem(layout: Layout) -> str:
    """Why baskets cannot be added to such a file, if so."""
    problem = (
        "Rows cannot be added to a table of attributes: one could have two values in a column, or none, and "
        "be easy to spot. Hide by removal, which blanks a few cells."
    )
    return problem if layout.shape is Shape.ATTRIBUTES else ""


def check_release_name(path: Path) -> None:
    check_ending(path, OTHER_WORKBOOKS)


def check_hidden(is_hidden: bool) -> None:
    if not is_hidden:
        raise VeilmatchError(
            "A sensitive itemset is still frequent, so nothing was exported. Hide again with other settings."
        )


def write_release(path: Path, release: Release, layout: Layout) -> None:
    """A name ending in .xlsx, .dta or .sav gives that format, and any other text, gzipped for .gz."""
    check_hidden(release.is_hidden)
    check_release_name(path)
    refuse(filter(None, [adding_problem(layout)]))
    header = _header(release, layout) if layout.has_header else None
    if is_for_statistics(path):
        _write_variables(path, release, layout)
    elif path.suffix.lower() == ".xlsx":
        write_spreadsheet(path, header, _sheet_rows(release, layout))
    else:
        _write_text(path, text_rows(release, layout), layout)


def text_rows(release: Release, layout: Layout) -> Iterator[list[str]]:
    return chain([_header(release, layout)] if layout.has_header else [], _rows(release, layout))


def _header(release: Release, layout: Layout) -> list[str]:
    if layout.shape is not Shape.ROWS or layout.between:
        return list(layout.header)
    highest = max(layout.header[release.ids is not None :], key=natural_key, default="")
    stem, known = highest.rstrip("0123456789"), len(layout.header)
    last = highest.removeprefix(stem)
    extra = range(1, _width(release, layout) - known + 1)
    return [*layout.header, *(f"{stem}{int(last) + step}" if last else "" for step in extra)]


def _width(release: Release, layout: Layout) -> int:
    return max(layout.width, int(release.baskets.rows.lengths.max()) + (release.ids is not None))


def _rows(release: Release, layout: Layout) -> Iterator[list[str]]:
    baskets = release.baskets
    width = _width(release, layout) if layout.width and not layout.between else 0
    places = {item_key(name): place for place, name in enumerate(layout.header)}
    columns = [places[item_key(name)] for name in baskets.names] if layout.shape is Shape.ONE_HOT else []
    for row in range(len(baskets)):
        own_id = [] if release.ids is None else [release.ids[row]]
        if layout.shape is Shape.ONE_HOT:
            cells = [layout.blank] * len(layout.header)
            for item in baskets.rows[row]:
                cells[columns[item]] = layout.tick
            if layout.id_place is not None:
                cells[layout.id_place] = own_id[0]
            yield cells
            continue
        items = baskets.named(baskets.rows[row])
        if layout.shape is Shape.ORDERS:
            for name, *code in (layout.products.get(item, (item,)) for item in items):
                yield [name, *own_id, *code] if layout.id_place else [*own_id, name, *code]
        elif layout.between:
            yield [*own_id, _in_one_cell(items, layout)]
        else:
            yield [*own_id, *items, *[layout.blank] * (width - len(own_id) - len(items))]


def _sheet_rows(release: Release, layout: Layout) -> Iterator[Sequence[str | int]]:
    """In a workbook, FIMI items get a cell each, and ticks stay numbers that can be summed."""
    numbers = {"0": 0, "1": 1} if layout.shape is Shape.ONE_HOT else {}
    for row in _rows(release, Layout(Shape.ROWS) if layout.shape is Shape.FIMI else layout):
        yield [numbers.get(cell, cell) for cell in row]


def _write_variables(path: Path, release: Release, layout: Layout) -> None:
    """Every variable needs a name, so columns that had none get those by which they are read again."""
    layout = Layout(Shape.ROWS) if layout.shape is Shape.FIMI else layout
    header = _header(release, layout)
    if layout.shape is Shape.ORDERS and not layout.has_header:
        header = ["item", "order"] if layout.id_place else ["order", "item"]
        header += ["code"] if layout.products else []
    elif layout.shape is Shape.ROWS and not (layout.has_header and all(header)):
        own_id = [] if release.ids is None else [(layout.header and layout.header[0]) or "id"]
        items = [f"item_{place + 1}" for place in range(_width(release, layout) - len(own_id))]
        header = [*own_id, *(["items"] if layout.between else items)]
    table = table_of(header, _rows(release, layout))
    has_numbers = layout.shape is Shape.ONE_HOT and {layout.tick, layout.blank} <= {"0", "1", ""}
    ticks = [name for place, name in enumerate(table.names) if has_numbers and place != layout.id_place]
    write_table(path, table, numeric=ticks)


def _in_one_cell(items: Sequence[str], layout: Layout) -> str:
    if layout.start == "['":  # Python puts other quotation marks around a name with an apostrophe.
        quoted = (f'"{name}"' if "'" in name else f"'{name}'" for name in items)
        return f"[{layout.between[1:-1].join(quoted)}]"
    return layout.start + layout.between.join(items) + layout.end


@contextmanager
def packed_by_name(path: Path) -> Iterator[BinaryIO]:
    with atomic_write(path) as file:
        is_packed = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 6, file, mtime=0) if is_packed else nullcontext(file) as packed:
            yield cast(BinaryIO, packed)


def _write_text(path: Path, rows: Iterator[Sequence[str]], layout: Layout) -> None:
    with packed_by_name(path) as packed:
        text = io.TextIOWrapper(packed, layout.encoding, newline="")
        if layout.shape is Shape.FIMI:
            text.writelines(f"{line}\n" for [line] in rows)
        else:
            write_rows(text.write, rows, layout.delimiter)
        text.detach()
