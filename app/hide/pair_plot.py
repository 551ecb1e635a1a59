"""The picture of which items go together: a column of names, with an arc for each pair."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from ...core.arrays import Floats
from ...core.itemsets.baskets.completion import quoted
from ...core.itemsets.baskets.itemsets import Baskets, Itemset
from ...core.itemsets.outputs.listing import spell
from ...core.itemsets.outputs.summary import support_of
from ...core.itemsets.outputs.together import Pair, fitting, lined_up
from ...workers.itemsets.choosing import find_pairs
from ..shell.context import Context
from ..shell.theme import Colours, colours
from ..widgets.live_plot import LivePlot, faded, stroke

CAPTION = "Pairs that most exceed chance. Thicker is commoner. Click to search."
CAPTION_WITH_SENSITIVE = "Pairs that most exceed chance. Thicker is commoner. Dashed is sensitive."
NO_PAIRS = "No frequent pair is commoner than chance."
MOST_NAME_SHARE, GAP, REACH = 0.68, 8, 7
PAIRS_FOR_AN_ITEM = 1.2
THINNEST, THICKEST = 1.0, 5.0
ALONG = np.linspace(0, 1, 120)


class PairPlot(LivePlot):
    """Its coordinates are pixels, and it shows as many items as have room for their names."""

    asked = Signal(str)  # A search for an item or a pair.

    def __init__(self, context: Context) -> None:
        super().__init__(context, "Which items go together", CAPTION)
        self.items: list[int] = []
        self.arcs: dict[Pair, Floats] = {}
        self._source: tuple[Baskets, int] | None = None
        self._strongest: list[Pair] | None = None
        self._sensitive: Sequence[Pair] = ()
        self._marked: Itemset = ()
        self._edge = self._line = 0.0
        self._finding = context.task(self)
        self._finding.cancelled.connect(self._forget)
        self._finding.failed.connect(self.how_to_read.setText)
        for side in ("left", "bottom"):
            self.item.hideAxis(side)
        self.item.invertY()
        self.item.vb.sigResized.connect(lambda: self.recolour(colours()))

    def draw(self, baskets: Baskets, least: int, sensitive: Sequence[Pair]) -> None:
        """`sensitive` pairs are shown first, in up to half the room."""
        self._sensitive = sensitive
        if self._source != (baskets, least):
            self._source, self._strongest = (baskets, least), None
            self._finding.run(partial(find_pairs, baskets, least), self._take)
        self.recolour(colours())

    def recolour(self, table: Colours) -> None:
        self.item.clear()
        self.items, self.arcs = [], {}
        width, height = self.item.vb.width(), self.item.vb.height()
        if self._source is None or self._strongest is None or min(width, height) < 1:
            return
        self.item.setRange(xRange=(0, width), yRange=(0, height), padding=0)
        metrics, names = self.how_to_read.fontMetrics(), self._source[0].names
        room = max(2, int(height / (metrics.height() + 2)))
        most = int(room * PAIRS_FOR_AN_ITEM)
        pairs = fitting([*fitting(self._sensitive, room // 2, most // 2), *self._strongest], room, most)
        is_mixed = any(pair in self._sensitive for pair in pairs)
        self.how_to_read.setText(CAPTION_WITH_SENSITIVE if is_mixed else CAPTION)
        if not pairs:
            self._write(NO_PAIRS, table.muted, width / 2, height / 2, 0.5)
            return
        self.items = lined_up(pairs)
        self._line = min(height / len(self.items), 3 * metrics.height())
        shown = [" ".join(names[item].split()) for item in self.items]
        widest = min(max(map(metrics.horizontalAdvance, shown)) + 2, int(MOST_NAME_SHARE * width))
        self._edge = max(widest + 2 * GAP, width / 3)
        levels = {item: (place + 0.5) * self._line for place, item in enumerate(self.items)}
        self._draw_arcs(pairs, levels, width - self._edge - GAP, table)
        for (item, level), name in zip(levels.items(), shown, strict=True):
            colour = table.link if item in self._marked else table.text
            self._write(
                metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, widest),
                colour,
                self._edge - GAP,
                level,
            )
        dots = [self._edge] * len(levels), list(levels.values())
        self.add(pg.ScatterPlotItem(*dots, size=7, pen=None, brush=table.muted))

    def pick(self, x: float, y: float) -> None:
        self._ask_for(self._under(x, y))

    def step(self, right: int, up: int) -> None:
        if self.items and up:
            place = next((self.items.index(item) - up for item in self._marked if item in self.items), 0)
            self._ask_for((self.items[place % len(self.items)],))

    def describe(self, x: float, y: float) -> str:
        if self._source is None or not (itemset := self._under(x, y)):
            return ""
        baskets = self._source[0]
        alone = [int(baskets.item_supports[item]) for item in itemset]
        if len(itemset) == 1:
            return f"{spell(baskets, itemset)}\nIn {support_of(alone[0], len(baskets))} of the baskets"
        count = next(pair.baskets for pair in self.arcs if pair[:2] == itemset)
        return (
            f"{spell(baskets, itemset)}\nTogether in {support_of(count, len(baskets))} of the baskets: "
            f"{count * len(baskets) / (alone[0] * alone[1]):,.2f} times as often as by chance (lift)"
        )

    def _take(self, pairs: list[Pair]) -> None:
        self._strongest = pairs
        self.recolour(colours())

    def _forget(self) -> None:
        self._source = None

    def _draw_arcs(
        self, pairs: Sequence[Pair], levels: dict[int, float], room: float, table: Colours
    ) -> None:
        longest = max(abs(levels[pair.first] - levels[pair.second]) for pair in pairs)
        commonest = max(pair.baskets for pair in pairs)
        for pair in sorted(pairs, key=lambda pair: pair in self._sensitive):
            start, end = levels[pair.first], levels[pair.second]
            bulge = min(room, 3 * longest) * (abs(end - start) / longest) ** 0.75
            points = np.stack([self._edge + 4 * bulge * ALONG * (1 - ALONG), start + (end - start) * ALONG])
            self.arcs[pair] = points
            is_sensitive = pair in self._sensitive
            colour = table.vermilion if is_sensitive else table.blue
            pen = stroke(colour, max(THINNEST, THICKEST * pair.baskets / commonest))
            is_dimmed = not set(self._marked) <= set(pair[:2]) and set(self._marked) <= set(levels)
            pen.setColor(faded(colour, 0.2 if is_dimmed else 1 if is_sensitive else 0.7))
            if is_sensitive:
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
                pen.setDashPattern([2, 1])
            self.add(pg.PlotCurveItem(*points, pen=pen, antialias=True))

    def _write(self, text: str, colour: str, x: float, y: float, anchor: float = 1) -> None:
        words = pg.TextItem(text, colour, anchor=(anchor, 0.5))
        words.textItem.document().setDocumentMargin(0)
        words.setFont(self.how_to_read.font())
        self.add(words).setPos(x, y)

    def _under(self, x: float, y: float) -> Itemset:
        if not self.items:
            return ()
        if x <= self._edge + 3:
            place = int(y // self._line)
            return (self.items[place],) if 0 <= place < len(self.items) else ()
        distance, pair = min((np.hypot(xs - x, ys - y).min(), pair) for pair, (xs, ys) in self.arcs.items())
        return pair[:2] if distance <= REACH else ()

    def _ask_for(self, itemset: Itemset) -> None:
        if self._source and itemset != self._marked:
            self.asked.emit(", ".join(quoted(self._source[0].names[item]) for item in itemset))
            self.mark(itemset)

    def mark(self, itemset: Itemset = ()) -> None:
        if itemset != self._marked:
            self._marked = itemset
            self.recolour(colours())
