"""A plot that is also a control, worked by mouse or by the arrow keys."""

import math
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QColor, QGuiApplication, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from ..shell.context import Context
from .basics import set_look, tooltip
from .plot import Plot

STEPS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
LEGEND_HEIGHT = 20


class LivePlot(Plot):
    """Override `pick`, `step` and `describe`. Positions are in the plot's own coordinates."""

    def __init__(
        self, context: Context, title: str, how_to_read: str, x_label: str = "", y_label: str = ""
    ) -> None:
        super().__init__(context, title, how_to_read, x_label, y_label)
        self.item.disableAutoRange()
        self.view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.view.installEventFilter(self)
        self.view.viewport().installEventFilter(self)
        self._is_dragging = False

    def pick(self, x: float, y: float) -> None:
        """The mouse was pressed at, or dragged to, this place."""

    def step(self, right: int, up: int) -> None:
        """An arrow key was pressed."""

    def describe(self, x: float, y: float) -> str:
        """The tooltip for this place."""
        return ""

    def add(self, item: Any) -> Any:
        self.item.addItem(item, ignoreBounds=True)
        return item

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QMouseEvent):
            return self._follow_mouse(event)
        if isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress and event.key() in STEPS:
            self.step(*STEPS[Qt.Key(event.key())])
            return True
        if isinstance(event, QHelpEvent) and watched is self.view.viewport():
            text = self.describe(*self._place(event.pos())) if self._covers(event.pos()) else ""
            QToolTip.showText(event.globalPos(), text and tooltip(text), self.view)
            return True
        if kind in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            set_look(self, "focused" if kind == QEvent.Type.FocusIn else "card")
        if kind == QEvent.Type.Wheel:  # Leave it to the page, which may have to scroll.
            event.ignore()
            return True
        return False

    def _follow_mouse(self, event: QMouseEvent) -> bool:
        point = event.position().toPoint()
        if event.type() != QEvent.Type.MouseMove:
            self._is_dragging = bool(event.buttons() & Qt.MouseButton.LeftButton) and self._covers(point)
        if self._is_dragging:
            self.pick(*self._place(point))
        return True

    def _covers(self, point: QPoint) -> bool:
        return bool(self.item.vb.sceneBoundingRect().contains(self.view.mapToScene(point)))

    def _place(self, point: QPoint) -> tuple[float, float]:
        place = self.item.vb.mapSceneToView(self.view.mapToScene(point))
        return place.x(), place.y()


def set_legend(plot: Plot, entries: Iterable[tuple[str, str, str]], text_colour: str) -> None:
    """Each entry is a sign, its colour and its meaning. The legend is part of a saved picture."""
    text = " &nbsp; ".join(
        f'<span style="color:{colour}">{sign}</span>&nbsp;{escape(meaning)}'
        for sign, colour, meaning in entries
    )
    if plot.legend is None:
        # It floats over a margin: in the layout, a long legend would push the plot out of its card.
        plot.legend = pg.LabelItem(parent=plot.item)
        plot.item.layout.setContentsMargins(1, LEGEND_HEIGHT, 1, 1)
    if (text, text_colour) != (plot.legend.text, plot.legend.opts["color"]):
        plot.legend.setText(text, color=text_colour, size=f"{plot.how_to_read.font().pointSizeF()}pt")
        plot.legend.adjustSize()
        plot.legend.anchor((1, 0), (1, 0), (0, -2))


def decade_ticks(
    low: float, high: float, words: Callable[[float], str], most: int = 6
) -> list[tuple[float, str]]:
    """Ticks for an axis that shows log10 of a value, between two of its own coordinates."""
    decades = range(math.ceil(low), math.floor(high) + 1)
    return [(decade, words(10.0**decade)) for decade in decades[:: math.ceil(len(decades) / most) or 1]]


def faded(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def stroke(colour: str, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> Any:
    """pyqtgraph counts the screen's own pixels, which would halve each line at 200% scaling."""
    return pg.mkPen(colour, width=width * QGuiApplication.primaryScreen().devicePixelRatio(), style=style)


def dashed(colour: str, width: float = 1) -> Any:
    return stroke(colour, width, Qt.PenStyle.DashLine)
