"""A long table, with one row for each item of an order."""

from dataclasses import replace
from unicodedata import normalize

import numpy as np

from ...arrays import Rows
from ...errors import VeilmatchError
from ...tables import load_table
from ...tables.problems import name_rows, refuse
from .guess import guess_order_columns
from .headings import is_heading
from .reader import Found, Reader
from .source import Layout, Shape

SAMPLE_ROWS = 2000


def read_orders(reader: Reader) -> Found:
    name, asked = reader.path.name, reader.options
    reader.rows = iter(())
    loaded = load_table(reader.path, asked.read, is_heading)
    table = loaded.table
    reader.columns, reader.options = table.names, replace(asked, read=loaded.options)
    refuse(loaded.problems)
    reader.notes += loaded.notes
    if len(table.columns) < 2:
        raise VeilmatchError(
            f"{name} has one column, and an order table needs two: order and item. "
            "Choose another shape or separator."
        )
    sample = [[column[row] for row in range(min(len(table), SAMPLE_ROWS))] for column in table.columns]
    order, item = guess_order_columns(table.names, sample)
    chosen_order = reader.place_of(asked.id_column) if asked.id_column else None
    chosen_item = reader.place_of(asked.item_column) if asked.item_column else None
    if chosen_order == item or chosen_item == order:
        order, item = item, order
    order, item = (
        order if chosen_order is None else chosen_order,
        item if chosen_item is None else chosen_item,
    )
    orders, items = table.columns[order], table.columns[item]
    reader.options = replace(reader.options, id_column=orders.name, item_column=items.name)
    if order == item:
        raise VeilmatchError(f"“{orders.name}” cannot hold both orders and items. Choose two columns.")

    has_order, has_item = orders.is_filled(), items.is_filled()
    if (is_stray := has_item & ~has_order).any():
        rows = name_rows(loaded.row_numbers[is_stray].tolist())
        raise VeilmatchError(
            f"{name} has an item but no “{orders.name}” in {rows}. "
            "Fill in the order or delete the row, or choose another column for the order."
        )
    if len(table) and not has_item.any():
        raise VeilmatchError(f"{name} has nothing in “{items.name}”. Choose another column for the items.")
    if not has_item.all():
        reader.notes.append(
            f"Left out {name_rows(loaded.row_numbers[~has_item].tolist())}, where “{items.name}” is blank."
        )
    # Codes are given in order of first appearance, so the orders stay in the file's order.
    ids = orders.values.tolist()
    used, owners = np.unique(_first_spellings(ids)[orders.codes[has_item]], return_inverse=True)
    layout = Layout(
        Shape.ORDERS,
        header=tuple(table.names[place] for place in sorted((order, item))),
        has_header=bool(loaded.options.header),
        id_place=int(order > item),
        dropped=tuple(column for column in table.names if column not in (orders.name, items.name)),
    )
    return Found(
        owners.astype(np.int32),
        items.codes[has_item],
        items.values.tolist(),
        len(used),
        [ids[code] for code in used.tolist()],
        layout,
    )


def _first_spellings(ids: list[str]) -> Rows:
    """For each ID, the first that differs at most in the width of its digits or letters."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(normalize("NFKC", id), code) for code, id in enumerate(ids)], np.int32)
