"""Choose: tick, type or import the sensitive itemsets, and set the safety margin."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from ...core.itemsets.baskets.itemsets import Baskets, Itemset
from ...core.itemsets.baskets.sensitive import Catalogue, SensitiveList
from ...core.itemsets.hiding.interface import added_share, is_large
from ...core.itemsets.mining.thresholds import parse_margin
from ...core.itemsets.outputs import summary
from ...core.itemsets.outputs.listing import spell
from ...core.tables.formats import TABLE_FILES
from ...core.tables.problems import counted
from ...workers.itemsets.baskets import count_itemsets, load_sensitive
from ..shell.context import Context
from ..widgets.basics import STRETCH, Card, Figure, HelpButton, button, column, evenly, holding, label, row
from ..widgets.messages import Messages
from ..widgets.table import BigTable, TableColumn
from .browser import ItemsetBrowser
from .controls import ShareEdit, field, yield_height
from .mining_page import MiningPage
from .model import HideModel

ABOUT_MARGIN = (
    "With no margin, an itemset reappears a hair below the minimum support. With 10%, one hidden at 2% stays "
    "hidden down to 1.8%. A larger margin takes more added baskets."
)
ABOUT_COST = "The fewest baskets that must be added to hide that itemset, with this safety margin."
LIST_KINDS = f"Lists of itemsets ({TABLE_FILES})"


class ChoosePage(MiningPage):
    def __init__(self, context: Context, model: HideModel) -> None:
        self._ticked: set[Itemset] = set()
        super().__init__(
            context,
            model,
            ItemsetBrowser(context, self._ticked.__contains__, model.rows_to_hide),
            "Choose what to hide",
            "Hiding an itemset also hides every larger one that contains it. "
            "The commonest one you choose decides how many baskets are added.",
            "hide-itemsets#choose",
        )
        # Not at the top, where they would move the table from under the pointer.
        self.remarks = Messages()
        self.browser.combinations.setChecked(True)
        self.browser.toggled.connect(self._toggle)
        self.typed = QLineEdit(placeholderText="Or type one: items, with commas between", maxLength=10_000)
        self.typed.setAccessibleName("Type a sensitive itemset")
        self.typed.returnPressed.connect(self._add_typed)
        self.typed.textChanged.connect(lambda: self.remarks.clear("typed"))
        # A task of its own, so that a slip in typing does not end the mining.
        self._typing = context.task(self)
        self._typing.failed.connect(lambda text: self.remarks.post("typed", "error", text))
        self.add = button("Add", self._add_typed)
        self.chosen = BigTable(
            context, "Sensitive itemsets", "Tick itemsets on the left, or type or import them."
        )
        self.chosen.fill_column = 0
        yield_height(self.chosen)
        self.chosen.selectionModel().currentRowChanged.connect(self._allow_removal)
        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.chosen,
            self._remove,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        self.load = button("Import a list…", self._ask_for_list, "link")
        self.remove = button("Remove", self._remove, "link")
        self.remove_all = button("Remove all", self._remove_all, "link")
        self.margin = ShareEdit(parse_margin)
        self.margin.settled.connect(self._take_margin)
        self.rows, self.reappears = Figure("baskets to add (Q)"), Figure("reappears below this support")

        actions = row(self.load, STRETCH, self.remove, self.remove_all)
        self.card = Card("Sensitive itemsets", row(self.typed, self.add), self.chosen, actions)
        figures = evenly(
            Card("", field("Safety margin", self.margin, ABOUT_MARGIN)), self.rows, self.reappears
        )
        self.browser.footer.addLayout(
            row(label("To add", "small", wrap=False), HelpButton("To add", ABOUT_COST))
        )
        right = column(self.card, self.remarks, figures, gap=10, grow=self.card)
        self.body.addLayout(evenly(self.browser, holding(right), gap=14))

    def enter(self) -> None:
        self.messages.clear()
        self.remarks.clear()
        self.margin.show_text(self.model.settings.margin)
        self._catch_up()

    def leave(self) -> None:
        self.margin.finish_typing()
        super().leave()

    def blocker(self) -> str | None:
        if self.margin.problem:
            return "Type a safety margin."
        if self.model.strays:
            return "Forget the itemsets that this file lacks."
        return None if self.model.has_chosen else "Tick, type or import an itemset."

    def proceed(self) -> None:
        """An itemset that was typed but not added would be released unhidden."""
        self.margin.finish_typing()
        if self.typed.text().strip():
            self._add_typed()
        elif not self.blocker():
            self.finished.emit()

    def drop(self, paths: Sequence[Path]) -> None:
        baskets = self.model.baskets

        def take(lists: list[SensitiveList]) -> None:
            self.model.lists += tuple(paths)
            self.model.add_sensitive([itemset for each in lists for itemset in each.itemsets])
            self.remarks.post("read", "info", "\n".join(note for each in lists for note in each.notes))
            self._catch_up()

        self.task.run(
            lambda pool, monitor: [load_sensitive(path, baskets, pool, monitor) for path in paths], take
        )

    def _catch_up(self) -> None:
        """Count what was typed or imported, and then list the itemsets if that is still to do."""
        self._draw()
        if uncounted := self.model.uncounted:
            self.task.run(partial(count_itemsets, self.model.baskets, uncounted), self._take_counts)
        elif "too many" not in self.messages:
            self.list_itemsets()

    def _take_counts(self, counts: dict[Itemset, int]) -> None:
        self.model.counts.update(counts)
        self._catch_up()

    def _ask_for_list(self) -> None:
        if path := self.context.prompts.open_file("Import sensitive itemsets", LIST_KINDS):
            self.drop([path])

    def _add_typed(self) -> None:
        baskets, text = self.model.baskets, self.typed.text()

        def take(itemset: Itemset) -> None:
            self.typed.clear()
            self.model.add_sensitive([itemset])
            self._catch_up()

        self._typing.run(lambda pool, monitor: Catalogue(baskets.names).typed(text), take)

    def _toggle(self, itemset: Sequence[int], count: int) -> None:
        itemset = tuple(itemset)
        if itemset in self._ticked:
            self.model.remove_sensitive(itemset)
        else:
            self.model.add_sensitive([itemset], {itemset: count})
        self._draw()

    def _remove(self) -> None:
        if (number := self.chosen.current_row()) is not None:
            self.model.remove_sensitive(self.model.sensitive[number])
            self._draw()

    def _remove_all(self) -> None:
        question = f"Remove {counted(len(self.model.sensitive), 'sensitive itemset')}?"
        if self.context.prompts.ask(question, "You can then choose afresh.", ["Remove all"]):
            self.model.change(sensitive=())
            self._draw()

    def _forget_strays(self) -> None:
        self.model.forget_strays()
        self._draw()

    def _take_margin(self) -> None:
        self.remarks.post("margin", "error", self.margin.problem)
        if not self.margin.problem:
            self.model.change(margin=self.margin.text().strip())
        self._draw()

    def _allow_removal(self) -> None:
        self.remove.setEnabled(self.chosen.current_row() is not None)

    def _draw(self) -> None:
        model, baskets, sensitive = self.model, self.model.baskets, self.model.sensitive
        self._ticked.clear()
        self._ticked.update(sensitive)
        self.browser.table.viewport().update()
        counts = {itemset: model.counts[itemset] for itemset in sensitive if itemset in model.counts}
        self.chosen.show_rows(self._columns(baskets, sensitive, counts), len(sensitive))
        self.card.title.setText(
            f"Sensitive itemsets ({len(sensitive):,})" if sensitive else "Sensitive itemsets"
        )
        self._allow_removal()
        self.remove_all.setEnabled(bool(sensitive))

        added = model.rows_to_hide()
        self.rows.value.setText(f"{added:,}" if counts else "–")
        self.reappears.value.setText(
            summary.reappears_below(model.highest_count, len(baskets) + added) if counts else "–"
        )
        large = f"Hiding takes at least {added_share(added, len(baskets))}. {summary.LARGE_ADDITION}"
        self.remarks.post("large", "warning", large if is_large(added, len(baskets)) else None)
        self.remarks.post("rare", "info", summary.already_rare(baskets, counts, model.support))
        strays = model.strays
        lacking = strays and (
            f"This file lacks an item of {counted(len(strays), 'sensitive itemset')}, such as "
            f"“{', '.join(strays[0])}”. If that is a surprise, check how the file is read."
        )
        self.messages.post("strays", "warning", lacking or None, ("Forget them", self._forget_strays))
        self.changed.emit()

    def _columns(
        self, baskets: Baskets, sensitive: Sequence[Itemset], counts: dict[Itemset, int]
    ) -> list[TableColumn]:
        def support(number: int) -> str:
            count = counts.get(sensitive[number])
            return "…" if count is None else summary.support_of(count, len(baskets))

        def to_add(number: int) -> str:
            return f"{self.model.rows_to_hide(counts.get(sensitive[number], 0)):,}"

        keys = partial(np.array, [counts.get(itemset, 0) for itemset in sensitive])
        return [
            TableColumn("Itemset", lambda number: spell(baskets, sensitive[number])),
            TableColumn("Support (baskets)", support, keys, True),
            TableColumn("To add", to_add, keys, True),
        ]
