"""Labels, buttons and layouts in the application's style. A look is a name in resources/style.qss."""

import html
from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

TextLook = Literal[
    "", "heading", "title", "strong", "muted", "small", "figure", "file", "success", "warning", "error"
]
Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | None
Margins = tuple[int, int, int, int]  # Left, top, right, bottom.

GAP = 12
STRETCH = None
NO_MARGINS = (0, 0, 0, 0)


def label(text: str = "", look: TextLook = "", wrap: bool = True) -> QLabel:
    """Always plain text, so it is safe for whatever a file holds."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("look", look)
    return made


def button(
    text: str, on_click: Callable[[], object], look: Literal["", "primary", "link"] = ""
) -> QPushButton:
    made = QPushButton(text)
    made.setProperty("look", look)
    made.setAutoDefault(True)  # Enter presses it when it has the focus.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click())
    return made


def set_look(widget: QWidget, look: str) -> None:
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def tooltip(text: str) -> str:
    """`text` as a tooltip that wraps and is never read as markup."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>'


def literal(text: str) -> str:
    """`text` for a button, tab or menu, where a lone & would mark a shortcut."""
    return text.replace("&", "&&")


def row(*parts: Part, gap: int = 8, grow: Part = None, margins: Margins = NO_MARGINS) -> QHBoxLayout:
    """Side by side. STRETCH, or the part to `grow`, takes up the spare room."""
    return _filled(QHBoxLayout(), parts, gap, grow, margins)


def column(*parts: Part, gap: int = 8, grow: Part = None, margins: Margins = NO_MARGINS) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, grow, margins)


def evenly(*widgets: QWidget, gap: int = 10) -> QHBoxLayout:
    """Side by side, in equal widths."""
    layout = row(gap=gap)
    for widget in widgets:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())
        layout.addWidget(widget, 1)
    return layout


def holding(layout: QLayout) -> QWidget:
    """A layout as one widget, which can be hidden or disabled."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def empty(layout: QLayout) -> None:
    """Delete all that a layout holds."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)


def _filled(layout: Box, parts: tuple[Part, ...], gap: int, grow: Part, margins: Margins) -> Box:
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout


class Card(QFrame):
    """A panel with an optional title. More can be added to `body`."""

    def __init__(self, title: str = "", *parts: Part) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.setAccessibleName(title)
        self.title = label(title, "title")
        self.body = column(self.title, *parts, margins=(16, GAP, 16, GAP))
        self.setLayout(self.body)
        self.title.setVisible(bool(title))


class Figure(Card):
    """One headline number over its caption."""

    def __init__(self, caption: str) -> None:
        super().__init__()
        self.value = label("–", "figure", wrap=False)
        self.caption = label(caption, "small")
        self.body.setSpacing(0)
        self.body.setContentsMargins(14, 8, 14, 8)
        self.body.addLayout(column(self.value, self.caption, STRETCH, gap=0))


class HelpButton(QToolButton):
    """A question mark beside a parameter, which explains it on hover, click or Space."""

    def __init__(self, subject: str, explanation: str) -> None:
        super().__init__()
        self.setText("?")
        self.setProperty("look", "help")
        self.setFixedSize(18, 18)
        self.setAccessibleName(f"Help: {subject}")
        self.setAccessibleDescription(explanation)
        self.setToolTip(tooltip(explanation))
        self.clicked.connect(self._explain)

    def _explain(self) -> None:
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), self.toolTip(), self)


def captioned(caption: str, control: QWidget, explanation: str = "") -> QHBoxLayout:
    """The caption and help to put above or beside `control`, which takes the caption as its name."""
    control.setAccessibleName(caption)
    control.setAccessibleDescription(explanation)
    helps = [HelpButton(caption, explanation)] if explanation else []
    return row(label(caption, wrap=False), *helps, STRETCH, gap=6)
