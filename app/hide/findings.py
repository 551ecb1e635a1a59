"""The tabs of the Verify page: a list for each kind of change that this hiding can make."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from ...core.itemsets.baskets.itemsets import Baskets
from ...core.itemsets.hiding.interface import Answer
from ...core.itemsets.outputs.changes import Listing, listings
from ...core.itemsets.outputs.report import MEANING_OF_CLUES
from ..shell.context import Context
from ..widgets.basics import column, holding, label, row
from ..widgets.table import BigTable, TableColumn
from .controls import yield_height
from .plots import BeforeAfterPlot, RulesPlot

LEAST_HEIGHT_FOR_PLOTS = 235
EMPTY_TEXTS = {
    "Sensitive": "",
    "Sensitive rules": "",
    "Lost": "Every other frequent itemset is still frequent.",
    "Ghosts": "No itemset has become frequent that was not before.",
    "Lost rules": "Every other rule is still found.",
    "Ghost rules": "No rule is found that was not before.",
    "Gaps": "",
    "Clues": "Too few baskets were added to judge.",
}


class Findings(QTabWidget):
    """More tabs may be added after these."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName("What changed")
        yield_height(self)
        self.tables = {name: BigTable(context, name, empty) for name, empty in EMPTY_TEXTS.items()}
        self.plots = {"Sensitive": BeforeAfterPlot(context), "Sensitive rules": RulesPlot(context)}
        self._notes = {name: label(look="small") for name in self.tables}
        self._sheets: dict[str, QWidget] = {}
        for name, table in self.tables.items():
            table.fill_column = 1
            table.wrap_text()
            yield_height(table)
            table.setMinimumHeight(0)
            sheet = row(gap=12, margins=(0, 6, 0, 0))
            sheet.addLayout(column(table, self._notes[name], gap=4), 5)
            if name in self.plots:
                sheet.addWidget(self.plots[name], 3)
            self._sheets[name] = holding(sheet)
            self.addTab(self._sheets[name], name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Under many warnings, the lists keep the room."""
        super().resizeEvent(event)
        for plot in self.plots.values():
            plot.setVisible(self.height() >= LEAST_HEIGHT_FOR_PLOTS)

    def draw(self, baskets: Baskets, answer: Answer) -> None:
        check, clues = answer.verification, answer.change.detectability.clues
        listed = listings(baskets, check)
        for name, listing in listed.items():
            size = sum(gap.shows for gap in check.gaps) if name == "Gaps" else listing.size
            self.setTabText(self.indexOf(self._sheets[name]), f"{name} ({size:,})")
            self.tables[name].show_rows(_columns(listing), listing.size)
            self._notes[name].setText(listing.about)
            if name in self.plots:
                self._notes[name].hide()
                self.plots[name].draw(check)
        columns = [
            TableColumn("Clue", lambda number: clues[number][0].capitalize()),
            TableColumn("Picks the added basket", lambda number: f"{clues[number][1]:.0%}", numeric=True),
        ]
        self.tables["Clues"].show_rows([_NUMBER, *columns], len(clues))
        self._notes["Clues"].setText(MEANING_OF_CLUES)
        shown, current = [*listed, *(["Clues"] if check.added else [])], self.currentIndex()
        for name, sheet in self._sheets.items():
            self.setTabVisible(self.indexOf(sheet), name in shown)
        if not self.isTabVisible(current):
            self.setCurrentWidget(self._sheets[shown[0]])


_NUMBER = TableColumn("No.", lambda number: str(number + 1), numeric=True)


def _columns(listing: Listing) -> list[TableColumn]:
    def cell(place: int, number: int) -> str:
        return listing.cells(number)[place]

    keys = {place: values.copy for place, values in listing.keys.items()}
    rest = enumerate(listing.header)
    return [_NUMBER, *(TableColumn(title, partial(cell, at), keys.get(at), at > 0) for at, title in rest)]
