"""Stepping through the doubtful pairs."""

import numpy as np

from ....core.arrays import Integers
from ....workers.monitor import Monitor
from ....workers.pool import WorkerPool
from ...shell.context import Context
from ...widgets.basics import label
from ...widgets.progress import Bar
from ...widgets.table import TableColumn
from .outcome import Outcome
from .pairs_tab import PairsTab

MOST = 2000
NONE_DOUBTFUL = "No pair is doubtful, so there is nothing to review."


class ReviewTab(PairsTab):
    def __init__(self, context: Context, outcome: Outcome) -> None:
        super().__init__(context, outcome, "Doubtful pairs", 27)
        self.task = context.task(self)
        self.progress = label(look="strong")
        self.bar = Bar("Share of the doubtful pairs decided")
        self.advice = label(look="small")
        for part in (self.progress, self.bar, self.advice):
            self.above.addWidget(part)
        self.above.setSpacing(4)

    def enter(self) -> None:
        result, cutoff = self.outcome.result, self.outcome.selection.cutoff

        def find(pool: WorkerPool, monitor: Monitor) -> Integers:
            return result.doubtful(cutoff, MOST)

        self.task.run(find, self._begin)

    def columns(self, links: Integers) -> list[TableColumn]:
        _, _, status, *_, likelihood = super().columns(links)
        return [
            TableColumn("Pair", lambda at: f"{at + 1:,}", lambda: np.arange(len(links))),
            status,
            likelihood,
        ]

    def draw(self) -> None:
        super().draw()
        total, done = len(self.links), len(self.links) - len(self._undecided())
        self.progress.setText(f"{done:,} of {total:,} decided" if total else "Nothing to decide")
        self.bar.set_share(done / max(total, 1))
        opening = (
            f"The {MOST:,} pairs nearest the cut-off." if total == MOST else "Nearest the cut-off first."
        )
        self.advice.setText(f"{opening} Stop when you like: the rest follow the cut-off." if total else "")

    def _begin(self, links: Integers) -> None:
        self.list_links(links, NONE_DOUBTFUL)
        for link in self._undecided()[:1]:
            self.go_to(int(link))

    def _undecided(self) -> Integers:
        selection = self.outcome.selection
        return self.links[~np.isin(self.links, list(selection.accepted | selection.rejected))]
