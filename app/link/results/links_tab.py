"""Every link, to sort and search."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QComboBox, QLineEdit

from ....core.arrays import Bools, Integers
from ....core.linkage.scoring.result import LinkResult, Selection
from ....workers.pool.monitor import Monitor
from ....workers.pool.processes import WorkerPool
from ...shell.context import Context
from ...widgets.basics import label, row
from ...widgets.table import TableColumn
from .outcome import Outcome
from .pairs_tab import PairsTab
from .roster import rows_with


def _tied(result: LinkResult, selection: Selection) -> Integers:
    kept = result.kept(selection)
    return kept[result.links.tied[kept]]


def _left_out(result: LinkResult, selection: Selection) -> Integers:
    return np.delete(np.arange(len(result.links)), result.kept(selection))


def _decided(result: LinkResult, selection: Selection) -> Integers:
    return np.array(sorted(selection.accepted | selection.rejected), np.int64)


LISTS: dict[str, tuple[Callable[[LinkResult, Selection], Integers], str]] = {
    "Linked": (LinkResult.kept, "No pair is linked at this cut-off."),
    "Ties": (_tied, "No link has a rival that fits as well."),
    "Not linked": (_left_out, "Every pair that was found is linked."),
    "Decided by you": (_decided, "You have not accepted or rejected any pair."),
}


class LinksTab(PairsTab):
    def __init__(self, context: Context, outcome: Outcome) -> None:
        super().__init__(context, outcome, "Links", 47 if len(outcome.sources) < 3 else 54)
        self.task = context.task(self)
        self.which = QComboBox()
        self.which.setAccessibleName("Which pairs to list")
        self.which.addItems(list(LISTS))
        prompt = "Find an ID or a value" if any(outcome.held) else "Find an ID"
        self.search = QLineEdit(placeholderText=prompt, clearButtonEnabled=True)
        self.search.setAccessibleName(prompt)
        self.count = label(look="muted", wrap=False)
        self.which.currentIndexChanged.connect(self.enter)
        self.search.textChanged.connect(self.enter)
        self.above.addLayout(row(self.which, self.search, self.count))

    def columns(self, links: Integers) -> list[TableColumn]:
        """The files' names leave no room for the chance, which the chosen pair shows."""
        has_room = len(self.outcome.sources) < 3
        return [each for each in super().columns(links) if has_room or each.title != "Chance"]

    def enter(self) -> None:
        """A pair stays listed when it is decided, until the list is next asked for."""
        outcome, selection, text = self.outcome, self.outcome.settled, self.search.text().strip()
        choose, empty_text = LISTS[self.which.currentText()]

        def find(pool: WorkerPool, monitor: Monitor) -> Integers:
            links = choose(outcome.result, selection)
            if not text:
                return links
            has_text = _people_with(outcome, text, monitor)
            return links[np.any([has_text[people[links]] for people in outcome.result.linked_people], axis=0)]

        def show(links: Integers) -> None:
            self.list_links(links, "No pair in this list holds that text." if text else empty_text)
            self.count.setText(f"{len(links):,}")

        self.task.run(find, show)


def _people_with(outcome: Outcome, text: str, monitor: Monitor) -> Bools:
    """For each person before linking, whether any of their rows holds the text."""
    each = zip(outcome.sources, outcome.held, outcome.encoded, strict=True)
    rows = np.concatenate(
        [rows_with(text, source.ids, own, encoded, monitor) for source, own, encoded in each]
    )
    has_text = np.zeros(sum(outcome.result.people_counts), bool)
    has_text[outcome.result.pooled_people[rows]] = True
    return has_text
