"""What in the baskets themselves suggests that their file was misread."""

from collections.abc import Iterator

from ...tables.problems import counted
from .itemsets import Baskets
from .source import Shape

FEW_BASKETS, FEW_ITEMS = 20, 12


def find_doubts(baskets: Baskets, shape: Shape) -> Iterator[tuple[str, str]]:
    """Each reason, and what to do about it."""
    supports, sizes, is_orders = baskets.item_supports, baskets.rows.lengths, shape is Shape.ORDERS
    check = "Check the columns of IDs and items." if is_orders else "Check the shape and the separator."
    if sizes.max() == 1:
        yield "Every basket holds one item.", check
    elif is_orders and sizes.mean() > max(FEW_ITEMS, min(len(baskets), len(supports) / 2)):
        holding = f"{sizes.mean():,.0f} of the {len(supports):,} items"
        yield f"The baskets are huge: {counted(len(baskets), 'basket')}, with {holding} on average.", check
    elif shape in (Shape.ROWS, Shape.ORDERS) and FEW_BASKETS < len(baskets) <= supports.max() + 1:
        advice = check if is_orders else "If it is not an item, delete its column."
        yield f"“{baskets.names[supports.argmax()][:80]}” is in just about every basket.", advice


def title_notes(baskets: Baskets, shape: Shape) -> Iterator[str]:
    supports, first = baskets.item_supports, baskets.rows[0]
    is_alone = supports[list(first)].max() == 1 and (supports == 1).sum() < 0.1 * supports.sum()
    if shape is Shape.ROWS and len(baskets) > FEW_BASKETS and is_alone:
        yield (
            f"The first row counts as a basket, though “{baskets.names[first[0]][:80]}” never comes "
            "again. If it is a title or a header, skip it."
        )
