"""Lists of itemsets as files."""

from collections.abc import Iterable
from pathlib import Path

from ...tables import write_csv, write_spreadsheet
from ..baskets import Baskets, Itemset
from ..mined import Mined
from ..shapes.sensitive import MINED_COLUMNS


def write_mined(path: Path, mined: Mined, names: tuple[str, ...], for_spreadsheet: bool) -> None:
    """One itemset a row: its support, share and size, then one item a cell."""
    longest = int(mined.itemsets.lengths.max(initial=1))
    header = [*MINED_COLUMNS, *(f"item_{place + 1}" for place in range(longest))]

    def row(itemset: Itemset, count: int) -> list[str | int | float]:
        items = [names[item] for item in itemset]
        return [count, round(count / mined.rows, 8), len(items), *items, *[""] * (longest - len(items))]

    rows = map(row, map(mined.itemsets.__getitem__, range(len(mined))), mined.counts.tolist())
    is_workbook = path.suffix.lower() == ".xlsx"
    (write_spreadsheet if for_spreadsheet or is_workbook else write_csv)(path, header, rows)


def spell(baskets: Baskets, itemset: Iterable[int]) -> str:
    """An itemset as it is shown, and as it can be typed."""
    return ", ".join(f'"{name}"' if "," in name else name for name in baskets.named(itemset))
