"""The plots of the Hide tab."""

import math
from fractions import Fraction

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from ...core.arrays import Floats
from ...core.itemsets.baskets.itemsets import Baskets
from ...core.itemsets.checking.findings import Verification
from ...core.itemsets.mining.mined import Rules
from ...core.itemsets.mining.thresholds import least_count, percent
from ...core.itemsets.outputs.summary import support_of
from ..shell.context import Context
from ..shell.theme import Colours, colours
from ..widgets.live_plot import LivePlot, dashed, faded, set_legend, stroke
from ..widgets.plot import Plot

MOST_POINTS = 600
MOST_ITEMSETS = 30
STEP = 1.12
ABOUT_DOTS = "Numbered as in the table. A solid dot below the line is hidden."


class FrequencyPlot(LivePlot):
    """Item supports on a log scale, under a threshold that can be dragged."""

    moved = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__(
            context,
            "How common each item is",
            "Items above the line are frequent. Drag the line, or use the arrow keys.",
            "Items, commonest first",
            "Share of baskets",
        )
        self._baskets: Baskets | None = None
        self._ranked = np.zeros(0, np.intp)
        self._support = Fraction(1)
        self._curve = self.add(pg.PlotCurveItem())
        self._frequent = self.add(pg.PlotCurveItem())
        self._line = self.add(pg.InfiniteLine(angle=0))

    def draw(self, baskets: Baskets, support: Fraction) -> None:
        if baskets is not self._baskets:
            self._baskets, self._ranked = baskets, np.argsort(-baskets.item_supports, kind="stable")
        self._support = support
        counts = baskets.item_supports[self._ranked]
        frequent = int((counts >= least_count(support, len(baskets))).sum())
        # A long tail of rare items would squeeze the ones that matter against the axis.
        shown = min(len(counts), max(MOST_POINTS, 3 * frequent))
        ranks = np.unique(np.append(np.linspace(0, shown - 1, MOST_POINTS).astype(int), max(frequent - 1, 0)))
        heights = np.log10(counts[ranks] / len(baskets))
        level = math.log10(support)
        low, high = max(min(heights[-1], level), level - 1) - 0.15, max(heights[0], level) + 0.1
        if self._is_dragging:
            low = self.item.viewRange()[1][0]
        heights = np.maximum(heights, low)
        edges = np.append(ranks, shown) + 0.5
        cut = int((ranks < frequent).sum())
        self._curve.setData(edges, heights, stepMode="center", fillLevel=low)
        self._frequent.setData(edges[: cut + 1], heights[:cut], stepMode="center", fillLevel=low)
        self._line.setValue(level)
        if not self._is_dragging:
            self.item.setRange(xRange=(0.5, shown + 0.5), yRange=(low, high), padding=0)
            factors = (1, 2, 5) if high - low < 3 else (1,)
            shares = [factor * 10.0**-power for power in range(9) for factor in factors]
            self.item.getAxis("left").setTicks([[(math.log10(s), percent(s)) for s in shares if s <= 1]])

    def recolour(self, table: Colours) -> None:
        for curve, colour in ((self._curve, table.grey), (self._frequent, table.blue)):
            curve.setPen(pg.mkPen(colour))
            curve.setBrush(faded(colour, 0.3))
        self._line.setPen(dashed(table.vermilion, 2))

    def pick(self, x: float, y: float) -> None:
        self._move_to(10 ** min(0, max(y, self.item.viewRange()[1][0])))

    def step(self, right: int, up: int) -> None:
        if up:
            self._move_to(float(self._support) * STEP**up)

    def describe(self, x: float, y: float) -> str:
        if self._baskets is None or not 1 <= round(x) <= len(self._ranked):
            return ""
        item = self._ranked[round(x) - 1]
        count = int(self._baskets.item_supports[item])
        return f"{self._baskets.names[item]}: {support_of(count, len(self._baskets))}"

    def _move_to(self, share: float) -> None:
        if self._baskets:
            self.moved.emit(percent(min(1, max(share, 1 / len(self._baskets))), 2))


class BeforeAfterPlot(Plot):
    """Dots and not bars, which would have to start at zero and so hide a fall from 95.3% to 94.2%."""

    subject, measure, limit = "itemsets", "Support (%)", "Minimum support"

    def __init__(self, context: Context) -> None:
        super().__init__(context, f"Sensitive {self.subject}, before and after", ABOUT_DOTS, "", self.measure)
        self._line, self._falls = pg.InfiniteLine(angle=0), pg.PlotCurveItem()
        self._before, self._after = pg.ScatterPlotItem(size=11), pg.ScatterPlotItem(size=12)
        for item in (self._line, self._falls, self._before, self._after):
            self.item.addItem(item)

    def heights(self, check: Verification) -> tuple[Floats, Floats, float]:
        """Before, after, and of the line."""
        before, after = check.sensitive.before / check.rows_before, check.sensitive.after / check.rows_after
        return 100 * before, 100 * after, float(100 * check.support)

    def draw(self, check: Verification) -> None:
        before, after, threshold = self.heights(check)
        some = (
            f" Only the {MOST_ITEMSETS} highest after hiding are drawn." if len(after) > MOST_ITEMSETS else ""
        )
        self.how_to_read.setText(ABOUT_DOTS + some)
        rows = np.sort(np.argsort(-after, kind="stable")[:MOST_ITEMSETS])
        places, before, after = np.arange(len(rows)), before[rows], after[rows]
        self._before.setData(places, before)
        self._after.setData(places, after)
        self._falls.setData(places.repeat(2), np.column_stack([before, after]).ravel(), connect="pairs")
        self._line.setValue(threshold)
        ticks = [(place, str(row + 1)) for place, row in enumerate(rows.tolist())]
        self.item.getAxis("bottom").setTicks([ticks[:: math.ceil(len(ticks) / 15)]])
        low, high = min(*before, *after), max(threshold, *before)
        room = 0.15 * (high - low) or 1
        self.item.setRange(xRange=(-0.7, len(rows) - 0.3), yRange=(low - room, high + room), padding=0)
        self.recolour(colours())

    def recolour(self, table: Colours) -> None:
        self._falls.setPen(stroke(table.grey, 2))
        self._before.setPen(stroke(table.grey, 2))
        self._before.setBrush(table.surface)
        self._after.setPen(pg.mkPen(None))
        self._after.setBrush(table.blue)
        self._line.setPen(dashed(table.vermilion, 2))
        entries = (
            ("○", table.grey, "Before"),
            ("●", table.blue, "After"),
            ("- -", table.vermilion, self.limit),
        )
        set_legend(self, entries, table.muted)


class RulesPlot(BeforeAfterPlot):
    """A rule is hidden once either its support or its confidence is under the minimum."""

    subject, measure, limit = "rules", "% of the minimum", "Minimum"

    def heights(self, check: Verification) -> tuple[Floats, Floats, float]:
        def height(rules: Rules) -> Floats:
            by_confidence = rules.confidences / float(check.confidence) if check.confidence else np.inf
            return 100 * np.minimum(rules.counts / float(check.support * rules.rows), by_confidence)

        return height(check.rules.before), height(check.rules.after), 100
