"""The list from which one of three or more sources is picked to be shown."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ...core.linkage.exchange.source import LETTERS
from ..shell.theme import colours
from ..widgets.basics import tooltip
from ..widgets.messages import Level

Index = QModelIndex | QPersistentModelIndex

PADDING, LETTER_WIDTH = 3, 30


class Status(NamedTuple):
    """A few words on a file, with a level if it needs attention."""

    text: str
    level: Level | None = None


class SourceList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[tuple[str, Status]] = ()
        self.setAccessibleName("Files")
        self.setProperty("look", "sources")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Painter(self))

    def draw(self, lines: Sequence[tuple[str, Status]], current: int) -> None:
        """A name and a status for each file."""
        with QSignalBlocker(self):
            if self.count() != len(lines):
                self.clear()
                self.addItems([""] * len(lines))
            self.lines = lines
            for side, (name, status) in enumerate(lines):
                self.item(side).setText(f"{LETTERS[side]}: {name}, {status.text}")  # For screen readers.
                self.item(side).setToolTip(tooltip(name))
            self.setCurrentRow(current)


class _Painter(QStyledItemDelegate):
    def __init__(self, listing: SourceList) -> None:
        super().__init__(listing)
        self._listing = listing

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * (self._listing.fontMetrics().height() + PADDING))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, metrics = colours(), self._listing.fontMetrics()
        name, status = self._listing.lines[index.row()]
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(table.accent_soft))
        words = option.rect.adjusted(LETTER_WIDTH, PADDING, -PADDING, -PADDING)
        letter = option.rect.adjusted(0, 0, LETTER_WIDTH - option.rect.width(), 0)
        tone = getattr(table, status.level or "muted")
        for area, place, colour, text in (
            (letter, Qt.AlignmentFlag.AlignCenter, table.link, LETTERS[index.row()]),
            (words, Qt.AlignmentFlag.AlignTop, table.text, name),
            (words, Qt.AlignmentFlag.AlignBottom, tone, status.text),
        ):
            painter.setPen(QColor(colour))
            painter.drawText(
                area, place, metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
            )
