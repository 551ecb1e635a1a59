"""A few options, each a card with a line on what it means."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QGridLayout, QRadioButton, QWidget

from .basics import STRETCH, column, label, set_look

Value = TypeVar("Value")


class _Option(QFrame):
    def __init__(self, title: str, meaning: str) -> None:
        super().__init__()
        self.setProperty("look", "choice")
        self.radio = QRadioButton(title)
        self.radio.setProperty("look", "strong")
        self.radio.toggled.connect(self._mark)
        self._words = label(look="muted")
        self._words.setContentsMargins(27, 0, 0, 0)
        self.body = column(self.radio, self._words, STRETCH, gap=2, margins=(12, 10, 14, 12))
        self.setLayout(self.body)
        self.set_meaning(meaning)

    def set_meaning(self, meaning: str) -> None:
        self._words.setText(meaning)
        self.radio.setAccessibleDescription(meaning)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.radio.click()

    def _mark(self, is_chosen: bool) -> None:
        set_look(self, "chosen" if is_chosen else "choice")


class Choices(QWidget, Generic[Value]):
    """`options` gives each value's title and meaning. `chosen` is emitted only when the user picks."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Mapping[Value, tuple[str, str]], columns: int = 2) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.buttons: dict[Value, QRadioButton] = {}
        self._options: dict[Value, _Option] = {}
        self._group = QButtonGroup(self)
        self._group.buttonClicked.connect(self._announce)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(10)
        for index, (value, words) in enumerate(options.items()):
            option = self._options[value] = _Option(*words)
            self.buttons[value] = option.radio
            self._group.addButton(option.radio)
            grid.addWidget(option, *divmod(index, columns))
            grid.setColumnStretch(index % columns, 1)
        self._group.buttons()[0].setChecked(True)

    @property
    def value(self) -> Value:
        return next(value for value, radio in self.buttons.items() if radio.isChecked())

    def set_value(self, value: Value) -> None:
        self.buttons[value].setChecked(True)

    def set_meaning(self, value: Value, meaning: str) -> None:
        self._options[value].set_meaning(meaning)

    def add_to(self, value: Value, details: QWidget) -> None:
        """Put more on a card, under its meaning."""
        self._options[value].body.insertWidget(2, details)

    def _announce(self) -> None:
        self.chosen.emit(self.value)
