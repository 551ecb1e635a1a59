"""Tab order. Qt's own is the order of creation, which is wrong for pages that are redrawn."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget


def follow_layout(window: QWidget) -> None:
    for first, second in pairwise(tab_stops(window)):
        QWidget.setTabOrder(first, second)


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """What the Tab key reaches, in reading order."""
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
        yield widget
        return
    children = [each for each in widget.children() if isinstance(each, QWidget) and not each.isWindow()]
    by_position = sorted(children, key=lambda child: (child.y(), child.x()))
    for child in dict.fromkeys([*_laid_out(widget.layout()), *by_position]):
        if child.isVisible() and child.isEnabled():
            yield from tab_stops(child)


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    if layout is None:
        return
    indices = list(range(layout.count()))
    if isinstance(layout, QGridLayout):
        indices.sort(key=layout.getItemPosition)  # type: ignore[arg-type]
    for item in filter(None, map(layout.itemAt, indices)):
        if widget := item.widget():
            yield widget
        else:
            yield from _laid_out(item.layout())
