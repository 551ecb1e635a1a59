"""A long table, with one row for each item of an order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Rows
from ...errors import VeilmatchError
from ...tables import Column, Table
from ...tables.problems import counted, name_columns, name_rows
from .grouping import find_grouping
from .guess import guess_order_columns
from .headings import id_score, is_code, is_name, is_person, item_score
from .products import find_groups, find_products, guess_code_and_name, renamed_codes
from .reader import Found, Reader
from .returns import Mark, find_marks, for_whole_orders, guess_quantity, lines_of, settle_returns, taken_marks
from .source import NO_COLUMN, Layout, Offer, Shape, named_by
from .tally import distinct
from .visits import are_single, basket_names, basket_numbers, guess_partners, is_date

SAMPLE_ROWS = 2000
NUMBERED_BASKETS = "Basket"


def read_orders(reader: Reader) -> Found:
    asked, loaded = reader.options, reader.load()
    table, rows = loaded.table, loaded.row_numbers
    orders, items = _order_and_item(reader, table)
    marks = _marks(reader, table, orders)
    # Guesses rest on the sales, whether or not returns count.
    is_sale = ~lines_of([mark for mark in marks if mark.is_sure], len(table))
    items, names = _code_and_name(reader, table, orders, items, is_sale, asked.item_column is None)
    has_item = (names or items).is_filled() | (items.is_filled() & orders.is_filled())
    if names:  # Alone in its order, a nameless line is a stock correction, and would raise the threshold.
        has_item &= names.is_filled() | (np.bincount(orders.codes)[orders.codes] > 1)
    is_guessed = asked.id_column is None and asked.second_id_column is None
    ids = _id_columns(reader, table, orders, items, has_item & is_sale, is_guessed)
    numbers = basket_numbers(ids)
    marks = list(for_whole_orders(marks, numbers, table.columns))
    is_return, offers = settle_returns(marks, len(table), asked)
    reader.offer(*offers)
    lines = has_item & ~is_return
    _check_lines(reader, orders, names or items, rows, has_item, is_return)

    _, firsts, places = np.unique(numbers[lines], return_index=True, return_inverse=True)
    owners = places.astype(np.int32)
    products = find_products(items.take(lines), names.take(lines), asked) if names else None
    codes = products.numbers if products else items.codes[lines]
    if products and asked.merged_names:
        note = f"The codes that bear the name {name_columns(asked.merged_names, 3)} count as one item."
        reader.offer(Offer(note, "Keep them apart", {"merged_names": ()}))
    if names and (nameless := len(firsts) - distinct(owners[names.is_filled()[lines]])):
        reader.notes.append(
            f"Counted {counted(nameless, 'basket')} with codes but no “{names.name}”. Someone who mines "
            "by name has fewer baskets, and so a lower threshold: keep a safety margin."
        )
    described = [column.take(lines) for column in _spare(reader, table) if not is_date(column)]
    # The code comes last, so that order and name stand where they would without it.
    written = sorted((orders, names or items), key=table.columns.index) + ([items] if names else [])
    is_joint = len(ids) > 1
    layout = Layout(
        Shape.ORDERS,
        header=tuple(NUMBERED_BASKETS if is_joint and c is orders else c.name for c in written),
        has_header=bool(loaded.options.header),
        id_place=written.index(orders),
        dropped=tuple(column.name for column in table.columns if column not in (*written, *ids)),
        products=products.shown if products else {},
        renumbered=tuple(column.name for column in ids) if is_joint else (),
    )
    only_returned = np.setdiff1d(orders.codes[is_return], orders.codes[lines])
    return Found(
        owners,
        codes,
        rows[lines],
        list(products.shown) if products else items.values.tolist(),
        len(firsts),
        basket_names(ids, np.flatnonzero(lines)[firsts].astype(np.int32)),
        layout,
        products.aliases if products else {},
        dict(find_groups(codes, described)),
        rows[is_return],
        tuple(filter(None, map(orders.values.__getitem__, only_returned.tolist()))),
        tuple((m.column.name if m.column else "", rows[m.lines]) for m in taken_marks(marks, asked)),
    )


def _named(reader: Reader, table: Table, name: str) -> Column:
    return table.columns[reader.place_of(name)]


def _spare(reader: Reader, table: Table) -> list[Column]:
    """The columns that have no purpose so far."""
    used = reader.options
    taken = (*used.id_columns, used.item_column, used.name_column, used.quantity_column)
    return [column for column in table.columns if column.name not in taken]


def _order_and_item(reader: Reader, table: Table) -> tuple[Column, Column]:
    asked = reader.options
    if len(table.columns) < 2:
        raise VeilmatchError(
            f"{reader.path.name} has one column, and an order table needs two: order and item. "
            "Choose another shape or separator."
        )
    sample = [[column[row] for row in range(min(len(table), SAMPLE_ROWS))] for column in table.columns]
    order, item = (table.columns[place] for place in guess_order_columns(table.names, sample))
    if distinct(order.codes) == len(table):  # It numbers the lines, so customers' visits are the baskets.
        people = (c for c in table.columns if is_person(c.name) and id_score(c.name) and c.is_filled().all())
        order = next(people, order) if len(table) > SAMPLE_ROWS / 100 else order
    chosen_order = _named(reader, table, asked.id_column) if asked.id_column else None
    chosen_item = _named(reader, table, asked.item_column) if asked.item_column else None
    # Where no heading names a column, or “Visit” turns out to hold dates, the values decide.
    is_named = id_score(order.name) > 1 and not is_date(order) and not are_single(order.codes)
    known_order = chosen_order or (order if is_named and order is not chosen_item else None)
    known_item = chosen_item or (item if item_score(item.name) and item is not chosen_order else None)
    found = None if known_order and known_item else find_grouping(table, known_order, known_item)
    if found and (found.is_sure or known_order or not id_score(order.name)):
        order, item = table[found.ids[0]], table[found.item]
    if chosen_order is item or chosen_item is order:
        order, item = item, order
    order, item = chosen_order or order, chosen_item or item
    reader.options = replace(asked, id_column=order.name, item_column=item.name)
    if order is item:
        raise VeilmatchError(f"“{order.name}” cannot hold both orders and items. Choose two columns.")
    return order, item


def _marks(reader: Reader, table: Table, orders: Column) -> list[Mark]:
    asked = reader.options.quantity_column
    if asked is None:
        quantity = guess_quantity(_spare(reader, table))
    else:
        quantity = _named(reader, table, asked) if asked else None
    reader.options = replace(reader.options, quantity_column=quantity.name if quantity else NO_COLUMN)
    # The same columns, whether or not the codes and names are known yet.
    known = (
        orders.name,
        reader.options.item_column,
        reader.options.name_column,
        reader.options.quantity_column,
    )
    others = [c for c in table.columns if c.name not in known and not (is_code(c.name) or is_name(c.name))]
    return find_marks(others, quantity, orders)


def _code_and_name(
    reader: Reader, table: Table, orders: Column, items: Column, is_sale: Bools, is_guessed: bool
) -> tuple[Column, Column | None]:
    asked, names = reader.options.name_column, None
    if asked:
        names = _named(reader, table, asked)
        if names in (orders, items):
            raise VeilmatchError(f"“{names.name}” cannot hold the items' names too. Choose another column.")
    elif couple := guess_code_and_name(
        items.take(is_sale), [column.take(is_sale) for column in _spare(reader, table)], orders.codes[is_sale]
    ):
        code, name = (column.name for column in couple)
        if is_guessed and asked is None:
            items, names = table[code], table[name]
        elif name == items.name and (count := renamed_codes(*couple)):
            note = f"{counted(count, 'product')} in “{code}” went by several names, and each name is an item."
            reader.offer(Offer(note, "Mine by code", {"item_column": code, "name_column": name}, True))
    reader.options = replace(
        reader.options, item_column=items.name, name_column=names.name if names else NO_COLUMN
    )
    return items, names


def _check_lines(
    reader: Reader, orders: Column, items: Column, rows: Rows, has_item: Bools, is_return: Bools
) -> None:
    name = reader.path.name
    if (is_stray := has_item & ~is_return & ~orders.is_filled()).any():
        raise VeilmatchError(
            f"{name} has an item but no “{orders.name}” in {name_rows(rows[is_stray].tolist())}. "
            "Fill in the order or delete the row, or choose another column for the order."
        )
    if not has_item.any():
        raise VeilmatchError(f"{name} has nothing in “{items.name}”. Choose another column for the items.")
    if not (has_item & ~is_return).any():
        raise VeilmatchError(f"{name} has only returns. Count them as purchases, or choose another file.")
    if (is_blank := ~has_item & ~is_return).any():
        reader.notes.append(f"Left out {name_rows(rows[is_blank].tolist())}, where “{items.name}” is blank.")


def _id_columns(
    reader: Reader, table: Table, orders: Column, items: Column, is_sale: Bools, is_guessed: bool
) -> Sequence[Column]:
    ids = [orders, *(_named(reader, table, name) for name in reader.options.id_columns[1:])]
    if items in ids or len(set(ids)) < len(ids):
        raise VeilmatchError("One column was chosen twice, for the baskets or the items. Choose another.")
    if len(ids) == 1 and is_sale.any():
        others = [column.take(is_sale) for column in _spare(reader, table)]
        guesses = guess_partners(orders.take(is_sale), others, items.codes[is_sale])
        sure, unsure = ([table[column.name] for column in columns] for columns in guesses)
        if is_guessed:
            ids, sure = ids + sure, []
        if doubted := [column.name for column in sure or unsure]:
            own = [column.name for column in ids]
            note = f"One “{orders.name}” is one basket, even where {name_columns(doubted)} changes within it."
            reader.offer(Offer(note, "Split such baskets", named_by(own + doubted), is_doubt=True))
    headings = [column.name for column in ids]
    reader.options = replace(reader.options, **named_by(headings))
    if len(ids) > 1:
        by_day = " Times of day are ignored." if any(is_date(c) and ":" in c[0] for c in ids[1:]) else ""
        note = f"A basket is the lines with the same {name_columns(headings)}.{by_day}"
        reader.offer(Offer(note, "Use the first alone", named_by(headings[:1])))
    return ids
