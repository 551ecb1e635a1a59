"""Choosing the cut-off, beside what each field contributes."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QButtonGroup, QDoubleSpinBox, QRadioButton

from ....core.linkage.options import Balance
from ...shell.context import Context
from ...widgets.basics import STRETCH, HelpButton, button, captioned, row
from ...widgets.deferred import Deferred
from .field_plot import FieldPlot
from .outcome import Outcome
from .score_plot import ScorePlot
from .tab import Tab

BALANCES = {
    Balance.FEWER_FALSE: "Fewer false links",
    Balance.BALANCED: "Balanced",
    Balance.FEWER_MISSED: "Fewer missed links",
}
BALANCE_HELP = (
    "A false link joins two different people; a missed link leaves one person's records apart. Balanced "
    "counts both alike. Choose fewer false links where a wrong link does harm, and fewer missed links where "
    "someone will check each one."
)
CUTOFF_HELP = (
    "Pairs that score at least this are linked. Changing it needs no new run, raising it never adds a link, "
    "and the pairs that you accepted or rejected stay as you decided."
)


class CutoffTab(Tab):
    def __init__(self, context: Context, outcome: Outcome) -> None:
        super().__init__(context, outcome)
        result = outcome.result
        self.scores = ScorePlot(context, outcome)
        edges = self.scores.histogram.edges
        self.cutoff = QDoubleSpinBox(decimals=self.scores.digits)
        self.cutoff.setKeyboardTracking(False)
        self.cutoff.setMinimumWidth(84)
        self.cutoff.setRange(edges[0], edges[-1])
        self.cutoff.setSingleStep(0.5 if result.is_learned else 0.01)

        self.balances: dict[Balance, QRadioButton] = {}
        self._group = QButtonGroup(self)
        self.reset = None
        if result.is_learned:
            for balance, words in BALANCES.items():
                radio = self.balances[balance] = QRadioButton(words)
                radio.clicked.connect(partial(self._choose, balance))
                self._group.addButton(radio)
            presets = row(*self.balances.values(), HelpButton("False or missed links", BALANCE_HELP), gap=4)
        else:
            self.reset = button("Link every pair within ϑ", partial(self._choose, Balance.BALANCED), "link")
            presets = row(self.reset)
        self.scores.body.addSpacing(4)
        self.scores.body.addLayout(
            row(presets, STRETCH, row(captioned("Cut-off", self.cutoff, CUTOFF_HELP), self.cutoff))
        )
        self.cutoff.valueChanged.connect(outcome.set_cutoff)

        layout = row(gap=10)
        layout.addWidget(self.scores, 3)
        has_fields = outcome.settings.encoding.keeps_fields_apart and len(result.links) > 0
        self.fields = Deferred(context, partial(FieldPlot, context, outcome)) if has_fields else None
        if self.fields:
            layout.addWidget(self.fields, 2)
        self.body.addLayout(layout)

    def draw(self) -> None:
        self.scores.draw()
        with QSignalBlocker(self.cutoff):
            self.cutoff.setValue(self.outcome.selection.cutoff)
        chosen = self.outcome.balance
        self._group.setExclusive(False)  # Or one would have to stay ticked.
        for balance, radio in self.balances.items():
            radio.setChecked(balance is chosen)
        self._group.setExclusive(True)
        if self.reset:
            self.reset.setEnabled(chosen is None)

    def _choose(self, balance: Balance, _is_checked: bool = True) -> None:
        self.outcome.set_balance(balance)
