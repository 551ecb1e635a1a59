"""The list of what is sensitive: subjects, itemsets and rules, and the least that hiding each takes."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut

from ...core.itemsets.baskets.itemsets import Rule, Sensitive, items_of
from ...core.itemsets.baskets.subjects import Subject
from ...core.itemsets.outputs.listing import spell
from ...core.itemsets.outputs.summary import support_of
from ...core.tables.problems import counted
from ..shell.context import Context
from ..widgets.table import BigTable, TableColumn
from . import choosing
from .browser import confidence_of
from .controls import yield_height
from .model import HideModel


class ChosenList(BigTable):
    """It is also the browser's `Ticks`, with the costs of the method now set."""

    removing = Signal()

    def __init__(self, context: Context, model: HideModel) -> None:
        super().__init__(context, "Sensitive itemsets and rules", "Tick on the left, or type above.")
        self._model = model
        self.entries: Sequence[Subject | Sensitive] = ()
        self._ticked: set[Sensitive] = set()
        self._request = model.hide_request()
        self.fill_column = 0
        self.wrap_text()
        self.setSelectionMode(BigTable.SelectionMode.ExtendedSelection)
        yield_height(self)
        delete = QKeySequence.StandardKey.Delete
        QShortcut(delete, self, self.removing.emit, context=Qt.ShortcutContext.WidgetShortcut)

    @property
    def cost_title(self) -> str:
        return f"To {self._model.method.verb}"

    def cost(self, count: int, given: int | None = None) -> int:
        return self._model.method.least_change(self._request, count, given)

    def has(self, one: Sensitive) -> bool:
        return one in self._ticked

    def selected(self) -> list[Subject | Sensitive]:
        return [self.entries[number] for number in self.selected_rows()]

    def show_newest(self) -> None:
        if not self.horizontalHeader().isSortIndicatorShown():
            QTimer.singleShot(0, self, self.scrollToBottom)  # Once any new message has taken its room.

    def draw(self) -> None:
        model, baskets = self._model, self._model.baskets
        self._request, self._ticked = model.hide_request(), set(model.sensitive)
        entries = self.entries = (*model.settings.subjects, *model.sensitive)

        def name(number: int) -> str:
            one = entries[number]
            return one.label if isinstance(one, Subject) else spell(baskets, one)

        @cache
        def support(number: int) -> str:
            if isinstance(one := entries[number], Subject):
                return counted(len(choosing.members(model, [one])), "item" if one.itself else "pair")
            if not (counts := choosing.counts_of(model, one)):
                return "…"
            confidence = f"\nconf. {confidence_of(*counts)}" if isinstance(one, Rule) else ""
            return support_of(counts[0], len(baskets)) + confidence

        def cost(number: int) -> str:
            counts = () if isinstance(one := entries[number], Subject) else choosing.counts_of(model, one)
            return f"{self.cost(*counts):,}" if counts else ""

        counts = [model.counts.get(items_of(one), 0) for one in model.sensitive]
        keys = partial(np.array, [len(baskets) + 1] * len(model.settings.subjects) + counts)
        columns = [
            TableColumn("To hide", name),
            TableColumn("Support (baskets)", support, keys, True),
            TableColumn(self.cost_title, cost, None, True),
        ]
        place = self.verticalScrollBar().value()
        self.show_rows(columns, len(entries))
        self.verticalScrollBar().setValue(place)
