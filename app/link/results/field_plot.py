"""What each field contributes to the links."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from ....core.linkage.scoring.explanation import CLOSE_PERCENT
from ....core.linkage.scoring.result import BLANK
from ...shell.context import Context
from ...shell.theme import Colours
from ...widgets.live_plot import set_legend
from ...widgets.plot import Plot
from .outcome import Outcome

LONGEST_NAME_PIXELS = 120
LINKS_SAMPLED = 50_000


class FieldPlot(Plot):
    """Each field's points or, under the paper's rule, how often it agrees."""

    def __init__(self, context: Context, outcome: Outcome) -> None:
        result = outcome.result
        self._is_learned = result.is_learned
        if result.is_learned:
            words = (
                "What each field contributes",
                "The longer its bars, the more a field decides.",
                "Points of score",
            )
            self.gains = np.array([weight.agreeing for weight in result.weights])
            self.losses = np.array([weight.differing for weight in result.weights])
        else:
            words = (
                "How often each field agrees",
                "The paper's rule learns no weights.",
                "% of the pairs found",
            )
            percent = result.links.similarity[:: 1 + len(result.links) // LINKS_SAMPLED]
            self.gains = 100 * ((percent >= CLOSE_PERCENT) & (percent != BLANK)).mean(axis=0)
            self.losses = np.zeros(len(self.gains))
        super().__init__(context, *words)
        names = outcome.settings.filter_names
        places = np.argsort(np.argsort(self.gains - self.losses, kind="stable"))
        self.bars = [
            pg.BarGraphItem(x0=0, y=places, height=0.62, width=each) for each in (self.losses, self.gains)
        ]
        self.zero = pg.InfiniteLine(0, angle=90)
        for each in (*self.bars, self.zero):
            self.item.addItem(each)
        metrics = self.fontMetrics()
        shortened = (
            metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, LONGEST_NAME_PIXELS) for name in names
        )
        ticks = list(zip(places.tolist(), shortened, strict=True))
        axis = self.item.getAxis("left")
        axis.setTicks([ticks])
        axis.setStyle(tickLength=0)
        axis.setWidth(max(metrics.horizontalAdvance(name) for _, name in ticks) + 10)
        self.item.getAxis("bottom").setStyle(maxTickLevel=0)
        self.item.setXRange(
            min(*self.losses, *self.gains, 0), max(*self.losses, *self.gains, 1), padding=0.05
        )
        self.item.setYRange(-0.6, len(names) - 0.4, padding=0)
        self.view.setMinimumHeight(max(120, 60 + len(names) * (metrics.height() - 3)))
        self.view.setAccessibleDescription(
            "; ".join(
                f"{name}: {gain:+.1f} if it agrees, {loss:+.1f} if not"
                if result.is_learned
                else f"{name}: {gain:.0f}%"
                for name, gain, loss in zip(names, self.gains, self.losses, strict=True)
            )
        )

    def recolour(self, table: Colours) -> None:
        for bars, colour in zip(self.bars, (table.orange, table.blue), strict=True):
            bars.setOpts(brush=colour, pen=pg.mkPen(None))
        self.zero.setPen(table.outline)
        entries = ("■", table.orange, "Differs"), ("■", table.blue, "Agrees")
        set_legend(self, entries if self._is_learned else [("■", table.blue, "Same or close")], table.muted)
