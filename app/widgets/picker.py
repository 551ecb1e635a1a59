"""A drop-down list that deals in values, not positions."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox


class StillBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page past it must not change it."""
        event.ignore()


class Picker(StillBox):
    """`picked` is emitted only when the user picks another."""

    picked = Signal(object)

    def __init__(self, letters: int = 10) -> None:
        super().__init__()
        self._values: list[Any] = []
        self._shown = -1
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.activated.connect(self._announce)

    def offer(self, options: Mapping[Any, str], current: object) -> None:
        self._values = list(options)
        self._shown = self._values.index(current) if current in options else -1
        if list(map(self.itemText, range(self.count()))) != list(options.values()):
            self.clear()
            self.addItems(list(options.values()))
        self.setCurrentIndex(self._shown)

    def _announce(self, index: int) -> None:
        if index != self._shown:
            self._shown = index
            self.picked.emit(self._values[index])
