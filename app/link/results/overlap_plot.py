"""Bars of people, over dots that mark each bar's files: an UpSet plot."""

import pyqtgraph as pg
from PySide6.QtCore import Qt

from ....core.reports import UpSet
from ....core.tables.problems import counted, listed
from ...shell.context import Context
from ...shell.theme import Colours, colours
from ...widgets.amounts import compact
from ...widgets.live_plot import LivePlot, stroke

MOST_LINES = 12
LINE_SHARE, MOST_SHARE = 0.11, 1.6  # Of the tallest bar: the height of a line of dots, and of them all.
LEAST_HEIGHT = 0.006  # So that one person among a million still shows.
LONGEST_NAME_PIXELS = 170
LEAST_PLACES = 4
ROOMY_BARS = 8  # Over more, a long count would run into the next.


class OverlapPlot(LivePlot):
    """The tallest bar reaches from 0 to 1, and the dots lie below 0."""

    def __init__(self, context: Context, picture: UpSet) -> None:
        super().__init__(context, picture.title, picture.how_to_read)
        self.picture = picture
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.viewport().unsetCursor()
        self.item.hideAxis("bottom")
        self.item.showAxis("left", bool(picture.names))
        self.item.getAxis("left").setStyle(tickLength=0, hideOverlappingLabels=False)

    def show_picture(self, picture: UpSet) -> None:
        if picture != self.picture:
            self.picture = picture
            self.how_to_read.setText(picture.how_to_read)
            self.recolour(colours())

    def describe(self, x: float, y: float) -> str:
        if not 0 <= round(x) < len(self.picture.bars):
            return ""
        bar, names = self.picture.bars[round(x)], self.picture.names
        people = counted(bar.count, "person", "people")
        if bar.sets:
            return f"{people} in just {listed([names[side] for side in bar.sets])}."
        return f"Rows: {bar.label}. {people}."

    def recolour(self, table: Colours) -> None:
        self.item.clear()
        bars, names, font = self.picture.bars, list(self.picture.names), self.how_to_read.font()
        if len(names) > MOST_LINES:
            names[MOST_LINES - 1 :] = [f"any of {len(names) - MOST_LINES + 1} more"]
        lines = max(len(names), 1)
        step = min(LINE_SHARE * (1 + lines / 12), MOST_SHARE / lines) if names else LINE_SHARE
        ys = [-step * (line + 0.7) for line in range(lines)]
        tallest = max([1, *(bar.count for bar in bars)])
        heights = [max(bar.count / tallest, LEAST_HEIGHT * bool(bar.count)) for bar in bars]
        brushes = [table.grey if names and len(bar.sets) < 2 else table.blue for bar in bars]
        if bars:
            places = list(range(len(bars)))
            self.add(
                pg.BarGraphItem(x=places, height=heights, width=0.7, brushes=brushes, pen=pg.mkPen(None))
            )
        dots, longest = [], 10**6 if len(bars) <= ROOMY_BARS else 10**4
        for place, (bar, height) in enumerate(zip(bars, heights, strict=True)):
            count = f"{bar.count:,}" if bar.count < longest else compact(bar.count)
            for words, y, anchor in ((count, height, 0.9), (bar.label, ys[0], 0.5)):
                text = self.add(pg.TextItem(words, table.text, anchor=(0.5, anchor)))
                text.setFont(font)
                text.setPos(place, y)
            if marked := [min(side, lines - 1) for side in bar.sets]:
                joint = [ys[min(marked)], ys[max(marked)]]
                self.add(pg.PlotCurveItem([place, place], joint, pen=stroke(table.text, 2))).setZValue(1)
                dots += [
                    (place, y, table.text if line in marked else table.line) for line, y in enumerate(ys)
                ]
        spots = [{"pos": (x, y), "brush": colour} for x, y, colour in dots]
        self.add(pg.ScatterPlotItem(spots, size=11, pen=pg.mkPen(None)))
        metrics, axis = self.how_to_read.fontMetrics(), self.item.getAxis("left")
        names = [
            metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, LONGEST_NAME_PIXELS) for name in names
        ]
        axis.setTicks([list(zip(ys, names, strict=False))])
        axis.setPen(pg.mkPen(None))
        axis.setTextPen(table.text)
        axis.setWidth(max(map(metrics.horizontalAdvance, names), default=0) + 12)
        self.item.setXRange(-0.5, max(len(bars), LEAST_PLACES) - 0.5, padding=0)
        self.item.setYRange(ys[-1] - 0.7 * step, 1 + 0.08 * (1 - ys[-1]), padding=0)
        self.view.setAccessibleDescription(" ".join(self.describe(place, 0) for place in range(len(bars))))
