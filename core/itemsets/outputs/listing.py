"""Lists of itemsets: spelling, searching and writing them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ...arrays import Bools, Integers
from ...tables import write_csv, write_spreadsheet, write_table
from ...tables.write import CellRows, check_ending, is_for_statistics, table_of
from ..baskets.completion import Term, as_typed, search_key, terms_of
from ..baskets.itemsets import ARROW, Baskets, Itemset, Itemsets, Rule
from ..baskets.sensitive import MINED_COLUMNS, RULE_COLUMNS
from ..mining.mined import Mined, Rules


def write_mined(path: Path, mined: Mined, names: tuple[str, ...], for_spreadsheet: bool) -> None:
    """One itemset a row: its support, share and size, then one item a cell."""
    longest = int(mined.itemsets.lengths.max(initial=1))
    header = [*MINED_COLUMNS, *(f"item_{place + 1}" for place in range(longest))]

    def row(itemset: Itemset, count: int) -> list[str | int | float]:
        items = [names[item] for item in itemset]
        return [count, round(count / mined.rows, 8), len(items), *items, *[""] * (longest - len(items))]

    rows = map(row, map(mined.itemsets.__getitem__, range(len(mined))), mined.counts.tolist())
    _write(path, header, rows, MINED_COLUMNS, for_spreadsheet)


def write_rules(path: Path, rules: Rules, names: tuple[str, ...], for_spreadsheet: bool) -> None:
    """One rule a row: its figures, then one item a cell, with an arrow in a cell between the sides."""
    longest = int((rules.given.lengths + rules.then.lengths).max(initial=2)) + 1
    header = [*RULE_COLUMNS, *(f"item_{place + 1}" for place in range(longest))]
    arrow = "→" if for_spreadsheet else ARROW  # A leading minus would be marked, as a formula's.
    shares = (
        np.round(part, 8).tolist() for part in (rules.counts / rules.rows, rules.confidences, rules.lifts)
    )

    def row(index: int, *figures: float) -> list[str | int | float]:
        given, then = ([names[item] for item in side[index]] for side in (rules.given, rules.then))
        return [*figures, *given, arrow, *then, *[""] * (longest - len(given) - len(then) - 1)]

    rows = map(row, range(len(rules)), rules.counts.tolist(), *shares)
    _write(path, header, rows, RULE_COLUMNS, for_spreadsheet)


def _write(
    path: Path, header: list[str], rows: CellRows, numeric: Sequence[str], for_spreadsheet: bool
) -> None:
    check_ending(path)
    if is_for_statistics(path):
        write_table(path, table_of(header, rows), numeric=numeric)
        return
    is_workbook = path.suffix.lower() == ".xlsx"
    (write_spreadsheet if for_spreadsheet or is_workbook else write_csv)(path, header, rows)


def spell(baskets: Baskets, itemset: Iterable[int] | Rule) -> str:
    """An itemset or a rule as it is shown, and as it can be typed."""
    if isinstance(itemset, Rule):
        return f"{spell(baskets, itemset.given)} → {spell(baskets, itemset.then)}"
    return ", ".join(map(as_typed, baskets.named(itemset)))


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
    """The itemsets that have an item for each term."""
    fits = itemsets.lengths >= shortest
    for _, is_wanted in _wanted(names, query):
        fits &= itemsets.counting(is_wanted[itemsets.items]) > 0
    return np.flatnonzero(fits)


def search_rules(rules: Rules, names: Sequence[str], query: str) -> Integers:
    """With an arrow in the query, each term must be on its own side of the rule."""
    fits, has_sides = np.ones(len(rules), np.bool_), terms_of(query)[-1].arrows > 0
    for term, is_wanted in _wanted(names, query):
        given, then = (side.counting(is_wanted[side.items]) > 0 for side in (rules.given, rules.then))
        fits &= (then if term.arrows else given) if has_sides else given | then
    return np.flatnonzero(fits)


def _wanted(names: Sequence[str], query: str) -> Iterator[tuple[Term, Bools]]:
    """Each term, and the items that it finds. A number, or a name in quotation marks, finds only itself."""
    terms = [term for term in terms_of(query) if search_key(term.text)]
    keys = list(map(search_key, names)) if terms else []
    for term in terms:
        text = search_key(term.text)
        is_whole = (term.is_quoted or text.isdigit()) and text in keys
        yield term, np.array([key == text if is_whole else text in key for key in keys], np.bool_)
