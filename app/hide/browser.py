"""The table of mined itemsets, with its search box."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from ...core.arrays import Integers
from ...core.itemsets.baskets.itemsets import Baskets, Itemset
from ...core.itemsets.mining.mined import Mined
from ...core.itemsets.outputs.listing import alphabetical_ranks, search_itemsets, spell
from ...core.itemsets.outputs.summary import share_of
from ...core.tables.problems import counted
from ..shell.context import Context
from ..widgets.basics import column, label, row
from ..widgets.table import TableColumn, TickTable
from .controls import yield_height


class ItemsetBrowser(QWidget):
    """With `is_ticked`, rows have tick boxes. `cost` gives the baskets it takes to hide so many."""

    toggled = Signal(object, int)  # An itemset, and the number of baskets that hold it.

    def __init__(
        self,
        context: Context,
        is_ticked: Callable[[Itemset], bool] | None = None,
        cost: Callable[[int], int] | None = None,
    ) -> None:
        super().__init__()
        self._is_ticked, self._cost = is_ticked, cost
        self._source: tuple[Baskets, Mined] | None = None
        self._found: Integers = np.zeros(0, np.int64)
        self._searching = context.task(self)
        self.search = QLineEdit(placeholderText="Search: items, with commas between", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the itemsets")
        self.combinations = QCheckBox("Two or more items")
        self.table = TickTable(context, "Frequent itemsets")
        self.table.fill_column = 0
        yield_height(self.table)
        self.count = label(look="small")
        self.footer = row(self.count, grow=self.count)
        self.setLayout(column(row(self.search, self.combinations), self.table, self.footer, gap=6))
        self.search.textChanged.connect(self._search)
        self.combinations.toggled.connect(self._search)
        self.table.toggled.connect(self._toggle)

    def show_nothing(self, reason: str) -> None:
        self._searching.cancel()
        self._source = None
        self.table.empty_text = reason
        self.table.show_rows(self.table.rows.columns, 0)
        self.count.clear()

    def show_mined(self, baskets: Baskets, mined: Mined) -> None:
        if self._source is None or self._source[1] is not mined:
            self.show_nothing("")
        self._source = baskets, mined
        self._search()

    def _search(self) -> None:
        if self._source:
            baskets, mined = self._source
            query, shortest = self.search.text(), 1 + self.combinations.isChecked()
            self._searching.run(
                lambda pool, monitor: search_itemsets(mined.itemsets, baskets.names, query, shortest),
                partial(self._show, baskets, mined),
            )

    def _show(self, baskets: Baskets, mined: Mined, found: Integers) -> None:
        self._found = found
        self.table.empty_text = (
            "No itemset fits the search."
            if len(mined)
            else "Nothing is this frequent. Lower the minimum support."
        )
        self.table.show_rows(self._columns(baskets, mined, found), len(found))
        total = counted(len(mined), "itemset")
        self.count.setText(total if len(found) == len(mined) else f"{len(found):,} of {total}")

    def _columns(self, baskets: Baskets, mined: Mined, found: Integers) -> Sequence[TableColumn]:
        def itemset(number: int) -> Itemset:
            return mined.itemsets[found[number]]

        def count(number: int) -> int:
            return int(mined.counts[found[number]])

        def counts() -> NDArray[Any]:
            return mined.counts[found]

        def by_name() -> NDArray[Any]:
            return alphabetical_ranks(mined.itemsets, found)

        is_ticked, cost = self._is_ticked, self._cost
        ticks = (lambda number: is_ticked(itemset(number))) if is_ticked else None
        columns = [
            TableColumn("Itemset", lambda number: spell(baskets, itemset(number)), by_name, ticked=ticks),
            TableColumn("Size", lambda n: str(len(itemset(n))), lambda: mined.itemsets.lengths[found], True),
            TableColumn("Baskets", lambda number: f"{count(number):,}", counts, True),
            TableColumn("Support", lambda number: share_of(count(number), mined.rows), counts, True),
        ]
        if cost:
            columns[1:3] = []
            columns.append(TableColumn("To add", lambda number: f"{cost(count(number)):,}", counts, True))
        return columns

    def _toggle(self, number: int) -> None:
        if self._source:
            mined, place = self._source[1], self._found[number]
            self.toggled.emit(mined.itemsets[place], int(mined.counts[place]))
