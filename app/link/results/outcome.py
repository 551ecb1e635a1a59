"""One result as the parts of the Results page share it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from ....core.linkage.options import Balance
from ....core.linkage.outputs.linkage import Linkage
from ....core.linkage.outputs.truth import Truth
from ....core.linkage.scoring.result import NO_RIVAL, Selection
from ..models.linking import LinkingModel
from .decisions import History, Verdict, verdict_on

MOST_ROWS_SHOWN = 40


class Rival(NamedTuple):
    """A record that fits about as well as the link's own record on the same side."""

    side: int
    row: int


class Outcome(QObject):
    """Changes to the cut-off and the decisions go through here to the model. None needs a new run."""

    changed = Signal()

    def __init__(self, model: LinkingModel, linkage: Linkage) -> None:
        super().__init__()
        self.model = model
        self.linkage = linkage
        self.result, self.settings, self.sources = linkage.result, linkage.settings, linkage.sources
        self.encoded = model.link_request.inputs.encoded
        self.values = model.values
        self.history = History()
        self.truth: Truth | None = None

    @property
    def selection(self) -> Selection:
        return self.model.selection

    @property
    def balance(self) -> Balance | None:
        return self.result.balance_at(self.selection.cutoff, self.model.options.balance)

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

    def rows(self, link: int) -> list[int]:
        return [int(rows[link]) for rows in self.result.links.rows]

    def record_id(self, side: int, link: int) -> str:
        return self.sources[side].ids[self.rows(link)[side]]

    def person_rows(self, side: int, row: int) -> list[int]:
        """This row, and then the others that were compared with it as one person's."""
        if not self.result.is_learned:
            return [row]
        people = self.result.people[side]
        return [row, *(other for other in np.flatnonzero(people == people[row]).tolist() if other != row)]

    def person_values(self, side: int, row: int) -> list[list[str]]:
        """For each field, the different values of this row's person."""
        assert self.values
        rows, encoded = self.person_rows(side, row)[:MOST_ROWS_SHOWN], self.encoded[side]
        if self.result.is_learned:
            rows += (len(encoded) + np.flatnonzero(np.isin(encoded.variant_of, rows))).tolist()
        return [
            list(dict.fromkeys(filter(None, map(column.__getitem__, rows)))) for column in self.values[side]
        ]

    def rival(self, link: int) -> Rival | None:
        rivals = self.result.links.rivals
        if rivals[link, 0] == NO_RIVAL:
            return None
        side = int(rivals[link, 0] == self.rows(link)[0])
        return Rival(side, int(rivals[link, side]))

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
