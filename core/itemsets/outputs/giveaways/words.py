"""Text that stays in a changed basket, and still speaks of what was there."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from ....arrays import Integers
from ...baskets.names import loose_key
from .ledger import FEWEST_CASES, MOST, NEARLY_ALL, Giveaway, Ledger, commonest_share

NUMBERS_TRIED = (0, 1, -2, -1)  # Of those in one cell.
_NUMBER = re.compile(r"\d{1,9}")


class _Labels:
    """Finds items in a text by whole words. The longest name wins, so that green tea is not tea."""

    def __init__(self, labels: Iterable[tuple[str, int]]) -> None:
        self._items: dict[tuple[str, ...], set[int]] = defaultdict(set)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for label, item in labels:
            if words := tuple(loose_key(label).split()):
                self._items[words].add(item)
                self._lengths[words[0]].add(len(words))

    def items_in(self, text: str) -> set[int]:
        words, found, at = tuple(loose_key(text).split()), set[int](), 0
        while at < len(words):
            runs = (words[at : at + length] for length in self._lengths.get(words[at], ()))
            longest = max(filter(self._items.__contains__, runs), key=len, default=())
            found.update(self._items.get(longest, ()))
            at += len(longest) or 1
        return found


def named_items(ledger: Ledger, mends: bool) -> Iterator[Giveaway]:
    """A column counts unless it names the item about as often in baskets without it, as a town might."""
    original, mentions = ledger.original, ledger.original.mentions
    owners, describing = ledger.owners[original.rows], _describing_places(ledger)
    removed = set(zip(owners[original.goes].tolist(), mentions.items[original.goes].tolist(), strict=True))
    staying = np.flatnonzero(np.isin(ledger.owners, owners[original.goes]) & ~ledger.gone)
    labels = _Labels(_labels(ledger, describing))

    def named(place: int, rows: Integers) -> set[tuple[int, int]]:
        column = ledger.columns[place]
        items = {code: labels.items_in(column.values[code]) for code in set(column.codes[rows].tolist())}
        cells = set(zip(ledger.owners[rows].tolist(), column.codes[rows].tolist(), strict=True))
        return {(owner, item) for owner, code in cells for item in items[code]}

    for place in sorted(ledger.columns.keys() & set(original.other_places) - describing):
        moved = ledger.moved.get(place, staying) if mends else staying
        if not (hits := named(place, np.union1d(staying, moved)) & removed):
            continue
        naming, telling = defaultdict(list), set()
        for owner, item in named(place, np.flatnonzero(np.isin(ledger.owners, owners))):
            naming[item].append(owner)
        for item in {item for _, item in hits}:
            holders = np.unique(owners[mentions.items == item])
            is_enough = place not in ledger.numeric or len(naming[item]) >= FEWEST_CASES
            if is_enough and np.isin(naming[item], holders).mean() > (1 + len(holders) / ledger.count) / 2:
                telling.add(item)
        baskets = len({owner for owner, item in hits if item in telling})
        yield Giveaway(f"“{ledger.name(place)}”", baskets, (place,), reveals=True)


def _describing_places(ledger: Ledger) -> set[int]:
    """The columns that say the same of an item wherever it stands, such as its category."""
    original = ledger.original
    is_judged = ledger.is_telling[ledger.owners[original.rows]] & ledger.is_long
    items = original.mentions.items[is_judged]
    rows, is_repeat = original.rows[is_judged][np.argsort(items, kind="stable")], np.diff(np.sort(items)) == 0
    return {
        place
        for place, column in ledger.columns.items()
        if is_repeat.any() and column.is_filled()[rows].mean() >= MOST
        if (np.diff(column.codes[rows]) == 0)[is_repeat].mean() >= NEARLY_ALL
    }


def _labels(ledger: Ledger, describing: set[int]) -> Iterator[tuple[str, int]]:
    """Each item's spellings, and its names and codes in any column that has one for each item."""
    original, mentions = ledger.original, ledger.original.mentions
    sources = [] if ledger.is_long else [(mentions.codes, mentions.spellings)]
    for place in describing.union(ledger.item_places) if ledger.is_long else ():
        codes = ledger.columns[place].codes[original.rows]
        is_own = len(np.unique(codes)) >= MOST * len(original.file.baskets.names)
        if place in ledger.item_places or (is_own and not ledger.figures[place].decimals):
            sources.append((codes, ledger.columns[place].values.tolist()))
    for codes, texts in sources:
        for pair in np.unique(codes.astype(np.int64) << 32 | mentions.items).tolist():
            yield texts[pair >> 32], pair & 0xFFFFFFFF


def counts_in_text(ledger: Ledger) -> Iterator[Giveaway]:
    """Such as “3 of 5”. A cell's only number is a figure, which can be mended.

    The rule need only hold mostly, as one basket may be several visits.
    """
    lines = ledger.lines[ledger.is_telling[ledger.orders[ledger.lines]]]
    orders = ledger.orders[lines]
    sizes = ledger.per_order(next(ledger.measures()).before)[orders]
    turns = np.arange(len(lines)) - np.searchsorted(np.sort(orders), np.sort(orders)) + 1
    for place in sorted(ledger.columns.keys() & set(ledger.original.other_places)):
        column = ledger.columns[place]
        found = list(map(_NUMBER.findall, column.values.tolist()))
        for at in NUMBERS_TRIED if len(lines) >= FEWEST_CASES else ():
            each = [float(own[at]) if len(own) > 1 else np.nan for own in found]
            numbers = np.array(each)[column.codes[lines]]
            if np.isnan(numbers).mean() > 1 - NEARLY_ALL or commonest_share(numbers) >= MOST:
                continue
            is_turn = numbers[np.lexsort((numbers, orders))] == turns
            is_figure = (numbers == ledger.figures[place].values[lines]).mean() >= NEARLY_ALL
            if not is_figure and max(is_turn.mean(), (numbers == sizes).mean()) >= MOST:
                what = f"the count in the text of “{ledger.name(place)}”"
                yield Giveaway(what, ledger.count_orders(lines), (place,))
                break
