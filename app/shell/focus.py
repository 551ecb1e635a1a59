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
    for child in dict.fromkeys([*_laid_out(widget.layout(), children), *by_position]):
        if child.isVisible() and child.isEnabled():
            yield from tab_stops(child)


def _laid_out(layout: QLayout | None, widgets: list[QWidget]) -> Iterator[QWidget]:
    """Not by `itemAt`: PySide keeps its answers after Qt has deleted them, and later crashes."""
    if layout is None:
        return
    inner = [each for each in layout.children() if isinstance(each, QLayout)]
    parts: dict[int, QWidget | QLayout] = {layout.indexOf(each): each for each in widgets}
    parts |= {layout.indexOf(each): each for each in inner}
    indices = sorted(parts.keys() - {-1})
    if isinstance(layout, QGridLayout):
        indices.sort(key=layout.getItemPosition)  # type: ignore[arg-type]
    for part in map(parts.__getitem__, indices):
        if isinstance(part, QWidget):
            yield part
        else:
            yield from _laid_out(part, widgets)
