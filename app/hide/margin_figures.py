"""The safety margin on Choose, beside what it gives and what it costs."""

from PySide6.QtWidgets import QWidget

from ...core.itemsets.mining.thresholds import percent
from ..widgets.basics import Card, Figure, evenly
from .controls import ShareEdit, field
from .model import HideModel

ABOUT_MARGIN = (
    "With no margin, an itemset reappears a hair below the minimum support. With 10%, one hidden at 2% stays "
    "hidden down to 1.8%. A larger margin changes the data more."
)


class MarginFigures(QWidget):
    def __init__(self, margin: ShareEdit) -> None:
        super().__init__()
        self.cost, self.reappears = Figure(""), Figure("")
        self.setLayout(
            evenly(Card("", field("Safety margin", margin, ABOUT_MARGIN)), self.reappears, self.cost)
        )

    def draw(self, model: HideModel) -> None:
        method = model.method
        self.cost.value.setText(f"{model.least_change(model.settings.method):,}" if model.sensitive else "–")
        self.cost.caption.setText(f"{method.unit}s at least, if you choose to {method.verb}")
        self.reappears.value.setText(percent(model.support * (1 - model.margin)))
        # A rule that is hidden by its confidence keeps a higher support.
        weakest = model.confidence * (1 - model.margin) if model.rule_count and model.confidence else None
        self.reappears.caption.setText(
            f"hidden down to this; rules to {percent(weakest)} conf."
            if weakest
            else "hidden down to this support"
        )
