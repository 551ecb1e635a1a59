"""Mine: set the minimum support, and browse the itemsets."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from ...core.itemsets.mining.mined import Kind
from ...core.itemsets.mining.thresholds import least_count, parse_support
from ...core.tables.write import TYPED_FILES
from ...workers.itemsets.baskets import ListRequest, export_itemsets, suggest_support
from ..shell.context import Context
from ..widgets.basics import Card, button, column, evenly, holding, label
from ..widgets.picker import Picker
from .browser import ItemsetBrowser
from .controls import TYPING_MILLISECONDS, ShareEdit, field
from .mining_page import MiningPage
from .model import HideModel
from .plots import FrequencyPlot

KINDS = {
    Kind.ALL: "All frequent itemsets",
    Kind.CLOSED: "Closed itemsets",
    Kind.MAXIMAL: "Maximal (positive border)",
    Kind.NEGATIVE_BORDER: "Negative border",
}
ABOUT_SUPPORT = (
    "An itemset is frequent if at least this share of the baskets hold all its items. Type a share (0.01) or "
    "a percentage (1%). Use the lowest threshold that those who get the data are likely to mine at."
)
ABOUT_KINDS = (
    "Closed itemsets leave out any that a larger one matches basket for basket. Maximal ones are part of no "
    "larger frequent itemset. The negative border holds the smallest that are not frequent. "
    "This changes the list only, not the hiding."
)


class MinePage(MiningPage):
    def __init__(self, context: Context, model: HideModel) -> None:
        super().__init__(
            context,
            model,
            ItemsetBrowser(context),
            "See what a miner would find",
            "An itemset is a combination of items. Its support is the share of baskets that hold them all.",
            "hide-itemsets#mine",
        )
        self.support = ShareEdit(parse_support)
        self.support.settled.connect(self._take_support)
        self.kind = Picker(18)
        self.kind.picked.connect(lambda kind: self.show_kind(Kind(kind)))
        self.meaning = label(look="muted")
        self.plot = FrequencyPlot(context)
        self.plot.moved.connect(self._follow_line)
        self._line_rest = QTimer(self, singleShot=True, interval=TYPING_MILLISECONDS)
        self._line_rest.timeout.connect(self.list_itemsets)
        self.export = button("Export the list…", self._export, "link")
        self.browser.footer.addWidget(self.export)

        fields = evenly(
            field("Minimum support", self.support, ABOUT_SUPPORT), field("Show", self.kind, ABOUT_KINDS)
        )
        left = column(Card("", fields, self.meaning), self.plot, gap=10, grow=self.plot)
        self.body.addLayout(evenly(holding(left), self.browser, gap=14))
        self.changed.connect(self._draw)

    def enter(self) -> None:
        self.messages.clear()
        self.support.show_text(self.model.settings.support)
        if self.model.settings.support:
            self.list_itemsets()
        else:
            self.browser.show_nothing("")
            self.task.start(suggest_support, self.model.baskets, self._take_suggestion)

    def leave(self) -> None:
        self.support.finish_typing()
        self._line_rest.stop()
        super().leave()

    def blocker(self) -> str | None:
        return "Type a minimum support." if self.support.problem or not self.model.settings.support else None

    def proceed(self) -> None:
        self.support.finish_typing()
        if not self.blocker():
            self.finished.emit()

    def _take_suggestion(self, text: str) -> None:
        self.model.change(support=text)
        self.enter()

    def _take_support(self) -> None:
        self.messages.post("support", "error", self.support.problem)
        if not self.support.problem:
            self.model.change(support=self.support.text().strip())
            self.list_itemsets()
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
        self.kind.offer(KINDS, model.settings.kind)
        self.export.setEnabled(bool(model.mined) and not self.task.is_busy)
        if model.settings.support:
            baskets = model.baskets
            least = least_count(model.support, len(baskets))
            self.meaning.setText(
                f"At least {least:,} of the {len(baskets):,} baskets. "
                f"{(baskets.item_supports >= least).sum():,} of the {len(baskets.names):,} items reach that."
            )
            self.plot.draw(baskets, model.support)

    def _export(self) -> None:
        file, mined = self.model.file, self.model.mined
        assert file and mined
        name = f"{file.path.name.partition('.')[0]}-itemsets.csv"
        if path := self.context.prompts.save_file("Export the itemsets", name, f"CSV (*.csv);;{TYPED_FILES}"):
            request = ListRequest(file, mined, path, for_spreadsheet=True, inputs=self.model.lists)
            self.save(export_itemsets, request, partial(self._exported, path))

    def _exported(self, path: Path, _: None) -> None:
        self.messages.post("task", "success", f"Saved {path.name}.", self.opening(path.parent))
