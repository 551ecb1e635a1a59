"""What Mine and Choose share: keeping their table of itemsets up to date."""

from functools import partial

from ...core.itemsets.mining.mined import Kind, Mined, TooManyItemsets
from ...workers.itemsets.mining import mine
from ...workers.pool.monitor import Monitor
from ...workers.pool.processes import WorkerPool
from ..shell.context import Context
from ..shell.page import Page
from .browser import ItemsetBrowser
from .model import HideModel


class MiningPage(Page):
    def __init__(self, context: Context, model: HideModel, browser: ItemsetBrowser, *words: str) -> None:
        super().__init__(context, *words)
        self.model, self.browser = model, browser
        self.task.cancelled.connect(self._offer_again)
        self.task.failed.connect(self._stop_waiting)

    def list_itemsets(self) -> None:
        self.messages.clear("too many")
        if self.model.mined is not None:
            self.browser.show_mined(self.model.baskets, self.model.mined)
            self.changed.emit()
            return
        request = self.model.mine_request()

        def attempt(pool: WorkerPool, monitor: Monitor) -> Mined | str:
            try:
                return mine(request, pool, monitor)
            except TooManyItemsets as error:
                return str(error)

        self.browser.show_nothing("Mining…")
        self.task.run(attempt, self._take_mined)

    def show_kind(self, kind: Kind) -> None:
        self.model.change(kind=kind)
        self.list_itemsets()

    def _take_mined(self, answer: Mined | str) -> None:
        if isinstance(answer, Mined):
            self.model.mined = answer
            self.list_itemsets()
            return
        remedy = "Show maximal itemsets", partial(self.show_kind, Kind.MAXIMAL)
        self.messages.post(
            "too many", "warning", answer, None if self.model.settings.kind is Kind.MAXIMAL else remedy
        )
        self.browser.show_nothing("Too many itemsets to list.")

    def _stop_waiting(self) -> None:
        if self.model.mined is None:
            self.browser.show_nothing("The itemsets are not listed.")

    def _offer_again(self) -> None:
        self._stop_waiting()
        if self.model.mined is None:
            self.messages.post("task", "info", "Cancelled.", ("Start again", self.enter))
