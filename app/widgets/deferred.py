"""Building a page a part at a time, so that opening it never holds up the window."""

import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ..shell.context import Context
from .basics import column

Content = TypeVar("Content", bound=QWidget)

PAUSE_SECONDS = 0.015


class Deferred(QWidget, Generic[Content]):
    """A place whose content is built when asked for, or just after it is shown and `after` is built."""

    built = Signal(object)  # The content.

    def __init__(
        self, context: Context, build: Callable[[], Content], after: "Deferred[Any] | None" = None
    ) -> None:
        super().__init__()
        self.if_built: Content | None = None
        self._build, self._after = build, after
        self._task = context.task(self)
        self._layout = column()
        self.setLayout(self._layout)
        if after:
            after.built.connect(self._ask_for_turn)

    @property
    def content(self) -> Content:
        if self.if_built is None:
            self.if_built = self._build()
            self._layout.addWidget(self.if_built)
            self.built.emit(self.if_built)
        return self.if_built

    def showEvent(self, event: QShowEvent) -> None:
        self._ask_for_turn()

    def _ask_for_turn(self) -> None:
        if self.if_built is None and self.isVisible() and (not self._after or self._after.if_built):
            # An empty job answers in a later turn of the event loop, and counts as work under way.
            self._task.run(lambda *_: None, self._pause)

    def _pause(self, _: None) -> None:
        """What came before is painted by now. Let the window take input before it builds more."""
        self._task.run(lambda *_: time.sleep(PAUSE_SECONDS), lambda _: self.content)
