"""Small controls that the pages of this tab share."""

from collections.abc import Callable
from fractions import Fraction

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from ...core.errors import VeilmatchError
from ..widgets.basics import captioned, column, holding

TYPING_MILLISECONDS = 450
LEAST_TABLE_HEIGHT = 120


def field(caption: str, control: QWidget, explanation: str) -> QWidget:
    return holding(column(captioned(caption, control, explanation), control, gap=2))


def yield_height(*tables: QWidget) -> None:
    """Let tables shrink to make room for messages, before the page would scroll."""
    for table in tables:
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        policy.setVerticalStretch(1)
        table.setSizePolicy(policy)
        table.setMinimumHeight(LEAST_TABLE_HEIGHT)


class ShareEdit(QLineEdit):
    """Takes a share or a percentage. Once typing pauses it emits `settled`, with `problem` up to date."""

    settled = Signal()

    def __init__(self, parse: Callable[[str], Fraction]) -> None:
        super().__init__()
        self.problem = ""
        self._parse = parse
        self.setMaxLength(40)
        self._pause = QTimer(self, singleShot=True, interval=TYPING_MILLISECONDS)
        self._pause.timeout.connect(self._settle)
        self.textEdited.connect(lambda: self._pause.start())
        self.editingFinished.connect(self.finish_typing)

    def show_text(self, text: str) -> None:
        self._pause.stop()
        self.setText(text)
        self.problem = ""

    def finish_typing(self) -> None:
        if self._pause.isActive():
            self._pause.stop()
            self._settle()

    def _settle(self) -> None:
        try:
            self._parse(self.text())
            self.problem = ""
        except VeilmatchError as error:
            self.problem = str(error)
        self.settled.emit()
