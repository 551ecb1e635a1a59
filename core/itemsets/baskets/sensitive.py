"""Sensitive itemsets and rules as people type or list them."""

import csv
import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ...errors import VeilmatchError
from ...tables import open_rows
from ...tables.options import SAVE_AS_UTF8, encoding_note
from ...tables.problems import name_columns, refuse
from .itemsets import ARROW, Baskets, Itemset, Rule, Sensitive, items_of
from .names import item_key, loose_key

MOST_SENSITIVE = 10_000
TOO_MANY_SENSITIVE = (
    f"The list would pass its limit of {MOST_SENSITIVE:,}. Choose less, or raise the minimum support."
)
PROBLEMS_NAMED = 8
MOST_COMPARED = 2000
MINED_COLUMNS = ("support", "share", "size")
RULE_COLUMNS = ("support", "share", "confidence", "lift")
ARROWS = re.compile(r"-+>|=>|→|⇒")


class Catalogue:
    """Finds items by name, forgiving capitals and punctuation where that leaves no doubt.

    A name that several codes bear gives one of them, and is kept in `shared`.
    """

    def __init__(self, names: Sequence[str], aliases: Mapping[str, tuple[int, ...]] | None = None) -> None:
        self._bearers = {item_key(name): items for name, items in (aliases or {}).items()}
        self._exact = {key: items[0] for key, items in self._bearers.items()}
        self._exact |= {item_key(name): number for number, name in enumerate(names)}
        self.shared: dict[str, None] = {}

    @cached_property
    def _loose(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for key in self._exact:
            keys[loose_key(key)].append(key)
        return dict(keys)

    def find(self, name: str) -> int | None:
        keys = [item_key(name)]
        if keys[0] not in self._exact:
            keys = self._loose.get(loose_key(name), []) if any(map(str.isalpha, name)) else []
        if len({self._exact[key] for key in keys}) != 1:
            return None
        self.shared |= {key: None for key in keys if len(self._bearers.get(key, ())) > 1}
        return self._exact[keys[0]]

    def itemset(self, cells: Iterable[str]) -> Itemset:
        """A cell that is no item may hold several, with other separators between them."""
        return tuple(sorted({item for cell in cells if item_key(cell) for item in self._items_in(cell)}))

    def sensitive(self, cells: Iterable[str]) -> Sensitive:
        """An itemset, or a rule if there is an arrow that is no part of an item's name."""
        sides: list[list[str]] = [[]]
        for cell in cells:
            first, *rest = [cell] if item_key(cell) in self._exact else ARROWS.split(cell)
            sides[-1].append(first)
            sides += ([part] for part in rest)
        return _joined(list(map(self.itemset, sides)))

    def typed(self, text: str) -> Sensitive:
        """Items with commas between them. One that holds a comma goes in quotation marks."""
        if (whole := self._exact.get(item_key(text))) is not None:
            return (whole,)
        # A quoted name must be a cell of its own.
        spaced = re.sub(rf'({ARROWS.pattern})\s*"', r'\1,"', item_key(text))
        spaced = re.sub(rf'"\s*({ARROWS.pattern})', r'",\1', spaced)
        with suppress(csv.Error):
            if sensitive := self.sensitive(next(csv.reader([spaced], skipinitialspace=True))):
                return sensitive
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
        names = [f"“{key}”" for other in close for key in self._loose[other]][:3]
        return f"Did you mean {' or '.join(names)}?" if names else "Check its spelling."


def _joined(sides: Sequence[Itemset]) -> Sensitive:
    if len(sides) == 1:
        return sides[0]
    if len(sides) > 2 or not all(sides) or set(sides[0]) & set(sides[1]):
        raise VeilmatchError(
            f"A rule has one arrow, with different items on its two sides, as in bread,milk,{ARROW},jam."
        )
    return Rule(*sides)


def numbered(named: Iterable[tuple[str, ...]], names: Sequence[str]) -> dict[tuple[str, ...], Sensitive]:
    """Each of the named itemsets and rules whose items are all among `names`, with its item numbers."""
    numbers = {ARROW: -1} | {name: number for number, name in enumerate(names)}

    def sensitive(cells: tuple[str, ...]) -> Sensitive:
        runs = groupby(map(numbers.__getitem__, cells), (-1).__eq__)
        return _joined([tuple(sorted(side)) for is_arrow, side in runs if not is_arrow])

    return {cells: sensitive(cells) for cells in named if all(map(numbers.__contains__, cells))}


def renamed(named: tuple[str, ...], baskets: Baskets) -> tuple[str, ...]:
    """An itemset or rule of another reading, by the names of this one, where that leaves no doubt."""
    now = {
        name: baskets.names[items[0]] for name in named if len(items := baskets.aliases.get(name, ())) == 1
    }
    cells = tuple(name if name in baskets.names else now.get(name, name) for name in named)
    if cells != named:
        with suppress(VeilmatchError):
            return baskets.named(Catalogue(baskets.names).sensitive(cells))
    return named


def shared_names(baskets: Baskets, sensitive: Iterable[Sensitive]) -> tuple[str, ...]:
    """The names that these items share with other codes, which whoever mines by name sees as one item."""
    chosen = {item for one in sensitive for item in items_of(one)}
    return tuple(name for name, items in baskets.aliases.items() if items[1:] and chosen.intersection(items))


def shared_warning(names: Sequence[str]) -> str:
    return (
        f"Several product codes bear the {'names' if names[1:] else 'name'} {name_columns(names, 3)}. "
        "Someone who mines by name sees them as one item, and may still find what is hidden for one code."
    )


class SensitiveList(NamedTuple):
    """`notes` say how the file was read. `shared` are the names in it that several codes bear."""

    itemsets: tuple[Sensitive, ...]
    notes: tuple[str, ...]
    shared: tuple[str, ...] = ()


def read_sensitive(
    path: Path, names: Sequence[str], aliases: Mapping[str, tuple[int, ...]] | None = None
) -> SensitiveList:
    """One itemset or rule a row, and one item a cell. Rows kept from a mined list will do too."""
    catalogue = Catalogue(names, aliases)
    itemsets: dict[Sensitive, None] = {}
    problems = []
    skipped = 0
    raw = open_rows(path)
    notes = tuple(f"{path.name}: {note}." for note in encoding_note(raw.options.encoding, SAVE_AS_UTF8))
    for number, row in enumerate(raw.rows, 0 if raw.variables else 1):
        headers = (names for names in (MINED_COLUMNS, RULE_COLUMNS) if tuple(row[: len(names)]) == names)
        if number <= 1 and (header := next(headers, None)):
            skipped = len(header)
            continue
        if not number:  # The names of the variables.
            continue
        try:
            itemsets[catalogue.sensitive(row[skipped:])] = None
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
    return SensitiveList(tuple(itemsets), notes, tuple(catalogue.shared))
