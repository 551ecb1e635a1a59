"""The headline figures of a result."""

from PySide6.QtWidgets import QWidget

from ....core.linkage.exchange.source import LETTERS
from ....core.linkage.grouping.across import count_shared
from ...widgets.amounts import roughly, share
from ...widgets.basics import Figure, row, tooltip
from .outcome import Outcome

ESTIMATE_HELP = (
    "Worked out from the scores, without knowing the truth. The real number can be several times "
    "this, above all where people have moved or changed their names."
)
TIES_HELP = (
    "Links where another record fits about as well. Veilmatch picked one; you can decide under Review."
)


class Summary(QWidget):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__()
        self._outcome = outcome
        self.setAccessibleName("Summary")
        self.links = Figure("")
        self.false_links = Figure("")
        self.missed_links = Figure("")
        self.ties = Figure("")
        self.ties.setToolTip(tooltip(TIES_HELP))
        layout = row(gap=10)
        for figure in (self.links, self.false_links, self.missed_links, self.ties):
            layout.addWidget(figure, 1)
        self.setLayout(layout)
        for figure in (self.false_links, self.missed_links):
            if outcome.result.is_learned:
                figure.setToolTip(tooltip(ESTIMATE_HELP))
            else:
                figure.setToolTip(tooltip("The paper's rule gives no estimates. Learned weights do."))

    def draw(self) -> None:
        outcome = self._outcome
        result = outcome.result
        estimate = result.estimate(outcome.selection)
        shared = count_shared(result, outcome.selection)
        shares = ", ".join(
            f"{share(shared / people)} of {letter}".replace(
                " ", "\N{NO-BREAK SPACE}"
            )  # No letter wraps alone.
            for letter, people in zip(LETTERS, result.people_counts, strict=False)
        )
        self.links.value.setText(f"{shared:,}")
        self.links.caption.setText(f"{'person' if shared == 1 else 'people'} in both: {shares}")
        mark = " (estimate)" if result.is_learned else ""
        for figure, guess, one, several in (
            (self.false_links, estimate.false_links, "false link", "false links"),
            (self.missed_links, estimate.missed_links, "person missed", "people missed"),
        ):
            figure.value.setText("not estimated" if guess is None else f"about {roughly(guess)}")
            figure.caption.setText((one if round(guess or 0) == 1 else several) + mark)
        ties = outcome.open_ties()
        self.ties.value.setText(f"{ties:,}")
        self.ties.caption.setText(f"{'link' if ties == 1 else 'links'} with an undecided tie")
