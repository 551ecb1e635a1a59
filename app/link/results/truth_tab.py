"""Checking the result against known true pairs, or true people."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from ....core.linkage.outputs.linkage import MORE_ROWS
from ....core.linkage.outputs.truth import TruePeople, Truth
from ....core.linkage.scoring.evaluation import Evaluation, PeopleEvaluation
from ....workers.linkage.exporting import load_truth
from ...shell.context import Context
from ...widgets.amounts import roughly
from ...widgets.basics import STRETCH, Card, button, label, row
from ...widgets.messages import Messages
from ...widgets.progress import Busy
from ..files import KINDS
from .outcome import Outcome
from .tab import Tab

INVITATION = (
    "Optional. If you know the true pairs, as in a trial, choose or drop a file that lists them all in two "
    "columns, id_a and id_b. It only measures the links, and never changes them."
)
PEOPLE_INVITATION = (
    "Optional. If you know who is who, as in a trial, choose or drop a file with the columns source, id and "
    "person, and a line for each row. It only measures the result, and never changes it."
)
ROWS_ONLY = (
    " These count pairs of rows, and some people have several. If the file lists them all, set “Pairs of "
    "rows” on Tune to “Any number”, or the rest count as missed."
)
MEASURES = {
    "Pairs completeness (PC)": "The share of the true pairs that were linked. Also called recall.",
    "Precision": "The share of the links that are right.",
    "F1": "The two above in one figure; 1 is perfect.",
    "False links": "Links that are not in the file.",
    "Missed links": "True pairs that were not linked.",
    "Reduction ratio (RR)": "The share of all possible comparisons that the search saved.",
    "Pairs quality (PQ)": "Right links per comparison made. It measures effort, not accuracy.",
}
PEOPLE_MEASURES = {
    "People wholly right": "The share of true people who have all their rows together, and nobody else's.",
    "Pair precision": "Of the pairs of rows that were given one person, the share that are right.",
    "Pair recall": "Of the pairs of rows that are truly one person's, the share that were given one.",
    "Pair F1": "The two above in one figure; 1 is perfect.",
    "False pairs": "Pairs of rows of different people that were given one person.",
    "Missed pairs": "Pairs of one person's rows that were left apart.",
}


class TruthTab(Tab):
    def __init__(self, context: Context, outcome: Outcome) -> None:
        super().__init__(context, outcome)
        self.loading, self.measuring = context.task(self), context.task(self)
        self.evaluation: Evaluation | PeopleEvaluation | None = None
        self._known = "pairs" if outcome.result.is_pairwise else "people"
        self._invitation = INVITATION if outcome.result.is_pairwise else PEOPLE_INVITATION
        self._measured: object = None
        self.messages = Messages()
        self.about = label(self._invitation, "muted")
        self.choose = button(f"Choose true {self._known}…", self._ask)
        self.forget = button("Remove", self._forget, "link")
        self.loading.failed.connect(lambda text: self.messages.post("truth", "error", text))
        every = MEASURES | PEOPLE_MEASURES
        self.captions = {name: label(name, wrap=False) for name in every}
        self.figures = {name: label(look="strong", wrap=False) for name in every}
        self.meanings = {name: label(meaning, "muted") for name, meaning in every.items()}
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        grid.setVerticalSpacing(8)
        for line, name in enumerate(every):
            self.figures[name].setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for place, part in enumerate((self.captions[name], self.figures[name], self.meanings[name])):
                grid.addWidget(part, line, place)
        grid.setColumnStretch(2, 1)
        self.measures = Card("", grid)
        state = row(Busy(self.loading), self.forget)
        self.body.addLayout(row(self.choose, self.about, state, gap=12, grow=self.about))
        self.body.addWidget(self.messages)
        self.body.addWidget(self.measures)
        self.body.addLayout(row(STRETCH), 1)

    def enter(self) -> None:
        """Read the file that the project names, if it has not been read."""
        self._measured = None  # Leaving the page may have cancelled the measuring.
        if self.outcome.model.truth and not self.outcome.truth:
            self.load(self.outcome.model.truth)

    def load(self, path: Path) -> None:
        def take(truth: Truth | TruePeople) -> None:
            self.outcome.model.truth = path
            self.outcome.truth = truth
            self.messages.post("truth", "warning", " ".join(truth.notes))
            self.outcome.changed.emit()

        self.messages.clear()
        self.loading.run(partial(load_truth, path, self.outcome.sources), take)

    def draw(self) -> None:
        current = self.outcome.current
        self.forget.setVisible(self.outcome.model.truth is not None)
        if not current.truth:
            self._show(None)
        elif self._measured != (current.selection, current.truth):
            self._show(None)
            self.measuring.run(lambda *_: current.evaluation, self._show)
        self._measured = current.selection, current.truth

    def _show(self, found: Evaluation | PeopleEvaluation | None) -> None:
        self.evaluation, path = found, self.outcome.model.truth
        self.measures.setVisible(found is not None)
        if not found or not path:
            self.about.setText("Measuring…" if self.outcome.truth else self._invitation)
        elif isinstance(found, Evaluation):
            self._show_pairs(found, path)
        else:
            self._show_people(found, path)

    def _show_figures(self, figures: dict[str, str]) -> None:
        for name, words in self.figures.items():
            words.setText(figures.get(name, ""))
            for part in (self.captions[name], words, self.meanings[name]):
                part.setVisible(name in figures)

    def _show_people(self, found: PeopleEvaluation, path: Path) -> None:
        self.about.setText(
            f"{path.name} has {found.people_true:,} people, who were found as {found.people_found:,}."
        )
        shares = (f"{each:.4f}" for each in (found.people_right, found.precision, found.recall, found.f1))
        figures = (*shares, f"{found.false_pairs:,}", f"{found.true_pairs - found.right_pairs:,}")
        self._show_figures(dict(zip(PEOPLE_MEASURES, figures, strict=True)))

    def _show_pairs(self, found: Evaluation, path: Path) -> None:
        self.about.setText(
            f"{path.name} has {found.true_pairs:,} true pairs, of which {found.right_links:,} are linked."
            + ROWS_ONLY * (MORE_ROWS in self.outcome.linkage.notes)
        )
        figures = (
            f"{found.pairs_completeness:.4f}",
            f"{found.precision:.4f}",
            f"{found.f1:.4f}",
            f"{found.false_links:,}",
            f"{found.true_pairs - found.right_links:,}",
            f"{found.reduction_ratio:.4f}",
            np.format_float_positional(found.pairs_quality, 3, fractional=False, trim="-"),
        )
        self._show_figures(dict(zip(MEASURES, figures, strict=True)))
        estimate = self.outcome.result.estimate_rows(self.outcome.settled)
        for name, guess in (("False links", estimate.false_links), ("Missed links", estimate.missed_links)):
            if guess is not None:
                self.meanings[name].setText(f"{MEASURES[name]} The estimate was {roughly(guess)}.")

    def _ask(self) -> None:
        if path := self.context.prompts.open_file(f"Choose the true {self._known}", KINDS):
            self.load(path)

    def _forget(self) -> None:
        self.loading.cancel()
        self.measuring.cancel()
        self.outcome.model.truth = None
        self.outcome.truth = None
        self.messages.clear()
        self.choose.setFocus()
        self.outcome.changed.emit()
