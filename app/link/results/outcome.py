"""One result as the parts of the Results page share it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from ....core.linkage.options import Balance
from ....core.linkage.outputs.truth import Truth
from ....core.linkage.result import LinkResult, Selection
from ..model import LinkModel
from .decisions import History, Verdict, verdict_on


class Outcome(QObject):
    """Changes to the cut-off and the decisions go through here to the model. None needs a new run."""

    changed = Signal()

    def __init__(self, model: LinkModel, result: LinkResult) -> None:
        super().__init__()
        self.model = model
        self.result = result
        self.scheme = model.encoded[0].scheme
        self.sources = model.sources
        self.values = model.values
        self.history = History()
        self.truth: Truth | None = None

    @property
    def selection(self) -> Selection:
        return self.model.selection

    @property
    def balance(self) -> Balance | None:
        """None if the cut-off was set by hand."""
        preferred = (self.model.options.balance, Balance.BALANCED, *Balance)
        return next((each for each in preferred if self.result.cutoffs[each] == self.selection.cutoff), None)

    def set_balance(self, balance: Balance) -> None:
        self.model.set_options(replace(self.model.options, balance=balance))
        self.set_cutoff(self.result.cutoffs[balance])

    def set_cutoff(self, cutoff: float) -> None:
        self._select(replace(self.selection, cutoff=cutoff))

    def decide(self, link: int, verdict: Verdict) -> None:
        self._select(self.history.decide(self.selection, link, verdict))

    def undo(self) -> int:
        """Take back the latest decision, and return the link it was about."""
        selection, link = self.history.undo(self.selection)
        self._select(selection)
        return link

    def record_id(self, side: int, link: int) -> str:
        links = self.result.links
        return self.sources[side].ids[int((links.rows_a, links.rows_b)[side][link])]

    def status(self, link: int) -> str:
        verdict = verdict_on(self.selection, link)
        if verdict is not Verdict.OPEN:
            return "✓ Accepted" if verdict is Verdict.ACCEPTED else "✗ Rejected"
        links = self.result.links
        words = "Linked" if links.score[link] >= np.float32(self.selection.cutoff) else "Not linked"
        return f"{words}, tie" if links.tied[link] else words

    def open_ties(self) -> int:
        """How many links above the cut-off have a rival, and no decision yet."""
        selection = self.selection
        tied = self.result.links.tied[: self.result.count_above(selection.cutoff)]
        decided = [link for link in selection.accepted | selection.rejected if link < len(tied)]
        return int(np.count_nonzero(tied) - np.count_nonzero(tied[decided]))

    def _select(self, selection: Selection) -> None:
        self.model.set_selection(selection)
        self.changed.emit()


def chance(probability: float) -> str:
    """An estimate never reads as certain."""
    if probability > 0.99:
        return "over 99%"
    return "under 1%" if probability < 0.01 else f"{probability:.0%}"
