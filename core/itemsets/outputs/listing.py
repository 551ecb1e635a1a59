"""Lists of itemsets: spelling, searching and writing them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ...arrays import Integers
from ...tables import write_csv, write_spreadsheet, write_table
from ...tables.write import check_ending, is_for_statistics, table_of
from ..baskets.itemsets import Baskets, Itemset, Itemsets
from ..baskets.names import item_key
from ..baskets.sensitive import MINED_COLUMNS
from ..mining.mined import Mined


def write_mined(path: Path, mined: Mined, names: tuple[str, ...], for_spreadsheet: bool) -> None:
    """One itemset a row: its support, share and size, then one item a cell."""
    longest = int(mined.itemsets.lengths.max(initial=1))
    header = [*MINED_COLUMNS, *(f"item_{place + 1}" for place in range(longest))]

    def row(itemset: Itemset, count: int) -> list[str | int | float]:
        items = [names[item] for item in itemset]
        return [count, round(count / mined.rows, 8), len(items), *items, *[""] * (longest - len(items))]

    rows = map(row, map(mined.itemsets.__getitem__, range(len(mined))), mined.counts.tolist())
    check_ending(path)
    if is_for_statistics(path):
        write_table(path, table_of(header, rows), numeric=MINED_COLUMNS)
        return
    is_workbook = path.suffix.lower() == ".xlsx"
    (write_spreadsheet if for_spreadsheet or is_workbook else write_csv)(path, header, rows)


def spell(baskets: Baskets, itemset: Iterable[int]) -> str:
    """An itemset as it is shown, and as it can be typed."""
    return ", ".join(f'"{name}"' if "," in name else name for name in baskets.named(itemset))


def alphabetical_ranks(itemsets: Itemsets, chosen: Integers) -> Integers:
    """Each chosen itemset's place among them. Items are numbered in the order of their names."""
    starts, lengths = itemsets.offsets[chosen], itemsets.lengths[chosen]
    ranks = np.zeros(len(chosen), np.int64)
    for place in range(lengths.max(initial=0)):
        items = np.where(lengths > place, itemsets.items.take(starts + place, mode="clip") + 1, 0)
        distinct, ranks = np.unique(ranks << 32 | items, return_inverse=True)
        if len(distinct) == len(chosen):
            break
    return ranks


def search_itemsets(itemsets: Itemsets, names: Sequence[str], query: str, shortest: int = 1) -> Integers:
    """The itemsets that have an item for each comma-separated term. A number finds only itself."""
    fits = itemsets.lengths >= shortest
    terms = {item_key(term).casefold() for term in query.replace('"', "").split(",")} - {""}
    keys = [item_key(name).casefold() for name in names] if terms else []
    for term in terms:
        is_whole = term.isdigit() and term in keys
        is_wanted = np.array([key == term if is_whole else term in key for key in keys], np.bool_)
        hits = np.flatnonzero(is_wanted[itemsets.items])
        fits &= np.diff(np.searchsorted(hits, itemsets.offsets)) > 0
    return np.flatnonzero(fits)
