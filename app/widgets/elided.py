"""One line of text that gives way when there is too little room, such as a file's name."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from .basics import TextLook, tooltip


class Elided(QLabel):
    """Cut in the middle, since long names tend to differ at their ends. The tooltip has all of it."""

    def __init__(self, text: str = "", look: TextLook = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text) if text else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)
