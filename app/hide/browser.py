"""The table of mined itemsets or rules, with its search box."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from ...core.arrays import Integers
from ...core.itemsets.baskets.itemsets import Baskets, Itemset, Sensitive, items_of
from ...core.itemsets.mining.mined import Mined, Rules
from ...core.itemsets.outputs.listing import alphabetical_ranks, search_itemsets, search_rules, spell
from ...core.itemsets.outputs.summary import share_of
from ...core.tables.problems import counted
from ..shell.context import Context
from ..widgets.basics import column, label, row
from ..widgets.table import TableColumn, TickTable
from .controls import yield_height
from .name_edit import NameEdit

SEARCH_ITEMSETS, SEARCH_RULES = "Search: items, with commas between", "Search: an item, or bread -> jam"


class Ticks(Protocol):
    """What gives the rows their tick boxes, and the cost of hiding each."""

    @property
    def cost_title(self) -> str: ...
    def cost(self, count: int, given: int | None = None) -> int: ...
    def has(self, one: Sensitive) -> bool: ...


def confidence_of(count: int, given: int) -> str:
    """Rounded down, so that only a rule with no exception reads 100%."""
    return f"{1000 * count // max(given, 1) / 10:.1f}%"


class ItemsetBrowser(QWidget):
    """`found` has the places in `listed` of the rows that are shown."""

    toggled = Signal(object, object)  # An itemset or a rule, and the baskets that hold it and its first side.
    searched = Signal()

    def __init__(self, context: Context, ticks: Ticks | None = None) -> None:
        super().__init__()
        self.listed: Mined | Rules | None = None
        self.found: Integers = np.zeros(0, np.int64)
        self._ticks = ticks
        self._baskets: Baskets | None = None
        self.searching = context.task(self)
        self.search = NameEdit(context, "Search the list", SEARCH_ITEMSETS)
        self.search.setClearButtonEnabled(True)
        self.combinations = QCheckBox("Two or more items")
        self.table = TickTable(context, "Frequent itemsets or rules")
        self.table.fill_column = 0
        self.table.wrap_text()
        yield_height(self.table)
        self.count = label(look="small")
        self.footer = row(self.count, grow=self.count)
        self.setLayout(column(row(self.search, self.combinations), self.table, self.footer, gap=6))
        self.search.textChanged.connect(self._search)
        self.combinations.toggled.connect(self._search)
        self.table.toggled.connect(self._toggle)

    def show_nothing(self, reason: str) -> None:
        self.searching.cancel()
        self.listed, self.found = None, self.found[:0]
        self.table.empty_text = reason
        self.table.show_rows(self.table.rows.columns, 0)
        self.count.clear()
        self.searched.emit()

    def show_listed(self, baskets: Baskets, listed: Mined | Rules) -> None:
        if listed is not self.listed:
            self.show_nothing("")
        self._baskets, self.listed = baskets, listed
        self.combinations.setVisible(isinstance(listed, Mined))
        self.search.setPlaceholderText(SEARCH_ITEMSETS if isinstance(listed, Mined) else SEARCH_RULES)
        self._search()

    def _search(self) -> None:
        baskets, listed, query = self._baskets, self.listed, self.search.text()
        if baskets is None or listed is None:
            return
        if isinstance(listed, Rules):
            search = partial(search_rules, listed, baskets.names, query)
        else:
            shortest = 1 + self.combinations.isChecked()
            search = partial(search_itemsets, listed.itemsets, baskets.names, query, shortest)
        self.searching.run(lambda *_: search(), partial(self._show, baskets, listed))

    def _show(self, baskets: Baskets, listed: Mined | Rules, found: Integers) -> None:
        self.found, ticks = found, self._ticks
        if isinstance(listed, Rules):
            noun, nothing = "rule", "No rule is this strong. Lower the minimum support or confidence."
            by_name, figures = partial(_rule_ranks, listed, found), _rule_figures(listed, found, ticks)
        else:
            noun, nothing = "itemset", "Nothing is this frequent. Lower the minimum support."
            by_name = partial(alphabetical_ranks, listed.itemsets, found)
            figures = _itemset_figures(listed, found, ticks)
        ticked = (lambda number: ticks.has(listed[found.item(number)])) if ticks else None
        names = TableColumn(
            noun.title(), lambda n: spell(baskets, listed[found.item(n)]), by_name, ticked=ticked
        )
        self.table.empty_text = f"No {noun} fits the search." if len(listed) else nothing
        self.table.show_rows([names, *figures], len(found))
        total = counted(len(listed), noun)
        self.count.setText(total if len(found) == len(listed) else f"{len(found):,} of {total}")
        self.searched.emit()

    def _toggle(self, number: int) -> None:
        if listed := self.listed:
            place = self.found[number]
            counts: dict[Itemset, int] = {items_of(listed[place]): int(listed.counts[place])}
            if isinstance(listed, Rules):
                counts[listed.given[place]] = int(listed.given_counts[place])
            self.toggled.emit(listed[place], counts)


def _by_count(title: str, words: Callable[[int], str], counts: Integers, found: Integers) -> TableColumn:
    return TableColumn(title, lambda number: words(int(counts[found[number]])), lambda: counts[found], True)


def _itemset_figures(mined: Mined, found: Integers, ticks: Ticks | None) -> list[TableColumn]:
    support = _by_count("Support", partial(share_of, rows=mined.rows), mined.counts, found)
    if ticks:
        return [support, _by_count(ticks.cost_title, lambda n: f"{ticks.cost(n):,}", mined.counts, found)]
    size = TableColumn(
        "Size", lambda n: str(len(mined[found[n]])), lambda: mined.itemsets.lengths[found], True
    )
    return [size, _by_count("Baskets", "{:,}".format, mined.counts, found), support]


def _rule_figures(rules: Rules, found: Integers, ticks: Ticks | None) -> list[TableColumn]:
    def counts(number: int) -> tuple[int, int]:
        return int(rules.counts[found[number]]), int(rules.given_counts[found[number]])

    def lift(number: int) -> str:
        return f"{rules.take(found[number : number + 1]).lifts[0]:,.2f}"

    confidence = TableColumn(
        "Confidence", lambda number: confidence_of(*counts(number)), lambda: rules.confidences[found], True
    )
    if ticks:
        return [
            confidence,
            TableColumn(ticks.cost_title, lambda n: f"{ticks.cost(*counts(n)):,}", None, True),
        ]
    support = _by_count("Support", partial(share_of, rows=rules.rows), rules.counts, found)
    return [support, confidence, TableColumn("Lift", lift, lambda: rules.lifts[found], True)]


def _rule_ranks(rules: Rules, found: Integers) -> Integers:
    return alphabetical_ranks(rules.given, found) << 32 | alphabetical_ranks(rules.then, found)
