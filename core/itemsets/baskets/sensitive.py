"""Sensitive itemsets as people type or list them."""

import csv
import difflib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...errors import VeilmatchError
from ...tables import open_rows
from ...tables.options import SAVE_AS_UTF8, encoding_note
from ...tables.problems import refuse
from .itemsets import Itemset
from .names import item_key, loose_key

MOST_SENSITIVE = 10_000
PROBLEMS_NAMED = 8
MOST_COMPARED = 2000
MINED_COLUMNS = ("support", "share", "size")


class Catalogue:
    """Finds items by name, forgiving capitals and punctuation where that leaves no doubt."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._exact = {item_key(name): number for number, name in enumerate(names)}

    @cached_property
    def _loose(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, name in enumerate(self._names):
            numbers[loose_key(name)].append(number)
        return dict(numbers)

    def find(self, name: str) -> int | None:
        if (number := self._exact.get(item_key(name))) is not None:
            return number
        similar = self._loose.get(loose_key(name), []) if any(map(str.isalpha, name)) else []
        return similar[0] if len(similar) == 1 else None

    def itemset(self, cells: Iterable[str]) -> Itemset:
        """A cell that is no item may hold several, with other separators between them."""
        return tuple(sorted({item for cell in cells if item_key(cell) for item in self._items_in(cell)}))

    def typed(self, text: str) -> Itemset:
        """Items with commas between them. One that holds a comma goes in quotation marks."""
        if (whole := self._exact.get(item_key(text))) is not None:
            return (whole,)
        with suppress(csv.Error):
            if itemset := self.itemset(next(csv.reader([item_key(text)], skipinitialspace=True))):
                return itemset
        raise VeilmatchError("Type the items of one itemset, with commas between them.")

    def _items_in(self, cell: str) -> list[int]:
        for separator in ("\0", ",", ";", "+", None):
            parts = [part for part in cell.split(separator) if part.strip()]
            found = [item for item in map(self.find, parts) if item is not None]
            if found and len(found) == len(parts):
                return found
        raise VeilmatchError(f"No basket holds “{cell.strip()[:80]}”. {self._suggestion(cell)}")

    def _suggestion(self, name: str) -> str:
        key = loose_key(name)[:80]
        candidates = [other for other in self._loose if other[:1] == key[:1] or key in other][:MOST_COMPARED]
        close = difflib.get_close_matches(key, candidates, 3, 0.75) or [o for o in candidates if key in o]
        names = [f"“{self._names[number]}”" for other in close for number in self._loose[other]][:3]
        return f"Did you mean {' or '.join(names)}?" if names else "Check its spelling."


def numbered(named: Iterable[tuple[str, ...]], names: Sequence[str]) -> dict[tuple[str, ...], Itemset]:
    """Each of the named itemsets whose items are all among `names`, with its item numbers."""
    numbers = {name: number for number, name in enumerate(names)}
    known = (itemset for itemset in named if all(map(numbers.__contains__, itemset)))
    return {itemset: tuple(sorted(map(numbers.__getitem__, itemset))) for itemset in known}


class SensitiveList(NamedTuple):
    """`notes` say how the file was read."""

    itemsets: tuple[Itemset, ...]
    notes: tuple[str, ...]


def read_sensitive(path: Path, names: Sequence[str]) -> SensitiveList:
    """One itemset a row and one item a cell. Rows kept from an export of mined itemsets will do too."""
    catalogue = Catalogue(names)
    itemsets: dict[Itemset, None] = {}
    problems = []
    skipped = 0
    raw = open_rows(path)
    notes = tuple(f"{path.name}: {note}." for note in encoding_note(raw.options.encoding, SAVE_AS_UTF8))
    for number, row in enumerate(raw.rows, 0 if raw.variables else 1):
        if number <= 1 and tuple(row[: len(MINED_COLUMNS)]) == MINED_COLUMNS:
            skipped = len(MINED_COLUMNS)
            continue
        if not number:  # The names of the variables.
            continue
        try:
            itemsets[catalogue.itemset(row[skipped:])] = None
        except VeilmatchError as error:
            hint = " The list takes no header." if number == 1 and "spelling" in str(error) else ""
            problems.append(f"{path.name}, row {number}: {error}{hint}")
            if len(problems) == PROBLEMS_NAMED:
                break
        itemsets.pop((), None)
        if len(itemsets) > MOST_SENSITIVE:
            raise VeilmatchError(
                f"{path.name} lists more than {MOST_SENSITIVE:,} itemsets, which is the limit. Hiding an "
                "itemset hides all that contain it, so list only the smallest."
            )
    refuse([*problems, *notes] if problems else ())
    if not itemsets:
        raise VeilmatchError(f"{path.name} lists no itemsets. Write one a row, with one item a cell.")
    return SensitiveList(tuple(itemsets), notes)
