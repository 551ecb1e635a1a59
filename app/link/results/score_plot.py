"""The histogram of scores, with the cut-off to drag."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from ....core.linkage.scoring.result import probability_of
from ...shell.context import Context
from ...shell.theme import Colours
from ...widgets.amounts import compact
from ...widgets.live_plot import LivePlot, decade_ticks, faded, set_legend, stroke
from .outcome import Outcome
from .scores import ScoreHistogram
from .wording import chance

FLOOR = -0.4  # log10 of the count at the foot of the bars, so that a single pair shows.


class ScorePlot(LivePlot):
    def __init__(self, context: Context, outcome: Outcome) -> None:
        is_learned = outcome.result.is_learned
        super().__init__(
            context,
            "Scores and the cut-off",
            "Drag the line: right for fewer false links, left for fewer missed ones.",
            "Score (0 is even odds of being right; each point doubles them)"
            if is_learned
            else "Similarity (1 is identical)",
            "Pairs (log scale)",
        )
        self._outcome = outcome
        self.digits = 1 if is_learned else 3
        self.histogram = ScoreHistogram.of(outcome.result)
        edges, counts = self.histogram.edges, self.histogram.counts
        self._heights = np.log10(np.maximum(counts, 10**FLOOR))
        self._top = 1.12 * math.log10(max(counts.max(), 10))
        self.unlinked, self.linked = (self.add(pg.BarGraphItem(x0=[], x1=[], height=[])) for _ in range(2))
        self.line = self.add(pg.InfiniteLine(angle=90))
        self.tag = self.add(pg.TextItem())
        self.nothing = self.add(pg.TextItem("" if counts.any() else "No pair was found.", anchor=(0.5, 0.5)))
        self.nothing.setPos(edges[2 * len(edges) // 3], (FLOOR + self._top) / 2)
        self.item.setXRange(edges[0], edges[-1], padding=0.015)
        self.item.setYRange(FLOOR, self._top, padding=0)
        self.item.getAxis("left").setTicks([decade_ticks(0, self._top, compact, 8)])
        self.item.getAxis("bottom").setStyle(maxTickLevel=0)
        self.view.viewport().setCursor(Qt.CursorShape.SizeHorCursor)

    def draw(self) -> None:
        cutoff, edges = self._outcome.selection.cutoff, self.histogram.edges
        place = self.histogram.clamp(cutoff)
        for bars, cut in ((self.unlinked, np.minimum(edges, place)), (self.linked, np.maximum(edges, place))):
            shown = (self.histogram.counts > 0) & (np.diff(cut) > 0)
            bars.setOpts(x0=cut[:-1][shown], x1=cut[1:][shown], y0=FLOOR, height=self._heights[shown] - FLOOR)
        self.line.setValue(place)
        self.tag.setText(f"Cut-off {cutoff:z.{self.digits}f}")
        self.tag.setAnchor((1.04 if place > edges.mean() else -0.04, 0))
        self.tag.setPos(place, self._top)

    def pick(self, x: float, y: float) -> None:
        self._outcome.set_cutoff(self.histogram.clamp(round(x, self.digits)))

    def step(self, right: int, up: int) -> None:
        half_a_bar = max((self.histogram.edges[1] - self.histogram.edges[0]) / 2, 10**-self.digits)
        self.pick(self.histogram.clamp(self._outcome.selection.cutoff) + (right + up) * half_a_bar, 0)

    def describe(self, x: float, y: float) -> str:
        result, score = self._outcome.result, round(x, self.digits)
        text = f"Pairs that score {score:g} or more: {result.count_above(score):,}."
        if result.is_learned:
            right = chance(probability_of(np.array([score]))[0])
            text += f"\nEstimated chance that a pair at {score:g} is right: {right}."
        return text

    def recolour(self, table: Colours) -> None:
        edge = pg.mkPen(table.surface)
        self.unlinked.setOpts(brush=faded(table.grey, 0.7), pen=edge)
        self.linked.setOpts(brush=table.blue, pen=edge)
        self.line.setPen(stroke(table.vermilion, 2))
        self.nothing.setColor(table.muted)
        self.tag.setColor(table.text)
        self.tag.fill = pg.mkBrush(faded(table.surface, 0.85))
        set_legend(self, (("■", table.grey, "Not linked"), ("■", table.blue, "Linked")), table.muted)
