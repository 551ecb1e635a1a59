"""Choosing a file's shape, and the other one that it might have."""

from ...tables.options import FIXED_WIDTH
from ...tables.problems import name_columns
from . import guess
from .attributes import (
    SHORT_SCALE,
    attribute_columns,
    has_own_columns,
    is_attributes,
    is_headed,
    is_narrow_one_hot,
    spreads_items,
)
from .grouping import find_grouping
from .reader import Reader
from .source import BasketOptions, Offer, Shape
from .tally import distinct
from .visits import is_date

DOUBT = "The file's shape is not clear."


def guess_shape(reader: Reader, asked: BasketOptions) -> tuple[Shape, Offer | None]:
    rows = reader.head[asked.read.skip_rows or 0 :]
    if asked.item_column:
        return Shape.ORDERS, None
    delimiter = reader.options.read.delimiter
    # FIMI items may be lined up too, but have no header.
    is_bare = delimiter == FIXED_WIDTH and not guess.has_basket_header(
        guess.filled_rows(rows[guess.table_start(rows) :])
    )
    lines = [[" ".join(row).strip()] for row in rows] if is_bare else rows
    if delimiter and not asked.read.delimiter and guess.is_fimi(lines, reader.path.name):
        return Shape.FIMI, None
    may_be_headed = asked.read.header is not False
    if may_be_headed and any(map(guess.item_slots, guess.filled_rows(rows[guess.table_start(rows) :])[:1])):
        return Shape.ROWS, None
    if guess.is_one_hot(rows):
        are_answers = may_be_headed and is_attributes(rows, among_ticks=True)
        return Shape.ATTRIBUTES if are_answers else Shape.ONE_HOT, None
    is_orders = guess.is_orders(rows)
    if is_orders and guess.names_orders(rows):
        return Shape.ORDERS, None
    is_orders = is_orders and not spreads_items(rows)
    is_sorted = is_orders and guess.has_varied_runs(rows)
    if may_be_headed and not is_sorted and is_narrow_one_hot(rows):
        return Shape.ONE_HOT, None
    has_attributes = may_be_headed and is_attributes(rows)
    if has_attributes or has_own_columns(rows):
        has_header = may_be_headed and is_headed(rows)
        if found := _table_shape(
            reader, is_sorted or (is_orders and not has_attributes), has_attributes, has_header
        ):
            return found
    return Shape.ORDERS if is_orders else Shape.ROWS, None


def _table_shape(
    reader: Reader, has_runs: bool, has_attributes: bool, has_header: bool
) -> tuple[Shape, Offer | None] | None:
    """The lines of an order need not stand together, so this looks beyond the first rows."""
    table = reader.loaded.table
    grouping = find_grouping(table)
    if grouping and grouping.is_sure:
        # The members of a household take different roles, just as the lines of an order have different items.
        is_scale = has_attributes and distinct(table[grouping.item].codes) <= SHORT_SCALE
        return Shape.ORDERS, _other(Shape.ATTRIBUTES) if is_scale else None
    if has_runs:
        return Shape.ORDERS, _other(Shape.ATTRIBUTES) if has_attributes else None
    if grouping and has_attributes:
        lines = f"the lines with the same {name_columns(grouping.ids)} may be a basket of “{grouping.item}”"
        return Shape.ATTRIBUTES, _other(Shape.ORDERS, f"Each row was read as a basket, but {lines}.")
    if has_attributes:
        return Shape.ATTRIBUTES, None
    if grouping and has_header:
        return Shape.ORDERS, _other(Shape.ATTRIBUTES) if len(table.columns) > 2 else None
    if has_header and any(map(is_date, table.columns)) and attribute_columns(table.columns):
        return Shape.ATTRIBUTES, _other(Shape.ORDERS, "Each row was read as a basket of its attributes.")
    return None


def _other(shape: Shape, note: str = "Each row was read as one item of a basket.") -> Offer:
    action = "Read as an order table" if shape is Shape.ORDERS else "Read as attributes"
    changes = {"shape": shape, "id_column": None, "second_id_column": None, "further_id_columns": ()}
    return Offer(f"{DOUBT} {note}", action, changes, is_doubt=True)
