"""What Mine and Choose share: keeping their table of itemsets or rules up to date."""

from functools import partial

from ...core.itemsets.baskets.completion import Suggester
from ...core.itemsets.mining.mined import Kind, Mined, RuleRequest, Rules, TooManyItemsets
from ...core.itemsets.mining.thresholds import parse_confidence
from ...workers.itemsets.mining import mine, mine_rules
from ...workers.pool.monitor import Monitor
from ...workers.pool.processes import WorkerPool
from ..shell.context import Context
from ..shell.page import Page
from ..widgets.picker import Picker
from . import choosing
from .browser import ItemsetBrowser
from .controls import ShareEdit, field
from .model import HideModel

RULES = "rules"
KINDS = {
    Kind.ALL: "All frequent itemsets",
    RULES: "Rules (if this, then that)",
    Kind.CLOSED: "Closed itemsets",
    Kind.MAXIMAL: "Maximal (positive border)",
    Kind.NEGATIVE_BORDER: "Negative border",
}
ABOUT_KINDS = (
    "A rule, such as bread → jam, says that baskets with its first side tend to have its second too. "
    "Closed itemsets leave out any that a larger one matches basket for basket. Maximal ones are part of no "
    "larger frequent itemset. The negative border holds the smallest that are not frequent. "
    "This changes the list only, not what is hidden."
)
ABOUT_CONFIDENCE = (
    "Of the baskets with a rule's first side, the share that must have its second side too. Use the lowest "
    "that those who get the data are likely to mine at: a rule is hidden only down to this, less the margin."
)


class MiningPage(Page):
    def __init__(self, context: Context, model: HideModel, browser: ItemsetBrowser, *words: str) -> None:
        super().__init__(context, *words)
        self.model, self.browser = model, browser
        self.kind = Picker(16)
        self.kind.picked.connect(self.show_kind)
        self.kind_field = field("Show", self.kind, ABOUT_KINDS)
        self.confidence = ShareEdit(parse_confidence)
        self.confidence.settled.connect(self._take_confidence)
        self.confidence_field = field("Minimum confidence", self.confidence, ABOUT_CONFIDENCE)
        self.task.cancelled.connect(self._offer_again)
        self.task.failed.connect(self._stop_waiting)
        self.changed.connect(self._draw_choices)

    @property
    def listed(self) -> Mined | Rules | None:
        return self.model.rules if self.model.settings.lists_rules else self.model.mined

    def enter(self) -> None:
        self.messages.clear()
        baskets = self.model.baskets
        self.browser.search.suggester = Suggester(baskets.names, baskets.item_supports)
        self.confidence.show_text(self.model.settings.confidence or self.model.last_confidence)

    def leave(self) -> None:
        self.confidence.finish_typing()
        super().leave()

    def blocker(self) -> str | None:
        return "Type a minimum confidence." if self.confidence.problem else None

    def catch_up(self) -> None:
        """Start whatever work the page lacks."""
        self.messages.clear("too many")
        model = self.model
        if self.listed is not None:
            self.browser.show_listed(model.baskets, self.listed)
            self.changed.emit()
            return
        confidence = model.confidence if model.settings.lists_rules else None
        rules = RuleRequest(model.baskets, model.support, confidence) if confidence else None
        itemsets = model.mine_request()

        def attempt(pool: WorkerPool, monitor: Monitor) -> Mined | Rules | str:
            try:
                return mine_rules(rules, pool, monitor) if rules else mine(itemsets, pool, monitor)
            except TooManyItemsets as error:
                return str(error)

        self.browser.show_nothing("Mining…")
        self.task.run(attempt, self._take_listed)

    def show_kind(self, kind: str) -> None:
        if kind == RULES:
            choosing.change(self.model, lists_rules=True)
        else:
            choosing.change(self.model, lists_rules=False, kind=Kind(kind))
        self._list_afresh()

    def _list_afresh(self) -> None:
        if not self.is_worth_waiting_for():
            self.task.cancel()  # Its list would land under other settings.
        self.messages.clear("too many", "task")
        self.catch_up()

    def _take_confidence(self) -> None:
        self.messages.post("confidence", "error", self.confidence.problem)
        if not self.confidence.problem:
            choosing.change(self.model, confidence=self.confidence.text().strip())
            self._list_afresh()
        self.changed.emit()

    def _draw_choices(self) -> None:
        settings = self.model.settings
        self.kind.offer(KINDS, RULES if settings.lists_rules else settings.kind)
        self.confidence_field.setVisible(bool(settings.confidence))
        if not settings.confidence:
            self.confidence.show_text(self.model.last_confidence)
            self.messages.clear("confidence")

    def _take_listed(self, answer: Mined | Rules | str) -> None:
        model = self.model
        if isinstance(answer, str):
            self._explain_excess(answer)
            return
        if isinstance(answer, Rules):
            model.rules = answer
        else:
            model.mined = answer
        self.catch_up()

    def _explain_excess(self, problem: str) -> None:
        settings = self.model.settings
        remedy = "Show maximal itemsets", partial(self.show_kind, Kind.MAXIMAL)
        is_maximal = settings.kind is Kind.MAXIMAL and not settings.lists_rules
        self.messages.post("too many", "warning", problem, None if is_maximal else remedy)
        self.browser.show_nothing(f"Too many {'rules' if settings.lists_rules else 'itemsets'} to list.")

    def _stop_waiting(self) -> None:
        if self.listed is None:
            self.browser.show_nothing("Nothing is listed.")

    def _offer_again(self) -> None:
        self._stop_waiting()
        if self.listed is None:
            self.messages.post("task", "info", "Cancelled.", ("Start again", self.enter))
