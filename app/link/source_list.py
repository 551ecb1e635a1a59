"""The list from which one of three or more sources is picked to be shown."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget

from ..widgets.basics import tooltip


class SourceList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Files")
        self.setProperty("look", "sources")
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def draw(self, lines: Sequence[str], current: int) -> None:
        with QSignalBlocker(self):
            if self.count() != len(lines):
                self.clear()
                self.addItems(lines)
            for index, text in enumerate(lines):
                self.item(index).setText(text)
                self.item(index).setToolTip(tooltip(text))
            self.setCurrentRow(current)
