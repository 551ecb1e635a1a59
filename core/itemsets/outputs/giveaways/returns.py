"""What the returns that stay in an export say about the purchases that do not."""

import re

import numpy as np

from ....arrays import Integers
from ...baskets.headings import id_score
from ...baskets.itemsets import Itemsets
from ...checking.findings import Verification
from ...mining.thresholds import least_count
from .ledger import NEARLY_ALL, Ledger

_LEADING_LETTERS = re.compile(r"^\D+(?=\d)")


def orphaned_returns(ledger: Ledger) -> int:
    """The baskets that lose the only purchase, by one customer or in one order, that a return can undo."""
    original, items = ledger.original, ledger.columns[ledger.item_places[0]].codes
    returns, bought, goes = original.returns, original.rows, original.goes
    orphaning = np.zeros(len(bought), np.bool_)
    for place in ledger.columns.keys() - set(ledger.item_places):
        # A credit note may repeat the order's number behind a letter, or quote it in a column of its own.
        for own in {place, *original.id_places[:1]} & _naming_places(ledger, place):
            keys = _keys(ledger, place, own)
            wanted, offered = (
                key[rows] << 32 | items[rows] for key, rows in zip(keys, (returns, bought), strict=True)
            )
            wanted = wanted[keys[0][returns] > 0]
            is_named = place == own and (own in original.id_places or id_score(ledger.name(own)))
            if len(wanted) and (is_named or np.isin(wanted, offered).mean() > 0.5):
                orphaning |= goes & np.isin(offered, np.setdiff1d(wanted, offered[~goes]))
    return len(np.unique(original.mentions.baskets[orphaning]))


def _naming_places(ledger: Ledger, place: int) -> set[int]:
    """The columns of purchases to which this one of returns can refer."""
    original = ledger.original
    codes, baskets = ledger.columns[place].codes[original.rows], original.mentions.baskets
    one_each = np.zeros(len(original.file.baskets), np.int32)
    one_each[baskets] = codes
    if not codes.any():
        return set(original.id_places)
    return {place} if (one_each[baskets] == codes).mean() >= NEARLY_ALL else set()


def _keys(ledger: Ledger, *places: int) -> list[Integers]:
    numbers = {"": 0}
    keys = []
    for place in places:
        column = ledger.columns[place]
        texts = column.values.tolist()
        if places[-1] in ledger.original.id_places:
            texts = [_LEADING_LETTERS.sub("", text) for text in texts]
        keys.append(np.array([numbers.setdefault(text, len(numbers)) for text in texts])[column.codes])
    return keys


def found_with_returns(ledger: Ledger, check: Verification) -> int:
    """The sensitive itemsets and rules that someone finds who counts the returns as purchases."""
    original, column = ledger.original, ledger.columns[ledger.item_places[0]]
    unknown = len(original.file.baskets.names)
    items = np.full(len(column.values), unknown)
    items[column.codes[original.rows]] = original.mentions.items
    # A return joins the basket that it names, or else makes a new one.
    numbers = len(original.file.baskets) + np.arange(ledger.count)
    numbers[ledger.owners[original.rows]] = original.mentions.baskets
    returns, stays = original.returns, ~original.goes
    owners = np.unique(
        np.append(original.mentions.baskets[stays], numbers[ledger.owners[returns]]), return_inverse=True
    )[1]
    bought = np.append(original.mentions.items[stays], items[column.codes[returns]])
    baskets = Itemsets.from_pairs(owners, bought, int(owners.max()) + 1)
    least, rules = least_count(check.support, len(baskets)), check.rules.after
    found = sum(int(baskets.holding(itemset).sum()) >= least for itemset in check.sensitive.itemsets.tolist())
    for whole, given in zip(rules.itemsets.tolist(), rules.given.tolist(), strict=True):
        count = int(baskets.holding(whole).sum())
        found += count >= max(least, (check.confidence or 0) * int(baskets.holding(given).sum()))
    return found
