"""Mine: set the minimum support, and browse the itemsets."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabWidget

from ...core.itemsets.baskets.itemsets import items_of
from ...core.itemsets.mining.thresholds import least_count, parse_support
from ...core.itemsets.outputs.together import Pair
from ...core.tables.write import TYPED_FILES
from ...workers.itemsets.baskets import ListRequest, export_itemsets, suggest_support
from ..shell.context import Context
from ..widgets.basics import Card, button, column, evenly, holding, label
from .browser import ItemsetBrowser
from .controls import TYPING_MILLISECONDS, ShareEdit, field
from .mining_page import MiningPage
from .model import HideModel
from .pair_plot import PairPlot
from .plots import FrequencyPlot

ABOUT_SUPPORT = (
    "An itemset is frequent if at least this share of the baskets hold all its items. Type a share (0.01) or "
    "a percentage (1%). Use the lowest threshold that those who get the data are likely to mine at."
)
ABOUT_ITEMSETS = (
    "An itemset is a combination of items. Its support is the share of baskets that hold them all."
)
ABOUT_RULES = (
    "The rule bread → jam says that baskets with bread tend to have jam. Confidence is the share of them "
    "that do. Lift is how many times more often that is than by chance. Support is the share of all baskets "
    "with both."
)


class MinePage(MiningPage):
    def __init__(self, context: Context, model: HideModel) -> None:
        super().__init__(
            context,
            model,
            ItemsetBrowser(context),
            "See what a miner would find",
            ABOUT_ITEMSETS,
            "hide-itemsets#mine",
        )
        self.support = ShareEdit(parse_support)
        self.support.settled.connect(self._take_support)
        self.meaning = label(look="muted")
        self.plot = FrequencyPlot(context)
        self.plot.moved.connect(self._follow_line)
        self.pairs = PairPlot(context)
        self.pairs.asked.connect(self.browser.search.setText)
        self.browser.search.textChanged.connect(lambda: self.pairs.mark())
        self.pictures = QTabWidget()
        self.pictures.addTab(self.pairs, "Items together")
        self.pictures.addTab(self.plot, "Items alone")
        self._line_rest = QTimer(self, singleShot=True, interval=TYPING_MILLISECONDS)
        self._line_rest.timeout.connect(self.catch_up)
        self.export = button("Export the list…", self._export, "link")
        self.browser.footer.addWidget(self.export)

        fields = evenly(field("Minimum support", self.support, ABOUT_SUPPORT), self.confidence_field)
        left = column(Card("", fields, self.meaning), self.pictures, gap=2, grow=self.pictures)
        right = column(self.kind_field, self.browser, grow=self.browser)
        self.body.addLayout(evenly(holding(left), holding(right), gap=14))
        self.changed.connect(self._draw)

    def enter(self) -> None:
        super().enter()
        self.support.show_text(self.model.settings.support)
        if self.model.settings.support:
            self.catch_up()
        else:
            self.browser.show_nothing("")
            self.task.start(suggest_support, self.model.baskets, self._take_suggestion)

    def leave(self) -> None:
        self.support.finish_typing()
        self._line_rest.stop()
        super().leave()

    def blocker(self) -> str | None:
        if self.support.problem or not self.model.settings.support:
            return "Type a minimum support."
        return super().blocker()

    def catch_up(self) -> None:
        super().catch_up()
        model = self.model
        least = least_count(model.support, len(model.baskets))
        itemsets = (itemset for itemset in map(items_of, model.sensitive) if len(itemset) == 2)
        chosen = {Pair(a, b, count) for a, b in itemsets if (count := model.counts.get((a, b), 0)) >= least}
        self.pairs.draw(model.baskets, least, sorted(chosen, key=lambda pair: (-pair.baskets, pair)))

    def proceed(self) -> None:
        self.support.finish_typing()
        self.confidence.finish_typing()
        if not self.blocker():
            self.finished.emit()

    def _take_suggestion(self, text: str) -> None:
        self.model.change(support=text)
        self.enter()

    def _take_support(self) -> None:
        self.messages.post("support", "error", self.support.problem)
        if not self.support.problem:
            self.model.change(support=self.support.text().strip())
            self.catch_up()
        self.changed.emit()

    def _follow_line(self, text: str) -> None:
        self.messages.clear("support")
        self.support.show_text(text)
        self.model.change(support=text)
        if self.task.is_busy:
            self.task.cancel()
            self.messages.clear("task")
        self._line_rest.start()
        self.changed.emit()

    def _draw(self) -> None:
        model = self.model
        self.lead.setText(ABOUT_RULES if model.settings.lists_rules else ABOUT_ITEMSETS)
        self.kind.setEnabled(bool(model.settings.support))
        self.export.setEnabled(bool(self.listed) and not self.task.is_busy)
        if model.settings.support:
            baskets = model.baskets
            least = least_count(model.support, len(baskets))
            self.meaning.setText(
                f"At least {least:,} of the {len(baskets):,} baskets. "
                f"{(baskets.item_supports >= least).sum():,} of the {len(baskets.names):,} items reach that."
            )
            self.plot.draw(baskets, model.support)

    def _export(self) -> None:
        file, mined = self.model.file, self.listed
        assert file and mined
        what = "rules" if self.model.settings.lists_rules else "itemsets"
        name = f"{file.path.name.partition('.')[0]}-{what}.csv"
        if path := self.context.prompts.save_file(f"Export the {what}", name, f"CSV (*.csv);;{TYPED_FILES}"):
            request = ListRequest(file, mined, path, for_spreadsheet=True, inputs=self.model.lists)
            self.save(export_itemsets, request, partial(self._exported, path))

    def _exported(self, path: Path, _: None) -> None:
        self.messages.post("task", "success", f"Saved {path.name}.", self.opening(path.parent))
